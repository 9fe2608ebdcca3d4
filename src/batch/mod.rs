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

use crate::json::Document;
use crate::receipt::{Issuer, Receipts};
use crate::source::{Block, Cells, Record, Scratch, Source};
use crate::{Outcome, Run, Tool};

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
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The tool.
    pub tool: &'a dyn Tool,
    /// Writes its receipts.
    pub issuer: &'a Issuer,
    /// The outcomes whose records get a receipt and a row. The summary counts all of them.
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
    /// Those that were refused.
    pub bad_lines: Vec<BadLine>,
    /// The outcome of each.
    pub outcomes: Vec<Outcome>,
    /// For each receipt, the cell that waits for its hash.
    hash_cells: Vec<usize>,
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
        let Results { receipts, rows, bad_lines, outcomes, hash_cells } = results;
        receipts.clear();
        rows.clear();
        bad_lines.clear();
        outcomes.clear();
        hash_cells.clear();
        block.each(scratch, &mut |record: Record<'_>| {
            let ran = record
                .input
                .as_ref()
                .ok()
                .map(|input| (run.execute(self.tool, input.root()), &*run));
            let outcome = ran.map_or(Outcome::Refused, |(outcome, _)| outcome);
            outcomes.push(outcome);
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
                bad_lines.push(BadLine { number: record.line, cause, has_receipt: ran.is_some() });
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
                    columns.push_row(rows, name, &record, outcome, figures.root(), message);
                hash_cells.extend(ran.map(|_| hash_cell));
            }
        });
        receipts.seal(self.issuer);
        if let Some(columns) = self.columns {
            hash_cells
                .iter()
                .zip(receipts.each())
                .for_each(|(cell, receipt)| columns.complete(rows, *cell, receipt));
        }
    }
}
