//! The floor: what `sha2` takes to hash the preimages of our receipts, one at a time.
//! They come from an independent RFC 8785 library and must give the receipts' own hashes.

use std::hint::black_box;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::receipts::{Hash, Receipt, write_preimage};
use crate::timing::{Job, time};

/// The preimages lie end to end, so that reading them adds as little as it can.
#[derive(Default)]
pub struct Floor {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Floor {
    pub fn add(&mut self, receipt: &Receipt) -> Result<()> {
        let start = self.bytes.len();
        write_preimage(&mut self.bytes, &receipt.policy_parameters, &receipt.output_payload)?;
        self.ends.push(self.bytes.len());
        let hash: Hash = Sha256::digest(&self.bytes[start..]).into();
        ensure!(
            hash == receipt.execution_hash,
            "its execution_hash is {}, but its contents hash to {}",
            hex::encode(receipt.execution_hash),
            hex::encode(hash)
        );
        Ok(())
    }

    pub fn mean_bytes(&self) -> f64 {
        self.bytes.len() as f64 / self.ends.len() as f64
    }

    pub fn job(&self) -> Job<'_> {
        Box::new(|| {
            time(|| {
                let mut start = 0;
                for &end in &self.ends {
                    black_box(Sha256::digest(black_box(&self.bytes[start..end])));
                    start = end;
                }
                Ok(())
            })
        })
    }
}
