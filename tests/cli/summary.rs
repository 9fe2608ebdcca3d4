//! A batch's summary and its report.

use num_bigint::BigInt;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Folder;

/// Prices near 2^256, so that the sums are wider than any input, with a claim that is off by
/// `offset(row)`.
fn sales() -> (String, BigInt) {
    let (mut table, mut sum) =
        ("id,sale_price,royalty_fraction_bps,claimed_royalty_amount\n".to_owned(), BigInt::ZERO);
    for row in 0..1000 {
        let price = (BigInt::from(1) << 255) + row;
        table += &format!("<b>{row}</b>,{price},10000,{}\n", &price + offset(row));
        sum += price;
    }
    (table + "x,1,1,\ny,ten,1,\nz\n", sum)
}

fn offset(row: i64) -> i64 {
    if row % 10 == 0 {
        row
    } else if row % 25 == 0 {
        -row
    } else {
        0
    }
}

#[test]
fn the_counts_add_up_and_the_totals_are_exact_on_any_number_of_threads() {
    let (folder, (table, sum)) = (Folder::new(), sales());
    let summary = folder
        .batch("royalty", "in.csv", &table, "--keep id --summary - --jobs 1")
        .shows(1, "+49,500 in 99 records")
        .json();
    assert_eq!(folder.run("batch royalty in.csv --keep id --summary - --jobs 5").json(), summary);
    assert_eq!(
        summary["outcomes"],
        json!({"pass": 881, "fail": 119, "undetermined": 1, "refused": 2})
    );
    let verdicts = json!({"CONSISTENT": 881, "INCONSISTENT": 119, "INDETERMINATE": 1});
    assert_eq!(
        summary["checks"]["claimed_amount_match"],
        json!({"verdicts": verdicts, "no_finding": 2})
    );
    assert_eq!(summary["errors"], json!({"INVALID_INPUT": 1, "(unreadable)": 1}));
    assert_eq!(summary["totals"]["sale_price"]["sum"], (sum + 1_u8).to_string());
    let at_stake = json!({"name": "difference", "over": "49500", "records_over": 99, "under": "-10000", "records_under": 20, "sum": "39500"});
    assert_eq!(summary["at_stake"], at_stake);
    let largest: Vec<_> = summary["largest"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["at_stake"].clone())
        .collect();
    assert_eq!(
        (&largest[..3], largest.len()),
        (["990", "980", "-975"].map(Value::from).as_slice(), 20)
    );
    assert_eq!(
        summary["files"][0]["digest"],
        format!("sha256:{}", const_hex::encode(Sha256::digest(&table)))
    );
}

#[test]
fn the_report_holds_users_text_as_text() {
    let folder = Folder::new();
    folder.batch("royalty", "in.csv", sales().0, "--keep id --report report.html -o out.csv");
    let page = folder.read("report.html");
    for part in [
        "119 of 1,003 records have a discrepancy",
        "in.csv:992",
        "&#60;b&#62;990",
        "floor(sale_price * royalty_fraction_bps / 10000)",
        "Marketplace enforcement",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<b>990") && page.len() < 100_000);
}

#[test]
fn a_very_large_discrepancy_is_listed_with_its_amount_but_not_held() {
    let (folder, padding) = (Folder::new(), format!(r#"{{"note":"{}","#, "x".repeat(1 << 20)));
    let lines = [crate::WRONG.replacen('{', &padding, 1), crate::WRONG.to_owned()].join("\n");
    let ran = folder.batch("royalty", "in.jsonl", lines, "--report report.html --summary -");
    let largest = &ran.out.parse::<Value>().unwrap()["largest"];
    assert_eq!(largest[0]["at_stake"], "1");
    assert!(largest[0]["message"].as_str().unwrap().contains("too large to explain"));
    assert!(largest[1]["message"].as_str().unwrap().contains("does NOT match"));
    assert!(folder.read("report.html").contains("too large to explain"));
}
