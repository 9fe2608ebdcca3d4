//! Reads back the receipts that `rulemint batch` wrote.
//! Also holds the preimage, the part of any receipt that its hash covers.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub type Hash = [u8; 32];

#[derive(Serialize)]
struct Preimage<'a, I, P> {
    output_payload: &'a P,
    policy_parameters: &'a I,
}

/// Appends the RFC 8785 form of the input and the payload.
pub fn write_preimage(
    bytes: &mut Vec<u8>,
    input: &impl Serialize,
    payload: &impl Serialize,
) -> Result<()> {
    let preimage = Preimage { output_payload: payload, policy_parameters: input };
    Ok(serde_json_canonicalizer::to_writer(&preimage, bytes)?)
}

/// A fixture's vector has the same three parts, so it is read as one too.
#[derive(Deserialize)]
pub struct Receipt {
    pub policy_parameters: Value,
    pub output_payload: Value,
    #[serde(alias = "golden_hash", deserialize_with = "hex::deserialize")]
    pub execution_hash: Hash,
}

impl Receipt {
    /// The catalogue, `transfer-fee` and `royalty` each have their own shape of refusal.
    pub fn is_refusal(&self) -> bool {
        let payload = &self.output_payload;
        payload["verdict"] == "refused"
            || payload["domain_errors"][0].is_object()
            || payload["findings"][0]["check"] == "input_validation"
    }
}

/// Returns how many receipts there were.
pub fn read(path: &Path, mut inspect: impl FnMut(Receipt) -> Result<()>) -> Result<usize> {
    let mut count = 0;
    for line in BufReader::new(File::open(path).context("the batch left no receipt file")?).lines()
    {
        count += 1;
        serde_json::from_str(&line?)
            .map_err(anyhow::Error::from)
            .and_then(&mut inspect)
            .with_context(|| format!("receipt {count}"))?;
    }
    Ok(count)
}
