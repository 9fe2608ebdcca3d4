//! Reading stored receipts: JSON Lines, or one value that is a receipt or a list of them.

use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroUsize;

use super::files::Input;
use crate::batch::{Line, for_each_block};
use crate::json::{self, Document, JsonError, JsonFault, Kind, Node};
use crate::receipt::MAX_RECEIPT_BYTES;

/// Where a receipt stands in its file.
#[derive(Clone, Copy)]
pub struct Place {
    line: u64,
    /// Its number in a list, from 1.
    item: Option<usize>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.line)?;
        self.item.map_or(Ok(()), |item| write!(formatter, ": receipt {item}"))
    }
}

/// Calls `work` on each receipt with its thread's state, and `hand_over` on that state now and then, in input order.
pub fn for_each_receipt<State>(
    input: Input,
    jobs: NonZeroUsize,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Place, Result<Node<'_>, JsonError>) + Sync,
    mut hand_over: impl FnMut(&mut State) -> io::Result<()> + Send,
) -> io::Result<()> {
    let new_worker = || (new_state(), Document::default());
    let each = |(state, document): &mut (State, Document), Line { number: line, bytes }: Line<'_>| match bytes
        .and_then(|bytes| document.reparse(bytes, json::MAX_RECEIPT_DEPTH))
        .map(|()| document.root())
    {
        Err(error) => work(state, Place { line: line + error.line as u64 - 1, item: None }, Err(error)),
        Ok(list) if list.kind() == Kind::Array => {
            list.children()
                .zip(1..)
                .for_each(|((_, receipt), item)| work(state, Place { line, item: Some(item) }, Ok(receipt)));
        }
        Ok(receipt) => work(state, Place { line, item: None }, Ok(receipt)),
    };
    let (is_one_value, input) = spans_lines(input)?;
    if !is_one_value {
        let block = |worker: &mut (State, Document), lines: &mut dyn Iterator<Item = Line<'_>>| {
            lines.for_each(|line| each(worker, line))
        };
        return for_each_block(input, MAX_RECEIPT_BYTES, jobs, new_worker, block, |(state, _)| hand_over(state));
    }
    let (mut worker, mut bytes) = (new_worker(), Vec::new());
    input.take(MAX_RECEIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let too_long = JsonError::whole(JsonFault::TooLong(MAX_RECEIPT_BYTES));
    each(
        &mut worker,
        Line { number: 1, bytes: if bytes.len() > MAX_RECEIPT_BYTES { Err(too_long) } else { Ok(&bytes) } },
    );
    hand_over(&mut worker.0)
}

/// Whether the input is one indented value, as opposed to JSON Lines: its first line opens more than it closes, and
/// the next starts no receipt of its own. Returns the whole input again.
fn spans_lines(input: Input) -> io::Result<(bool, impl Read + Send)> {
    const ENOUGH: u64 = 1 << 16;
    let (mut reader, mut seen) = (BufReader::new(input), Vec::new());
    let mut next_line = |seen: &mut Vec<u8>| loop {
        let start = seen.len();
        let count = reader.by_ref().take(ENOUGH.saturating_sub(start as u64)).read_until(b'\n', seen)?;
        let line = seen.get(start..).unwrap_or_default();
        if count == 0 || !line.trim_ascii().is_empty() {
            return io::Result::Ok(line.to_vec());
        }
    };
    let first = next_line(&mut seen)?;
    let is_open = first.ends_with(b"\n") && !first.trim_ascii().ends_with(b"}");
    let spans = is_open && (first.trim_ascii().starts_with(b"[") || !next_line(&mut seen)?.starts_with(b"{"));
    Ok((spans, io::Cursor::new(seen).chain(reader)))
}
