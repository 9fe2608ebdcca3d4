//! The founding tools as a Rust programmer would first write them: serde derive and `ruint`.
//! Their hashes are what "exact" means for every other contender, Rulemint included.

pub mod royalty;
pub mod transfer_fee;
