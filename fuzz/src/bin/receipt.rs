//! No receipt makes `verify` panic, and one that passes has the hash that another RFC 8785 library
//! gives it.
#![no_main]

use rulemint::json::Document;
use rulemint::limits;
use rulemint::receipt::Verifier;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(stored) = Document::parse(bytes, limits::RECEIPT_NESTING) else { return };
    // `serde_json` takes less nesting, and no number beyond a double, even outside what is hashed.
    if Verifier::new(rulemint::tools::ALL).verify(stored.root()).failure().is_none()
        && let Ok(receipt) = serde_json::from_slice::<Value>(bytes)
    {
        let hashed = json!({"output_payload": receipt["output_payload"], "policy_parameters": receipt["policy_parameters"]});
        let digest = Sha256::digest(serde_json_canonicalizer::to_string(&hashed).unwrap());
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(receipt["execution_hash"].as_str().unwrap().to_lowercase().ends_with(&hex));
    }
});
