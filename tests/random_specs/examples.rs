//! What the random specs do not reach: the table in examples.txt, the shapes of a payload, and what
//! must be rejected.

use serde_json::{Value, json};

use crate::harness::{self, REFUSAL, Trial, refused};

pub const DEFINITIONS: &str = r#"types: {hue: [red, green], fine: {fields: {red: 0.00..9.00, green: 0.00..9.00}}}
constants:
  patterns: {red: '[a-z]', green: '\d'}
  rates: {1: 0.5, 2: 0.25}
  bands: {1.50: low, 20.00: high, other: none}
  barred: {KP: null, IR: 1}
  allowed: ['0xAB', '0x00']
  owners: {'0xAB': 1}
  signs: [-1, 100]
  shares: {red: 1, green: 2}
  cells: [{from: 2024-01-01, cap: null, tags: []}, {from: 2025-01-01, cap: 1.5, tags: [a, b]}]
  grid: {x: {low: [1], high: [2, 300]}, y: {low: [], high: [-4]}}
functions:
  same(x): x
  nothing(x): absent
  greet(): '"hello"'
  halve(x): x / 2
  pair(x, y): {record: {x: x, y: '[y, y]'}}
  small(x): x as u8 otherwise refuse ONE
errors: {ONE: {message: No.}}
inputs:
  row: {type: u16, default: 0}
  n: {type: u64, default: 0}
  d: {type: decimal, default: 1.50}
  t: {type: text, default: none}
  b: {type: bytes, max: 9, default: '0x00'}
  yes: {type: boolean, default: true}
  colour: {type: hue, default: red}
  day: {type: date, default: 2024-02-29}
  at: {type: timestamp, default: '2024-01-01T00:00:00Z'}
  ns: {type: list of u8, default: []}
  m: {type: map of u8, default: {}}
  flags: {type: list of boolean, default: []}
  hues: {type: list of hue, default: []}
  j: {type: json, optional: true}
  maybe: {type: u64, optional: true}
  outer:
    optional: true
    fields: {inner: {optional: true, fields: {x: {type: u8, optional: true}}}, y: {type: u8, default: 7}}
"#;

const SHAPES: &str = "checks:
  small:
    for: x at i in ns
    cases: [{when: x < 5, verdict: pass, message: 'Item {i} is small.'}, {verdict: fail, message: '{x} is not.'}]
output:
  verdict: '{verdict}'
  messages: {for: finding in findings, then: '{finding.message}'}
  big: {when: n > 1, then: {n: '{n}'}}
  sized: {when: n > 1, then: 1.50, otherwise: null}
  list: [{when: n > 1, then: first}, {for: x in ns, when: x > 1, then: ['{x}', 'is {x}']}, {when: n > 1, then: []}]
  only: {z: {when: n > 1, then: true}}
";

/// One spec with a value for each row of the table, of which the input `row` picks one.
fn table() -> Trial {
    let (mut values, mut shown, mut vectors) = (String::new(), String::new(), Vec::new());
    let lines = include_str!("examples.txt").lines().zip(1..);
    for (line, row) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        let [formula, input, expected] =
            line.split(" ==> ").collect::<Vec<_>>().try_into().unwrap();
        let formula =
            if formula.starts_with('{') { formula.to_owned() } else { json!(formula).to_string() };
        values += &format!("  line_{row}: {{when: row == {row}, is: {formula}}}\n");
        shown += &format!("    - {{when: row == {row}, then: '{{line_{row}}}'}}\n");
        let mut input: Value = serde_json::from_str(input).unwrap();
        input["row"] = json!(row);
        let payload = serde_json::from_str(expected)
            .map_or_else(|_| refused(expected), |it: Value| json!({"is": [it]}));
        vectors.push((input, payload));
    }
    Trial::new(
        "table",
        &format!("{DEFINITIONS}values:\n{values}output:\n  is:\n{shown}{REFUSAL}"),
        vectors,
    )
}

fn shapes() -> Trial {
    let empty =
        json!({"verdict": "undetermined", "messages": [], "sized": null, "list": [], "only": {}});
    let full = json!({
        "verdict": "fail", "messages": ["Item 0 is small.", "7 is not."], "big": {"n": "2"}, "sized": 1.5,
        "list": ["first", ["7", "is 7"], []], "only": {"z": true},
    });
    let vectors = vec![(json!({}), empty), (json!({"n": 2, "ns": [1, 7]}), full)];
    Trial::new("shapes", &format!("{DEFINITIONS}{SHAPES}"), vectors)
}

#[test]
fn examples_give_their_payloads() {
    harness::run("examples", &[table(), shapes()]);
}

#[test]
fn what_could_go_wrong_is_rejected() {
    for (formula, code) in [
        // The range is fixed when the loop starts, so its items say nothing of the state in a later
        // step.
        (
            "{start: {k: 5}, for: i in 1..k, next: {k: 'min(floor(1 / (k - i + 1)), 5)'}}",
            "moving-source",
        ),
        (
            "{start: {k: 5}, for: i in ns where k > 0 for j in ns, next: {k: floor(1 / k)}}",
            "moving-source",
        ),
        ("\"(n / 3)['1']\"", "unrounded-quotient"),
        ("if (yes and (n as u8 otherwise refuse ONE) > 0) or n > 9 then n as u8", "may-not-fit"),
        ("'[sum(n as u8 otherwise refuse ONE for x in ns), n as u8]'", "may-not-fit"),
        ("if sum(ns) > 0 then floor(1 / sum(x for x in ns where x > 1))", "division-by-zero"),
        ("if len(ns) > 1 then distinct(ns)[len(ns) - 1]", "index-out-of-bounds"),
        ("if any(x > 0 for x in ns) then list(floor(6 / x) for x in ns)", "division-by-zero"),
        (
            "if all(x > 0 for x in ns where x < 9) or yes then list(floor(6 / x) for x in ns)",
            "division-by-zero",
        ),
        ("if n < 9 then floor(1 / (1.5 ^ n - 1))", "division-by-zero"),
        ("{start: {s: t}, for: i in 1..40, next: {s: 'concat(s, s)'}}", "unbounded-state"),
        ("{start: {s: ns}, for: x in ns, next: {s: 'concat(s, [x])'}}", "unbounded-state"),
        ("floor(sum(1 / (n + x + 1) for x in ns))", "too-wide"),
        ("owners[b]", "unknown-word"),
        ("if d != 0 or n != 0 then floor(1 / (d * n))", "division-by-zero"),
        ("if yes or maybe is present then maybe + 1", "may-be-absent"),
    ] {
        let trial = Trial::new(
            "unsafe",
            &format!("{DEFINITIONS}values:\n  value: {formula}\n"),
            Vec::new(),
        );
        let codes: Vec<_> = trial.mistakes().into_iter().map(|(code, _)| code).collect();
        assert_eq!(codes, [code], "{formula}");
    }
}
