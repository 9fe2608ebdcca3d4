//! The founding tools: Rulemint against the floor and every contender, on the same file.
//! An engine that is not always exact may skip work on long amounts, or do extra,
//! so it is timed again, and judged, on amounts that it can hold.

use std::path::Path;

use anyhow::Result;

use crate::contenders::Contender;
use crate::contenders::founding::{self, FoundingTool};
use crate::floor::Floor;
use crate::inputs::random::{Amounts, SHORT_DIGITS};
use crate::receipts::Hash;
use crate::setup::Setup;
use crate::table::{Table, met_or_missed, ratio, share, whole};
use crate::timing::{Job, best_nanoseconds, time};

const LEAST_TIMES_FASTER: f64 = 10.0;
const LEAST_TIMES_FASTER_WHEN_LOADED: f64 = 6.0;

pub fn run(setup: &Setup) -> Result<()> {
    for tool in founding::TOOLS.iter().filter(|tool| setup.selects(tool.name)) {
        let mut contenders = Contender::all(tool)?;
        if let Err(word) = setup.attempt(tool.name, || compare(setup, tool, &mut contenders)) {
            println!("\n`{}` against its peers: {word}.", tool.name);
        }
    }
    Ok(())
}

fn compare(setup: &Setup, tool: &FoundingTool, contenders: &mut Vec<Contender>) -> Result<()> {
    let full = Race::run(setup, tool, Amounts::EveryLength, contenders)?;
    full.print(&format!("`{}`, amounts of every length", tool.name));

    let (exact, inexact): (Vec<_>, Vec<_>) =
        full.contenders.iter().partition(|row| full.is_exact(row));
    let mut verdicts: Vec<_> =
        exact.iter().flat_map(|row| full.verdicts_against(row, "")).collect();
    if !inexact.is_empty() {
        let by_hand = contenders[0].name;
        contenders.retain(|contender| {
            contender.name == by_hand || inexact.iter().any(|row| row.name == contender.name)
        });
        let short = Race::run(setup, tool, Amounts::Short, contenders)?;
        let remark = format!(", amounts below 10^{SHORT_DIGITS}");
        short.print(&format!("`{}`{remark}", tool.name));
        verdicts.extend(
            short.contenders[1..].iter().flat_map(|row| short.verdicts_against(row, &remark)),
        );
    }

    let table = Table::start(
        &format!("`{}`, targets on one thread", tool.name),
        &["target", "measured", "result"],
    );
    for (target, cells) in
        [full.verdict_against_floor(tool.most_times_the_floor)].into_iter().chain(verdicts)
    {
        table.row(&target, cells);
    }
    Ok(())
}

struct Row {
    name: &'static str,
    nanoseconds: f64,
    /// `None` where the receipts were not read back.
    tally: Option<Tally>,
}

#[derive(Clone, Copy)]
struct Tally {
    exact: usize,
    without_receipt: usize,
}

impl Tally {
    fn of(hashes: &[Option<Hash>], right: &[Option<Hash>]) -> Self {
        Self {
            exact: hashes
                .iter()
                .zip(right)
                .filter(|(hash, right)| hash.is_some() && hash == right)
                .count(),
            without_receipt: hashes.iter().filter(|hash| hash.is_none()).count(),
        }
    }
}

/// One input file, and everything that was timed on it.
struct Race {
    records: usize,
    mean_preimage_bytes: f64,
    floor: Row,
    /// On one thread to the null device first: the row that ratios and targets refer to.
    ours: [Row; 3],
    loaded: Row,
    contenders: Vec<Row>,
}

