//! Receipts: OpenChainGraph v0.4 artifacts, written from a [`Run`](crate::Run) and checked again
//! offline.

mod chain;
mod envelope;
mod hash;
mod issue;
mod key;
mod proof;
mod verify;

pub use chain::{Chain, hash_bytes};
pub use hash::{ExecutionHash, digest_all};
pub use issue::{Issuer, Issuing, Receipts, source_date, this_second};
pub use key::{Key, signer_in};
pub use proof::{Signer, canonical};
#[cfg(feature = "load")]
pub(crate) use verify::Claimed;
pub use verify::{Replay, Verification, Verifier, computed_hash};

/// The `tool_id` of a batch's manifest.
pub const MANIFEST_ID: &str = "rulemint-batch-manifest";
