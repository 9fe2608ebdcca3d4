//! Cutting a stream into blocks of whole records, which is all that has to happen on one thread. A
//! record past the limit is passed over without being held.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use super::{BLOCK_BYTES, BLOCK_RECORDS};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The byte that ends a record, and the number of the line or item that the record starts at.
pub type End = (usize, u64);

/// Finds where records end, a piece of the stream at a time.
pub trait Splitter: Send {
    /// Looks through `bytes` from `from` on. What comes before that is the start of the same
    /// record.
    fn scan(&mut self, bytes: &[u8], from: usize, ends: &mut VecDeque<End>);

    /// The number of the last record, which nothing ends, or why the stream cannot stop here.
    fn finish(&self) -> Result<u64, String>;
}

/// The text of one record.
pub struct Text<'a> {
    /// The line that it starts on, or its number in a list that has no lines; from 1.
    pub line: u64,
    /// Its bytes, or the limit that it passed.
    pub bytes: Result<&'a [u8], usize>,
    /// The same bytes, if its whole block is UTF-8. Checking that once is faster than for each
    /// record.
    pub(super) unicode: Option<&'a str>,
}

/// The text of some whole records.
#[derive(Default)]
pub struct TextBlock {
    bytes: Vec<u8>,
    records: Vec<(u64, Result<Range<usize>, usize>)>,
}

impl TextBlock {
    /// Those that are not blank.
    pub fn texts(&self) -> impl Iterator<Item = Text<'_>> {
        let whole = simdutf8::basic::from_utf8(&self.bytes).ok();
        let texts = self.records.iter().map(move |(line, range)| Text {
            unicode: whole.and_then(|whole| whole.get(range.clone().ok()?)),
            line: *line,
            bytes: range.clone().map(|range| self.bytes.get(range).unwrap_or_default()),
        });
        texts
            .filter(|text| !text.bytes.is_ok_and(|bytes| bytes.iter().all(u8::is_ascii_whitespace)))
    }
}

pub struct TextBlocks<R, S> {
    input: R,
    splitter: S,
    limit: usize,
    /// Only the part from `start` to `filled` counts. The rest is kept so that it need not be
    /// zeroed again.
    buffer: Vec<u8>,
    start: usize,
    filled: usize,
    ends: VecDeque<End>,
    /// The next record passed the limit, and only the end of it is here.
    is_cut: bool,
    has_ended: bool,
}

impl<R: Read, S: Splitter> TextBlocks<R, S> {
    pub fn new(input: R, splitter: S, limit: usize) -> Self {
        let (buffer, ends) = Default::default();
        Self {
            input,
            splitter,
            limit,
            buffer,
            start: 0,
            filled: 0,
            ends,
            is_cut: false,
            has_ended: false,
        }
    }

    /// One read, so that a slow pipe gets its answers as it goes.
    fn read(&mut self) -> io::Result<()> {
        if self.filled - self.start > self.limit {
            (self.start, self.is_cut) = (self.filled, true);
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            (self.start, self.filled) = (0, self.filled - self.start);
        }
        let from = self.filled;
        self.buffer.resize(self.buffer.len().max(from + BLOCK_BYTES), 0);
        match self.input.read(self.buffer.get_mut(from..from + BLOCK_BYTES).unwrap_or_default()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
            Ok(0) => {
                self.has_ended = true;
                self.ends.push_back((
                    from,
                    self.splitter
                        .finish()
                        .map_err(|cause| io::Error::new(io::ErrorKind::UnexpectedEof, cause))?,
                ));
            }
            Ok(count) => {
                self.filled += count;
                self.splitter.scan(
                    self.buffer.get(..self.filled).unwrap_or_default(),
                    from,
                    &mut self.ends,
                );
            }
        }
        Ok(())
    }

    fn block(&mut self) -> TextBlock {
        // A few records left over would be hashed slowly.
        let count =
            if self.ends.len() < BLOCK_RECORDS * 3 / 2 { self.ends.len() } else { BLOCK_RECORDS };
        let first = self.start;
        let mut records = Vec::with_capacity(count);
        for (end, line) in self.ends.drain(..count) {
            // Files that were joined end to end each bring their own mark.
            let is_marked = self
                .buffer
                .get(self.start..end)
                .is_some_and(|text| text.starts_with(BYTE_ORDER_MARK));
            let start = self.start + if is_marked { BYTE_ORDER_MARK.len() } else { 0 };
            let is_too_long = std::mem::take(&mut self.is_cut) || end - start > self.limit;
            records.push((
                line,
                if is_too_long { Err(self.limit) } else { Ok(start - first..end - first) },
            ));
            self.start = (end + 1).min(self.filled);
        }
        TextBlock {
            bytes: self.buffer.get(first..self.start).unwrap_or_default().to_vec(),
            records,
        }
    }
}

impl<R: Read, S: Splitter> Iterator for TextBlocks<R, S> {
    type Item = io::Result<TextBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ends.is_empty() {
            if self.has_ended {
                return None;
            }
            if let Err(error) = self.read() {
                self.has_ended = true;
                return Some(Err(error));
            }
        }
        Some(Ok(self.block()))
    }
}
