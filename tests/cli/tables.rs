//! Text tables as people save them: the clean file's hashes, or a message with the option that
//! settles it.

use std::io::Write;

use crate::{Folder, Ran};

const TERMS: &str =
    "--set day_count=ACT/360 --set annual_rate=0.05 --map start_date=start --map end_date=end";
const CLEAN: &str =
    "principal,start,end\n1234567.5,2026-01-31,2026-04-03\n1000,2026-02-01,2026-03-04\n";

fn interest(table: impl AsRef<[u8]>, options: &str) -> Ran {
    Folder::new().batch("accrued-interest", "in.csv", table, &format!("{TERMS} {options}"))
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap()
}

#[test]
fn a_table_and_json_give_the_same_hashes() {
    let lines = [
        r#"{"principal":1234567.50,"start":"2026-01-31","end":"2026-04-03"}"#,
        r#"{"principal":"1000","start":"2026-02-01","end":"2026-03-04"}"#,
    ];
    let clean = interest(CLEAN, "").shows(0, "2 undetermined").hashes();
    for json in [
        lines.join("\n"),
        format!("[{}]", lines.join(",")),
        format!("[\n {}\n]\n", lines.join(",\n ")),
        lines.join("\n").replace('{', "{\n"),
    ] {
        assert_eq!(
            Folder::new().batch("accrued-interest", "in.json", &json, TERMS).hashes(),
            clean,
            "{json}"
        );
    }
}

#[test]
fn however_it_is_saved() {
    let semicolons =
        "principal;start;end\n1.234.567,50;31.01.2026;03.04.2026\n1.000;01.02.2026;04.03.2026\n";
    let saved: [(Vec<u8>, &str); 15] = [
        (format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(), ""),
        (CLEAN.replace('\n', "\r").into(), ""),
        (format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(), ""),
        (CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(), "--encoding utf-16be"),
        (format!("sep=|\n{}", CLEAN.replace(',', "|")).into(), ""),
        (format!("[Draft] Loans, March\n\n,,\n{}", CLEAN.replace('\n', "\n\n , ,\n")).into(), ""),
        (CLEAN.replace("principal,start,end", " Principal ,START,\"End\"").replace('\n', ",\n").into(), ""),
        (CLEAN.replace("03\n", "03,\n").replace("04\n", "04,\n").into(), ""),
        (CLEAN.replace("\n1000", "\nprincipal,start,end\n1000").into(), ""),
        (b"note,principal,start,end\n\"caf\xe9,\n\"\"x\"\"\",1234567.5,2026-01-31,2026-04-03\n5\" pipe,1000,2026-02-01,2026-03-04".into(), ""),
        ("principal,start,end\n\"1,234,567.50\",31-Jan-2026, \"April 3, 2026\"\n\"1,000\",2026/2/1,2026-03-04 00:00:00\n".into(), ""),
        (semicolons.into(), "--date-format %d.%m.%Y"),
        ("principal,start,end\n1234567.5,1/31/26,4/3/26\n1000,2/1/26,3/4/26\n".into(), "--date-format %m/%d/%y"),
        ([gzip(&CLEAN[..30]), gzip(&CLEAN[30..])].concat(), ""),
        (zstd::encode_all(CLEAN.as_bytes(), 1).unwrap(), ""),
    ];
    let clean = interest(CLEAN, "").hashes();
    for (table, options) in saved {
        let ran = interest(&table, options);
        assert_eq!(
            (ran.status, ran.hashes()),
            (0, clean.clone()),
            "{}\n{}",
            String::from_utf8_lossy(&table),
            ran.err
        );
    }
}

