//! What the targets share.

use rulemint_build::{Source, Sources, check};

const HEAD: &str = "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\nerrors: {ONE: {message: one}}
inputs: {n: i64, u: u256, d: decimal, t: text, b: bytes, day: date, at: timestamp, ns: list of u8, j: json,
  maybe: {type: u8, optional: true}, colour: [red, blue], m: map of u8}\n";

/// Checks a spec that has `text` in place of `TEXT`, and renders whatever the compiler says about
/// it.
pub fn compile(section: &str, text: &str) {
    let spec =
        format!("{HEAD}{}\n", section.replace("TEXT", &serde_json::Value::from(text).to_string()));
    let sources = Sources { specs: vec![Source::new("sample.yaml", &spec)], libraries: Vec::new() };
    for diagnostic in check(&sources) {
        assert!(diagnostic.render(&sources, false).contains("sample.yaml"));
    }
}
