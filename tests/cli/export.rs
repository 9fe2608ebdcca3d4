//! Tables of results.

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use calamine::{Data, Reader};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::{Folder, MARCH};

const SALES: &str = "line,sale_price,royalty_fraction_bps,claimed_royalty_amount\n\
    =1+1,12345678901234567890,10000,12345678901234567890\n@x,1000,250,24\n-5,ten,250,\nshort\n";

fn rows(text: &str) -> Vec<Vec<String>> {
    let rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn each_record_has_a_row_that_a_spreadsheet_neither_rounds_nor_runs() {
    let folder = Folder::new();
    let hashes = folder.batch("royalty", "in.csv", SALES, "").hashes();
    folder.run("batch royalty in.csv --keep line -o out.csv").shows(1, "4 records");
    let rows = rows(&folder.read("out.csv"));
    let column = |name: &str| {
        rows[1..]
            .iter()
            .map(|row| row[rows[0].iter().position(|it| it == name).unwrap()].as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(column("line"), ["2", "3", "4", "5"]);
    assert_eq!(column("line_2"), ["'=1+1", "'@x", "-5", "short"]);
    assert_eq!(column("outcome"), ["pass", "fail", "refused", "refused"]);
    assert_eq!(column("royalty"), ["12345678901234567890\t", "25", "", ""]);
    assert_eq!(column("difference"), ["0", "-1", "", ""]);
    assert_eq!(column("execution_hash"), [&hashes[0], &hashes[1], &hashes[2], ""]);
    assert_eq!(
        column("message")[1],
        "claimed_royalty_amount (24) does NOT match the recomputed value (25)."
    );
    assert!(
        column("message")[2].contains("(ten) is not a number")
            && column("message")[3].contains("1 cells")
    );

    folder.run("batch royalty in.csv --keep line -o out.xlsx");
    let mut workbook = calamine::open_workbook_auto(folder.path("out.xlsx")).unwrap();
    let sheet = workbook.worksheet_range("results").unwrap();
    let cells = [(1, 1), (1, 3), (2, 3)].map(|place| sheet[place].clone());
    assert_eq!(
        cells,
        [
            Data::String("=1+1".into()),
            Data::String("12345678901234567890".into()),
            Data::Float(1000.0)
        ]
    );
    assert!(workbook.worksheet_formula("results").unwrap().is_empty());
}

#[test]
fn only_keeps_some_outcomes_and_several_files_are_named() {
    let folder = Folder::new();
    folder.write("b.csv", SALES);
    let ran = folder
        .batch("royalty", "a.csv", SALES, "b.csv --only fail,refused --format csv")
        .shows(1, "8 records: 2 pass");
    let places: Vec<_> = rows(&ran.out).iter().map(|row| row[..2].join(":")).collect();
    assert_eq!(
        places,
        ["file:line", "a.csv:3", "a.csv:4", "a.csv:5", "b.csv:3", "b.csv:4", "b.csv:5"]
    );
    assert_eq!(folder.run("batch royalty a.csv --only fail").hashes().len(), 1);
}

#[test]
fn parquet_has_exact_decimals_and_the_receipts_hashes() {
    let folder = Folder::new();
    let hashes = folder.batch("transfer-fee", "in.csv", MARCH, "").hashes();
    folder.run("batch transfer-fee in.csv -o out.parquet");
    let reader = ParquetRecordBatchReaderBuilder::try_new(
        std::fs::File::open(folder.path("out.parquet")).unwrap(),
    );
    let table = reader.unwrap().build().unwrap().next().unwrap().unwrap();
    assert!(table["execution_hash"].as_string::<i32>().iter().flatten().eq(hashes));
    let amounts =
        MARCH.lines().skip(1).map(|row| row.split(',').nth(4).unwrap().parse::<i128>().unwrap());
    assert!(table["amount"].as_primitive::<Decimal128Type>().iter().flatten().eq(amounts));
}
