//! The execution hash, of one preimage or of many. Each round of SHA-256 waits for the one before
//! it, so one message leaves the processor partly idle, and many side by side do not.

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
    pub(super) fn spelt(digest: &[u8; 32]) -> Self {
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

/// The SHA-256 of each message.
pub fn digest_all<'a>(messages: impl Iterator<Item = &'a [u8]>) -> Vec<[u8; 32]> {
    let messages: Vec<_> = messages.collect();
    let Some(first) = messages.first().filter(|_| messages.len() >= FEWEST_AT_ONCE) else {
        return messages.iter().map(|message| Sha256::digest(message).into()).collect();
    };
    // Messages that share a pass take as long as the longest, and a full pass of one length in
    // blocks is fastest.
    let mut by_length: Vec<_> = messages
        .iter()
        .zip(0..)
        .map(|(message, index)| ((message.len() as u64 + 8) / 64) << 32 | index)
        .collect();
    by_length.sort_unstable();
    let (lanes, mut order, mut rest) =
        (tape_sha256::lane_width(), Vec::with_capacity(messages.len()), Vec::new());
    for alike in by_length.chunk_by(|left, right| left >> 32 == right >> 32) {
        let (full, left_over) = alike.split_at(alike.len() - alike.len() % lanes);
        order.extend(full.iter().map(|key| *key as u32 as usize));
        rest.extend(left_over.iter().map(|key| *key as u32 as usize));
    }
    order.append(&mut rest);
    let ordered: Vec<_> = order.iter().filter_map(|index| messages.get(*index).copied()).collect();
    let (mut hashed, mut digests) = (vec![[0; 32]; order.len()], vec![[0; 32]; order.len()]);
    // The library compares prefixes, and the C library is very slow at that where an empty one
    // points nowhere.
    tape_sha256::hash_many_prefixed(first.get(..0).unwrap_or_default(), &ordered, &mut hashed);
    order.iter().zip(hashed).for_each(|(index, digest)| {
        digests.get_mut(*index).into_iter().for_each(|place| *place = digest)
    });
    digests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_at_once_equals_sha2_at_every_length() {
        let text: Vec<u8> = (0..2200_u32).map(|index| (index * 131 % 251) as u8).collect();
        let mixed = (0..text.len() / 2).map(|length| &text[length..2 * length]).collect::<Vec<_>>();
        let alike = (0..300)
            .map(|length| (0..37).map(|start| &text[start..start + length]).collect::<Vec<_>>());
        let groups = [1, 4, 13, 16, 33, 128]
            .into_iter()
            .flat_map(|size| mixed.chunks(size).map(<[_]>::to_vec));
        for messages in groups.chain(alike) {
            let one_by_one: Vec<[u8; 32]> =
                messages.iter().map(|message| Sha256::digest(message).into()).collect();
            assert_eq!(digest_all(messages.into_iter()), one_by_one);
        }
    }
}
