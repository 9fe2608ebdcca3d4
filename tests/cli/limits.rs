//! Input past a limit gets a clear refusal in little memory, and each limit can be raised.

use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::{Folder, RIGHT, Ran};

const HEADER: &str = "sale_price,royalty_fraction_bps";

fn raised(folder: &Folder, variable: &str, value: &str, arguments: &str) -> Ran {
    folder.command(arguments).env(variable, value).output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_of_600_mb_costs_no_other_its_receipt_within_512_mib() {
    for (before, after) in [
        (format!("{RIGHT}\n{{\"a\":\""), format!("\"}}\n{RIGHT}")),
        (format!("{HEADER}\n1,2\n"), ",2\n3,4".into()),
    ] {
        let mut shell = std::process::Command::new("sh");
        let script = r#"ulimit -v 524288
            { printf %s "$1"; head -c 600000000 /dev/zero; printf %s "$2"; } | "$0" batch royalty - --jobs 2"#;
        let ran = Ran::from(
            shell
                .args(["-c", script, env!("CARGO_BIN_EXE_rulemint"), &before, &after])
                .output()
                .unwrap(),
        );
        let ran =
            ran.shows(3, "longer than the limit of 64 MiB, which RULEMINT_MAX_RECORD_MIB raises");
        assert_eq!(ran.hashes().len(), 2);
    }
}

#[test]
fn the_length_of_a_record_can_be_set() {
    let (folder, long) = (Folder::new(), "x".repeat(1 << 20));
    folder.write(
        "in.jsonl",
        format!("{}\n{RIGHT}", RIGHT.replace('}', &format!(r#","memo":"{long}"}}"#))),
    );
    folder.write("in.parquet", parquet_with(&long));
    for file in ["in.jsonl", "in.parquet --keep memo"] {
        let command = format!("batch royalty {file} -o out.jsonl");
        raised(&folder, "RULEMINT_MAX_RECORD_MIB", "1", &command)
            .shows(3, "longer than the limit of 1 MiB");
        raised(&folder, "RULEMINT_MAX_RECORD_MIB", "2", &command).shows(0, " 0 refused");
    }
    for value in ["2 MiB", "0", "513"] {
        raised(&folder, "RULEMINT_MAX_RECORD_MIB", value, "list")
            .shows(2, "takes a whole number from 1 to 512");
    }
}

#[test]
fn the_deepest_record_that_can_be_allowed_gives_a_receipt_that_verifies_anywhere() {
    let folder = Folder::new();
    folder.write(
        "in.jsonl",
        RIGHT.replace('}', &format!(r#","memo":{}1{}}}"#, r#"{"a":"#.repeat(255), "}".repeat(255))),
    );
    folder
        .run("batch royalty in.jsonl")
        .shows(3, "deeper than the limit of 64, which RULEMINT_MAX_NESTING raises");
    let receipt = raised(&folder, "RULEMINT_MAX_NESTING", "256", "batch royalty in.jsonl")
        .shows(0, "1 pass")
        .out;
    folder.pipe("verify - --require-replay", &receipt).shows(0, "OK");
}

#[test]
fn a_table_may_have_more_columns_if_asked() {
    let (folder, others) =
        (Folder::new(), (0..30_000).map(|column| format!("another column {column},")));
    folder.write(
        "in.csv",
        format!("{}{HEADER}\n{}1000,250", others.collect::<String>(), ",".repeat(30_000)),
    );
    folder
        .run("batch royalty in.csv")
        .shows(2, "limit of 20000 columns, which RULEMINT_MAX_COLUMNS raises");
    raised(&folder, "RULEMINT_MAX_COLUMNS", "40000", "batch royalty in.csv")
        .shows(0, "1 undetermined");
}

/// Two rows, of which the first has this memo.
fn parquet_with(memo: &str) -> Vec<u8> {
    let columns =
        [("sale_price", ["1", "2"]), ("royalty_fraction_bps", ["3", "4"]), ("memo", [memo, ""])];
    let columns = columns
        .map(|(name, cells)| (name, Arc::new(StringArray::from(cells.to_vec())) as ArrayRef));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let packed = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_dictionary_enabled(false);
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), Some(packed.build()))
            .unwrap();
    writer.write(&batch).and_then(|()| writer.into_inner()).unwrap()
}

#[test]
fn a_file_that_unpacks_too_far_is_refused() {
    const LIMIT: &str =
        "unpacks to more than the limit of 200 times its size, which RULEMINT_MAX_UNPACKING raises";
    let (folder, filler) = (Folder::new(), "x".repeat(65 << 20));

    folder.batch("royalty", "in.parquet", parquet_with(&filler), "--keep memo").shows(2, LIMIT);
    folder.run("batch royalty in.parquet").shows(0, "2 undetermined");
    raised(&folder, "RULEMINT_MAX_UNPACKING", "1000000", "batch royalty in.parquet --keep memo")
        .shows(3, "1 undetermined");

    let frame = zstd::encode_all(filler.as_bytes(), 1).unwrap();
    let start = zstd::encode_all(format!("{RIGHT}\n").as_bytes(), 1).unwrap();
    folder
        .batch("royalty", "in.jsonl.zst", [start, frame.repeat(20)].concat(), "-o out.jsonl")
        .shows(2, LIMIT);
    assert!(!folder.path("out.jsonl").exists());

    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(filler.as_bytes()).unwrap();
    folder.batch("royalty", "in.xlsx", archive.finish().unwrap().into_inner(), "").shows(2, LIMIT);
}

#[test]
fn a_spec_may_be_larger_and_deeper_if_asked() {
    let (folder, head) = (Folder::new(), "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\n");
    folder.write("large.yaml", format!("{head}#{}", " ".repeat(4 << 20)));
    folder.run("check large.yaml").shows(2, "limit of 4 MiB, which RULEMINT_MAX_SPEC_MIB raises");
    raised(&folder, "RULEMINT_MAX_SPEC_MIB", "5", "check large.yaml").shows(0, "OK");
    folder.write("deep.yaml", format!("{head}output: {}1{}", "{a: ".repeat(127), "}".repeat(127)));
    folder.run("check deep.yaml").shows(1, "limit of 48, which RULEMINT_MAX_SPEC_NESTING raises");
    raised(&folder, "RULEMINT_MAX_SPEC_NESTING", "128", "check deep.yaml").shows(0, "OK");
}
