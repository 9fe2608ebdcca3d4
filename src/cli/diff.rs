//! `diff`: what an edit to a rule does to stored receipts.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::Tools;
use super::files::Input;
use super::options::Threads;
use super::rules::Rules;
use super::status::{Failure, Status};
use super::terminal::{GOOD, HEADING, Printable, UNSURE, counted, write_columns};
use crate::audit::{Place, for_each_receipt};
use crate::history::{Change, NotCompared, change_of};
use crate::json::{Difference, Node};
use crate::load::{ByRule, Catalog};
use crate::receipt::Claimed;
use crate::{LoadError, Run, Tool, limits};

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
    rules: Rules,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Default)]
struct Worker {
    run: Run,
    unchanged: u64,
    others: Vec<(Place, Result<Change, NotCompared>)>,
    editions: ByRule<Result<Editions, LoadError>>,
    /// Why today's rule for some receipt cannot be loaded.
    broken: Option<LoadError>,
}

/// The tools for the receipts of one rule.
#[derive(Clone, Copy, Default)]
struct Editions {
    today: Option<&'static dyn Tool>,
    issuer: Option<&'static dyn Tool>,
}

impl Editions {
    fn of(rule: Claimed<'_>, catalog: &Catalog) -> Result<Self, LoadError> {
        let Some(today) = catalog.current(rule.id) else { return Ok(Self::default()) };
        let today = today.tool?;

        // It only tells the stored outcome, which is left unknown without it.
        let issuer = catalog.issuer(rule.id, rule.version, rule.digest);
        let issuer = issuer.and_then(|issuer| issuer.tool().ok());
        let issuer = issuer.filter(|issuer| issuer.spec().digest != today.spec().digest);
        Ok(Self { today: Some(today), issuer })
    }
}

impl Worker {
    fn compare(&mut self, place: Place, receipt: Result<Node<'_>, String>, catalog: &Catalog) {
        let receipt = match receipt {
            Ok(receipt) => receipt,
            Err(cause) => return self.others.push((place, Err(NotCompared::Skipped(cause)))),
        };

        let rule = Claimed::by(receipt);
        let editions = match self.editions.get(rule, || Editions::of(rule, catalog)) {
            Ok(editions) => *editions,
            Err(error) => return self.broken = Some(error.clone()),
        };

        match change_of(receipt, editions.today, editions.issuer, &mut self.run) {
            Ok(change) if change.differences.is_empty() && change.before == Some(change.after) => {
                self.unchanged += 1;
            }
            other => self.others.push((place, other)),
        }
    }
}

#[derive(Default)]
struct Tally {
    unchanged: u64,
    changed: u64,
    skipped: u64,
    faulted: u64,
    outcomes: BTreeMap<String, u64>,
    paths: BTreeMap<String, u64>,
}

impl Diff {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let catalog = self.rules.with_project(tools)?;
        let input = Input::open(&self.receipts)?;
        let name = input.name.clone();

        let mut tally = Tally::default();
        let mut broken = None;
        let compared = for_each_receipt(
            input,
            limits::receipt_bytes(),
            self.threads.count(),
            Worker::default,
            |worker, place, receipt| worker.compare(place, receipt, &catalog),
            |worker| {
                broken = worker.broken.take();
                if broken.is_some() {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                tally.unchanged += std::mem::take(&mut worker.unchanged);
                worker.others.drain(..).try_for_each(|(place, change)| {
                    tally.count(&format!("{name}:{place}"), change, self.show)
                })
            },
        );
        if let Some(error) = broken {
            return Err(error.into());
        }
        compared?;

        if tally.faulted > 0 {
            if tally.changed > 0 {
                tally.summarize(&mut anstream::stdout().lock(), self.show)?;
            }
            let receipts = counted(tally.faulted, "receipt");
            return Err(Failure::could_not_run(format!("{receipts} could not be run again")));
        }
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
        change: Result<Change, NotCompared>,
        most_shown: usize,
    ) -> io::Result<()> {
        let Change { before, after, differences } = match change {
            Ok(change) => change,
            Err(NotCompared::Faulted(fault)) => {
                self.faulted += 1;
                return writeln!(io::stderr(), "{place}: fault: {}", Printable(&fault.to_string()));
            }
            Err(NotCompared::Skipped(cause)) => {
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
