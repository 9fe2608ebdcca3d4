//! What a tool says about itself, as JSON: its description, and the JSON Schema of its input.

use serde_json::{Value, json};

use crate::{Described, InputSpec, Spec, Tool, ValueKind, limits};

/// The current version of each tool, by name.
#[must_use]
pub fn current(tools: &[&'static dyn Tool]) -> Vec<&'static Spec> {
    let mut specs: Vec<_> =
        tools.iter().map(|tool| tool.spec()).filter(|spec| spec.is_current).collect();
    specs.sort_by_key(|spec| spec.name);
    specs
}

/// A tool's id, name, version and summary.
#[must_use]
pub fn identity(spec: &Spec) -> Value {
    json!({"id": spec.id, "name": spec.name, "version": spec.version, "summary": spec.summary})
}

/// Its example input, if it has one.
#[must_use]
pub fn example(spec: &Spec) -> Option<Value> {
    spec.example?.parse().ok()
}

/// All that it says about itself.
#[must_use]
pub fn description(spec: &Spec) -> Value {
    fn inputs(fields: &[InputSpec]) -> Value {
        let each = fields.iter().map(|input| {
            json!({
                "name": input.name, "type": input.type_name, "required": input.required, "default": input.default,
                "doc": input.doc, "fields": inputs(input.kind.fields()),
            })
        });
        each.collect()
    }
    let described = |entries: &[Described], key: &str| {
        Value::from_iter(
            entries
                .iter()
                .map(|entry| json!({key: entry.name, "doc": entry.doc, "source": entry.source})),
        )
    };
    json!({
        "id": spec.id, "name": spec.name, "version": spec.version, "summary": spec.summary, "mcp_name": spec.mcp_name,
        "mandate_type": spec.mandate_type, "kernel_digest": spec.digest,
        "inputs": inputs(spec.inputs),
        "input_schema": input_schema(spec),
        "values": described(spec.values, "name"),
        "checks": described(spec.checks, "name"),
        "verdicts": Value::from_iter(spec.verdicts.iter().map(|(verdict, outcome)| json!({"verdict": verdict, "outcome": outcome.word()}))),
        "errors": described(spec.errors, "code"),
        "not_proven": spec.not_proven,
        "limits": {"record_bytes": limits::RECORD_BYTES.get(), "nesting": limits::NESTING.get()},
        "example": example(spec),
    })
}

/// The JSON Schema of its input, in the clean spellings. The reader takes more.
#[must_use]
pub fn input_schema(spec: &Spec) -> Value {
    with(
        schema(ValueKind::Record(spec.inputs)),
        "examples",
        example(spec).map(|example| json!([example])),
    )
}

fn with(mut object: Value, key: &str, value: Option<Value>) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|members| members.extend(value.clone().map(|value| (key.to_owned(), value))));
    object
}

fn schema(kind: ValueKind) -> Value {
    match kind {
        ValueKind::Boolean => json!({"type": "boolean"}),
        ValueKind::Number { places: 0, .. } => {
            json!({"type": ["string", "integer"], "pattern": "^-?[0-9]+$"})
        }
        ValueKind::Number { .. } => {
            json!({"type": ["string", "number"], "pattern": r"^-?[0-9]+(\.[0-9]+)?$"})
        }
        ValueKind::Text => json!({"type": "string"}),
        ValueKind::Word(words) => json!({"type": "string", "enum": words}),
        ValueKind::Bytes => json!({"type": "string", "pattern": "^(0x)?([0-9a-fA-F]{2})*$"}),
        ValueKind::Date => json!({"type": "string", "format": "date"}),
        ValueKind::Timestamp => json!({"type": "string", "format": "date-time"}),
        ValueKind::List(item) => json!({"type": "array", "items": schema(*item)}),
        ValueKind::Map(item) => json!({"type": "object", "additionalProperties": schema(*item)}),
        ValueKind::Json => json!({}),
        ValueKind::Record(fields) => json!({
            "type": "object",
            "properties": Value::from_iter(fields.iter().map(|field| (field.name, field_schema(field)))),
            "required": Value::from_iter(fields.iter().filter(|field| field.required).map(|field| field.name)),
        }),
    }
}

fn field_schema(field: &InputSpec) -> Value {
    let default = field.default.map(|text| match field.kind {
        ValueKind::Boolean | ValueKind::List(_) | ValueKind::Map(_) | ValueKind::Record(_) => {
            text.parse().unwrap_or_else(|_| Value::from(text))
        }
        _ => Value::from(text),
    });
    let description = format!("{} ({})", field.doc, field.type_name);
    with(
        with(schema(field.kind), "description", Some(description.trim_start().into())),
        "default",
        default,
    )
}
