//! No receipt makes `verify` panic, and one that passes has the hash of its own content.
#![no_main]

use rulemint::json::Document;
use rulemint::limits;
use rulemint::receipt::Verifier;
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(stored) = Document::parse(bytes, limits::RECEIPT_NESTING) else { return };
    if Verifier::new(rulemint::tools::ALL).verify(stored.root()).failure().is_none() {
        let [payload, parameters, hash] =
            ["output_payload", "policy_parameters", "execution_hash"].map(|key| stored.root().get(key).unwrap());
        let (payload, parameters) = (payload.to_canonical(), parameters.to_canonical());
        let digest = Sha256::digest(format!(r#"{{"output_payload":{payload},"policy_parameters":{parameters}}}"#));
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(hash.text().to_lowercase().ends_with(&hex));
    }
});
