//! Inputs for `airdrop-proof`, and the Keccak-256 calls that each one requires.
//! Three proofs in four hold, and half the addresses carry an EIP-55 checksum.

use std::hint::black_box;

use ruint::aliases::U256;
use serde_json::Value;
use sha3::{Digest, Keccak256};

use super::random::{Random, prefixed_hex};
use super::record::Record;
use crate::receipts::Hash;

pub const NAME: &str = "airdrop-proof";

pub struct Allocation {
    account: [u8; 20],
    /// The lower-case digits that the checksum hashes, where the address is to have one.
    checksum_digits: Option<String>,
    amount: U256,
    proof: Vec<Hash>,
    holds: bool,
}

pub fn record(random: &mut Random) -> Value {
    Allocation::typical(random).record()
}

pub fn long_record(random: &mut Random, proof_length: usize) -> Value {
    Allocation::new(random, proof_length).record()
}

impl Allocation {
    /// Takes the same draws as [`record`], so that one seed gives both the same allocations.
    pub fn typical(random: &mut Random) -> Self {
        let proof_length = random.count(10..=20);
        Self::new(random, proof_length)
    }

    fn new(random: &mut Random, proof_length: usize) -> Self {
        let account = random.bytes();
        Self {
            account,
            checksum_digits: random.half_the_time(|_| hex::encode(account)),
            amount: random.amount(U256::MAX),
            proof: (0..proof_length).map(|_| random.bytes()).collect(),
            holds: !random.one_in(4),
        }
    }

    /// Every hash that a verifier needs, on bytes that are already parsed.
    pub fn hash_everything(&self) {
        black_box((self.checksum_digits.as_ref().map(keccak), self.root()));
    }

    fn root(&self) -> Hash {
        let mut words = [0; 64];
        words[12..32].copy_from_slice(&self.account);
        words[32..].copy_from_slice(&self.amount.to_be_bytes::<32>());
        let leaf = keccak(keccak(words));
        self.proof.iter().fold(leaf, |node, &sibling| {
            keccak([node.min(sibling), node.max(sibling)].as_flattened())
        })
    }

    fn record(&self) -> Value {
        let mut root = self.root();
        root[0] ^= u8::from(!self.holds);
        Record::default()
            .text("root", prefixed_hex(root))
            .text(
                "account",
                self.checksum_digits
                    .as_deref()
                    .map_or_else(|| prefixed_hex(self.account), with_checksum),
            )
            .text("amount", self.amount)
            .json("proof", self.proof.iter().map(prefixed_hex).collect::<Value>())
            .into()
    }
}

fn keccak(bytes: impl AsRef<[u8]>) -> Hash {
    Keccak256::digest(bytes).into()
}

fn with_checksum(digits: &str) -> String {
    let hash_digits = hex::encode(keccak(digits));
    let cased = digits.chars().zip(hash_digits.chars()).map(|(digit, hash_digit)| {
        if hash_digit >= '8' { digit.to_ascii_uppercase() } else { digit }
    });
    "0x".chars().chain(cased).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_matches_the_receiver_in_the_royalty_fixtures() {
        let address = "0x5B38Da6a701c568545dCfcB03FcB875f56beddC4";
        assert_eq!(super::with_checksum(&address[2..].to_lowercase()), address);
    }
}
