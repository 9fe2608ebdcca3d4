//! Tests that build crates of their own: a spec edit regenerates the code, and the examples in the
//! docs hold.

mod language_reference;
mod regeneration;
#[path = "../scratch/mod.rs"]
mod scratch;
#[cfg(unix)]
mod tutorial;

use std::collections::BTreeMap;

use serde_json::Value;

const PRINT_EXAMPLES: &str = r#"
mod tools { rulemint::include_tools!(); }

fn main() {
    for tool in tools::ALL {
        let example = rulemint::json::Document::parse(tool.spec().example.unwrap().as_bytes(), 64).unwrap();
        let mut run = rulemint::Run::default();
        let outcome = run.execute(*tool, example.root());
        assert_ne!(outcome, rulemint::Outcome::Refused, "{}: {}", tool.spec().id, run.payload());
        println!("{} {}", tool.spec().id, run.payload());
    }
}
"#;

/// Builds the specs, and gives each tool's payload for its example.
fn example_payloads(
    name: &str,
    specs: &[(String, String)],
) -> Result<BTreeMap<String, Value>, String> {
    let printed = scratch::Scratch::build(name, specs, PRINT_EXAMPLES)?.run("");
    Ok(printed
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(id, payload)| (id.to_owned(), payload.parse().unwrap()))
        .collect())
}
