//! The execution hash, of one preimage or of many. Each round of SHA-256 waits for the one before it, so the processor
//! is partly idle on one message. Feeding it the blocks of two in turn fills that time.

use sha2::block_api::compress256;
use sha2::{Digest, Sha256};

/// From FIPS 180-4, 5.3.3.
const INITIAL_STATE: [u32; 8] =
    [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a, 0x510e_527f, 0x9b05_688c, 0x1f83_d9ab, 0x5be0_cd19];

/// The SHA-256 of a preimage, in lower-case hex.
#[derive(Clone, Debug)]
pub struct ExecutionHash(const_hex::Buffer<32>);

impl ExecutionHash {
    /// Hashes the canonical form of a payload and its parameters.
    #[inline]
    #[must_use]
    pub fn of(preimage: &str) -> Self {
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

/// Hashes each message, and calls `done` with its index, not in order.
pub fn hash_each<'a>(messages: impl Iterator<Item = &'a [u8]>, mut done: impl FnMut(usize, ExecutionHash)) {
    let mut messages = messages.enumerate();
    let mut lanes = [Lane::IDLE, Lane::IDLE];
    loop {
        for lane in lanes.iter_mut().filter(|lane| lane.blocks().is_empty()) {
            if let Some(index) = lane.index.take() {
                done(index, lane.hash());
            }
            if let Some((index, message)) = messages.next() {
                lane.start(index, message);
            }
        }
        let [first, second] = &mut lanes;
        match (first.blocks().len(), second.blocks().len()) {
            (0, 0) => return,
            (0, _) => second.step(),
            (_, 0) => first.step(),
            (left, right) => (0..left.min(right)).for_each(|_| {
                first.step();
                second.step();
            }),
        }
    }
}

/// One message under way.
struct Lane<'a> {
    index: Option<usize>,
    state: [u32; 8],
    whole_blocks: &'a [[u8; 64]],
    /// The rest of the message with its padding, and the blocks of that which are left.
    padded: [u8; 128],
    padded_left: std::ops::Range<usize>,
}

impl<'a> Lane<'a> {
    const IDLE: Self =
        Self { index: None, state: INITIAL_STATE, whole_blocks: &[], padded: [0; 128], padded_left: 0..0 };

    #[inline]
    fn start(&mut self, index: usize, message: &'a [u8]) {
        let (whole_blocks, rest) = message.as_chunks();
        let blocks = (rest.len() + 9).div_ceil(64);
        *self = Self { index: Some(index), whole_blocks, padded_left: 0..blocks, ..Self::IDLE };
        let bits = (message.len() as u64 * 8).to_be_bytes();
        for (at, part) in [(0, rest), (rest.len(), &[0x80]), (blocks * 64 - 8, &bits)] {
            self.padded.get_mut(at..at + part.len()).unwrap_or_default().copy_from_slice(part);
        }
    }

    /// The blocks that come next, without a break.
    #[inline]
    fn blocks(&self) -> &[[u8; 64]] {
        if self.whole_blocks.is_empty() {
            self.padded.as_chunks().0.get(self.padded_left.clone()).unwrap_or_default()
        } else {
            self.whole_blocks
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        let block =
            self.whole_blocks.split_off_first().or_else(|| self.padded.as_chunks().0.get(self.padded_left.next()?));
        compress256(&mut self.state, block.map(std::slice::from_ref).unwrap_or_default());
    }

    #[inline]
    fn hash(&self) -> ExecutionHash {
        let mut digest = [0; 32];
        digest.as_chunks_mut().0.iter_mut().zip(self.state).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
        ExecutionHash::spelt(&digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_at_a_time_equals_one_at_a_time_at_every_length() {
        let text: String = ('!'..='~').cycle().take(700).collect();
        for stride in [1, 37, 349] {
            let messages: Vec<_> = (0..700).map(|step| &text[step * stride % 700..]).chain([""]).collect();
            let mut hashes = vec![String::new(); messages.len()];
            hash_each(messages.iter().map(|message| message.as_bytes()), |index, hash| hashes[index] += hash.as_str());
            let expected: Vec<_> =
                messages.iter().map(|message| ExecutionHash::of(message).as_str().to_owned()).collect();
            assert_eq!(hashes, expected);
        }
    }
}
