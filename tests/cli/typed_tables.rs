//! Parquet and xlsx, whose cells have types.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, Date32Array, Decimal128Array, DictionaryArray, FixedSizeBinaryArray, Float32Array,
    Float64Array, Int64Array, ListArray, RecordBatch, StringArray, StructArray, UInt64Array,
};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::Folder;

fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).and_then(|()| writer.into_inner()).unwrap()
}

fn integers(values: &[i64]) -> ArrayRef {
    Arc::new(Int64Array::from(values.to_vec()))
}

#[track_caller]
fn assert_same(tool: &str, typed: Vec<u8>, text: &str, options: &str) {
    let folder = Folder::new();
    let (typed, text) =
        (folder.batch(tool, "typed", typed, options), folder.batch(tool, "text", text, options));
    assert!(!text.out.is_empty() && text.status < 2, "{}", text.err);
    assert_eq!(typed.hashes(), text.hashes(), "{}", typed.err);
}

#[test]
fn a_parquet_amount_is_the_same_in_every_type() {
    let word = [[0; 30].as_slice(), &[3, 232]].concat();
    let amounts: [ArrayRef; 7] = [
        integers(&[1000]),
        Arc::new(UInt64Array::from(vec![1000])),
        Arc::new(Float64Array::from(vec![1000.0])),
        Arc::new(StringArray::from(vec!["1000"])),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(["1000"])),
        Arc::new(Decimal128Array::from(vec![100_000]).with_precision_and_scale(38, 2).unwrap()),
        Arc::new(FixedSizeBinaryArray::try_from_iter([word].into_iter()).unwrap()),
    ];
    for amount in amounts {
        let claims = Arc::new(Int64Array::from(vec![None]));
        let columns = vec![
            ("other", integers(&[9])),
            ("salePrice", amount),
            ("claimed_royalty_amount", claims),
            ("Royalty Fraction Bps", integers(&[250])),
        ];
        assert_same("royalty", parquet(columns), "sale_price,royalty_fraction_bps\n1000,250", "");
    }
}

#[test]
fn a_float_that_may_have_lost_digits_is_refused_and_so_is_its_replay() {
    let floats: [(ArrayRef, &str); 3] = [
        (Arc::new(Float64Array::from(vec![1e18])), "(1e18) has an exponent"),
        (Arc::new(Float64Array::from(vec![0.1 + 0.2])), "more digits than a float keeps"),
        (Arc::new(Float32Array::from(vec![16_777_216.0])), "more digits than a float keeps"),
    ];
    for (float, cause) in floats {
        let folder = Folder::new();
        let ran = folder
            .batch(
                "royalty",
                "in.parquet",
                parquet(vec![("sale_price", float)]),
                "--set royalty_fraction_bps=1",
            )
            .shows(3, cause);
        folder.pipe("verify -", &ran.out).shows(0, "(1 refused)");
    }
}

#[test]
fn parquet_structs_lists_and_dates_are_records_lists_and_dates() {
    let record = |fields: Vec<(&str, ArrayRef)>| {
        Arc::new(StructArray::try_from(fields).unwrap()) as ArrayRef
    };
    let schedule = record(
        ["epoch", "maximum_fee", "transfer_fee_basis_points", "other"]
            .map(|name| (name, integers(&[300])))
            .into(),
    );
    let names = Arc::new(StringArray::from(vec!["a\"", "b"])) as ArrayRef;
    let transfers = record(vec![
        ("source", names.clone()),
        ("Destination", names),
        ("amount", integers(&[10, 20])),
        ("memo", integers(&[1, 2])),
    ]);
    let mut shape = ListBuilder::new(StringBuilder::new());
    shape.append_value([Some(""); 2]);
    let item = Arc::new(arrow_schema::Field::new("item", transfers.data_type().clone(), true));
    let transfers =
        Arc::new(ListArray::new(item, shape.finish().offsets().clone(), transfers, None));
    let text = "older_transfer_fee,newerTransferFee.epoch,newer_transfer_fee_maximum_fee,Newer Transfer Fee Transfer Fee Basis Points,transfers\n\
        \"{\"\"epoch\"\":300,\"\"maximum_fee\"\":300,\"\"transfer_fee_basis_points\"\":300}\",300,300,300,\
        \"[{\"\"source\"\":\"\"a\\\"\"\"\",\"\"destination\"\":\"\"a\\\"\"\"\",\"\"amount\"\":10},{\"\"source\"\":\"\"b\"\",\"\"destination\"\":\"\"b\"\",\"\"amount\"\":20}]\"";
    let columns = vec![
        ("older_transfer_fee", schedule.clone()),
        ("newer_transfer_fee", schedule),
        ("transfers", transfers),
    ];
    assert_same("transaction-fees", parquet(columns), text, "--set execution_epoch=400");

    let days = |day| Arc::new(Date32Array::from(vec![day])) as ArrayRef;
    let terms = "--set day_count=ACT/360 --set annual_rate=0.05 --map start_date=start --map end_date=end --set principal=9";
    assert_same(
        "accrued-interest",
        parquet(vec![("start", days(0)), ("end", days(31))]),
        "start,end\n1970-01-01,1970-02-01",
        terms,
    );
}

