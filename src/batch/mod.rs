//! Many records at once, on several threads and in order: a receipt or a table's row for each, and
//! a summary of all.

mod order;
mod rows;
mod summary;

use std::io;
use std::num::NonZeroUsize;

pub use order::{all_cores, in_order};
pub use rows::Columns;
pub use summary::{
    Counts, Discrepancy, FileSummary, NO_RECEIPT, Spread, Summary, Total, amount_text,
};

use crate::json::{Document, Node};
use crate::receipt::{Issuer, Receipts};
use crate::source::{Block, Cells, Record, Scratch, Source};
use crate::{Fault, Outcome, Run, Tool};

/// What a table of results has in place of an outcome, for a record whose run ended in a [`Fault`].
pub const FAULT: &str = "fault";

/// A record that was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// Its line, from 1.
    pub number: u64,
    /// Why.
    pub cause: String,
    /// How far it got.
    pub kind: BadKind,
}

/// How far a record that was not checked got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadKind {
    /// It could not be read. It counts as refused, and has no receipt.
    Unreadable,
    /// The tool refused it, and its receipt says so.
    Refused,
    /// Its run ended in a [`Fault`]. It has no outcome and no receipt.
    Faulted,
}

/// One tool, to run on many records.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The tool.
    pub tool: &'a dyn Tool,
    /// Writes its receipts.
    pub issuer: &'a Issuer,
    /// The outcomes whose records get a receipt and a row. The summary counts all of them, and a
    /// fault gets its row unless this is empty.
    pub only: &'a [Outcome],
    /// The columns of the table to fill, if one is wanted.
    pub columns: Option<&'a Columns>,
    /// How many threads to use.
    pub jobs: NonZeroUsize,
}

/// What came of one block of records.
#[derive(Default)]
pub struct Results {
    /// Their receipts.
    pub receipts: Receipts,
    /// Their rows, one after another.
    pub rows: Cells,
    /// Those that were refused, or faulted.
    pub bad_lines: Vec<BadLine>,
    /// The outcome of each, which is `None` for a fault.
    pub outcomes: Vec<Option<Outcome>>,
    /// For each receipt, the cell that waits for its hash.
    hash_cells: Vec<usize>,
}

impl Results {
    fn clear(&mut self) {
        self.receipts.clear();
        self.rows.clear();
        self.bad_lines.clear();
        self.outcomes.clear();
        self.hash_cells.clear();
    }
}

/// One thread's memory.
struct Worker<Prepared> {
    scratch: Scratch,
    run: Run,
    figures: Document,
    summary: Summary,
    results: Results,
    prepared: Option<io::Result<Prepared>>,
}

impl Batch<'_> {
    /// Runs the tool on each record of a source, and adds to `summary`. The results of each block
    /// go to `prepare` on any thread, and then to `write` in order.
    ///
    /// # Errors
    /// If reading, preparing or writing fails. A bad record is no error.
    pub fn run<Prepared: Send>(
        &self,
        mut source: Source,
        summary: &mut Summary,
        prepare: impl Fn(&Results) -> io::Result<Prepared> + Sync,
        mut write: impl FnMut(&Results, Prepared) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let (spec, file, before) = (self.tool.spec(), summary.files.len(), summary.counts.total());
        let new_worker = || Worker {
            scratch: Scratch::default(),
            run: Run::tallying(spec, self.columns.is_some()),
            figures: Document::default(),
            summary: Summary::new(spec),
            results: Results::default(),
            prepared: None,
        };
        let name = source.name.clone();
        let work = |worker: &mut Worker<Prepared>, block: Box<dyn Block>| {
            self.block(worker, &*block, (file, &name));
            worker.prepared = Some(prepare(&worker.results));
        };
        let workers = in_order(
            &mut source,
            self.jobs,
            new_worker,
            work,
            |Worker { results, prepared, .. }| {
                summary.spread.extend(&results.outcomes);
                prepared.take().map_or(Ok(()), |prepared| write(results, prepared?))
            },
        )?;
        workers.into_iter().for_each(|worker| summary.absorb(worker.summary, worker.run.tally()));
        let (notes, digest) = source.finish()?;
        summary.files.push(FileSummary {
            name,
            records: summary.counts.total() - before,
            digest,
            notes,
        });
        Ok(())
    }

    fn block<Prepared>(
        &self,
        worker: &mut Worker<Prepared>,
        block: &dyn Block,
        (file, name): (usize, &str),
    ) {
        let Worker { scratch, run, figures, summary, results, .. } = worker;
        results.clear();

        block.each(scratch, &mut |record: Record<'_>| {
            let ran = match &record.input {
                Ok(input) => match run.try_execute(self.tool, input.root()) {
                    Ok(outcome) => Some((outcome, &*run)),
                    Err(fault) => {
                        summary.counts.faulted += 1;
                        return self.add_fault(results, name, &record, &fault);
                    }
                },
                Err(_) => None,
            };

            let Results { receipts, rows, bad_lines, outcomes, hash_cells } = results;
            let outcome = ran.map_or(Outcome::Refused, |(outcome, _)| outcome);
            outcomes.push(Some(outcome));
            summary.count(file, &record, ran);
            if outcome == Outcome::Refused {
                let refusal = ran.and_then(|(_, run)| run.refusal());
                let mut cause = record
                    .input
                    .clone()
                    .err()
                    .or(refusal.map(ToString::to_string))
                    .unwrap_or_default();
                cause.extend(record.remark.iter().flat_map(|remark| ["; ", remark]));
                let kind = if ran.is_some() { BadKind::Refused } else { BadKind::Unreadable };
                bad_lines.push(BadLine { number: record.line, cause, kind });
            }
            if !self.only.contains(&outcome) {
                return;
            }
            ran.into_iter().for_each(|(_, run)| receipts.push(self.issuer, run));
            if let Some(columns) = self.columns {
                let detail = ran.and_then(|(_, run)| run.detail());
                let message = match bad_lines.last().filter(|_| outcome == Outcome::Refused) {
                    Some(refused) => &refused.cause,
                    None => detail.map_or("", |detail| &detail.message),
                };
                let _absent_if_refused =
                    figures.reparse_text(detail.map_or("", |it| &it.figures), usize::MAX);
                let hash_cell =
                    columns.push_row(rows, name, &record, outcome.word(), figures.root(), message);
                hash_cells.extend(ran.map(|_| hash_cell));
            }
        });

        results.receipts.seal(self.issuer);
        if let Some(columns) = self.columns {
            for (cell, receipt) in results.hash_cells.iter().zip(results.receipts.each()) {
                columns.complete(&mut results.rows, *cell, receipt);
            }
        }
    }

    #[cold]
    fn add_fault(&self, results: &mut Results, file: &str, record: &Record<'_>, fault: &Fault) {
        let cause = fault.to_string();

        // It might have had any outcome, so no choice of outcomes leaves it out.
        if let Some(columns) = self.columns
            && !self.only.is_empty()
        {
            columns.push_row(&mut results.rows, file, record, FAULT, Node::NULL, &cause);
        }
        results.outcomes.push(None);
        results.bad_lines.push(BadLine { number: record.line, cause, kind: BadKind::Faulted });
    }
}
