//! Builds specs together, runs each on its inputs, and compares the payloads with what is expected.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use rulemint_build::{Source, Sources};
use serde_json::Value;

use crate::scratch::Scratch;

/// Answers each line of a tool's id and a record with the payload.
const MAIN: &str = r#"#![deny(warnings)]

mod tools {
    rulemint::include_tools!();
}

fn main() {
    std::panic::set_hook(Box::new(|fault| println!("{:?}", fault.to_string())));
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let _ = std::panic::catch_unwind(|| {
            let (id, record) = line.split_once(' ').unwrap();
            let record = rulemint::json::Document::parse(record.as_bytes(), 64).unwrap();
            let mut run = rulemint::Run::with_detail();
            run.execute(rulemint::find_tool(tools::ALL, id).unwrap(), record.root());
            println!("{}", run.payload());
        });
    }
}
"#;

/// What every spec here ends with. A refusal's payload is `{"refused": [CODE]}`.
const FOOT: &str = "
version: 1.0.0
not_proven: [Anything.]
report_errors: first
";
pub const REFUSAL: &str =
    "refusal: {output: {refused: '{list(error.code for error in errors)}'}}\n";
const MOST_SHOWN: usize = 8;

/// A spec, and inputs with their payloads.
pub struct Trial {
    id: String,
    spec: String,
    vectors: Vec<(Value, Value)>,
}

impl Trial {
    pub fn new(id: &str, sections: &str, vectors: Vec<(Value, Value)>) -> Self {
        Self { id: id.to_owned(), spec: format!("id: '{id}'\n{sections}{FOOT}"), vectors }
    }

    /// The code and the text of each mistake that the compiler finds.
    pub fn mistakes(&self) -> Vec<(&'static str, String)> {
        let sources =
            Sources { specs: vec![Source::new(&self.id, &self.spec)], libraries: Vec::new() };
        let found = catch_unwind(|| rulemint_build::check(&sources));
        let found = found.unwrap_or_else(|_| panic!("the compiler panicked on:\n{}", self.spec));
        found
            .iter()
            .filter(|found| !found.is_warning)
            .map(|mistake| (mistake.code, mistake.render(&sources, false)))
            .collect()
    }
}

pub fn refused(code: &str) -> Value {
    serde_json::json!({"refused": [code]})
}

/// Fails unless rustc takes every trial with no warning, and every payload is the canonical form of
/// the expected one.
pub fn run(name: &str, trials: &[Trial]) {
    let specs: Vec<_> = trials
        .iter()
        .enumerate()
        .map(|(index, trial)| (format!("{index}.yaml"), trial.spec.clone()))
        .collect();
    let scratch = Scratch::build(name, &specs, MAIN).unwrap_or_else(|errors| panic!("{errors}"));
    let vectors =
        || trials.iter().flat_map(|trial| trial.vectors.iter().map(move |vector| (trial, vector)));
    let answers = scratch.run(
        &vectors().map(|(trial, (input, _))| format!("{} {input}\n", trial.id)).collect::<String>(),
    );
    assert_eq!(answers.lines().count(), vectors().count());

    let mut wrong = BTreeMap::<_, Vec<_>>::new();
    for ((trial, (input, expected)), actual) in vectors().zip(answers.lines()) {
        let expected = serde_json_canonicalizer::to_string(expected).unwrap();
        if actual != expected {
            let report = format!("input:    {input}\nexpected: {expected}\nactual:   {actual}\n");
            wrong.entry(&trial.spec).or_default().push(report);
        }
    }
    let shown = wrong.iter().map(|(spec, reports)| {
        format!("{spec}{}", reports[..reports.len().min(MOST_SHOWN)].concat())
    });
    assert!(
        wrong.is_empty(),
        "{} specs are wrong:\n\n{}",
        wrong.len(),
        shown.collect::<Vec<_>>().join("\n")
    );
    println!("{name}: {} specs, {} inputs", trials.len(), vectors().count());
}
