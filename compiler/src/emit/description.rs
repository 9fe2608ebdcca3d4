//! A spec's own words in generated code: doc comments, and the description that `describe` and the
//! schemas read.

use serde::Serialize;

use super::literal::string_literal;
use crate::model::{Amount, DeclaredField, Named, Outcome, Presence, Tool, ValueKind};

/// A literal for `#[doc]`, with nothing in it that rustdoc would run, link or render.
pub fn doc_or(doc: &str, fallback: &str) -> String {
    let doc = if doc.is_empty() { fallback } else { doc };
    let mut escaped = String::from(" ");
    for character in doc.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match character {
            '\\' | '[' | ']' | '<' | '>' | '`' | '~' | '#' => escaped.extend(['\\', character]),
            '"' | '\'' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    format!("{escaped:?}")
}

/// Where the build keeps the text of a spec's file, beside the generated code.
pub fn text_file_name(digest: &str) -> String {
    format!("{}.yaml", digest.trim_start_matches("sha256:"))
}

pub fn outcome_path(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => "Outcome::Pass",
        Outcome::Fail => "Outcome::Fail",
        Outcome::Undetermined => "Outcome::Undetermined",
        Outcome::Refused => "Outcome::Refused",
    }
}

/// Each field is a Rust expression.
#[derive(Serialize)]
pub struct Description {
    id: String,
    name: String,
    mcp_name: String,
    version: String,
    mandate_type: String,
    summary: String,
    digest: String,
    files: Vec<File>,
    is_current: bool,
    cases: Vec<String>,
    outcome_signs: Vec<String>,
    inputs: String,
    values: Vec<Described>,
    checks: Vec<Described>,
    errors: Vec<Described>,
    figures: Vec<String>,
    totals: Vec<String>,
    at_stake: String,
    not_proven: Vec<String>,
    example: String,
}

#[derive(Serialize)]
struct File {
    path: String,
    digest: String,
    text_file: String,
}

#[derive(Serialize)]
struct Described {
    name: String,
    doc: String,
    source: String,
}

impl Described {
    fn new(name: &str, doc: &str, source: &str) -> Self {
        Self {
            name: string_literal(name),
            doc: string_literal(doc),
            source: string_literal(source),
        }
    }

    fn of(named: &Named) -> Self {
        Self::new(&named.binding.variable.name, &named.doc, &named.source)
    }
}

impl Description {
    pub fn of(tool: &Tool) -> Self {
        let identity = &tool.identity;
        let files = tool.edition.files.iter().map(|file| File {
            path: string_literal(&file.path),
            digest: string_literal(&file.digest),
            text_file: string_literal(&text_file_name(&file.digest)),
        });
        let signs = tool.outcome_signs.iter().map(|sign| {
            format!(
                "({}, {}, {})",
                outcome_path(sign.outcome),
                string_literal(&sign.path),
                string_literal(&sign.json)
            )
        });
        let figures = tool.figures.types.iter().map(|(name, ty)| {
            format!("({}, {})", string_literal(name), kind(&ValueKind::of_figure(ty)))
        });
        Self {
            id: string_literal(&identity.id.text),
            name: string_literal(&identity.name.text),
            mcp_name: string_literal(&identity.mcp_name),
            version: string_literal(&identity.version),
            mandate_type: optional(identity.mandate_type.as_deref().map(string_literal)),
            summary: string_literal(&identity.summary),
            digest: string_literal(&tool.edition.digest),
            files: files.collect(),
            is_current: tool.edition.is_current,
            cases: literals(&tool.cases()),
            outcome_signs: signs.collect(),
            inputs: inputs(&tool.input.fields),
            values: tool.values.iter().map(Described::of).collect(),
            checks: tool.checks.iter().map(Described::of).collect(),
            errors: tool
                .errors
                .iter()
                .map(|error| Described::new(&error.code, &error.doc, &error.source))
                .collect(),
            figures: figures.collect(),
            totals: tool.tally.totals.iter().map(amount).collect(),
            at_stake: optional(tool.tally.at_stake.as_ref().map(amount)),
            not_proven: literals(&tool.not_proven),
            example: optional(tool.example.as_deref().map(string_literal)),
        }
    }
}

pub fn literals(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| string_literal(text)).collect()
}

pub fn optional(code: Option<String>) -> String {
    code.map_or_else(|| "None".to_owned(), |code| format!("Some({code})"))
}

fn amount(amount: &Amount) -> String {
    format!("({}, {})", string_literal(&amount.name), amount.places)
}

fn inputs(fields: &[DeclaredField]) -> String {
    let mut described = Vec::new();
    for field in fields {
        let name = string_literal(&field.name);
        let doc = string_literal(&field.doc);
        let type_name = string_literal(&field.declared.to_string());
        let kind = kind(&ValueKind::of_input(&field.declared));
        let required = field.presence == Presence::Required;
        let default = optional(field.default_text().map(string_literal));
        described.push(format!(
            "InputSpec {{ name: {name}, doc: {doc}, type_name: {type_name}, kind: {kind}, \
             required: {required}, default: {default} }}"
        ));
    }
    format!("&[{}]", described.join(", "))
}

fn kind(of: &ValueKind<'_>) -> String {
    let variant = match of {
        ValueKind::Boolean => "Boolean".to_owned(),
        ValueKind::Number { digits, places } => {
            format!("Number {{ digits: {digits}, places: {places} }}")
        }
        ValueKind::Text => "Text".to_owned(),
        ValueKind::Word(words) => format!("Word(&[{}])", literals(words).join(", ")),
        ValueKind::Bytes => "Bytes".to_owned(),
        ValueKind::Date => "Date".to_owned(),
        ValueKind::Timestamp => "Timestamp".to_owned(),
        ValueKind::Record(fields) => format!("Record({})", inputs(fields)),
        ValueKind::List(item) => format!("List(&{})", kind(&ValueKind::of_input(item))),
        ValueKind::Map(item) => format!("Map(&{})", kind(&ValueKind::of_input(item))),
        ValueKind::Json => "Json".to_owned(),
    };
    format!("ValueKind::{variant}")
}
