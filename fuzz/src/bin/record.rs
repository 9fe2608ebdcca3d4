//! Whatever record is read at all gets a receipt that is JSON and that verifies. The first byte
//! picks the tool.
#![no_main]

use rulemint::json::Document;
use rulemint::receipt::{Issuer, Verifier};
use rulemint::{Run, Timestamp, limits, tools};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (Some((choice, text)), mut record) = (bytes.split_first(), Document::default()) else {
        return;
    };
    if rulemint::input::parse_record(&mut record, text).is_err() {
        return;
    }
    let (tool, mut run) = (tools::ALL[usize::from(*choice) % tools::ALL.len()], Run::default());
    run.execute(tool, record.root());
    let receipt = Issuer::new(tool.spec(), Timestamp::UNIX_EPOCH).receipt(&run);
    serde_json::from_str::<serde_json::Value>(&receipt).unwrap();
    let stored = Document::parse(receipt.as_bytes(), limits::RECEIPT_NESTING).unwrap();
    assert_eq!(Verifier::new(tools::ALL).verify(stored.root()).failure(), None, "{receipt}");
});
