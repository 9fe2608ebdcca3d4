//! Which errors a refusal lists together goes by how they are written.

use rulemint::Run;
use rulemint::json::Document;

/// The codes of the refusal, where `ZERO` is followed by an error with this `when`.
fn codes(when: &str, record: &str) -> Vec<String> {
    let spec = format!(
        "id: sample
version: 1.0.0
not_proven: [Anything.]
inputs: {{total: u64, parts: u64, note: {{type: boolean, default: true}}}}
errors:
  ZERO: {{when: parts == 0, message: No parts.}}
  LARGE: {{when: '{when}', message: Too large.}}
values:
  twice: 2 * total
"
    );
    let record = Document::parse(record.as_bytes(), 2).unwrap();
    let mut run = Run::default();
    run.execute(rulemint::load_text(&spec, &[]).unwrap(), record.root());
    let payload: serde_json::Value = run.payload().parse().unwrap();
    let errors = payload["errors"].as_array().unwrap().iter();
    errors.map(|error| error["code"].as_str().unwrap().to_owned()).collect()
}

const LARGE: &str = r#"{"total": 100, "parts": 1}"#;
const LARGE_WITH_A_BAD_NOTE: &str = r#"{"total": 100, "parts": 1, "note": "perhaps"}"#;

#[test]
fn an_error_that_stands_on_the_inputs_alone_comes_with_their_problems() {
    for when in [
        "total > 9",
        "parts > 0 and total / parts > 9",
        "total / (parts + 1) > 9",
        "total / max(parts, 1) > 9",
        "bit_and(parts, 1) > 0",
        "(parts as u128) == 1",
        "to_integer(to_bytes(parts, 8)) == 1",
    ] {
        assert_eq!(codes(when, LARGE_WITH_A_BAD_NOTE), ["INVALID_INPUT", "LARGE"], "{when}");
    }
}

#[test]
fn an_error_that_needs_a_value_or_another_error_comes_later() {
    for when in ["twice > 9", "total / parts > 9"] {
        assert_eq!(codes(when, LARGE_WITH_A_BAD_NOTE), ["INVALID_INPUT"], "{when}");
        assert_eq!(codes(when, LARGE), ["LARGE"], "{when}");
    }
}

#[test]
fn a_shipped_tool_lists_both_faults_of_one_payee() {
    let payee = format!(r#"{{"account": "0x{}", "shares": "0"}}"#, "0".repeat(40));
    let record = format!(r#"{{"payees": [{payee}], "total_received": "100"}}"#);
    let errors = &crate::receipt("splitter", &record)["output_payload"]["errors"];
    assert_eq!([&errors[0]["code"], &errors[1]["code"]], ["ZERO_SHARES", "ZERO_ADDRESS"]);
}