#[test]
fn what_can_be_read_two_ways_is_never_guessed() {
    let principal =
        |ran: Ran| ran.json()["policy_parameters"]["principal"].as_str().unwrap().to_owned();
    let table = |delimiter: &str, amount: &str| {
        ["principal", "start", &format!("end\n{amount}"), "2026-01-01", "2026-02-01"]
            .join(delimiter)
    };
    for (delimiter, amount) in [(";", "1.000"), ("\t", "1.000"), ("\t", "1,000")] {
        assert!(
            interest(table(delimiter, amount), "").shows(3, "--decimal-mark comma").out.is_empty()
        );
    }
    assert_eq!(principal(interest(table(";", "1.000"), "--decimal-mark comma")), "1000");
    assert_eq!(principal(interest(table(";", "1.000"), "--decimal-mark point")), "1");
    assert_eq!(principal(interest(table(";", "1,125"), "")), "1.125");
    assert_eq!(principal(interest(table(",", "1.125"), "")), "1.125");
    assert_eq!(principal(interest(table(",", "\"1,5\""), "")), "1.5");
    interest(table(";", "1.5"), "--decimal-mark comma").shows(3, "only with a decimal point");
    Folder::new()
        .batch("royalty", "in.csv", "sale_price;royalty_fraction_bps\n1,000;250", "")
        .shows(3, "could be 1000 or 1.000");

    let dates = "principal,start,end\n1,03/04/2026,2026-12-01\n";
    interest(dates, "")
        .shows(3, "could be 2026-04-03 or 2026-03-04: say which with --date-format %d/%m/%Y");
    assert!(
        interest(format!("{dates}1,13/04/2026,2026-12-01"), "")
            .shows(0, "2 records")
            .out
            .contains("2026-04-03")
    );
    assert!(
        interest(format!("{dates}1,04/13/2026,2026-12-01"), "")
            .shows(0, "2 records")
            .out
            .contains("2026-03-04")
    );
    interest(format!("{dates}1,04/13/2026,2026-12-01\n1,13/04/2026,2026-12-01"), "")
        .shows(3, "in.csv:2: refused");
    interest(dates.replace("/2026", "/26"), "").shows(3, "--date-format");
}

#[test]
fn a_cell_that_is_needed_must_be_in_the_files_encoding() {
    let (folder, table) =
        (Folder::new(), b"sale_price,royalty_fraction_bps,receiver\n1,1,Zo\xeb\n2,2,Al\n");
    folder
        .batch("royalty", "in.csv", table, "")
        .shows(3, "in.csv:2: refused, with no receipt: receiver is not UTF-8")
        .shows(3, "--encoding");
    folder.batch("royalty", "in.csv", table, "--encoding windows-1252").shows(0, "Zoë");
}

#[test]
fn no_row_goes_missing_unnoticed() {
    let royalty = |rows: &str| {
        Folder::new().batch(
            "royalty",
            "in.csv",
            format!("sale_price,royalty_fraction_bps,note\n{rows}"),
            "",
        )
    };
    royalty("1,1,\n1,000,250,\n")
        .shows(3, "in.csv:3: refused, with no receipt: the row has 4 cells");
    royalty("1,1,\n1000,25").shows(3, "it is cut off");
    royalty("1,1,\n2,2,\"big\n").shows(2, "line 3 is never closed");
    royalty("1,1,\"big\nx,2,\nx,3,\"small\n4,4,\n").shows(3, "joins lines 2 to 4");
    for packed in [gzip(CLEAN), zstd::encode_all(CLEAN.as_bytes(), 1).unwrap()] {
        interest(&packed[..packed.len() - 3], "").shows(2, "in.csv");
    }
}

#[test]
fn a_stray_quote_costs_its_own_row_and_no_other() {
    let far = "1000,250,25,\n".repeat(40_000);
    for (header, stray, later, end) in [
        (
            "sale_price,royalty_fraction_bps,claimed_royalty_amount,memo",
            "1,1,0,\"rush",
            "1,1,0,frame 24\"",
            "\n",
        ),
        (
            "sale_price,royalty_fraction_bps,claimed_royalty_amount,memo",
            "1,1,0,\"rush",
            "1,1,0,",
            "",
        ),
        (
            "sale_price,royalty_fraction_bps,claimed_royalty_amount,memo",
            "\"1,1,0,",
            "1,1,0,\"a, b\"",
            "\r\n",
        ),
    ] {
        for (between, passes) in [(String::new(), 1), (far.clone(), 40_001)] {
            let table = format!("{header}\n{stray}\n1000,250,26,\n{between}{later}{end}");
            let ran = Folder::new().batch("royalty", "in.csv", table, "--only fail");
            let counts = format!("{passes} pass, 1 fail, 0 undetermined, 1 refused");
            ran.shows(1, "in.csv:2: refused, with no receipt: it has a stray quote")
                .shows(1, &counts);
        }
    }
    let two = "iban,memo\nDE89370400440532013000,\"rush\nDE89370400440532013001,24\"";
    Folder::new()
        .batch("iban", "in.csv", two, "")
        .shows(1, "2 records: 0 pass, 1 fail, 0 undetermined, 1 refused");
}

#[test]
fn a_cell_with_line_breaks_and_commas_is_no_stray_quote() {
    let address = "\"ACME\nUnit 5, 12 Main St, Springfield\n1, 2\n\"";
    for table in [
        format!("sale_price,royalty_fraction_bps,address\n1,1,{address}\n2,2,{address}"),
        format!("address,sale_price,royalty_fraction_bps\n{address},1,1\n{address},2,2\n"),
    ] {
        Folder::new()
            .batch("royalty", "in.csv", table, "")
            .shows(0, "2 records: 0 pass, 0 fail, 2 undetermined");
    }
}
