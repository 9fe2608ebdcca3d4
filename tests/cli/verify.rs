//! `verify`.

use crate::{Folder, RIGHT, WRONG};

fn receipts(folder: &Folder) -> Vec<String> {
    folder.pipe("batch royalty -", &format!("{RIGHT}\n{WRONG}\n")).out.lines().map(str::to_owned).collect()
}

#[test]
fn a_receipt_verifies_in_any_layout_even_if_its_outcome_is_a_fail() {
    let folder = Folder::new();
    let lines = receipts(&folder);
    let indented = |json: &str| format!("{:#}", json.parse::<serde_json::Value>().unwrap());
    folder.pipe("verify -", &lines.join("\r\n")).shows(0, "gives the same result for 2 (1 pass, 1 fail)");
    folder.pipe("verify -", &format!("\u{feff}\n{}", indented(&lines[1]))).shows(0, "OK: 1 receipt");
    folder.pipe("verify -", &format!("[\n{}\n]", lines.join(",\n"))).shows(0, "OK: 2 receipts");
}

#[test]
fn a_bad_receipt_is_named_by_its_line() {
    let folder = Folder::new();
    let lines = receipts(&folder);
    folder
        .pipe("verify -", &format!("{}\n{}", lines[0], lines[1].replace("26", "25")))
        .shows(1, "stdin:2: the hash does not hold")
        .shows(1, "FAILED: 1 of 2");
    folder
        .pipe("verify -", &format!("{}\n{}", &lines[0][..900], lines[1]))
        .shows(1, "stdin:1: the JSON is cut off")
        .shows(1, "FAILED: 1 of 2");
    folder
        .pipe("verify -", &lines[0].replace(r#"{"@context""#, r#"{"tool_id":"x","@context""#))
        .shows(1, r#"the key "tool_id" is repeated"#);
}

#[test]
fn a_file_with_no_receipt_is_never_a_pass() {
    for nothing in ["", "\n\n", "[]"] {
        Folder::new().pipe("verify -", nothing).shows(1, "holds no receipt");
    }
}

#[test]
fn what_was_not_replayed_is_said_and_can_be_required() {
    let folder = Folder::new();
    let ours = receipts(&folder).remove(0);
    let foreign = ours.replace("art-608-erc2981-royalty-calculator", "art-1");
    folder.pipe("verify -", &foreign).shows(0, "1 not replayed");
    folder.pipe("verify - --require-replay", &foreign).shows(1, r#"the tool "art-1" is not here"#);
    let other_version = ours.replace(r#""tool_version":"1.0.0""#, r#""tool_version":"2.0.0""#);
    folder.pipe("verify -", &other_version).shows(1, "cannot be replayed");
    folder.pipe("verify - --hash-only", &other_version).shows(0, "anyone can edit one and hash it again");
}
