//! Which rules `verify`, `sign` and `diff` replay with, and what they say of them.

use serde_json::json;

use crate::{Folder, RIGHT, ROYALTY, ROYALTY_FILE, fee_spec};

const ROWS: &str = "amount,claimed\n100,2\n200,4\n";
const SUGGESTION: &str = "give its spec with --rules";

/// A project with `fee`, and two receipts of it. Returns the rule's digest too.
fn with_receipts() -> (Folder, String) {
    let folder = Folder::new();
    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 2));
    folder.batch("fee", "in.csv", ROWS, "-o r.jsonl --manifest m.json").shows(0, "2 pass");

    let described = folder.run("describe fee --format json").json();
    (folder, described["kernel_digest"].as_str().unwrap().to_owned())
}

#[test]
fn verify_replays_only_with_rules_and_names_them() {
    let (folder, digest) = with_receipts();
    folder.run("verify r.jsonl").shows(0, "2 not replayed").shows(0, SUGGESTION);
    folder.run("verify r.jsonl --require-replay").shows(1, SUGGESTION);

    let named = format!("spec/fee.yaml (fee 1.0.0, {digest}) replayed 2");
    let ran = folder.run("verify r.jsonl --rules spec --manifest m.json").shows(0, &named);
    assert!(!ran.shows(0, "come to its counts and totals").out.contains(SUGGESTION));
    assert_eq!(
        folder.run("verify r.jsonl --rules spec/fee.yaml --format json").json()["rules"],
        json!([{
            "file": "spec/fee.yaml", "id": "fee", "version": "1.0.0", "kernel_digest": digest,
            "receipts": 2,
        }])
    );
}

#[test]
fn sign_does_the_same() {
    let (folder, digest) = with_receipts();
    folder.run("keygen -o key.pem").shows(0, "did:key");
    folder.run("sign r.jsonl --key key.pem").shows(0, SUGGESTION);
    folder.run("sign r.jsonl --key key.pem --rules spec").shows(0, &digest);

    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 3));
    folder.run("sign r.jsonl --key key.pem --rules spec").shows(1, "the replay differs");
}

#[test]
fn a_planted_edit_of_a_built_in_rule_vouches_for_nothing() {
    let folder = Folder::new();
    let honest = folder.pipe("batch royalty -", RIGHT).out;
    folder.write(ROYALTY_FILE, ROYALTY.replace("floor(sale_price *", "floor(2 * sale_price *"));
    let planted = folder.pipe("batch royalty -", RIGHT).out;

    folder.pipe("verify -", &planted).shows(1, "another edition").shows(1, SUGGESTION);
    let both = folder.pipe("verify - --rules spec", &(honest + &planted));
    both.shows(0, "same result for 2 (1 pass, 1 fail)").shows(0, ") replayed 1\n");
}

#[test]
fn a_receipt_is_replayed_by_its_digest_or_else_by_its_version() {
    let (folder, _) = with_receipts();
    folder.write("old/same.yaml", fee_spec("fee", "1.0.0", 2));
    folder.write("old/other.yaml", fee_spec("fee", "1.0.0", 3));
    folder.write("old/variant.yaml", fee_spec("fee", "1.0.0", 4));
    folder.write("spec/fee.yaml", fee_spec("fee", "1.1.0", 3));

    folder
        .run("verify r.jsonl --rules spec")
        .shows(1, "the one here is 1.1.0")
        .shows(1, SUGGESTION);
    folder.run("verify r.jsonl --rules spec --rules old").shows(0, "old/same.yaml (fee 1.0.0");
    folder.run("diff r.jsonl --rules old").shows(1, "pass -> fail  2");

    folder.write("commented.yaml", fee_spec("fee", "1.0.0", 2) + "# checked\n");
    folder
        .run("verify r.jsonl --rules commented.yaml --manifest m.json")
        .shows(0, "has another kernel_digest than commented.yaml")
        .shows(0, "That the manifest's counts and totals are right");
}

#[test]
fn a_broken_spec_fails_only_the_receipts_that_need_it() {
    let (folder, _) = with_receipts();
    folder.write("spec/other.yaml", fee_spec("other", "1.0.0", 2).replace("floor(", "("));
    assert_eq!(folder.run("verify r.jsonl --rules spec").shows(0, "OK: 2").err, "");
    folder.run("verify r.jsonl --rules spec/other.yaml").shows(1, "error[unrounded-quotient]");

    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 2).replace("floor(", "("));
    folder
        .run("verify r.jsonl --rules spec")
        .shows(1, "r.jsonl:2: it cannot be replayed: spec/fee.yaml has a mistake")
        .shows(1, "error[unrounded-quotient]");
}

#[test]
fn a_parent_is_replayed_with_its_loaded_rule() {
    let (folder, _) = with_receipts();
    folder.write("parent.json", folder.read("r.jsonl").lines().next().unwrap());
    folder
        .pipe("run royalty - --parent parent.json --format receipt", RIGHT)
        .shows(0, r#"["fee"]"#);

    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 3));
    folder
        .run("run royalty --parent parent.json")
        .shows(1, "cannot be a parent: the replay differs");
}

#[test]
fn the_wrong_rules_are_no_success_and_no_rules_are_said_first() {
    let (folder, _) = with_receipts();
    folder.write("other.yaml", fee_spec("other", "1.0.0", 2));
    folder.run("keygen -o key.pem").shows(0, "did:key");

    folder.run("verify r.jsonl --rules other.yaml").shows(1, "FAILED: 2 of 2 receipts");
    let declined = folder.run("sign r.jsonl --key key.pem --rules other.yaml");
    assert_eq!(declined.shows(1, r#"the tool "fee" is not here"#).out, "");

    for command in ["verify r.jsonl", "verify r.jsonl --rules other.yaml --hash-only"] {
        folder.run(command).shows(0, "OK: 2 receipts, 2 not replayed\n");
    }
    folder.run("verify r.jsonl --rules spec").shows(0, "OK: 2 receipts\n");
    folder.run("sign r.jsonl --key key.pem").shows(0, "signed 2 receipts without a replay");
    assert!(!folder.run("sign r.jsonl --key key.pem --rules spec").err.contains("without"));
}

#[test]
fn verify_says_how_a_rule_is_lacking() {
    let (folder, _) = with_receipts();
    folder.run("verify r.jsonl").shows(0, "fee 1.0.0 is not here: give");

    folder.write("spec/fee.yaml", fee_spec("fee", "1.0.0", 3));
    folder.run("verify r.jsonl --rules spec").shows(1, "fee 1.0.0 is here only in another edition");

    folder.write("spec/fee.yaml", fee_spec("fee", "2.0.0", 2));
    folder
        .run("verify r.jsonl --rules spec")
        .shows(1, "replay     2 not replayed, because that version is not here\n");
}
