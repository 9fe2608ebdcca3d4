//! What the page shows of a tool and of a result. Every single value here is a string, so that no
//! amount passes through a JavaScript number.

use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use serde_json::{Value, json};

use super::problem::Problem;
use super::routes::{self, Named, Shared};
use crate::input::parse_record;
use crate::json::{Document, Kind, Node, pretty};
use crate::receipt::{Chain, ExecutionHash};
use crate::{Outcome, Run, Spec, ValueKind, limits};

/// A page cannot show more to any use.
const MOST_FINDINGS: usize = 200;

/// `kind` is that of the input that it is for, where JSON stays one text.
fn as_strings(node: Node<'_>, kind: Option<ValueKind>) -> Value {
    match (node.kind(), kind) {
        (Kind::Null, _) => Value::Null,
        (_, Some(ValueKind::Json)) => pretty(node).into(),
        (Kind::Array, _) => {
            let item = if let Some(ValueKind::List(item)) = kind { Some(*item) } else { None };
            node.children().map(|(_, node)| as_strings(node, item)).collect()
        }
        (Kind::Object, _) => node
            .children()
            .map(|(key, node)| (key, as_strings(node, kind.and_then(|kind| kind.member(key)))))
            .collect(),
        _ => node.text().into(),
    }
}

fn shape(kind: ValueKind) -> Value {
    match kind {
        ValueKind::Record(fields) => {
            let fields = fields.iter().map(|field| {
                json!({"name": field.name, "doc": field.doc, "type": field.type_name, "required": field.required, "default": field.default, "shape": shape(field.kind)})
            });
            json!({"kind": "record", "fields": Value::from_iter(fields)})
        }
        ValueKind::List(item) => json!({"kind": "list", "item": shape(*item)}),
        ValueKind::Map(item) => json!({"kind": "map", "item": shape(*item)}),
        ValueKind::Word(words) => json!({"kind": "choice", "words": words}),
        ValueKind::Boolean => json!({"kind": "choice", "words": ["true", "false"]}),
        ValueKind::Json => json!({"kind": "json"}),
        _ => json!({"kind": "text"}),
    }
}

pub fn form(spec: &Spec) -> Value {
    let input = ValueKind::Record(spec.inputs);
    let example = spec
        .example
        .and_then(|example| Document::parse(example.as_bytes(), limits::RECEIPT_NESTING).ok());
    let example = example.map(|example| as_strings(example.root(), Some(input)));
    json!({"name": spec.name, "version": spec.version, "summary": spec.summary, "shape": shape(input), "example": example})
}

pub async fn explain(
    State(app): Shared,
    Named(tool): Named,
    body: Body,
) -> Result<Response, Problem> {
    let whole = app.bodies.whole(body).await?;
    let result = whole.work(move |bytes| {
        let (mut record, mut run) = (Document::default(), Run::with_detail());
        parse_record(&mut record, bytes).map_err(Problem::bad_request)?;
        let outcome = run.try_execute(tool, record.root())?;
        Ok(result(
            tool.spec(),
            &run,
            outcome,
            &app.service.issuer(tool.spec(), Chain::default()).receipt(&run),
        )
        .to_string())
    });
    result.await.map(routes::json)
}

fn result(spec: &Spec, run: &Run, outcome: Outcome, receipt: &str) -> Value {
    let detail = run.detail().cloned().unwrap_or_default();
    let figures =
        Document::parse(detail.figures.as_bytes(), limits::RECEIPT_NESTING).unwrap_or_default();
    let figures = figures
        .root()
        .children()
        .map(|(name, figure)| json!({"name": name, "value": as_strings(figure, None)}));
    let findings = detail.worst_first(spec).into_iter().take(MOST_FINDINGS).map(|([check, verdict, message], outcome)| {
        json!({"check": check, "verdict": verdict, "outcome": outcome.word(), "message": message})
    });
    let lines = detail
        .explanation
        .parts
        .iter()
        .flat_map(|part| part.lines(spec))
        .map(|(tone, text)| json!({"tone": tone.word(), "text": text}));
    let errors = run.refusal().into_iter().flat_map(crate::Refusal::errors);
    json!({
        "outcome": outcome.word(), "meaning": outcome.meaning(spec),
        "figures": Value::from_iter(figures), "findings": Value::from_iter(findings), "more_findings": detail.findings.len().saturating_sub(MOST_FINDINGS),
        "explanation": Value::from_iter(lines),
        "errors": Value::from_iter(errors.map(|error| json!({"code": error.code, "input": error.input, "message": error.message}))),
        "not_proven": spec.not_proven, "execution_hash": ExecutionHash::of(run.preimage()).as_str(), "receipt": receipt,
    })
}
