//! What a batch came to: counts that add up to the records read, exact totals, and the largest
//! discrepancies. Its size does not depend on how many records there were.

use std::collections::BTreeMap;

use num_bigint::{BigInt, Sign};

use crate::json::Document;
use crate::source::{Notes, Record};
use crate::tally::Tally;
use crate::{Outcome, Run, Spec, Tool, limits};

const MOST_DISCREPANCIES: usize = 20;
const MOST_STRETCHES: usize = 64;
/// Holding and replaying twenty larger records would cost more than the batch itself.
const MOST_EXPLAINED_BYTES: usize = 1 << 20;

/// What stands for an error code where a record could not be read.
pub const NO_RECEIPT: &str = "(unreadable)";

/// How many records came to each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    by_outcome: [u64; 4],
    /// Of the refused, those that could not be read and so have no receipt.
    pub unreadable: u64,
    /// Those whose run ended in a fault, and so have no outcome and no receipt.
    pub faulted: u64,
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
        self.by_outcome.iter().sum::<u64>() + self.faulted
    }

    /// Counts one more.
    pub fn count(&mut self, outcome: Outcome) {
        self.by_outcome.get_mut(outcome as usize).into_iter().for_each(|count| *count += 1);
    }

    /// Counts records that could not be read.
    pub fn count_unreadable(&mut self, count: u64) {
        self.by_outcome
            .get_mut(Outcome::Refused as usize)
            .into_iter()
            .for_each(|refused| *refused += count);
        self.unreadable += count;
    }

    /// Adds another's counts.
    pub fn add(&mut self, other: Self) {
        add_each(&mut self.by_outcome, &other.by_outcome);
        self.unreadable += other.unreadable;
        self.faulted += other.faulted;
    }
}

fn add_each(counts: &mut [u64], more: &[u64]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
}

/// The sum of one amount, as a count of its last place.
#[derive(Clone, Debug, Default)]
pub struct Total {
    /// The amount's name.
    pub name: &'static str,
    /// Its places.
    pub places: usize,
    /// The sum of those above zero, and how many they are.
    pub over: (BigInt, u64),
    /// The sum of those below zero, and how many they are.
    pub under: (BigInt, u64),
}

impl Total {
    /// The sum of all of them.
    #[must_use]
    pub fn net(&self) -> BigInt {
        &self.over.0 + &self.under.0
    }
}

