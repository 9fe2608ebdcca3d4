//! `verify`: one receipt or many, and a summary that claims no more than was shown.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::Tools;
use super::files::Input;
use super::options::Threads;
use super::receipts::{Place, for_each_receipt};
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, Printable, counted};
use crate::Outcome;
use crate::batch::Counts;
use crate::receipt::{Replay, Verification, Verifier};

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
    failures: Vec<(Place, String)>,
}

impl Verify {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let input = Input::open(&self.file)?;
        let (name, mut total) = (input.name.clone(), Tally::default());
        let new_worker =
            || (if self.hash_only { Verifier::hash_only() } else { Verifier::new(tools) }, Tally::default());
        for_each_receipt(
            input,
            self.threads.count(),
            new_worker,
            |(verifier, tally), place, receipt| {
                tally.receipts += 1;
                let failure = receipt.map_or_else(
                    |error| Some(error.to_string()),
                    |receipt| self.count(verifier.verify(receipt), tally),
                );
                tally.failures.extend(failure.map(|cause| (place, cause)));
            },
            |(_, tally)| total.absorb(std::mem::take(tally), &name),
        )?;
        if total.receipts == 0 {
            return Err(Failure::new(Status::Discrepancy, format!("{name} holds no receipt")));
        }
        total.summarize(&mut anstream::stdout().lock(), self.hash_only)?;
        Ok(Status::discrepancy_if(total.bad > 0))
    }

    /// Returns why it is a bad receipt, if it is.
    fn count(&self, verification: Verification, tally: &mut Tally) -> Option<String> {
        let mut failure = verification.failure().map(str::to_owned);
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
        failure
    }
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
