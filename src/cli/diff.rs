//! `diff`: what an edit to a rule does to stored receipts.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::files::Input;
use super::options::Threads;
use super::status::{Failure, Status};
use super::terminal::{GOOD, HEADING, Printable, UNSURE, counted, write_columns};
use super::{Tools, project};
use crate::audit::{Place, for_each_receipt};
use crate::history::{Change, change_of};
use crate::json::Difference;
use crate::{Run, limits};

const MOST_PATHS: usize = 200;
const MOST_DIFFERENCES_EACH: usize = 12;

#[derive(Args)]
pub struct Diff {
    /// Stored receipts: one, or JSON Lines of them (- is standard input)
    receipts: PathBuf,
    /// How many of the receipts that change to show in full
    #[arg(long, value_name = "N", default_value_t = 20)]
    show: usize,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Default)]
struct Worker {
    run: Run,
    unchanged: u64,
    others: Vec<(Place, Result<Change, String>)>,
}

#[derive(Default)]
struct Tally {
    unchanged: u64,
    changed: u64,
    skipped: u64,
    outcomes: BTreeMap<String, u64>,
    paths: BTreeMap<String, u64>,
}

impl Diff {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        tools.iter().try_for_each(|tool| project::refuse_stale(tool.spec()))?;
        let input = Input::open(&self.receipts)?;
        let (name, mut tally) = (input.name.clone(), Tally::default());
        for_each_receipt(
            input,
            limits::receipt_bytes(),
            self.threads.count(),
            Worker::default,
            |worker, place, receipt| match receipt
                .and_then(|receipt| change_of(receipt, tools, &mut worker.run))
            {
                Ok(change)
                    if change.differences.is_empty() && change.before == Some(change.after) =>
                {
                    worker.unchanged += 1
                }
                other => worker.others.push((place, other)),
            },
            |worker| {
                tally.unchanged += std::mem::take(&mut worker.unchanged);
                worker.others.drain(..).try_for_each(|(place, change)| {
                    tally.count(&format!("{name}:{place}"), change, self.show)
                })
            },
        )?;
        if tally.unchanged + tally.changed == 0 {
            return Err(Failure::could_not_run(format!(
                "{name} holds no receipt of a tool that is here"
            )));
        }
        tally.summarize(&mut anstream::stdout().lock(), self.show)?;
        Ok(if tally.changed == 0 && tally.skipped > 0 {
            Status::Refused
        } else {
            Status::discrepancy_if(tally.changed > 0)
        })
    }
}

impl Tally {
    fn count(
        &mut self,
        place: &str,
        change: Result<Change, String>,
        most_shown: usize,
    ) -> io::Result<()> {
        let Change { before, after, differences } = match change {
            Ok(change) => change,
            Err(cause) => {
                self.skipped += 1;
                return writeln!(io::stderr(), "{place}: skipped: {}", Printable(&cause));
            }
        };
        let outcome = match before {
            Some(before) if before == after => format!("stays {after}"),
            Some(before) => format!("{before} -> {after}"),
            None => format!("unknown -> {after}"),
        };
        self.changed += 1;
        let mut shown = format!("{place}: {outcome}\n");
        *self.outcomes.entry(outcome).or_default() += 1;
        let mut paths = std::collections::BTreeSet::new();
        for (index, Difference { path, left, right }) in differences.iter().enumerate() {
            let path = path.trim_start_matches("output_payload.");
            if index < MOST_DIFFERENCES_EACH {
                writeln!(shown, "  {}", Printable(&format!("{path}: {left} -> {right}")))
                    .map_err(io::Error::other)?;
            }
            paths.insert(without_indexes(path));
        }
        for path in paths {
            if self.paths.len() < MOST_PATHS || self.paths.contains_key(&path) {
                *self.paths.entry(path).or_default() += 1;
            }
        }
        if self.changed <= most_shown as u64 {
            io::stdout().write_all(shown.as_bytes())
        } else {
            Ok(())
        }
    }

    fn summarize(&self, out: &mut impl Write, most_shown: usize) -> io::Result<()> {
        let all = counted(self.unchanged + self.changed, "receipt");
        let skipped =
            if self.skipped > 0 { format!("; {} skipped", self.skipped) } else { String::new() };
        if self.changed == 0 {
            return writeln!(
                out,
                "{GOOD}UNCHANGED{GOOD:#}: today's rules give the same result for {all}{skipped}"
            );
        }
        let more = if self.changed > most_shown as u64 {
            format!(" (--show {} lists them all)", self.changed)
        } else {
            String::new()
        };
        writeln!(out, "\n{UNSURE}CHANGED{UNSURE:#}: {} of {all}{more}{skipped}", self.changed)?;
        for (heading, counts) in [("Outcomes", &self.outcomes), ("Values", &self.paths)] {
            writeln!(out, "{HEADING}{heading}{HEADING:#}")?;
            write_columns(
                out,
                &counts
                    .iter()
                    .map(|(what, count)| (Printable(what).to_string(), count.to_string()))
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}

/// `lines[3].net` as `lines[].net`.
fn without_indexes(path: &str) -> String {
    let parts = path.split('[').enumerate().map(|(index, part)| {
        if index == 0 {
            part
        } else {
            part.trim_start_matches(|digit: char| digit.is_ascii_digit())
        }
    });
    parts.collect::<Vec<_>>().join("[")
}
