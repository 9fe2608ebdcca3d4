//! A batch gives the same bytes from a compiled tool and from its spec, loaded. This goes through
//! the library, since a command would use the compiled tool for both.

use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use rulemint::batch::{Batch, Columns, Results, Summary};
use rulemint::export::{Export, Format};
use rulemint::fixtures::FixtureFile;
use rulemint::receipt::Issuer;
use rulemint::source::{JsonLayout, Mapping, Options, Source};
use rulemint::{LoadError, Outcome, Timestamp, Tool, report, tools};

/// The inputs of all the tool's vectors, and two records that it cannot use.
fn records_for(tool: &dyn Tool) -> String {
    let mut records = "{}\n{\n".to_owned();
    for path in FixtureFile::paths_in(Path::new("fixtures")).unwrap() {
        let file = FixtureFile::read(&path).unwrap();
        for vector in file.vectors().filter(|_| file.tool_id() == tool.spec().id) {
            records += &vector.input().unwrap().source().replace(['\r', '\n'], " ");
            records.push('\n');
        }
    }
    records
}

/// The receipts, the table, the summary with its totals, and the report.
fn all_output(tool: &dyn Tool, records: &str) -> [String; 4] {
    let spec = tool.spec();
    let at = Timestamp::UNIX_EPOCH;
    let columns = Columns::new(spec, &[], false, false);
    let batch = Batch {
        tool,
        issuer: &Issuer::new(spec, at),
        only: &Outcome::ALL,
        columns: Some(&columns),
        jobs: NonZeroUsize::MIN,
    };
    let mapping = Arc::new(Mapping::new(spec, Options::default()).unwrap());
    let source = Source::json("in", Cursor::new(records.to_owned()), JsonLayout::Lines, &mapping);

    let csv = Format::Delimited(b',');
    let mut table = Export::new(csv, &columns, Vec::new()).unwrap();
    let mut receipts = Vec::new();
    let mut summary = Summary::new(spec);
    let write = |results: &Results, encoded| {
        receipts.extend(results.receipts.lines());
        table.write(results, encoded)
    };
    batch.run(source, &mut summary, |results| csv.encode(&columns, results), write).unwrap();
    assert!(summary.counts.total() > summary.counts.of(Outcome::Refused), "{}", spec.id);

    [
        String::from_utf8(receipts).unwrap(),
        String::from_utf8(table.finish().unwrap()).unwrap(),
        report::json(tool, &summary, &[]).to_string(),
        report::page(tool, &summary, &[], "", at),
    ]
}

#[test]
fn every_shipped_tool_gives_the_same_batch_when_loaded() {
    for compiled in tools::ALL {
        let loaded = rulemint::load(format!("spec/{}.yaml", compiled.spec().id)).unwrap();
        assert!(!std::ptr::eq(loaded.spec(), compiled.spec()));

        let records = records_for(*compiled);
        assert_eq!(all_output(loaded, &records), all_output(*compiled, &records));
    }
}

#[test]
fn a_text_is_loaded_with_its_libraries_or_gives_its_diagnostics() {
    let spec = crate::fee_spec("fee", "1.0.0", 2).replace("* 2 /", "* rate /") + "use: [rates]\n";
    let tool = rulemint::load_text(&spec, &[("rates", "constants: {rate: 5}")]).unwrap();
    let [_, table, ..] = all_output(tool, r#"{"amount": 100, "claimed": 5}"#);
    assert!(table.contains("1,pass,5,"), "{table}");

    let error = rulemint::load_text(&spec, &[]).err().unwrap();
    assert!(error.to_string().contains("there is no library lib/rates.yaml"), "{error}");
    assert!(matches!(rulemint::load("spec/none.yaml"), Err(LoadError::Unreadable(_))));
}
