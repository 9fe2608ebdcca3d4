//! A record whose run ends in a fault has no receipt, and no command takes that for success.

use serde_json::{Value, json};

use crate::{Folder, PAST_THE_LIMIT, SWELL, swelling};

const PASSES: &str = r#"{"t":"ab","amount":3}"#;
const FAILS: &str = r#"{"t":"ab","amount":4}"#;

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("spec/swell.yaml", SWELL);
    folder.write("in.jsonl", [PASSES, &swelling(), "{", FAILS, "{}"].join("\n"));
    folder
}

#[test]
fn run_gives_the_cause_and_no_receipt() {
    let ran = project().pipe("run swell - --format receipt", &swelling());
    assert_eq!(ran.shows(2, &format!("stdin:1: {PAST_THE_LIMIT}")).out, "");
}

#[test]
fn a_batch_goes_on_and_accounts_for_it() {
    let folder = project();
    folder
        .run("batch swell in.jsonl -o r.jsonl --summary s.json --manifest m.json --report r.html")
        .shows(2, &format!("in.jsonl:2: fault, with no receipt: {PAST_THE_LIMIT}"))
        .shows(
            2,
            "5 records: 1 pass, 1 fail, 0 undetermined, 2 refused (1 with no receipt), 1 faulted",
        );

    let summary: Value = folder.read("s.json").parse().unwrap();
    assert_eq!([&summary["records"], &summary["faulted"], &summary["no_receipt"]], [5, 1, 2]);
    assert_eq!(summary["totals"]["amount"]["sum"], "7");
    assert_eq!(folder.read("r.jsonl").lines().count(), 3);
    assert!(folder.read("r.html").contains("1 record could not be checked"));
    folder
        .run("verify r.jsonl --manifest m.json --rules spec")
        .shows(0, "come to its counts and totals")
        .shows(0, "1 record faulted");
}

#[test]
fn a_table_marks_its_row_and_a_report_does_not_pass() {
    let folder = project();
    let table =
        folder.run("batch swell in.jsonl --format csv --only pass").shows(2, "1 faulted").out;
    let rows: Vec<_> = table.lines().skip(1).collect();
    assert!(rows[0].starts_with("1,pass,") && !rows[0].ends_with(','), "{table}");
    assert!(rows[1].starts_with("2,fault,") && rows[1].contains(PAST_THE_LIMIT), "{table}");
    assert!(rows.len() == 2 && rows[1].ends_with(','), "{table}");

    let input = format!("{PASSES}\n{}", swelling());
    folder.batch("swell", "in.jsonl", input, "--report r.html").shows(2, "1 faulted");
    assert!(!folder.read("r.html").contains("Every check holds"));
}

#[test]
fn a_replay_that_faults_is_no_success() {
    let folder = project();
    folder.write("mild.yaml", SWELL.replace("replace(t, 'a', t)", "replace(t, 'a', 'b')"));
    folder.write("r.jsonl", folder.pipe("batch mild.yaml -", &swelling()).shows(1, "1 fail").out);
    folder.run("keygen -o key.pem").shows(0, "did:key");

    let verified = folder.run("verify r.jsonl --rules spec").shows(2, PAST_THE_LIMIT);
    verified.shows(2, "FAILED").shows(2, "hash       holds for 1 of 1");
    assert_eq!(
        folder.run("sign r.jsonl --key key.pem --rules spec").shows(2, PAST_THE_LIMIT).out,
        ""
    );
    assert_eq!(folder.run("diff r.jsonl").shows(2, PAST_THE_LIMIT).out, "");
}

#[test]
fn a_vector_that_faults_is_neither_passed_nor_updated() {
    let folder = project();
    let vector = json!({"name": "long", "policy_parameters": swelling().parse::<Value>().unwrap()});
    let fixtures = json!({"tool_id": "swell", "vectors": [vector]}).to_string();
    folder.write("fixtures/swell.json", &fixtures);

    for command in ["test", "test --update", "test --coverage"] {
        folder.run(command).shows(2, PAST_THE_LIMIT).shows(2, "0 passed, 1 failed");
    }
    assert_eq!(folder.read("fixtures/swell.json"), fixtures);
}

#[test]
fn it_is_not_counted_under_the_checks() {
    let ran = project().batch("swell", "in.jsonl", format!("{PASSES}\n{}", swelling()), "");
    let ran = ran.shows(2, "Checks");
    assert!(!format!("{}{}", ran.out, ran.err).contains("no finding"), "{ran:#?}");
}
