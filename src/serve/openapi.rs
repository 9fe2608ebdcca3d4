//! The OpenAPI document, with a path for each tool.

use serde_json::{Map, Value, json};

use super::batch::JSON_LINES;
use super::problem;
use super::routes::OUTCOME_HEADER;
use crate::{Outcome, Spec, description};

const JSON: &str = "application/json";

fn named(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

fn content(description: &str, media_type: &str, schema: &Value) -> Value {
    json!({"description": description, "content": {media_type: {"schema": schema}}})
}

/// An operation, with the problems that any can have.
fn operation(
    id: &str,
    summary: &str,
    responses: Vec<(&str, Value)>,
    more: Vec<(&str, Value)>,
) -> Value {
    let problem = content(
        "A problem with the request, a limit, or an internal error.",
        problem::MEDIA_TYPE,
        &named("Problem"),
    );
    let problems = ["4XX", "500", "503"].map(|status| (status, problem.clone()));
    let responses = Value::from_iter(responses.into_iter().chain(problems));
    Value::from_iter(
        [("operationId", id.into()), ("summary", summary.into()), ("responses", responses)]
            .into_iter()
            .chain(more),
    )
}

fn query(name: &str, description: &str, schema: &Value) -> Value {
    json!({"name": name, "in": "query", "description": description, "schema": schema})
}

fn tool_paths(spec: &Spec) -> [(String, Value); 4] {
    let (path, id) =
        (format!("/tools/{}", spec.name), |verb: &str| format!("{verb}_{}", spec.mcp_name));
    let object = json!({"type": "object"});
    let text = json!({"type": "string"});
    let texts = json!({"type": "array", "items": {"type": "string"}});
    let input = || {
        (
            "requestBody",
            json!({"required": true, "content": {JSON: {"schema": description::input_schema(spec)}}}),
        )
    };
    let outcome = json!({OUTCOME_HEADER: {"required": true, "schema": {"enum": Outcome::ALL.map(Outcome::word)}}});
    let receipt = |description: &str| json!({"description": description, "headers": outcome, "content": {JSON: {"schema": named("Receipt")}}});
    let receipts =
        vec![("200", receipt("The receipt.")), ("422", receipt("The receipt of a refusal."))];
    let lines = content(
        "A receipt for each line, or {line, error} for one that cannot be read or faults.",
        JSON_LINES,
        &text,
    );
    let reading =
        [("name", &text), ("map", &texts), ("set", &texts), ("keep", &texts), ("decimals", &texts)]
            .into_iter();
    let reading = reading.chain(
        ["decimal-mark", "date-format", "utc-offset", "encoding", "sheet"]
            .map(|name| (name, &text)),
    );
    let reading = reading.map(|(name, schema)| {
        query(
            name,
            if name == "name" { "The file's name." } else { "As the option of `batch`." },
            schema,
        )
    });
    let table = content(
        "CSV, xlsx, Parquet or JSON.",
        "application/octet-stream",
        &json!({"type": "string", "format": "binary"}),
    );
    [
        (
            format!("{path}/batch"),
            json!({"post": operation(&id("batch"), "Checks JSON Lines, streamed.", vec![("200", lines)], vec![("requestBody", content("An input on each line.", JSON_LINES, &text))])}),
        ),
        (
            format!("{path}/report"),
            json!({"post": operation(&id("report"), "Reports on a table.", vec![("200", content("The report.", "text/html", &text))], vec![("parameters", reading.collect()), ("requestBody", table)])}),
        ),
        (
            format!("{path}/explain"),
            json!({"post": operation(&id("explain"), "Checks one input, and shows how.", vec![("200", content("The outcome, figures, findings, steps and receipt.", JSON, &object))], vec![input()])}),
        ),
        (
            path,
            json!({
                "get": operation(&id("describe"), "Describes the tool.", vec![("200", content("Its inputs, checks and errors.", JSON, &object))], Vec::new()),
                "post": operation(&id("run"), spec.summary, receipts, vec![input()]),
            }),
        ),
    ]
}

pub fn document(specs: &[&Spec], has_token: bool) -> Value {
    let (object, text) = (json!({"type": "object"}), json!({"type": "string"}));
    let get = |id, summary, schema: &Value| json!({"get": operation(id, summary, vec![("200", content(summary, JSON, schema))], Vec::new())});
    let demands = json!([
        query(
            "require_replay",
            "Fail a receipt whose tool is not here.",
            &json!({"type": "boolean"})
        ),
        query("signer", "Fail a receipt that this did:key has not signed.", &text),
    ]);
    let verify = operation(
        "verify",
        "Verifies one receipt, a list of them, or JSON Lines.",
        vec![(
            "200",
            content("What was established, and what was not.", JSON, &named("Verification")),
        )],
        vec![
            ("parameters", demands),
            ("requestBody", content("The receipts.", JSON, &named("Receipt"))),
        ],
    );
    let general = [
        (
            "/tools",
            get("list_tools", "Lists the tools.", &json!({"type": "array", "items": object})),
        ),
        ("/healthz", get("health", "Says that the server is up.", &object)),
        ("/verify", json!({"post": verify})),
    ];
    let paths: Map<_, _> = general
        .map(|(path, item)| (path.to_owned(), item))
        .into_iter()
        .chain(specs.iter().flat_map(|spec| tool_paths(spec)))
        .collect();
    let record = |properties: Value| json!({"type": "object", "required": Value::from_iter(properties.as_object().into_iter().flat_map(Map::keys).cloned()), "properties": properties});
    let (texts, count) =
        (json!({"type": "array", "items": text}), json!({"type": "integer", "minimum": 0}));
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Rulemint", "version": env!("CARGO_PKG_VERSION"),
            "description": "Exact checks of money, with receipts that anyone can verify. Send amounts as strings, so that nothing on the way rounds them.",
        },
        "security": if has_token { json!([{"token": []}]) } else { json!([]) },
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {
                "Receipt": record(json!({
                    "tool_id": text, "tool_version": text, "generated_at": {"type": "string", "format": "date-time"},
                    "policy_parameters": object, "output_payload": {}, "execution_hash": {"type": "string", "pattern": "^[0-9a-f]{64}$"},
                    "compliance_flags": texts, "chain": object, "audit_signature": object,
                })),
                "Verification": record(json!({
                    "valid": {"type": "boolean"}, "receipts": count, "bad": count, "hash": object, "replay": object, "signature": object, "chain": object,
                    "faults": {"type": "array", "items": record(json!({"place": text, "cause": text}))}, "not_established": texts,
                })),
                "Problem": record(json!({"type": text, "title": text, "status": count, "detail": text})),
            },
        },
    })
}
