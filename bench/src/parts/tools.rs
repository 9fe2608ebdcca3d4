//! Every tool's whole job on one thread against the SHA-256 floor of its own receipts.
//! The share refused is shown too, since a refusal skips the work that is to be measured.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::floor::Floor;
use crate::inputs::airdrop_proof::{self, Allocation};
use crate::inputs::{TOOLS, Tool};
use crate::setup::Setup;
use crate::table::{Table, met_or_missed, ratio, share, whole};
use crate::timing::{Job, best_nanoseconds, time};

const MOST_TIMES_THE_FLOOR: f64 = 3.0;

struct Measurement {
    mean_preimage_bytes: f64,
    refused: usize,
    ours: f64,
    floor: f64,
    keccak: Option<f64>,
}

pub fn run(setup: &Setup) -> Result<()> {
    let table = Table::start(
        &format!("Every tool on one thread: {} records each", whole(setup.records as f64)),
        &[
            "tool",
            "mean preimage bytes",
            "ns a record",
            "floor ns",
            "times the floor",
            &format!("at most {MOST_TIMES_THE_FLOOR}"),
            "refused",
        ],
    );
    let mut with_keccak = None;
    for tool in TOOLS.iter().filter(|tool| setup.selects(tool.name)) {
        let cells = match setup.attempt(tool.name, || measure(setup, tool)) {
            Ok(Measurement { mean_preimage_bytes, refused, ours, floor, keccak }) => {
                with_keccak = with_keccak.or(keccak.map(|keccak| (tool.name, ours, floor, keccak)));
                vec![
                    whole(mean_preimage_bytes),
                    whole(ours),
                    whole(floor),
                    ratio(ours, floor),
                    met_or_missed(ours / floor <= MOST_TIMES_THE_FLOOR).to_owned(),
                    share(refused, setup.records),
                ]
            }
            Err(word) => vec![word.to_owned()],
        };
        table.row(&format!("`{}`", tool.name), cells);
    }
    if let Some((name, ours, floor, keccak)) = with_keccak {
        println!(
            "\nThe bare Keccak-256 calls that `{name}` requires take {} ns a record, {} times its SHA-256 floor. \
             Its whole job takes {} times the two floors together.",
            whole(keccak),
            ratio(keccak, floor),
            ratio(ours, floor + keccak)
        );
    }
    Ok(())
}

pub fn write_all_inputs(setup: &Setup) -> Result<()> {
    TOOLS
        .iter()
        .filter(|tool| setup.selects(tool.name))
        .try_for_each(|tool| write_inputs(setup, tool).map(drop))
}

fn measure(setup: &Setup, tool: &Tool) -> Result<Measurement> {
    let inputs = write_inputs(setup, tool)?;
    let mut floor = Floor::default();
    let mut refused = 0;
    setup.inspect_receipts(tool.name, &inputs, setup.records, |receipt| {
        if receipt.is_refusal() {
            if refused == 0 {
                eprintln!(
                    "{}: the first refusal is of {}: {}",
                    tool.name, receipt.policy_parameters, receipt.output_payload
                );
            }
            refused += 1;
        }
        floor.add(&receipt)
    })?;

    let mut jobs: Vec<Job> = vec![
        Box::new(|| setup.binary.batch(tool.name, &inputs).on_one_thread().time()),
        floor.job(),
    ];
    if tool.name == airdrop_proof::NAME {
        jobs.push(keccak_job(setup));
    }
    let best = best_nanoseconds(jobs, setup.records)?;
    Ok(Measurement {
        mean_preimage_bytes: floor.mean_bytes(),
        refused,
        ours: best[0],
        floor: best[1],
        keccak: best.get(2).copied(),
    })
}

/// Where the tool takes a claim, half the records get one, and half of those are wrong.
/// The figure comes from an untimed first run, which saves writing each rule a second time.
pub fn write_inputs(setup: &Setup, tool: &Tool) -> Result<PathBuf> {
    let records = || {
        let mut random = setup.random();
        (0..setup.records).map(move |_| (tool.record)(&mut random))
    };
    let unclaimed = setup.write_inputs(tool.name, records())?;
    let Some(key) = tool.claim_key else {
        return Ok(unclaimed);
    };

    let mut random = setup.random();
    let mut claims = Vec::new();
    setup.inspect_receipts(tool.name, &unclaimed, setup.records, |receipt| {
        let claim = if receipt.is_refusal() || random.one_in(2) {
            None
        } else {
            let figure = receipt.output_payload[key]
                .as_str()
                .with_context(|| format!("its payload has no text at `{key}`"))?;
            Some(if random.one_in(2) { figure.to_owned() } else { with_another_last_digit(figure) })
        };
        claims.push(claim);
        Ok(())
    })?;
    let claimed = records().zip(claims).map(|(mut record, claim)| {
        if let Some(claim) = claim {
            record["claimed"] = Value::String(claim);
        }
        record
    });
    setup.write_inputs(tool.name, claimed)
}

fn with_another_last_digit(figure: &str) -> String {
    let mut wrong = figure.to_owned();
    let digit = if wrong.pop() == Some('1') { '2' } else { '1' };
    wrong.push(digit);
    wrong
}

fn keccak_job(setup: &Setup) -> Job<'static> {
    let mut random = setup.random();
    let allocations: Vec<_> =
        (0..setup.records).map(|_| Allocation::typical(&mut random)).collect();
    Box::new(move || {
        time(|| {
            allocations.iter().for_each(Allocation::hash_everything);
            Ok(())
        })
    })
}
