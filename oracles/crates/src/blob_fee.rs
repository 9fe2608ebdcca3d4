//! The blob base fee of each fork, from alloy-eips.

use alloy_eips::eip4844::DATA_GAS_PER_BLOB;
use alloy_eips::eip7840::BlobParams;
use alloy_primitives::U256;
use serde_json::{Value, json};

use crate::Fallible;
use crate::field::integer;

pub fn answer(input: &Value) -> Fallible<Value> {
    let fork = match input["fork"].as_str() {
        Some("cancun") => BlobParams::cancun(),
        Some("prague") => BlobParams::prague(),
        Some("osaka") => BlobParams::osaka(),
        Some("bpo1") => BlobParams::bpo1(),
        Some("bpo2") => BlobParams::bpo2(),
        other => return Err(format!("unknown fork {other:?}").into()),
    };
    let base_fee = fork.calc_blob_fee(integer(input, "excess_blob_gas")?);
    // The crate saturates where the fee passes 128 bits.
    if base_fee == u128::MAX {
        return Ok(json!({"refused": "the base fee passes 128 bits"}));
    }
    let total =
        U256::from(base_fee) * U256::from(DATA_GAS_PER_BLOB) * U256::from(integer(input, "blobs")?);
    Ok(json!({"blob_base_fee": base_fee.to_string(), "total_fee": total.to_string()}))
}
