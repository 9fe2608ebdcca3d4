//! The keys around a receipt's hashed part, as the standard's schema has them.

use crate::json::Node;

pub const CONTEXT: &str = "https://ainumbers.co/chaingraph/context/v0.3/context.jsonld";
pub const BUILD_TYPE: &str = "https://ainumbers.co/chaingraph/context/v0.2#WebCryptoSHA256";
pub const PAYLOAD_TYPE: &str = "application/vnd.openchain.graph+json;version=0.4";

const REQUIRED: [&str; 10] = [
    "@context",
    "audit_signature",
    "chain",
    "chaingraph_version",
    "execution_hash",
    "generated_at",
    "output_payload",
    "policy_parameters",
    "tool_id",
    "tool_version",
];
const OPTIONAL: [&str; 13] = [
    "compliance_flags",
    "compute_mode",
    "mandate_type",
    "anchor_bindings",
    "buildType",
    "clause_bindings",
    "dct:conformsTo",
    "input_attestations",
    "policy_parameters_hash",
    "private_inputs",
    "retention_class",
    "semantic_profile",
    "supersedes",
];

/// How the envelope departs from the schema. Other tools' receipts often do, so this is never a
/// failure.
pub fn remarks(receipt: Node<'_>) -> Vec<String> {
    let (mut remarks, mut present) = (Vec::new(), [false; REQUIRED.len()]);
    for (key, _) in receipt.children() {
        match REQUIRED.iter().zip(&mut present).find(|(required, _)| **required == key) {
            Some((_, present)) => *present = true,
            None if OPTIONAL.contains(&key) => {}
            None => remarks.push(format!(
                "has the key {:?}, which the schema does not allow",
                key.chars().take(60).collect::<String>()
            )),
        }
    }
    let missing = REQUIRED.iter().zip(present).filter(|(_, present)| !present);
    remarks.extend(missing.map(|(key, _)| format!("lacks the key {key:?}")));
    remarks
}
