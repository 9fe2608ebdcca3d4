//! The end of every contender's job: canonicalize, hash, and write the receipt to the null device.
//! The envelope is serialized once and the hashed bytes are reused, so nothing is serialized twice.

use std::fs::File;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::founding::FoundingTool;
use crate::binary::GENERATED_AT;
use crate::receipts::{Hash, write_preimage};

pub const BUFFER_BYTES: usize = 64 * 1024;

pub struct ReceiptWriter {
    /// The constant keys, as an object that is still open.
    envelope: Vec<u8>,
    preimage: Vec<u8>,
    pub(super) pending: Vec<u8>,
    sink: File,
}

impl ReceiptWriter {
    pub fn new(tool: &FoundingTool) -> Result<Self> {
        let mut envelope = serde_json::to_vec(&json!({
            "@context": "https://ainumbers.co/chaingraph/context/v0.3/context.jsonld",
            "chaingraph_version": "0.4.0",
            "compute_mode": "server",
            "tool_id": tool.id,
            "tool_version": "1.0.0",
            "mandate_type": tool.mandate_type,
            "generated_at": GENERATED_AT,
            "chain": {"parent_hashes": [], "parent_tool_ids": [], "chain_depth": 0},
            "audit_signature": {
                "payloadType": "application/vnd.openchain.graph+json;version=0.4",
                "payload": "",
                "signatures": [],
                "build_identity": {
                    // There is no spec to digest, and only the length matters here.
                    "kernel_digest": format!("sha256:{}", hex::encode(Hash::default())),
                    "buildType": "https://ainumbers.co/chaingraph/context/v0.2#WebCryptoSHA256",
                },
            },
        }))?;
        envelope.pop();
        let sink = File::options().write(true).open("/dev/null")?;
        Ok(Self { envelope, preimage: Vec::new(), pending: Vec::new(), sink })
    }

    pub fn write(
        &mut self,
        input: &impl Serialize,
        payload: &impl Serialize,
        flags: &impl Serialize,
    ) -> Result<Hash> {
        self.preimage.clear();
        write_preimage(&mut self.preimage, input, payload)?;
        let hash: Hash = Sha256::digest(&self.preimage).into();
        let mut hash_digits = [0; 64];
        hex::encode_to_slice(hash, &mut hash_digits)?;

        self.pending.extend_from_slice(&self.envelope);
        self.pending.extend_from_slice(br#","compliance_flags":"#);
        serde_json::to_writer(&mut self.pending, flags)?;
        let keys_and_closing_brace = &self.preimage[1..];
        for piece in [
            br#","execution_hash":""#.as_slice(),
            &hash_digits,
            br#"","#,
            keys_and_closing_brace,
            b"\n",
        ] {
            self.pending.extend_from_slice(piece);
        }
        Ok(hash)
    }

    pub fn drain_when_full(&mut self) -> Result<()> {
        if self.pending.len() < BUFFER_BYTES { Ok(()) } else { self.drain() }
    }

    pub fn drain(&mut self) -> Result<()> {
        self.sink.write_all(&self.pending)?;
        self.pending.clear();
        Ok(())
    }
}
