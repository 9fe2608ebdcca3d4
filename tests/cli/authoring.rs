//! `new`, `check` and `diff`.

use crate::{Folder, RIGHT, ROYALTY, ROYALTY_FILE, WRONG};

#[test]
fn new_writes_a_spec_that_checks_and_never_over_another() {
    let folder = Folder::new();
    folder.write(ROYALTY_FILE, ROYALTY);
    folder.run("new tip").shows(0, "fixtures/tip.fixtures.json");
    folder.run("check").shows(0, "OK: 2 specs\n");
    folder.run("run tip amount=1999 rate_bps=250 claimed=50").shows(0, "PASS");
    folder.run("test").shows(0, "passed, 0 failed");
    folder.run("new royalty").shows(2, "has a tool royalty already");
    folder.run("new ../tip").shows(2, "cannot be a name");
    folder.write("fixtures/toll.fixtures.json", "mine");
    folder.run("new toll").shows(2, "nothing was written");
    assert!(
        folder.read("fixtures/toll.fixtures.json") == "mine"
            && !folder.path("spec/toll.yaml").exists()
    );
}

#[test]
fn a_new_project_depends_on_what_it_is_told_to() {
    let folder = Folder::new();
    folder.run("new --project rules --from https://example.com/rulemint.git").shows(0, "cd rules");
    assert!(
        folder
            .read("rules/Cargo.toml")
            .contains(r#"rulemint-build = { git = "https://example.com/rulemint.git" }"#)
    );
    folder.run("new --project other --from nowhere").shows(2, "no Rulemint source at nowhere");
}

#[test]
fn check_finds_the_shipped_libraries_and_speaks_json() {
    let folder = Folder::new();
    folder.write("fee.yaml", "id: a\nversion: 1.0.0\nuse: [token2022]\nnot_proven: [b]\ninputs: {terms: fee_schedule}\nvalues:\n  fee: fee_on(1, term)\n");
    let found = folder.run("check fee.yaml --format json").shows(1, "did you mean `terms`?").json();
    let place =
        ["code", "file", "line", "column", "text"].map(|key| found[0][key].to_string()).join(" ");
    assert_eq!(place, r#""unknown-name" "fee.yaml" 7 18 "term""#);
}

#[test]
fn diff_reads_the_old_outcome_from_a_receipt_of_any_version() {
    let folder = Folder::new();
    let stored = folder.pipe("batch royalty -", &format!("{RIGHT}\n{WRONG}\n")).out;
    folder.pipe("diff -", &stored).shows(0, "the same result for 2 receipts");
    let older = stored.replace("1.0.0", "0.9.0").replace(
        r#""overall_determination":"INCONSISTENT""#,
        r#""overall_determination":"CONSISTENT""#,
    );
    folder.pipe("diff -", &older).shows(1, "stdin:2: pass -> fail").shows(1, "CHANGED: 1 of 2");
    folder
        .pipe("diff -", &format!("{stored}{{}}"))
        .shows(3, "stdin:3: skipped: it is not a receipt");
}
