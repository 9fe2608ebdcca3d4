//! Receipts: OpenChainGraph v0.4 artifacts, written from a [`Run`](crate::Run) and checked again offline.

mod envelope;
mod hash;
mod issue;
mod verify;

pub use hash::ExecutionHash;
pub use issue::{Issuer, Receipts};
pub use verify::{Replay, Verification, Verifier};

/// The longest receipt, in bytes. It leaves room for the payload of the longest record.
pub const MAX_RECEIPT_BYTES: usize = 1 << 30;
