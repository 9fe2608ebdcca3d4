//! Whatever goes wrong in a batch, no part of its output stands as the whole, and the exit status
//! says so.

use std::io::{BufRead, BufReader, Write};

use rand::{Rng, SeedableRng};

use crate::{Folder, RIGHT, UNUSABLE};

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
    folder
        .run("batch royalty in.jsonl --report in.jsonl")
        .shows(2, "both the input and the output");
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

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_the_earlier_file_and_no_draft() {
    let folder = Folder::new();
    folder.write("out.jsonl", "earlier");
    // Tests that run in the background would hand down an ignored SIGINT.
    let mut command = std::process::Command::new("env");
    command.args([
        "--default-signal",
        env!("CARGO_BIN_EXE_rulemint"),
        "batch",
        "royalty",
        "-",
        "-o",
        "out.jsonl",
    ]);
    let pipe = std::process::Stdio::piped;
    let mut child =
        command.current_dir(folder.path("")).stdin(pipe()).stderr(pipe()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{RIGHT}\n{UNUSABLE}").unwrap();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(
        std::process::Command::new("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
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
        Folder::new()
            .pipe(&format!("batch royalty - -o /dev/full --format {format}"), RIGHT)
            .shows(2, "No space left");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_on_the_way_leaves_the_earlier_file() {
    let folder = Folder::new();
    folder.write("in.jsonl", format!("{RIGHT}\n").repeat(3000));
    for name in ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"] {
        folder.write(name, "earlier");
        let mut shell = std::process::Command::new("sh");
        let script = r#"trap '' XFSZ; ulimit -f 64; "$0" batch royalty in.jsonl -o "$1""#;
        shell
            .args(["-c", script, env!("CARGO_BIN_EXE_rulemint"), name])
            .current_dir(folder.path(""));
        crate::Ran::from(shell.output().unwrap()).shows(2, "File too large");
        assert_eq!(folder.read(name), "earlier");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 5);
}

#[test]
fn a_batch_that_is_killed_at_any_point_leaves_the_earlier_files() {
    let (folder, mut random) = (Folder::new(), rand_chacha::ChaCha8Rng::seed_from_u64(9));
    for name in ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"].repeat(2) {
        [name, "report.html"].iter().for_each(|name| folder.write(name, "earlier"));
        let mut child = folder
            .command(&format!("batch royalty - -o {name} --report report.html"))
            .spawn()
            .unwrap();
        // The pipe holds little, so the batch has got nearly this far, and it cannot have ended.
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{RIGHT}\n").repeat(random.random_range(1..4000)).as_bytes())
            .unwrap();
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!([folder.read(name), folder.read("report.html")], ["earlier"; 2]);
    }
}

#[test]
fn a_compressed_file_that_is_cut_off_anywhere_gives_no_output() {
    let (folder, text) = (Folder::new(), format!("{RIGHT}\n{UNUSABLE}\n").repeat(50));
    for packed in [crate::tables::gzip(&text), zstd::encode_all(text.as_bytes(), 1).unwrap()] {
        for length in (4..packed.len()).rev().step_by(11) {
            folder
                .batch("royalty", "in", &packed[..length], "-o out.jsonl")
                .shows(2, "the compressed data is cut off");
            assert!(!folder.path("out.jsonl").exists());
        }
    }
}
