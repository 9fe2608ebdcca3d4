//! `batch`.

use std::io::{BufRead, BufReader, Write};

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
        line.parse::<Value>().unwrap()["output_payload"]["sale_price"].as_str().unwrap().parse::<u32>().unwrap()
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
    let named: Vec<_> = ran.err.lines().filter_map(|line| line.strip_prefix("in.jsonl:")?.split(':').next()).collect();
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
    folder.write("utf16.jsonl", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        [folder.run("batch royalty utf8.jsonl").out, folder.run("batch royalty utf16.jsonl").out],
        [clean.clone(), clean]
    );
}

#[test]
fn a_kept_key_never_changes_a_hash() {
    let folder = Folder::new();
    let tagged = RIGHT.replace('{', r#"{"reciever":{"id":1},"#);
    assert_eq!(folder.pipe("batch royalty - --keep reciever", &tagged).out, folder.pipe("batch royalty -", RIGHT).out);
    folder.pipe("batch royalty -", &tagged).shows(3, "did you mean receiver?");
}

#[test]
fn nothing_is_lost_to_a_run_that_goes_wrong() {
    let folder = Folder::new();
    folder.write("in.jsonl", RIGHT);
    folder.write("table.jsonl", "sale_price,royalty_fraction_bps\n1000,250\n");
    folder.write("out.jsonl", "earlier");
    folder.run("batch royalty in.jsonl -o ./in.jsonl").shows(2, "both the input and the output");
    folder.run("batch royalty missing.jsonl -o out.jsonl").shows(2, "missing.jsonl");
    folder.run("batch royalty . -o out.jsonl").shows(2, "directory");
    folder.run("batch royalty table.jsonl -o out.jsonl").shows(3, "no record could be read");
    folder.run("batch royalty in.jsonl missing.jsonl -o out.jsonl").shows(2, "missing.jsonl");
    folder.run("batch royalty in.jsonl --report in.jsonl").shows(2, "both the input and the output");
    folder.run("batch royalty in.jsonl -o out.jsonl --summary ./out.jsonl").shows(2, "two outputs");
    folder.pipe("batch royalty - -o out.jsonl", &format!("[{RIGHT},{RIGHT}")).shows(2, "cut off");
    assert_eq!([folder.read("in.jsonl"), folder.read("out.jsonl")], [RIGHT, "earlier"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn a_pipe_gets_each_receipt_as_its_line_arrives_and_may_close_quietly() {
    let mut child = Folder::new().command("batch royalty -").current_dir(".").spawn().unwrap();
    let (mut input, mut receipt) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "{RIGHT}").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut receipt).unwrap();
    assert!(receipt.contains("ERC2981_CLAIMED_MATCH"));
    writeln!(input, "{RIGHT}").unwrap();
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(2), Vec::new()));
}

#[test]
fn the_receipts_of_the_example_file_verify() {
    let folder = Folder::new();
    folder.pipe("batch transfer-fee - -o receipts.jsonl", MARCH).shows(1, "53 pass, 7 fail");
    folder.run("verify receipts.jsonl --require-replay").shows(0, "OK: 60 receipts");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_the_earlier_file_and_no_draft() {
    let folder = Folder::new();
    folder.write("out.jsonl", "earlier");
    // Tests that run in the background would hand down an ignored SIGINT.
    let mut command = std::process::Command::new("env");
    command.args(["--default-signal", env!("CARGO_BIN_EXE_rulemint"), "batch", "royalty", "-", "-o", "out.jsonl"]);
    let pipe = std::process::Stdio::piped;
    let mut child = command.current_dir(folder.path("")).stdin(pipe()).stderr(pipe()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{RIGHT}\n{UNUSABLE}").unwrap();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (folder.read("out.jsonl"), std::fs::read_dir(folder.path("")).unwrap().count()),
        ("earlier".to_owned(), 1)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_in_every_format() {
    for format in ["receipts", "csv", "xlsx", "parquet"] {
        Folder::new().pipe(&format!("batch royalty - -o /dev/full --format {format}"), RIGHT).shows(2, "No space left");
    }
}
