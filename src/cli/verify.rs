//! `verify`: one receipt or many, and a summary that claims no more than was shown.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use clap::Args;

use super::Tools;
use super::files::Input;
use super::options::Threads;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, Printable, counted};
use crate::Outcome;
use crate::batch::{Counts, Line, for_each_block};
use crate::json::{self, Document, JsonError, JsonFault, Kind, Node};
use crate::receipt::{MAX_RECEIPT_BYTES, Replay, Verifier};

/// How many kinds of remark are counted, and how many shown.
const MOST_KINDS: usize = 1000;
const MOST_SHOWN: usize = 10;

#[derive(Args)]
pub struct Verify {
    /// One receipt, or JSON Lines of them (- is standard input)
    file: PathBuf,
    /// Check only that each receipt agrees with its own hash
    #[arg(long, conflicts_with = "require_replay")]
    hash_only: bool,
    /// Fail a receipt whose tool is not here
    #[arg(long)]
    require_replay: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Default)]
struct Tally {
    receipts: u64,
    bad: u64,
    hashes_held: u64,
    replayed: Counts,
    replays_failed: u64,
    not_replayed: u64,
    remarks: BTreeMap<String, u64>,
    /// Each bad receipt's place and cause, until they are printed.
    failures: Vec<(String, String)>,
}

struct Worker<'t> {
    verifier: Verifier<'t>,
    document: Document,
    tally: Tally,
}

impl Verify {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let input = Input::open(&self.file)?;
        let (name, mut total) = (input.name.clone(), Tally::default());
        let new_worker = || {
            let verifier = if self.hash_only { Verifier::hash_only() } else { Verifier::new(tools) };
            Worker { verifier, document: Document::default(), tally: Tally::default() }
        };
        let mut hand_over = |worker: &mut Worker<'_>| total.absorb(std::mem::take(&mut worker.tally), &name);
        let (is_one_value, input) = spans_lines(input)?;
        if is_one_value {
            let (mut worker, mut bytes) = (new_worker(), Vec::new());
            input.take(MAX_RECEIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            let too_long = JsonError::whole(JsonFault::TooLong(MAX_RECEIPT_BYTES));
            self.check(&mut worker, 1, if bytes.len() > MAX_RECEIPT_BYTES { Err(too_long) } else { Ok(&bytes) });
            hand_over(&mut worker)?;
        } else {
            let work = |worker: &mut Worker<'_>, lines: &mut dyn Iterator<Item = Line<'_>>| {
                lines.for_each(|line| self.check(worker, line.number, line.bytes))
            };
            for_each_block(input, MAX_RECEIPT_BYTES, self.threads.count(), new_worker, work, hand_over)?;
        }
        if total.receipts == 0 {
            return Err(Failure::new(Status::Discrepancy, format!("{name} holds no receipt")));
        }
        total.summarize(&mut anstream::stdout().lock(), self.hash_only)?;
        Ok(Status::discrepancy_if(total.bad > 0))
    }

    fn check(&self, Worker { verifier, document, tally }: &mut Worker<'_>, line: u64, bytes: Result<&[u8], JsonError>) {
        if let Err(error) = bytes.and_then(|bytes| document.reparse(bytes, json::MAX_RECEIPT_DEPTH)) {
            tally.receipts += 1;
            return tally.failures.push(((line + error.line as u64 - 1).to_string(), error.to_string()));
        }
        let root = document.root();
        if root.kind() != Kind::Array {
            return self.count(verifier, root, || line.to_string(), tally);
        }
        for (index, (_, receipt)) in root.children().enumerate() {
            self.count(verifier, receipt, || format!("{line}: receipt {}", index + 1), tally);
        }
    }

    fn count(&self, verifier: &mut Verifier<'_>, receipt: Node<'_>, place: impl Fn() -> String, tally: &mut Tally) {
        let verification = verifier.verify(receipt);
        let mut failure = verification.failure().map(str::to_owned);
        tally.receipts += 1;
        tally.hashes_held += u64::from(verification.hash.is_ok());
        match verification.replay {
            Replay::Matched(outcome) => tally.replayed.count(outcome),
            Replay::Failed(_) => tally.replays_failed += 1,
            Replay::UnknownTool(id) => {
                tally.not_replayed += 1;
                failure = failure
                    .or(self.require_replay.then(|| format!("it cannot be replayed: the tool {id:?} is not here")));
            }
            Replay::Skipped => {}
        }
        verification.remarks.into_iter().for_each(|remark| *tally.remarks.entry(remark).or_default() += 1);
        tally.failures.extend(failure.map(|cause| (place(), cause)));
    }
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

impl Tally {
    fn absorb(&mut self, part: Self, file: &str) -> io::Result<()> {
        self.receipts += part.receipts;
        self.bad += part.failures.len() as u64;
        self.hashes_held += part.hashes_held;
        self.replayed.add(part.replayed);
        self.replays_failed += part.replays_failed;
        self.not_replayed += part.not_replayed;
        for (remark, count) in part.remarks {
            if self.remarks.len() < MOST_KINDS || self.remarks.contains_key(&remark) {
                *self.remarks.entry(remark).or_default() += count;
            }
        }
        part.failures
            .iter()
            .try_for_each(|(place, cause)| writeln!(io::stdout(), "{file}:{place}: {}", Printable(cause)))
    }

    fn summarize(&self, out: &mut impl Write, hash_only: bool) -> io::Result<()> {
        let all = counted(self.receipts, "receipt");
        match self.bad {
            0 => writeln!(out, "{GOOD}OK{GOOD:#}: {all}")?,
            bad => writeln!(out, "{BAD}FAILED{BAD:#}: {bad} of {all}")?,
        }
        writeln!(out, "  hash     holds for {} of {}", self.hashes_held, self.receipts)?;
        let (matched, mut replay) = (self.replayed.total(), Vec::new());
        let outcomes = Outcome::ALL.into_iter().filter(|outcome| self.replayed.of(*outcome) > 0);
        let outcomes: Vec<_> = outcomes.map(|outcome| format!("{} {outcome}", self.replayed.of(outcome))).collect();
        replay.extend((matched > 0).then(|| format!("gives the same result for {matched} ({})", outcomes.join(", "))));
        replay.extend((self.replays_failed > 0).then(|| format!("contradicts {}", self.replays_failed)));
        replay.extend(
            (self.not_replayed > 0)
                .then(|| format!("{} not replayed, because the tool is not here", self.not_replayed)),
        );
        writeln!(out, "  replay   {}", if replay.is_empty() { "skipped".to_owned() } else { replay.join("; ") })?;
        let mut remarks: Vec<_> = self.remarks.iter().collect();
        remarks.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        for (remark, count) in remarks.iter().take(MOST_SHOWN) {
            writeln!(
                out,
                "  remark   {} {}",
                if **count == 1 { "1".to_owned() } else { format!("each of {count}") },
                Printable(remark)
            )?;
        }
        if remarks.len() > MOST_SHOWN {
            writeln!(out, "  remark   and {} of other kinds", remarks.len() - MOST_SHOWN)?;
        }
        if hash_only || self.not_replayed > 0 {
            writeln!(
                out,
                "Without a replay, a hash shows only that a receipt agrees with itself: anyone can edit one and hash it again."
            )?;
        }
        writeln!(
            out,
            "Not established: who issued {}, when, or that the inputs are true.",
            if self.receipts == 1 { "it" } else { "them" }
        )
    }
}
