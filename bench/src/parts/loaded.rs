//! Every tool's whole job on one thread when it is loaded from its spec, against the same tool
//! compiled in, and that against an earlier build.

use std::path::Path;

use anyhow::{Result, ensure};

use super::tools::write_inputs;
use crate::contenders::founding;
use crate::inputs::{TOOLS, Tool};
use crate::receipts::Hash;
use crate::setup::Setup;
use crate::table::{Table, met_or_missed, ratio, whole};
use crate::timing::{Job, best_nanoseconds};

const MOST_FOR_A_FOUNDING_TOOL: f64 = 1.5;
const MOST_FOR_ANY: f64 = 4.0;
const MOST_ON_AVERAGE: f64 = 2.0;

/// In nanoseconds a record.
struct Measurement {
    compiled: f64,
    loaded: f64,
    baseline: Option<f64>,
}

pub fn run(setup: &Setup) -> Result<()> {
    let mut headings = vec!["tool", "compiled ns", "loaded ns", "times", "at most", "result"];
    if setup.baseline.is_some() {
        headings.extend(["baseline ns", "compiled, as times that"]);
    }
    let title = format!("Loaded against compiled: {} records each", whole(setup.records as f64));
    let table = Table::start(&title, &headings);

    let mut measurements = Vec::new();
    for tool in TOOLS.iter().filter(|tool| setup.selects(tool.name)) {
        let is_founding = founding::TOOLS.iter().any(|founding| founding.name == tool.name);
        let most = if is_founding { MOST_FOR_A_FOUNDING_TOOL } else { MOST_FOR_ANY };
        let measurement = setup.attempt(tool.name, || measure(setup, tool));
        let cells = match &measurement {
            Ok(measurement) => measurement.cells(most),
            Err(word) => vec![(*word).to_owned()],
        };
        table.row(&format!("`{}`", tool.name), cells);
        measurements.extend(measurement);
    }
    table.row("geometric mean", Measurement::mean_of(&measurements).cells(MOST_ON_AVERAGE));
    Ok(())
}

fn measure(setup: &Setup, tool: &Tool) -> Result<Measurement> {
    let inputs = &write_inputs(setup, tool)?;
    let spec = &setup.loaded(tool.name)?;
    ensure!(
        hashes(setup, spec, inputs)? == hashes(setup, tool.name, inputs)?,
        "loaded and compiled give different hashes"
    );

    let mut jobs: Vec<Job> = vec![
        Box::new(|| setup.binary.batch(tool.name, inputs).on_one_thread().time()),
        Box::new(|| setup.binary.batch(spec, inputs).on_one_thread().time()),
    ];
    if let Some(baseline) = &setup.baseline {
        jobs.push(Box::new(|| baseline.batch(tool.name, inputs).on_one_thread().time()));
    }
    let best = best_nanoseconds(jobs, setup.records)?;
    Ok(Measurement { compiled: best[0], loaded: best[1], baseline: best.get(2).copied() })
}

fn hashes(setup: &Setup, tool: &str, inputs: &Path) -> Result<Vec<Hash>> {
    let mut hashes = Vec::new();
    setup.inspect_receipts(tool, inputs, setup.records, |receipt| {
        hashes.push(receipt.execution_hash);
        Ok(())
    })?;
    Ok(hashes)
}

impl Measurement {
    fn mean_of(all: &[Self]) -> Self {
        let baselines: Option<Vec<_>> = all.iter().map(|one| one.baseline).collect();
        Self {
            compiled: geometric_mean(all.iter().map(|one| one.compiled).collect()),
            loaded: geometric_mean(all.iter().map(|one| one.loaded).collect()),
            baseline: baselines.map(geometric_mean),
        }
    }

    fn cells(&self, most: f64) -> Vec<String> {
        let mut cells = vec![
            whole(self.compiled),
            whole(self.loaded),
            ratio(self.loaded, self.compiled),
            most.to_string(),
            met_or_missed(self.loaded / self.compiled <= most).to_owned(),
        ];
        if let Some(baseline) = self.baseline {
            cells.extend([whole(baseline), ratio(self.compiled, baseline)]);
        }
        cells
    }
}

fn geometric_mean(numbers: Vec<f64>) -> f64 {
    let logarithms: f64 = numbers.iter().map(|number| number.ln()).sum();
    (logarithms / numbers.len() as f64).exp()
}
