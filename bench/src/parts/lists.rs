//! How time and memory grow with the length of a list. Every length gets the same
//! number of items in all, so linear time shows as a constant time an item.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::inputs::{ListGenerator, TOOLS};
use crate::peak_memory;
use crate::setup::Setup;
use crate::table::{Table, ratio, whole};
use crate::timing::{Job, best_nanoseconds};

const LONGEST: usize = 100_000;
const LENGTHS: [usize; 3] = [100, 10_000, LONGEST];
const MEBIBYTE: f64 = 1024.0 * 1024.0;

pub fn run(setup: &Setup) -> Result<()> {
    let items = (10 * setup.records).next_multiple_of(LONGEST);
    let tools: Vec<_> = TOOLS
        .iter()
        .filter(|tool| setup.selects(tool.name))
        .filter_map(|tool| Some((tool.name, tool.long_record?)))
        .collect();
    if tools.is_empty() {
        return Ok(());
    }
    let table = Table::start(
        &format!("Lists on one thread: {} items in each run", whole(items as f64)),
        &[
            "tool",
            "items a record",
            "input bytes a record",
            "ns an item",
            &format!("times that at {}", LENGTHS[0]),
            "peak memory, MiB",
        ],
    );
    for (name, long_record) in tools {
        let rows = setup.attempt(name, || measure(setup, name, long_record, items));
        for cells in rows.unwrap_or_else(|word| vec![vec![word.to_owned()]]) {
            table.row(&format!("`{name}`"), cells);
        }
    }
    Ok(())
}

fn measure(
    setup: &Setup,
    tool: &str,
    long_record: ListGenerator,
    items: usize,
) -> Result<Vec<Vec<String>>> {
    let files = LENGTHS
        .iter()
        .map(|&length| write_accepted_inputs(setup, tool, long_record, length, items / length))
        .collect::<Result<Vec<_>>>()?;
    let batch = |inputs| setup.binary.batch(tool, inputs).on_one_thread();
    let jobs = files.iter().map(|inputs| Box::new(move || batch(inputs).time()) as Job).collect();
    let best = best_nanoseconds(jobs, items)?;

    let mut rows = Vec::new();
    for ((length, inputs), &nanoseconds) in LENGTHS.into_iter().zip(&files).zip(&best) {
        rows.push(vec![
            whole(length as f64),
            whole(fs::metadata(inputs)?.len() as f64 / (items / length) as f64),
            whole(nanoseconds),
            ratio(nanoseconds, best[0]),
            format!("{:.1}", peak_memory::bytes(batch(inputs))? as f64 / MEBIBYTE),
        ]);
    }
    Ok(rows)
}

fn write_accepted_inputs(
    setup: &Setup,
    tool: &str,
    long_record: ListGenerator,
    length: usize,
    records: usize,
) -> Result<PathBuf> {
    let mut random = setup.random();
    let inputs = setup.write_inputs(
        &format!("{tool}-{length}-items"),
        (0..records).map(|_| long_record(&mut random, length)),
    )?;
    setup.inspect_receipts(tool, &inputs, records, |receipt| {
        ensure!(
            !receipt.is_refusal(),
            "a list of {length} items was refused: {:.1000}",
            receipt.output_payload.to_string()
        );
        Ok(())
    })?;
    Ok(inputs)
}
