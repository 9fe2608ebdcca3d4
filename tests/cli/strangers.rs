//! A spec that is built to take time, memory or stack gets a result or a clear error in 512 MiB.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::{Folder, PAST_THE_LIMIT, Ran};

const TOO_MANY_STEPS: &str = "takes more steps for this record than the limit of 5 million";

/// Runs a spec with these sections on a long text and a long list.
fn run(sections: &str) -> Ran {
    let folder = Folder::new();
    let head = "id: stranger\nversion: 1.0.0\nnot_proven: [Anything.]\n\
                inputs: {a: u64, b: u64, t: text, xs: list of u64}\n";
    folder.write("stranger.yaml", format!("{head}{sections}\n"));
    let record = serde_json::json!({"a": 9, "b": 2, "t": "a".repeat(100_000), "xs": vec![1; 9000]});
    folder.write("in.json", record.to_string());

    let script = r#"ulimit -v 524288; exec "$0" run stranger.yaml in.json --format payload"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_rulemint")]).current_dir(folder.path(""));
    shell.env("RULEMINT_MAX_MILLION_STEPS", "5").output().unwrap().into()
}

/// The lines for 1 to `last`, each of which is given its number and the one before.
fn lines(last: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=last).map(|number| line(number, number - 1) + "\n").collect()
}

#[test]
fn a_long_spec_runs() {
    let chain = lines(8000, |this, before| format!("  v{before}: v{this} + 1"));
    run(&format!("values:\n{chain}  v8000: a")).shows(0, r#""8009""#);

    let cases = lines(1000, |this, _| format!("    - {{when: a == {this} + b, then: {this}}}"));
    run(&format!("values:\n  gap:\n{cases}    - otherwise: 0")).shows(0, r#""7""#);
}

#[test]
fn a_lookup_by_a_wider_number_does_not_copy_the_map() {
    let map = "  m: object(i for x at i in xs by i)";
    let found = "  v: count(x for x at i in xs where m[i + a] is present)";
    run(&format!("values:\n{map}\n{found}\noutput: [v]")).shows(0, r#""v":"8991""#);
}

#[test]
fn a_spec_that_multiplies_the_compilers_work_is_refused() {
    let calls = lines(28, |this, before| format!("  f{this}(x): f{before}(x) + f{before}(x + 1)"));
    let records =
        lines(60, |this, before| format!("  v{this}: record(l = v{before}, r = v{before})"));
    let types =
        lines(60, |this, before| format!("  t{this}: {{fields: {{l: t{before}, r: t{before}}}}}"));
    for sections in [
        format!("functions:\n  f0(x): x\n{calls}values: {{v: f28(a)}}"),
        format!("values:\n  v0: a\n{records}"),
        format!("types:\n  t0: u8\n{types}values: {{v: a as t60}}"),
        format!("constants: {{zeros: [{}]}}", "0, ".repeat(1_000_000)),
    ] {
        run(&sections).shows(1, "too-large");
    }
}

#[test]
fn a_run_that_multiplies_its_memory_has_a_fault() {
    for sections in [
        "values: {v: \"replace(t, 'a', t)\"}",
        "values: {v: \"substitute(t, 'a', t)\"}",
        "values: {v: 'join(characters(t), t)'}",
        "values: {v: list(t for x in xs)}",
        "values: {v: len(canonical_json(list(t for x in xs)))}",
        "checks: {c: {for: x in xs, cases: [{verdict: pass, message: 'It is {t}.'}]}}",
    ] {
        let ran = run(sections);
        let is_past_a_limit = ran.err.contains(PAST_THE_LIMIT) || ran.err.contains(TOO_MANY_STEPS);
        assert!(ran.status == 2 && ran.out.is_empty() && is_past_a_limit, "{sections}: {ran:?}");
    }
}

#[test]
fn a_run_that_multiplies_its_steps_has_a_fault() {
    for formula in [
        "count(x for x in xs for y in xs where x < y)",
        "count(x for x in xs where x + 1 in xs)",
        "sum(sum(xs) + x for x in xs)",
        "count(x for x in xs where sha256(t) == keccak256(t))",
        "count(x for x in xs where contains(t, 'ab'))",
        "matches(t, '[ab]*a[ab]{200}c')",
        "len(find_all(t, '.*[^a]|a'))",
        "len(substitute(t, '.*[^a]|a', ''))",
    ] {
        run(&format!("values:\n  v: {formula}")).shows(2, TOO_MANY_STEPS);
    }
}
