//! The execution hash, of one preimage or of two. Each round of SHA-256 waits for the one before it, so the processor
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

/// The hashes of two messages.
pub fn hash_pair(messages: [&[u8]; 2]) -> [ExecutionHash; 2] {
    let (mut first_end, mut second_end) = ([0; 128], [0; 128]);
    let [mut first, mut second] = [INITIAL_STATE; 2];
    let (mut firsts, mut seconds) = (blocks(messages[0], &mut first_end), blocks(messages[1], &mut second_end));
    loop {
        let (left, right) = (firsts.next(), seconds.next());
        if let Some(block) = left {
            compress256(&mut first, std::slice::from_ref(block));
        }
        match right {
            Some(block) => compress256(&mut second, std::slice::from_ref(block)),
            None if left.is_none() => break,
            None => {}
        }
    }
    [first, second].map(|state| {
        let mut digest = [0; 32];
        digest.as_chunks_mut().0.iter_mut().zip(state).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
        ExecutionHash::spelt(&digest)
    })
}

/// A message's blocks. The last one or two, which have the padding, are built in `end`.
#[inline(always)]
fn blocks<'a>(message: &'a [u8], end: &'a mut [u8; 128]) -> impl Iterator<Item = &'a [u8; 64]> {
    let (whole, rest) = message.as_chunks();
    let length = (rest.len() + 9).next_multiple_of(64);
    let mut write = |at: usize, part: &[u8]| end.get_mut(at..at + part.len()).map(|place| place.copy_from_slice(part));
    write(0, rest);
    write(rest.len(), &[0x80]);
    write(length - 8, &(message.len() as u64 * 8).to_be_bytes());
    whole.iter().chain(end.get(..length).unwrap_or_default().as_chunks().0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_at_a_time_equals_one_at_a_time_at_every_length() {
        let text: String = ('!'..='~').cycle().take(700).collect();
        for (length, other) in (0..700).flat_map(|length| [(length, length), (length, length * 37 % 700)]) {
            let messages = [&text[..length], &text[700 - other..]];
            let together = hash_pair(messages.map(str::as_bytes)).map(|hash| hash.as_str().to_owned());
            assert_eq!(together, messages.map(|message| ExecutionHash::of(message).as_str().to_owned()));
        }
    }
}