/// A count of `10^-places`, with no trailing zeros after the point.
#[must_use]
pub fn amount_text(units: &BigInt, places: usize) -> String {
    let digits = format!("{:0>width$}", units.magnitude(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let (sign, fraction) =
        (if units.sign() == Sign::Minus { "-" } else { "" }, fraction.trim_end_matches('0'));
    format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
}

/// A record that failed.
#[derive(Clone, Debug)]
pub struct Discrepancy {
    /// Its file's place in [`Summary::files`].
    pub file: usize,
    /// Its line.
    pub line: u64,
    /// Its kept cells.
    pub kept: Vec<String>,
    /// Its amount at stake, as a count of the last place.
    pub at_stake: BigInt,
    parameters: Option<String>,
}

impl Discrepancy {
    /// What stands for the message of one that is not replayed.
    pub const TOO_LARGE: &str =
        "This record is too large to explain here. A table of results has its message.";

    /// Runs it again, for its findings and its explanation, unless it was too large to hold or
    /// explaining it goes past a limit.
    #[must_use]
    pub fn replay(&self, tool: &dyn Tool) -> Option<Run> {
        self.run_again(tool, Run::with_detail())
    }

    fn run_again(&self, tool: &dyn Tool, mut run: Run) -> Option<Run> {
        let parameters =
            Document::parse(self.parameters.as_ref()?.as_bytes(), limits::RECEIPT_NESTING).ok()?;
        run.try_execute(tool, parameters.root()).ok()?;
        Some(run)
    }

    /// Why it failed.
    #[must_use]
    pub fn message(&self, tool: &dyn Tool) -> String {
        self.run_again(tool, Run::with_findings(false))
            .as_ref()
            .and_then(Run::detail)
            .map_or(Self::TOO_LARGE, |detail| &detail.message)
            .to_owned()
    }
}

/// How many records failed in each stretch of the input.
#[derive(Clone, Debug)]
pub struct Spread {
    /// How many records a stretch has.
    pub stretch: u64,
    /// The failures in each.
    pub failures: Vec<u64>,
    records: u64,
}

impl Spread {
    pub(super) fn extend(&mut self, outcomes: &[Option<Outcome>]) {
        for outcome in outcomes {
            if self.records == self.stretch * self.failures.len() as u64 {
                if self.failures.len() == MOST_STRETCHES {
                    self.failures = self.failures.chunks(2).map(|pair| pair.iter().sum()).collect();
                    self.stretch *= 2;
                }
                self.failures.push(0);
            }
            self.failures
                .last_mut()
                .into_iter()
                .for_each(|last| *last += u64::from(*outcome == Some(Outcome::Fail)));
            self.records += 1;
        }
    }
}

/// One file of a batch.
#[derive(Clone, Debug)]
pub struct FileSummary {
    /// Its name.
    pub name: String,
    /// How many records it has.
    pub records: u64,
    /// `sha256:` and the digest of its bytes, if that was asked for.
    pub digest: Option<String>,
    /// How it was read, where that is not obvious.
    pub notes: Notes,
}

/// What a batch came to.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The tool that ran.
    pub spec: &'static Spec,
    /// The files that it read.
    pub files: Vec<FileSummary>,
    /// The outcomes.
    pub counts: Counts,
    /// For each check, how many records had each verdict as their worst.
    pub verdicts: Vec<Vec<u64>>,
    /// The refused records, by their first error code.
    pub errors: BTreeMap<&'static str, u64>,
    /// The spec's totals, over the records that were not refused.
    pub totals: Vec<Total>,
    /// The spec's amount at stake.
    pub at_stake: Option<Total>,
    /// The failed records with most at stake, and among equals the first.
    pub largest: Vec<Discrepancy>,
    /// The failed records that are over and that are under, by the digits in their amount's count.
    pub sizes: BTreeMap<usize, [u64; 2]>,
    /// Where the failed records are.
    pub spread: Spread,
}

impl Summary {
    /// The summary of no records.
    #[must_use]
    pub fn new(spec: &'static Spec) -> Self {
        let total =
            |&(name, places): &(&'static str, usize)| Total { name, places, ..Total::default() };
        Self {
            spec,
            files: Vec::new(),
            counts: Counts::default(),
            verdicts: Tally::new(spec).verdicts,
            errors: BTreeMap::new(),
            totals: spec.totals.iter().map(total).collect(),
            at_stake: spec.at_stake.as_ref().map(total),
            largest: Vec::new(),
            sizes: BTreeMap::new(),
            spread: Spread { stretch: 1, failures: Vec::new(), records: 0 },
        }
    }

    /// Each check's name, how many records had each of the tool's verdicts, and how many had no
    /// finding, were refused or faulted.
    pub fn checks(&self) -> impl Iterator<Item = (&'static str, &[u64], u64)> {
        let checks = self.spec.checks.iter().zip(&self.verdicts);
        let checked = self.counts.total() - self.counts.faulted;
        checks.map(move |(check, counts)| {
            (check.name, &**counts, checked - counts.iter().sum::<u64>())
        })
    }

    /// A discrepancy's file and line.
    #[must_use]
    pub fn place_of(&self, discrepancy: &Discrepancy) -> String {
        format!(
            "{}:{}",
            self.files.get(discrepancy.file).map_or("", |file| &file.name),
            discrepancy.line
        )
    }

    /// A discrepancy's amount at stake, if the spec marks one.
    #[must_use]
    pub fn stake_of(&self, discrepancy: &Discrepancy) -> Option<String> {
        self.at_stake.as_ref().map(|total| amount_text(&discrepancy.at_stake, total.places))
    }

    #[inline]
    pub(super) fn count(&mut self, file: usize, record: &Record<'_>, ran: Option<(Outcome, &Run)>) {
        ran.into_iter().for_each(|(outcome, _)| self.counts.count(outcome));
        match ran {
            None => {
                self.counts.count_unreadable(1);
                *self.errors.entry(NO_RECEIPT).or_default() += 1;
            }
            Some((Outcome::Fail, run)) => {
                run.tally().into_iter().for_each(|tally| self.failure(file, record, run, tally))
            }
            Some((_, run)) => run
                .error_code()
                .into_iter()
                .for_each(|code| *self.errors.entry(code).or_default() += 1),
        }
    }

    fn failure(&mut self, file: usize, record: &Record<'_>, run: &Run, tally: &Tally) {
        let digits = match tally.stake.as_slice() {
            [] => None,
            [size] => Some(size.ilog10() as usize + 1),
            [low, high] => Some((u128::from(*high) << 64 | u128::from(*low)).ilog10() as usize + 1),
            _ => Some(tally.latest_stake().magnitude().to_string().len()),
        };
        let sides = digits.map(|digits| self.sizes.entry(digits).or_default());
        sides
            .and_then(|sides| sides.get_mut(usize::from(tally.stake_is_negative)))
            .into_iter()
            .for_each(|side| *side += 1);
        let is_above = |least: &Discrepancy| {
            let limbs = least.at_stake.iter_u64_digits();
            tally
                .stake
                .len()
                .cmp(&limbs.len())
                .then_with(|| tally.stake.iter().copied().rev().cmp(limbs.rev()))
                .is_gt()
        };
        if self.largest.get(MOST_DISCREPANCIES - 1).is_none_or(is_above) {
            let kept = record.kept.iter().map(str::to_owned).collect();
            let parameters = Some(run.parameters())
                .filter(|text| text.len() <= MOST_EXPLAINED_BYTES)
                .map(str::to_owned);
            self.rank([Discrepancy {
                file,
                line: record.line,
                kept,
                at_stake: tally.latest_stake(),
                parameters,
            }]);
        }
    }

    fn rank(&mut self, more: impl IntoIterator<Item = Discrepancy>) {
        self.largest.extend(more);
        self.largest.sort_by(|left, right| {
            let by_size = right.at_stake.magnitude().cmp(left.at_stake.magnitude());
            by_size.then((left.file, left.line).cmp(&(right.file, right.line)))
        });
        self.largest.truncate(MOST_DISCREPANCIES);
    }

    /// Adds what one thread found.
    pub(super) fn absorb(&mut self, part: Self, tally: Option<&Tally>) {
        self.counts.add(part.counts);
        part.errors
            .into_iter()
            .for_each(|(code, count)| *self.errors.entry(code).or_default() += count);
        part.sizes
            .into_iter()
            .for_each(|(digits, sides)| add_each(self.sizes.entry(digits).or_default(), &sides));
        self.rank(part.largest);
        tally.into_iter().for_each(|tally| self.add_tally(tally));
    }

    /// Adds one thread's verdicts and totals.
    pub(crate) fn add_tally(&mut self, tally: &Tally) {
        self.verdicts
            .iter_mut()
            .zip(&tally.verdicts)
            .for_each(|(counts, more)| add_each(counts, more));
        for (total, [over, under]) in
            self.totals.iter_mut().chain(&mut self.at_stake).zip(&tally.sums)
        {
            total.over = (&total.over.0 + over.size(), total.over.1 + over.count);
            total.under = (&total.under.0 - under.size(), total.under.1 + under.count);
        }
    }
}
