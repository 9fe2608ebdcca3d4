//! The prover, held to the interpreter. Random specs that the compiler accepts run on inputs at
//! the edges, while every value is compared with the range that was proved for it.
//!
//! | variable | meaning |
//! | --- | --- |
//! | `RULEMINT_SEED` | Which specs |
//! | `RULEMINT_SPECS` | How many to generate. About three in four are accepted |
//! | `RULEMINT_FIRST_SPEC` | The number of the first, for a slice or for a single spec |
//! | `RULEMINT_DUMP` | A folder for `RULEMINT_SPECS` accepted specs and their records |
//! | `RULEMINT_SHOW_REJECTED` | A mistake's code, to print the rejections that have it |
//!
//! `long-run`, beside this file, runs many specs on all cores.

mod coverage;
mod dice;
mod formula;
mod generator;
mod inputs;
mod report;
mod settings;
mod shrink;
mod trial;
mod types;
mod yaml;

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::coverage::Coverage;
use crate::generator::Generated;
use crate::report::Report;
use crate::settings::Settings;
use crate::trial::Loaded;

const LEAST_PERCENT_ACCEPTED: usize = 60;
const MOST_PERCENT_REFUSED: usize = 25;

#[test]
fn what_is_proved_holds() {
    let settings = Settings::from_environment();
    let mut coverage = Coverage::of_the_language();
    let mut report = Report::default();
    trial::record_panics();

    for number in settings.first.. {
        if settings.is_met_by(&report.counts) {
            break;
        }
        let generated = Generated::new(settings.seed, number);
        let text = generated.spec.text();
        report.counts.generated += 1;

        match trial::load(&text) {
            Loaded::Rejected(rejection) => {
                if settings.shown_rejection.as_deref() == Some(rejection.code()) {
                    println!("{}", rejection.rendered());
                }
                report.add_rejection(rejection.code());
            }
            Loaded::Panicked(failure) => report.add_finding(generated.spec, failure),
            Loaded::Accepted(audited) => {
                let records = generated.records();
                report.counts.accepted += 1;
                coverage.add(&text);
                if let Some(folder) = &settings.dump {
                    dump(&folder.join(format!("spec-{}-{number}", settings.seed)), &text, &records);
                }
                if let Err(failure) = trial::run(&audited, &records, &mut report.counts) {
                    report.add_finding(generated.spec, failure);
                }
            }
        }
    }

    report.print();
    let counts = report.counts;
    assert_eq!(counts.findings, 0, "some specs show a bug in the compiler or the interpreter");

    // A few specs cannot be expected to have it all.
    if settings.is_usual {
        assert!(counts.accepted * 100 >= counts.generated * LEAST_PERCENT_ACCEPTED);
        assert!(counts.refused * 100 <= counts.inputs * MOST_PERCENT_REFUSED);
        assert!(coverage.missing.is_empty(), "no accepted spec has {:?}", coverage.missing);
    }
}

fn dump(path: &Path, spec: &str, records: &[Value]) {
    let lines: String = records.iter().map(|record| record.to_string() + "\n").collect();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path.with_extension("yaml"), spec).unwrap();
    fs::write(path.with_extension("jsonl"), lines).unwrap();
}
