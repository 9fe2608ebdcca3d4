//! Names and text that mean something to Rust, to the templates or to JSON.

use serde_json::{Map, Value, json};

use crate::harness::{self, REFUSAL, Trial, refused};

/// Names within a group are used side by side, since they meet in Rust's letter cases.
const NAMES: [&str; 8] = [
    "type self Self fn crate mod super r",
    "std core rulemint text list errors json numeric calendar",
    "input arena out findings verdict output draft node reader fields problems refusal",
    "Some Vec Option None Ok Result String Input Output Verdict Draft Tool Compiled",
    "_ __ _1 n a_b aB A_B ab AB a_b_2",
    "From Into Iterator IntoIterator Sized Copy Extend Box str bool usize i128",
    "proven word worst compute evaluate SPEC TOOL ALL tools WORDS Value read",
    "item items total chosen best value found start entry member gen async",
];

const TEXTS: [&str; 10] = [
    "\"quoted\" 'twice'",
    "{ } {{ }} {x}",
    "{% raw %} {# {{ 1 }}",
    "*/ /* // /// ```",
    "\"# r#\" \"## #\"",
    "back\\slash \\n \\u{41} \\",
    "line\nbreak\r\ttab\u{0}\u{7f}.",
    "\u{202e}bidi\u{2066}\u{2028}\u{feff}.",
    "😀 \u{10ffff} e\u{301}",
    "\u{fb33},",
];

/// A double-quoted YAML scalar.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| format!("\\U{:08x}", u32::from(character)));
    format!("\"{}\"", escaped.collect::<String>())
}

fn object(keys: &[&str], value: impl Fn(&str) -> Value) -> Value {
    Value::Object(keys.iter().map(|key| ((*key).to_owned(), value(key))).collect::<Map<_, _>>())
}

/// A spec for each part that the names can play.
fn named(group: usize, names: &[&str]) -> Vec<Trial> {
    let each =
        |line: &str| names.iter().map(|name| line.replace('@', name) + "\n").collect::<String>();
    let trial = |part: &str, sections: String, vectors| {
        Trial::new(&format!("{part}{group}"), &sections, vectors)
    };
    let (own, shown) =
        (object(names, |name| json!(name)), format!("output:\n{}", each("  @: '{@}'")));
    let raised = |name: &&str| (json!({"given": name}), refused(name));
    vec![
        trial(
            "inputs",
            format!(
                "inputs:\n{}errors:\n{}{shown}refusal:\n  output:\n{}",
                each("  @: text"),
                each("  @: {when: len(@) > 20, message: '{@}'}"),
                each("    @: '{@}'")
            ),
            vec![(own.clone(), own.clone()), (json!({}), object(names, |_| Value::Null))],
        ),
        trial(
            "values",
            format!(
                "inputs: {{given: boolean}}\nvalues:\n{}{shown}",
                each("  @: first(@ for @ in [if given then '@' else 'other'])")
            ),
            vec![(json!({"given": true}), own.clone())],
        ),
        trial(
            "checks",
            format!(
                "verdicts:\n{}checks:\n{}{shown}",
                each("  @: pass"),
                each("  @: [{verdict: @, message: No.}]")
            ),
            vec![(json!({}), own.clone())],
        ),
        trial(
            "types",
            format!(
                "types:\n{}inputs:\n{}{shown}",
                each("  @: {fields: {@: [@, other]}}"),
                each("  @: @")
            ),
            vec![(
                object(names, |name| json!({name: name})),
                object(names, |name| json!({name: name})),
            )],
        ),
        trial(
            "fields",
            format!(
                "inputs:\n  given:\n    fields:\n{}values:\n  copy:\n    record:\n{}output: {{copy: '{{copy}}'}}",
                each("      @: [@, other]"),
                each(
                    "      @: {let: {@: given.@}, is: '[record(@ = @, next = len(@) * 2 ^ 63)][0].@'}"
                )
            ),
            vec![(json!({"given": own}), json!({"copy": own}))],
        ),
        trial(
            "functions",
            format!(
                "constants:\n{}functions:\n{}output:\n{}",
                each("  @: [other, '@']"),
                each("  @(@): last(@)"),
                each("  @: '{@(@)}'")
            ),
            vec![(json!({}), own.clone())],
        ),
        trial(
            "codes",
            format!(
                "inputs: {{given: text}}\nerrors:\n{}{REFUSAL}",
                each("  @: {when: given == '@', message: No.}")
            ),
            names.iter().map(raised).collect(),
        ),
    ]
}

/// The text in every place that takes free text.
fn worded(index: usize, text: &str) -> Trial {
    let (plain, template) = (quoted(text), quoted(&text.replace('{', "{{").replace('}', "}}")));
    let sections = format!(
        "summary: {plain}
mandate_type: {plain}
constants: {{table: {{{plain}: {plain}}}}}
types: {{row: {{doc: {plain}, fields: {{word: {{type: [{plain}, other], doc: {plain}}}}}}}}}
functions: {{same(x): {{doc: {plain}, is: x}}}}
inputs: {{row: {{type: row, doc: {plain}}}, given: {{type: text, default: {plain}}}}}
errors: {{OTHER: {{doc: {plain}, when: row.word == other, message: {template}}}}}
values: {{value: {{doc: {plain}, source: {plain}, is: same(given)}}}}
verdicts: {{{plain}: pass}}
checks: {{check: [{{verdict: {plain}, message: {template}}}]}}
output:
  {plain}: {template}
  all: ['{{value}}', '{{row.word}}', '{{table[given]}}', '{{verdict}}', '{{table}}', '{{findings}}']
refusal: {{output: {{said: '{{errors[0].message}}'}}}}
example: {{given: {plain}}}"
    );
    let findings = json!([{"check": "check", "verdict": text, "message": text}]);
    let payload = json!({text: text, "all": [text, text, text, text, {text: text}, findings]});
    let vectors = vec![
        (json!({"row": {"word": text}}), payload),
        (json!({"row": {"word": "other"}}), json!({"said": text})),
    ];
    Trial::new(&format!("text{index}"), &sections, vectors)
}

#[test]
fn hostile_names_and_text_come_back_unchanged() {
    let groups = NAMES.map(|group| group.split(' ').collect::<Vec<_>>());
    let mut trials: Vec<_> =
        groups.iter().enumerate().flat_map(|(group, names)| named(group, names)).collect();
    trials.extend(TEXTS.iter().enumerate().map(|(index, text)| worded(index, text)));
    let tools = "type self Self crate std core rulemint tools ALL 1 a-b aB A.B".split(' ');
    trials.extend(
        tools.map(|id| Trial::new(id, "output: {is: 1}", vec![(json!({}), json!({"is": 1}))])),
    );
    harness::run("hostile", &trials);
}