impl Race {
    fn run(
        setup: &Setup,
        tool: &FoundingTool,
        amounts: Amounts,
        contenders: &mut [Contender],
    ) -> Result<Self> {
        let records = setup.records;
        let stem = match amounts {
            Amounts::EveryLength => tool.name.to_owned(),
            Amounts::Short => format!("{}-short-amounts", tool.name),
        };
        let mut random = setup.random();
        let inputs = &setup
            .write_inputs(&stem, (0..records).map(|_| (tool.record)(&mut random, amounts)))?;

        let mut floor = Floor::default();
        let mut our_hashes = Vec::new();
        setup.inspect_receipts(tool.name, inputs, records, |receipt| {
            our_hashes.push(Some(receipt.execution_hash));
            floor.add(&receipt)
        })?;
        let spec = &setup.loaded(tool.name)?;
        let mut loaded_hashes = Vec::new();
        setup.inspect_receipts(spec, inputs, records, |receipt| {
            loaded_hashes.push(Some(receipt.execution_hash));
            Ok(())
        })?;
        let hashes = contenders
            .iter_mut()
            .map(|contender| hashes_of(contender, inputs))
            .collect::<Result<Vec<_>>>()?;
        let tally = |of: &[_]| Some(Tally::of(of, &hashes[0]));

        let batch = || setup.binary.batch(tool.name, inputs);
        let mut entrants: Vec<(_, Job)> = vec![
            (("the SHA-256 floor", None), floor.job()),
            (
                ("`rulemint batch`, one thread", tally(&our_hashes)),
                Box::new(|| batch().on_one_thread().time()),
            ),
            (
                ("the same, to a file", None),
                Box::new(|| batch().on_one_thread().writing_to(&setup.fresh_output()?).time()),
            ),
            (("`rulemint batch`, all cores", None), Box::new(|| batch().time())),
            (
                ("loaded from its spec, one thread", tally(&loaded_hashes)),
                Box::new(|| setup.binary.batch(spec, inputs).on_one_thread().time()),
            ),
        ];
        for (contender, hashes) in contenders.iter_mut().zip(&hashes) {
            entrants.push((
                (contender.name, tally(hashes)),
                Box::new(|| time(|| contender.run(inputs, |_| ()))),
            ));
        }
        let (labels, jobs): (Vec<_>, _) = entrants.into_iter().unzip();
        let mut rows = labels
            .into_iter()
            .zip(best_nanoseconds(jobs, records)?)
            .map(|((name, tally), nanoseconds)| Row { name, nanoseconds, tally });
        let mut next = || rows.next().expect("every entrant has a row");
        Ok(Self {
            records,
            mean_preimage_bytes: floor.mean_bytes(),
            floor: next(),
            ours: [next(), next(), next()],
            loaded: next(),
            contenders: rows.collect(),
        })
    }

    fn is_exact(&self, row: &Row) -> bool {
        row.tally.is_some_and(|tally| tally.exact == self.records)
    }

    fn print(&self, title: &str) {
        let title = format!(
            "{title}: {} records, mean preimage {} bytes",
            whole(self.records as f64),
            whole(self.mean_preimage_bytes)
        );
        let table = Table::start(
            &title,
            &["whole job", "ns a record", "times the floor", "times ours", "exact", "no receipt"],
        );
        let ours = self.ours.iter().chain([&self.loaded]);
        for row in [&self.floor].into_iter().chain(ours).chain(&self.contenders) {
            let mut cells = vec![
                whole(row.nanoseconds),
                ratio(row.nanoseconds, self.floor.nanoseconds),
                ratio(row.nanoseconds, self.ours[0].nanoseconds),
            ];
            if let Some(tally) = row.tally {
                cells.extend(
                    [tally.exact, tally.without_receipt].map(|count| share(count, self.records)),
                );
            }
            table.row(row.name, cells);
        }
    }

    fn verdict_against_floor(&self, most: f64) -> (String, Vec<String>) {
        let times = self.ours[0].nanoseconds / self.floor.nanoseconds;
        (
            format!("at most {most} times the floor"),
            self.verdict(&self.ours[0], times, times <= most),
        )
    }

    fn verdicts_against(&self, peer: &Row, remark: &str) -> Vec<(String, Vec<String>)> {
        let is_by_hand = peer.name == self.contenders[0].name;
        let targets = [
            ("compiled", &self.ours[0], LEAST_TIMES_FASTER),
            ("loaded", &self.loaded, LEAST_TIMES_FASTER_WHEN_LOADED),
        ];
        let verdicts =
            targets.into_iter().take(if is_by_hand { 1 } else { 2 }).map(|(way, ours, least)| {
                let times = peer.nanoseconds / ours.nanoseconds;
                let target =
                    format!("{way}, at least {least} times as fast as {}{remark}", peer.name);
                (target, self.verdict(ours, times, times >= least))
            });
        verdicts.collect()
    }

    fn verdict(&self, ours: &Row, times: f64, fast_enough: bool) -> Vec<String> {
        let result = if self.is_exact(ours) {
            met_or_missed(fast_enough)
        } else {
            "missed: ours is not exact"
        };
        vec![format!("{times:.2}"), result.to_owned()]
    }
}

fn hashes_of(contender: &mut Contender, inputs: &Path) -> Result<Vec<Option<Hash>>> {
    let mut hashes = Vec::new();
    contender.run(inputs, |hash| hashes.push(hash))?;
    Ok(hashes)
}
