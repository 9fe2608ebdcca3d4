//! The execution hash, of one preimage or of many. Each round of SHA-256 waits for the one before it, so one message
//! leaves the processor partly idle, and many side by side do not.

use sha2::{Digest, Sha256};

/// Fewer than this would leave most of the lanes empty.
const FEWEST_AT_ONCE: usize = 4;

/// The SHA-256 of a preimage, in lower-case hex.
#[derive(Clone, Debug)]
pub struct ExecutionHash(const_hex::Buffer<32>);

impl ExecutionHash {
    /// Hashes the canonical form of a payload and its parameters.
    #[inline]
    #[must_use]
    pub fn of(preimage: impl AsRef<[u8]>) -> Self {
        Self::spelt(&Sha256::digest(preimage).into())
    }

    #[inline]
    fn spelt(digest: &[u8; 32]) -> Self {
        let mut hex = const_hex::Buffer::new();
        hex.format(digest);
        Self(hex)
    }

    /// The 64 digits.
    #[inline]
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// The index and the hash of every message, in no particular order.
pub fn hash_all<'a>(messages: impl Iterator<Item = &'a [u8]>) -> Vec<(usize, ExecutionHash)> {
    let mut numbered: Vec<_> = messages.enumerate().collect();
    if numbered.len() < FEWEST_AT_ONCE {
        return numbered.into_iter().map(|(index, message)| (index, ExecutionHash::of(message))).collect();
    }
    // Messages that share a pass take as long as the longest of them.
    numbered.sort_unstable_by_key(|(_, message)| message.len());
    let (indexes, messages): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
    let mut digests = vec![[0; 32]; messages.len()];
    tape_sha256::hash_many(&messages, &mut digests);
    indexes.into_iter().zip(digests.iter().map(ExecutionHash::spelt)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_at_once_equals_sha2_at_every_length() {
        let text: Vec<u8> = (0..2200_u32).map(|index| (index * 131 % 251) as u8).collect();
        let mixed = (0..text.len() / 2).map(|length| &text[length..2 * length]).collect::<Vec<_>>();
        let alike = (0..300).map(|length| (0..37).map(|start| &text[start..start + length]).collect::<Vec<_>>());
        let groups = [1, 4, 13, 16, 33, 128].into_iter().flat_map(|size| mixed.chunks(size).map(<[_]>::to_vec));
        for messages in groups.chain(alike) {
            let hashes = hash_all(messages.iter().copied());
            assert_eq!(hashes.len(), messages.len());
            for (index, hash) in hashes {
                assert_eq!(hash.as_str(), ExecutionHash::of(messages[index]).as_str());
            }
        }
    }
}
