//! `test`.

use serde_json::{Value, json};

use crate::Folder;

const FILE: &str = "fixtures/royalty.fixtures.json";
const FOUNDING: &str =
    include_str!("../../fixtures/art-608-erc2981-royalty-calculator.fixtures.json");

fn drafted(pins: Value) -> String {
    let vector = json!({"name": "drafted", "spec_pins": pins, "policy_parameters": {"sale_price": "0x3e8", "royalty_fraction_bps": 250}});
    json!({"tool_id": "art-608-erc2981-royalty-calculator", "vectors": [vector]}).to_string()
}

#[test]
fn a_mismatch_is_shown_by_its_path() {
    let folder = Folder::new();
    folder.run("test").shows(2, "no fixtures/ folder");
    folder.write(FILE, FOUNDING);
    folder.run("test").shows(0, "5 passed, 0 failed");
    folder.run("test transfer-fee").shows(2, "no vectors for art-715");
    folder.write(FILE, FOUNDING.replace("\"7.5%\"", "\"7.50%\""));
    folder
        .run("test royalty")
        .shows(1, "zero-sale-price-no-claim")
        .shows(1, r#"output_payload.effective_royalty_pct: expected "7.50%", got "7.5%""#);
    folder.write(FILE, FOUNDING.replace("6752c7b8", "00000000"));
    folder.run("test").shows(1, "golden_hash: expected").shows(1, "4 passed, 1 failed");
}

#[test]
fn update_fills_in_a_drafted_vector_and_keeps_what_was_written() {
    let folder = Folder::new();
    folder.write(
        FILE,
        drafted(
            json!({"computed_royalty_amount": "25", "findings.1.detail_contains": "No claimed"}),
        ),
    );
    folder.run("test").shows(1, "it has no output_payload");
    folder.run("test --update").shows(0, "1 vector updated");
    folder.run("test").shows(0, "1 passed");
    let vector = folder.read(FILE).parse::<Value>().unwrap()["vectors"][0].take();
    assert_eq!(
        [
            &vector["input"]["sale_price"],
            &vector["policy_parameters"]["sale_price"],
            &vector["outcome"]
        ],
        ["0x3e8", "1000", "undetermined"]
    );
}

#[test]
fn update_never_contradicts_a_pin_or_touches_a_file_that_is_right() {
    let folder = Folder::new();
    for (content, status, part) in [
        (
            drafted(json!({"computed_royalty_amount": "26"})),
            1,
            r#"computed_royalty_amount: pinned to "26", got "25""#,
        ),
        (drafted(json!({"scope_note_contains": "ERC-721"})), 1, "pinned to contain"),
        (drafted(json!({"royalty": null})), 1, "pinned to null, got nothing"),
        (FOUNDING.to_owned(), 0, "5 vectors"),
    ] {
        folder.write(FILE, &content);
        folder.run("test --update").shows(status, part);
        assert_eq!(folder.read(FILE), content);
    }
}

#[test]
fn coverage_lists_the_cases_and_error_codes_that_no_vector_reaches() {
    let folder = Folder::new();
    folder.write(FILE, FOUNDING);
    folder.run("test royalty --coverage").shows(0, "every case and every error code is reached");
    folder.write(
        "fixtures/fee.json",
        include_str!("../../fixtures/art-715-token2022-transfer-fee-reconciler.fixtures.json"),
    );
    let ran = folder.run("test transfer-fee --coverage").shows(1, "27 passed, 0 failed");
    ran.shows(1, "no vector reaches the case reconciliation: otherwise")
        .shows(1, "no vector reaches the error AMOUNT_INVALID");
}

#[test]
fn what_tests_nothing_is_pointed_out() {
    let folder = Folder::new();
    for key in ["spec_pin", "pins", "expected"] {
        folder.write(
            FILE,
            drafted(json!({"computed_royalty_amount": "26"})).replace("spec_pins", key),
        );
        folder
            .run("test --update")
            .shows(1, &format!("{key} is not a key of a vector: did you mean spec_pins?"));
    }
    folder.write(FILE, drafted(json!({})));
    let ran = folder
        .run("test --update")
        .shows(0, "is taken as right: drafted")
        .shows(0, "note vault 1.0.0 has no vectors");
    assert!(!ran.out.contains("note royalty"), "{}", ran.out);
}