fn workbook(sheets: &[&str], principal: f64) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Loans").unwrap();
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        let date = ExcelDateTime::from_ymd(2026, 4, 3).unwrap();
        sheet
            .write(0, 0, "March")
            .unwrap()
            .write_row(2, 1, ["Principal", "Start", "End", "Claimed"])
            .unwrap();
        sheet.write(4, 1, principal).unwrap().write(4, 2, "31 Jan 2026").unwrap();
        sheet.write_with_format(4, 3, &date, &Format::new().set_num_format("mm/dd/yy")).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_point_in_a_text_cell_is_never_guessed_and_one_in_a_number_is_never_in_doubt() {
    let sheet = |texts: &[&str]| {
        let mut workbook = Workbook::new();
        let sheet =
            workbook.add_worksheet().write(0, 0, "sale_price").unwrap().write(1, 0, 1.125).unwrap();
        sheet.write_column(2, 0, texts.iter().copied()).unwrap();
        workbook.save_to_buffer().unwrap()
    };
    let terms = "--set royalty_fraction_bps=1 --decimals sale_price=3";
    Folder::new()
        .batch("royalty", "in.xlsx", sheet(&["1.000"]), terms)
        .shows(3, "could be 1.000 or 1000");
    assert_same(
        "royalty",
        sheet(&["1.000", "2.500,25"]),
        "sale_price\n1.125\n1000\n2500.25",
        terms,
    );
    let commas = format!("{terms} --decimal-mark comma");
    assert_same("royalty", sheet(&["1.000"]), "sale_price;id\n1,125;a\n1000;b", &commas);
    let texts = || parquet(vec![("sale_price", Arc::new(StringArray::from(vec!["1.000"])))]);
    assert_same("royalty", texts(), "sale_price\n1", terms);
    assert_same("royalty", texts(), "sale_price\n1000", &commas);
}

#[test]
fn a_column_that_cannot_be_read_for_sure_stops_the_run_once() {
    let (folder, waits) =
        (Folder::new(), Arc::new(arrow_array::DurationSecondArray::from(vec![1])));
    let table = parquet(vec![("sale_price", integers(&[1])), ("wait", waits)]);
    folder
        .batch("royalty", "in", table, "--set royalty_fraction_bps=1 --keep wait")
        .shows(2, "wait has the type");
    let evening = arrow_array::TimestampMillisecondArray::from(vec![0]).with_timezone("-05:00");
    let terms =
        "--set principal=1 --set annual_rate=1 --set day_count=ACT/360 --set end_date=2026-01-01";
    folder
        .batch("accrued-interest", "in", parquet(vec![("start_date", Arc::new(evening))]), terms)
        .shows(2, "cast it to a date");
}

#[test]
fn a_workbook_that_is_empty_too_large_or_false_about_its_size_is_refused() {
    let (folder, whole) = (Folder::new(), workbook(&["March"], 19.99));
    folder.batch("accrued-interest", "in.xlsx", "", "").shows(2, "in.xlsx: it is empty");
    let entry = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (size, cause) in [(3_u32 << 30, "limit of 200 times its size"), (1, "not a usable xlsx")] {
        let mut changed = whole.clone();
        changed[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        folder.batch("accrued-interest", "in.xlsx", &changed, "").shows(2, cause);
    }
}

#[test]
fn a_workbook_gives_the_sheet_that_has_the_columns() {
    let folder = Folder::new();
    let terms =
        "--set day_count=ACT/360 --set annual_rate=0.05 --map start_date=start --map end_date=end";
    let text = "principal,start,end\n19.99,2026-01-31,2026-04-03";
    assert_same("accrued-interest", workbook(&["March"], 19.99), text, terms);
    let two = workbook(&["March", "April"], 19.99);
    assert_same("accrued-interest", two.clone(), text, &format!("{terms} --sheet april"));
    folder.batch("accrued-interest", "in.xlsx", &two, terms).shows(2, "--sheet March");
    folder
        .batch("accrued-interest", "in.xlsx", &two, "--sheet May")
        .shows(2, "the sheets are Cover, March, April");
    folder
        .batch("accrued-interest", "in.xlsx", workbook(&["March"], 1234567890123456.0), terms)
        .shows(3, "in.xlsx:5: refused");
}
