//! What the `csv` crate writes is read back cell for cell, and what we write, it reads.

use std::io::Cursor;
use std::num::NonZeroUsize;
use std::sync::Arc;

use proptest::prelude::*;
use rulemint::batch::{Batch, Columns, Summary};
use rulemint::export::{Export, Format};
use rulemint::receipt::Issuer;
use rulemint::source::{Mapping, Meter, Options, Origin, Source};
use rulemint::{Outcome, Timestamp, tools};

/// The line and the two kept cells of each row of results.
fn kept_cells(table: Vec<u8>) -> Vec<(u64, String, String)> {
    let (tool, keep) = (tools::royalty::TOOL, vec!["first".to_owned(), "last".to_owned()]);
    let issuer = Issuer::new(tool.spec(), Timestamp::UNIX_EPOCH);
    let columns = Columns::new(tool.spec(), &keep, false, false);
    let mapping =
        Arc::new(Mapping::new(tool.spec(), Options { keep, ..Options::default() }).unwrap());
    let source = Source::open(
        "table",
        Origin::Stream(Box::new(Cursor::new(table))),
        &mapping,
        &Meter::new(false),
    )
    .unwrap();
    let batch = Batch {
        tool,
        issuer: &issuer,
        only: &[Outcome::Undetermined],
        columns: Some(&columns),
        jobs: NonZeroUsize::MIN,
    };
    let format = Format::Delimited(b',');
    let mut export = Export::new(format, &columns, Vec::new()).unwrap();
    let encode = |results: &_| format.encode(&columns, results);
    batch
        .run(source, &mut Summary::new(tool.spec()), encode, |results, encoded| {
            export.write(results, encoded)
        })
        .unwrap();
    let written = export.finish().unwrap();
    let rows = csv::Reader::from_reader(written.as_slice()).into_records().map(Result::unwrap);
    rows.map(|row| (row[0].parse().unwrap(), row[1].to_owned(), row[2].to_owned())).collect()
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn cells_survive_both_ways(
        rows in prop::collection::vec(["[a\"é,;|\t\n ]{0,40}", "[a\"é,;|\t\n ]{0,5}"], 0..9),
        delimiter in prop::sample::select(b",;\t|".as_slice()),
        (quotes_all, crlf) in any::<(bool, bool)>(),
    ) {
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(delimiter).quote_style(if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary });
        let mut writer = builder.terminator(if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') }).from_writer(Vec::new());
        writer.write_record(["first", "sale_price", "royalty_fraction_bps", "last"]).unwrap();
        let (mut line, mut expected) = (2, Vec::new());
        for [first, last] in &rows {
            writer.write_record([first, "1000", "250", last]).unwrap();
            expected.push((line, first.trim().to_owned(), last.trim().to_owned()));
            line += 1 + format!("{first}{last}").matches('\n').count() as u64;
        }
        prop_assert_eq!(kept_cells(writer.into_inner().unwrap()), expected);
    }
}
