//! Receipts: OpenChainGraph v0.4 artifacts, written from a [`Run`](crate::Run) and checked again offline.

mod envelope;
mod issue;
mod verify;

pub use issue::Issuer;
pub use verify::{Replay, Verification, Verifier};

use sha2::{Digest, Sha256};

/// The longest receipt, in bytes. It leaves room for the payload of the longest record.
pub const MAX_RECEIPT_BYTES: usize = 1 << 30;

/// The SHA-256 of a preimage, in lower-case hex.
#[derive(Clone)]
pub struct ExecutionHash(const_hex::Buffer<32>);

impl ExecutionHash {
    /// Hashes the canonical form of a payload and its parameters.
    #[inline]
    #[must_use]
    pub fn of(preimage: &str) -> Self {
        let mut hex = const_hex::Buffer::new();
        hex.format(&Sha256::digest(preimage).into());
        Self(hex)
    }

    /// The 64 digits.
    #[inline]
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}
