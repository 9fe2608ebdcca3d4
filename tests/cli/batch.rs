//! `batch`.

use serde_json::Value;

use crate::{Folder, MARCH, RIGHT, UNUSABLE, WRONG};

#[test]
fn receipts_keep_the_order_of_their_lines_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write(
        "in.jsonl",
        (0..5000)
            .map(|price| format!("{{\"sale_price\":\"{price}\",\"royalty_fraction_bps\":250}}\n"))
            .collect::<String>(),
    );
    let on_one = folder
        .run("batch royalty in.jsonl --jobs 1")
        .shows(0, "5000 records: 0 pass, 0 fail, 5000 undetermined, 0 refused")
        .out;
    let prices = on_one.lines().map(|line| {
        line.parse::<Value>().unwrap()["output_payload"]["sale_price"]
            .as_str()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    });
    assert!(prices.eq(0..5000));
    folder.run("batch royalty in.jsonl --jobs 7 -o out.jsonl").shows(0, "5000 records");
    assert!(folder.read("out.jsonl") == on_one);
}

#[test]
fn a_bad_line_is_named_and_costs_no_other_its_receipt() {
    let folder = Folder::new();
    let lines: [&[u8]; 8] = [
        RIGHT.as_bytes(),
        b"{\"a\":",
        b"",
        b"{\"a\":1,\"a\":2}",
        b"{\"receiver\":\"\xff\"}",
        UNUSABLE.as_bytes(),
        b"[]",
        RIGHT.as_bytes(),
    ];
    folder.write("in.jsonl", lines.join(&b'\n'));
    let ran = folder
        .run("batch royalty in.jsonl")
        .shows(3, "7 records: 2 pass, 0 fail, 0 undetermined, 5 refused (4 with no receipt)");
    let named: Vec<_> = ran
        .err
        .lines()
        .filter_map(|line| line.strip_prefix("in.jsonl:")?.split(':').next())
        .collect();
    assert_eq!((named, ran.out.lines().count()), (vec!["2", "4", "5", "6", "7"], 3));
    folder.pipe("verify -", &ran.out).shows(0, "(2 pass, 1 refused)");
    folder.pipe("batch royalty -", &format!("{UNUSABLE}\n{WRONG}")).shows(1, "1 fail");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_receipts() {
    let folder = Folder::new();
    let (clean, saved) = (
        folder.pipe("batch royalty -", &format!("{RIGHT}\n{WRONG}\n")).out,
        format!("\u{feff}{RIGHT}\r\n\r\n{WRONG}\r\n"),
    );
    folder.write("utf8.jsonl", &saved);
    folder
        .write("utf16.jsonl", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        [folder.run("batch royalty utf8.jsonl").out, folder.run("batch royalty utf16.jsonl").out],
        [clean.clone(), clean]
    );
}

#[test]
fn a_kept_key_never_changes_a_hash() {
    let folder = Folder::new();
    let tagged = RIGHT.replace('{', r#"{"reciever":{"id":1},"#);
    assert_eq!(
        folder.pipe("batch royalty - --keep reciever", &tagged).out,
        folder.pipe("batch royalty -", RIGHT).out
    );
    folder.pipe("batch royalty -", &tagged).shows(3, "did you mean receiver?");
}

#[test]
fn the_receipts_of_the_example_file_verify() {
    let folder = Folder::new();
    folder.pipe("batch transfer-fee - -o receipts.jsonl", MARCH).shows(1, "53 pass, 7 fail");
    folder.run("verify receipts.jsonl --require-replay").shows(0, "OK: 60 receipts");
}
