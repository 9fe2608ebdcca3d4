//! The library, against other implementations where there are any. Every random test has a fixed
//! seed.

mod batch;
mod canonical;
mod delimited;
mod error_timing;
mod examples;
mod input;
mod kernel;
mod receipts;
mod token2022;
mod typed;

use proptest::test_runner::{Config, RngSeed};
use rulemint::json::Document;
use rulemint::receipt::Issuer;
use rulemint::{Outcome, Run, Timestamp};
use serde_json::Value;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2981), failure_persistence: None, ..Config::default() }
}

/// The outcome and the receipt's line.
fn issue(tool: &str, record: &str) -> (Outcome, String) {
    let tool = rulemint::find_tool(rulemint::tools::ALL, tool).unwrap();
    let (mut document, mut run) = (Document::default(), Run::default());
    rulemint::input::parse_record(&mut document, record.as_bytes()).unwrap();
    let outcome = run.execute(tool, document.root());
    (outcome, Issuer::new(tool.spec(), Timestamp::UNIX_EPOCH).receipt(&run))
}

fn receipt(tool: &str, record: &str) -> Value {
    issue(tool, record).1.parse().unwrap()
}
