//! Constructs and operands put together with no regard for types. Whatever the compiler accepts
//! must build and run.

use serde_json::json;

use crate::examples::DEFINITIONS;
use crate::generator::{Generator, setting};
use crate::harness::{self, Trial};

const TRIES_A_SPEC: u64 = 60;
const LONGEST_OPERAND: usize = 90;

const OPERANDS: &str = "n; d; t; b; yes; colour; day; at; ns; m; j; maybe; outer; outer.inner; patterns; rates; cells; \
    grid; allowed; absent; []; 0; 1; -3; 0.5; 2 ^ 130; n / 3; 'red'; '0x01'; ''; true; 2024-01-31; record(); \
    [absent]; [[]]; record(key = t, value = n); not_proven; first(m); 1 / 3";

/// Each `#` takes an operand.
const CONSTRUCTS: &str = "# + #; # - #; # * #; # / #; # mod #; # ^ #; # == #; # < #; # in #; # in [#, #]; # and #; \
    # otherwise #; # otherwise refuse ONE; # is present; if yes then # else #; if # then #; if yes then #; \
    if yes then # else refuse ONE; [#]; [#, #]; [if yes then #, #]; #[#]; #[#] otherwise #; #.key; #.value; #.y; \
    record(key = #, value = #); record(y = #); \"{#}-{#}\"; # as u8 otherwise #; # as text otherwise #; \
    # as hue otherwise #; # as date otherwise #; # as bytes2 otherwise #; # as list of i128 otherwise #; \
    # as decimal otherwise #; # as timestamp otherwise #; floor(#); round(#, 2, up); ceil(sqrt(#)); abs(#); \
    min(#, #); max(#); places(#, 2); json_number(#); grouped(#); text(#); len(#); concat(#, #); slice(#, #); \
    position(#, #); reverse(#); list(#); sum(#); count(#); any(#); first(#); last(# for x in #); sort(#); \
    distinct(x for x in # by #); group(x for x in # by x); object(# for x in # by #); [x for x in # where #]; \
    min(x for x in # by #); upper(#); pad_left(#, #, #); split(#, #); join(#, #); find(#, #); sha256(#); \
    to_bytes(#, 32); to_integer(#); canonical_json(#); date(#); timestamp(#) otherwise #; year(#); \
    add_months(#, #) otherwise #; format_date(#, '%Y'); same(#); pair(#, #); nothing(#); halve(#); bit_or(#, #)";

/// A value that is the formula itself, or a loop from one formula to another.
fn definition(dice: &mut Generator, formula: &str, other: &str) -> String {
    let [formula, other] = [formula, other].map(|text| json!(text));
    match dice.below(6) {
        0 => format!("{{start: {{k: {other}}}, for: x in ns, next: {{k: {formula}}}, collect: k}}"),
        _ => formula.to_string(),
    }
}

/// The values are written as figures, so they are all worked out and shown, whatever they come to.
fn trial(id: &str, definitions: &[String]) -> Trial {
    let values: String =
        definitions.iter().zip(0..).map(|(text, index)| format!("  v{index}: {text}\n")).collect();
    let inputs = [
        json!({}),
        json!({"n": u64::MAX.to_string(), "d": "-99999999999999999999.999999999999", "yes": false, "ns": [255, 0],
            "day": "9999-12-31", "at": "0001-01-01T00:00:00Z", "t": "é😀", "b": "0x"}),
        json!({"n": 1, "d": 0, "t": "red", "ns": [1, 1], "m": {"red": 1}, "j": [], "maybe": 0, "colour": "green",
            "outer": {"inner": {}}}),
    ];
    let sections = format!(
        "{DEFINITIONS}values:\n{values}output: {{ran: true}}\nrefusal: {{output: {{ran: true}}}}"
    );
    Trial::new(id, &sections, inputs.map(|input| (input, json!({"ran": true}))).into())
}

#[test]
fn untyped_formulas_are_rejected_or_run() {
    let (seed, specs) = setting();
    let mut dice = Generator::new(seed, 0);
    let [simple, constructs] =
        [OPERANDS, CONSTRUCTS].map(|list| list.split("; ").map(String::from).collect::<Vec<_>>());
    let (mut operands, mut accepted) = (simple.clone(), Vec::new());
    for _ in 0..specs * TRIES_A_SPEC {
        let mut formula = dice.pick(&constructs);
        while formula.contains('#') {
            let among = if dice.one_in(2) { &simple } else { &operands };
            formula = formula.replacen('#', &format!("({})", dice.pick(among)), 1);
        }
        let other = dice.pick(&simple);
        let definition = definition(&mut dice, &formula, &other);
        if trial("one", std::slice::from_ref(&definition)).mistakes().is_empty() {
            accepted.push(definition);
            operands.extend((formula.len() <= LONGEST_OPERAND).then_some(formula));
        }
    }
    println!("seed {seed}: {} untyped formulas accepted", accepted.len());
    assert!(accepted.len() as u64 * 8 >= specs * TRIES_A_SPEC, "too few formulas are accepted");
    // What one value's refusal rules out may leave the next with nothing to decide, so those stand
    // alone.
    let (refusing, total): (Vec<_>, Vec<_>) =
        accepted.into_iter().partition(|text| text.contains("refuse"));
    let groups = total.chunks(25).chain(refusing.chunks(1).take(specs as usize / 4));
    let trials: Vec<_> =
        groups.zip(0..).map(|(group, index)| trial(&format!("untyped{index}"), group)).collect();
    harness::run("untyped", &trials);
}
