//! `verify`.

use crate::{Folder, RIGHT, WRONG};

fn receipts(folder: &Folder) -> Vec<String> {
    folder
        .pipe("batch royalty -", &format!("{RIGHT}\n{WRONG}\n"))
        .out
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_receipt_verifies_in_any_layout_even_if_its_outcome_is_a_fail() {
    let folder = Folder::new();
    let lines = receipts(&folder);
    let indented = |json: &str| format!("{:#}", json.parse::<serde_json::Value>().unwrap());
    folder
        .pipe("verify -", &lines.join("\r\n"))
        .shows(0, "gives the same result for 2 (1 pass, 1 fail)");
    folder
        .pipe("verify -", &format!("\u{feff}\n{}", indented(&lines[1])))
        .shows(0, "OK: 1 receipt");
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
    folder
        .pipe("verify - --hash-only", &other_version)
        .shows(0, "anyone can edit one and hash it again");
}

#[test]
fn the_statement_counts_each_kind_of_receipt_and_claims_no_more() {
    let folder = Folder::new();
    let [right, wrong] = <[_; 2]>::try_from(receipts(&folder)).unwrap();
    let signer = folder.run("keygen -o key").out;
    let signed = folder.pipe("sign - --key key", &right).out;
    let mixed = [
        signed.trim().to_owned(),
        signed.trim().replace("2026-01-01", "2025-01-01"),
        wrong.replace("\"26\"", "\"25\""),
        right.replace("art-608", "art-1"),
        wrong.replace(r#""compute_mode""#, r#""mode""#),
    ];
    let text = folder.pipe("verify -", &mixed.join("\n")).out;
    let (findings, limits) = text
        .split_once("FAILED: 2 of 5 receipts\n")
        .unwrap()
        .1
        .split_once("Not established\n")
        .unwrap();
    let expected = [
        "hash       holds for 4 of 5",
        "replay     gives the same result for 3 (2 pass, 1 fail); contradicts 1; 1 not replayed, because the tool is not here",
        "rule       art-1-erc2981-royalty-calculator 1.0.0 is not here: give its spec with --rules PATH",
        &format!("signature  1 signed by {}", signer.trim()),
        "signature  fails for 1; 3 not signed",
        "remark     1 has the key \"mode\", which the schema does not allow",
    ];
    assert_eq!(findings.lines().map(str::trim).collect::<Vec<_>>(), expected);

    let topics = |text: &str| {
        let all = [
            "not replayed follows",
            "Who issued",
            "Whose a key",
            "none was left out",
            "the original",
            "totals are right",
            "parents",
        ];
        all.into_iter()
            .filter(|topic| text.rsplit("Not established").next().unwrap().contains(topic))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        topics(limits),
        ["not replayed follows", "Who issued", "Whose a key", "none was left out"]
    );
    assert_eq!(topics(&folder.pipe("verify -", &signed).out), ["Whose a key"]);
    assert_eq!(topics(&folder.pipe("verify -", &right).out), ["Who issued"]);
    for (options, expected) in [
        ("", ["Who issued", "the original"].as_slice()),
        (" --key key --sign-manifest-only", &["Whose a key"]),
    ] {
        let batch = folder
            .pipe(
                &format!("batch royalty - --manifest manifest{options}"),
                &format!("{RIGHT}\n{WRONG}"),
            )
            .out;
        assert_eq!(topics(&folder.pipe("verify - --manifest manifest", &batch).out), expected);
        let holds = |text| {
            folder.pipe("verify - --manifest manifest --format json", text).json()["manifest"]["holds"].take()
        };
        assert_eq!([holds(&batch), holds(&right)], [true, false]);
    }
}

#[test]
fn the_statement_stays_short_however_many_kinds_of_fault_there_are() {
    let folder = Folder::new();
    let right = receipts(&folder).remove(0);
    let with_keys = |count: usize| {
        (0..count)
            .map(|key| right.replacen('{', &format!("{{\"k{key}\":1,"), 1) + "\n")
            .collect::<String>()
    };
    assert!(!folder.pipe("verify -", &with_keys(10)).out.contains(" more"));
    folder
        .pipe("verify -", &with_keys(11).repeat(2))
        .shows(0, "each of 2 has the key")
        .shows(0, "and 1 more");
    folder.pipe("verify -", &with_keys(1001)).shows(0, "and 990 more");
    let found = folder.pipe("verify - --format json", &"{}\n".repeat(1001)).json();
    assert_eq!(
        (found["bad"].as_u64(), found["faults"].as_array().unwrap().len()),
        (Some(1001), 1000)
    );
}

#[test]
fn a_file_that_is_cut_off_fails_and_one_that_cannot_be_read_is_an_error() {
    let folder = Folder::new();
    let right = receipts(&folder).remove(0);
    folder.pipe("verify -", &format!("[{right},")).shows(1, "cut off");
    folder.write("broken.gz", b"\x1f\x8b and then no gzip");
    folder.run("verify broken.gz").shows(2, "broken.gz");
}

#[test]
fn an_audit_holds_receipts_to_its_own_limit_and_is_not_ok_before_it_has_any() {
    use rulemint::audit::{Audit, Demands};
    let (right, audit) = (receipts(&Folder::new()).remove(0), || {
        Audit::new(rulemint::tools::ALL, Demands::default())
    });
    let is_valid = |bytes| {
        audit().within(bytes).json_of("", right.as_bytes(), std::num::NonZeroUsize::MIN).unwrap()["valid"].take()
    };
    assert_eq!([is_valid(right.len()), is_valid(right.len() - 1)], [true, false]);
    assert!(!audit().is_ok());
}

#[test]
fn the_replay_names_only_what_it_came_to() {
    let folder = Folder::new();
    let receipt = folder.pipe("batch royalty -", crate::RIGHT).out;
    folder
        .pipe("verify -", &receipt)
        .shows(0, "  replay     gives the same result for 1 (1 pass)\n");
    folder.pipe("verify - --hash-only", &receipt).shows(0, "  replay     skipped\n");
}
