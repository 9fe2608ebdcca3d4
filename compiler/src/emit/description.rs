//! A spec's own words in generated code: doc comments, and the description that `describe` and the
//! schemas read.

use serde::Serialize;

use super::expression::string_literal;
use crate::model::{Declared, DeclaredField, Named, Presence, Tool, Type, Unit};

/// A literal for `#[doc]`, with nothing in it that rustdoc would run, link or render.
pub fn doc_or(doc: &str, fallback: &str) -> String {
    let words = if doc.is_empty() { fallback } else { doc }
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let escaped = words.chars().map(|character| match character {
        '\\' | '[' | ']' | '<' | '>' | '`' | '~' | '#' => format!("\\{character}"),
        '"' | '\'' => character.to_string(),
        _ => character.escape_debug().to_string(),
    });
    format!("{:?}", format!(" {}", escaped.collect::<String>()))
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
    files: Vec<[String; 2]>,
    is_current: bool,
    cases: Vec<String>,
    outcome_signs: Vec<[String; 3]>,
    inputs: String,
    values: Vec<[String; 3]>,
    checks: Vec<[String; 3]>,
    errors: Vec<[String; 3]>,
    figures: Vec<String>,
    totals: Vec<String>,
    at_stake: String,
    not_proven: Vec<String>,
    example: String,
}

impl Description {
    pub fn of(tool: &Tool, cases: &[String]) -> Self {
        let identity = &tool.identity;
        let named = |named: &Named| {
            [&*named.binding.variable.name, &named.doc, &named.source].map(string_literal)
        };
        let amount =
            |(name, places): &(String, u32)| format!("({}, {places})", string_literal(name));
        let figure = |(name, ty): &(String, Type)| {
            format!("({}, {})", string_literal(name), plain_kind(ty.present()))
        };
        Self {
            id: string_literal(&identity.id.text),
            name: string_literal(&identity.name.text),
            mcp_name: string_literal(&identity.mcp_name),
            version: string_literal(&identity.version),
            mandate_type: optional(identity.mandate_type.as_deref()),
            summary: string_literal(&identity.summary),
            digest: string_literal(&tool.edition.digest),
            files: tool
                .edition
                .files
                .iter()
                .map(|(path, digest)| [path, digest].map(|text| string_literal(text)))
                .collect(),
            is_current: tool.edition.is_current,
            cases: cases.iter().map(|case| string_literal(case)).collect(),
            outcome_signs: tool
                .outcome_signs
                .iter()
                .map(|(outcome, path, json)| {
                    [(*outcome).to_owned(), string_literal(path), string_literal(json)]
                })
                .collect(),
            inputs: inputs(&tool.input.fields),
            values: tool.values.iter().map(named).collect(),
            checks: tool.checks.iter().map(named).collect(),
            errors: tool
                .errors
                .iter()
                .map(|error| [error.code.as_str(), &error.doc, &error.source].map(string_literal))
                .collect(),
            figures: tool.figure_types.iter().map(figure).collect(),
            totals: tool.tally.totals.iter().map(amount).collect(),
            at_stake: tool
                .tally
                .at_stake
                .as_ref()
                .map_or_else(|| "None".to_owned(), |it| format!("Some({})", amount(it))),
            not_proven: tool.not_proven.iter().map(|sentence| string_literal(sentence)).collect(),
            example: optional(tool.example.as_deref()),
        }
    }
}

fn optional(text: Option<&str>) -> String {
    text.map_or_else(|| "None".to_owned(), |text| format!("Some({})", string_literal(text)))
}

fn inputs(fields: &[DeclaredField]) -> String {
    let described = fields.iter().map(|field| {
        let [name, doc, type_name] = [&field.name, &field.doc, &field.declared.to_string()].map(|text| string_literal(text));
        let (kind, required) = (kind(&field.declared), field.presence == Presence::Required);
        let default = optional(if let Presence::Default(text) = &field.presence { Some(text) } else { None });
        format!("InputSpec {{ name: {name}, doc: {doc}, type_name: {type_name}, kind: {kind}, required: {required}, default: {default} }}")
    });
    format!("&[{}]", described.collect::<Vec<_>>().join(", "))
}

fn kind(declared: &Declared) -> String {
    match declared {
        Declared::Record(record) => format!("ValueKind::Record({})", inputs(&record.fields)),
        Declared::List { item, keyed, .. } => {
            format!("ValueKind::{}(&{})", if *keyed { "Map" } else { "List" }, kind(item))
        }
        _ => plain_kind(&declared.ty()),
    }
}

/// A list or a record is just JSON here.
fn plain_kind(ty: &Type) -> String {
    let kind = match ty {
        Type::Boolean => "Boolean".to_owned(),
        Type::Number(number) => match number.unit {
            Unit::Decimal { places, .. } => {
                let digits =
                    number.range.largest_magnitude().to_string().len().max(places as usize);
                format!("Number {{ digits: {digits}, places: {places} }}")
            }
            Unit::Date => "Date".to_owned(),
            Unit::Instant => "Timestamp".to_owned(),
        },
        Type::Enum(definition) => {
            let words: Vec<_> = definition.words.iter().map(|word| string_literal(word)).collect();
            format!("Word(&[{}])", words.join(", "))
        }
        Type::Text { .. } => "Text".to_owned(),
        Type::Bytes(_) => "Bytes".to_owned(),
        _ => "Json".to_owned(),
    };
    format!("ValueKind::{kind}")
}
