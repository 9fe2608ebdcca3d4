//! Many records at once: JSON Lines in, one receipt a line out, on several threads and in order.

mod lines;

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

pub use lines::{Line, for_each_block};

use crate::input::{MAX_RECORD_BYTES, Unreadable, parse_record};
use crate::json::Document;
use crate::receipt::{Issuer, Receipts};
use crate::{Outcome, Run, Tool};

/// How many records came to each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    by_outcome: [u64; 4],
    /// Of the refused, those that could not be read and so have no receipt.
    pub unreadable: u64,
}

impl Counts {
    /// How many had this outcome.
    #[must_use]
    pub fn of(&self, outcome: Outcome) -> u64 {
        self.by_outcome.get(outcome as usize).copied().unwrap_or(0)
    }

    /// How many there were.
    #[must_use]
    pub fn total(&self) -> u64 {
        self.by_outcome.iter().sum()
    }

    /// Counts one more.
    pub fn count(&mut self, outcome: Outcome) {
        self.by_outcome.get_mut(outcome as usize).into_iter().for_each(|count| *count += 1);
    }

    /// Adds another's counts.
    pub fn add(&mut self, other: Self) {
        self.by_outcome.iter_mut().zip(other.by_outcome).for_each(|(count, more)| *count += more);
        self.unreadable += other.unreadable;
    }
}

/// A record that was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// Its line, from 1.
    pub number: u64,
    /// Why.
    pub cause: String,
    /// Whether it could be read, and so has a receipt that says this.
    pub has_receipt: bool,
}

/// One tool, to run on many records.
pub struct Batch<'a> {
    /// The tool.
    pub tool: &'a dyn Tool,
    /// Writes its receipts.
    pub issuer: &'a Issuer,
    /// Dotted paths of keys to leave out of each record.
    pub dropped: &'a [String],
    /// How many threads to use.
    pub jobs: NonZeroUsize,
}

/// One thread's memory, and its results since it last handed them over.
#[derive(Default)]
struct Worker {
    document: Document,
    run: Run,
    receipts: Receipts,
    counts: Counts,
    bad_lines: Vec<BadLine>,
}

impl Batch<'_> {
    /// Writes a receipt for each record that can be read, and tells `report` of those that are refused, in order.
    ///
    /// # Errors
    /// If reading, writing or reporting fails. A bad record is no error.
    pub fn run(
        &self,
        input: impl Read + Send,
        mut output: impl Write + Send,
        mut report: impl FnMut(&[BadLine]) -> io::Result<()> + Send,
    ) -> io::Result<Counts> {
        let mut counts = Counts::default();
        for_each_block(
            input,
            MAX_RECORD_BYTES,
            self.jobs,
            Worker::default,
            |worker, lines| {
                lines.for_each(|line| self.record(worker, line));
                // The last hash, before the turn at which other threads would wait for it.
                worker.receipts.lines();
            },
            |worker| {
                output.write_all(worker.receipts.lines())?;
                report(&worker.bad_lines)?;
                counts.add(std::mem::take(&mut worker.counts));
                worker.receipts.clear();
                worker.bad_lines.clear();
                Ok(())
            },
        )?;
        output.flush().map(|()| counts)
    }

    fn record(&self, worker: &mut Worker, Line { number, bytes }: Line<'_>) {
        let Worker { document, run, receipts, counts, bad_lines } = worker;
        if let Err(unreadable) = bytes.map_err(Unreadable::Json).and_then(|bytes| parse_record(document, bytes)) {
            counts.count(Outcome::Refused);
            counts.unreadable += 1;
            return bad_lines.push(BadLine { number, cause: unreadable.to_string(), has_receipt: false });
        }
        self.dropped.iter().for_each(|path| document.remove(path));
        counts.count(run.execute(self.tool, document.root()));
        receipts.push(self.issuer, run);
        bad_lines.extend(run.refusal().map(|refusal| BadLine {
            number,
            cause: refusal.to_string(),
            has_receipt: true,
        }));
    }
}
