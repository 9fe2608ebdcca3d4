//! Bytes: hex, hashes, and big-endian integers.

use sha2::Digest;

use crate::Arena;
use crate::numeric::{Integer, fitting};

/// SHA-256.
pub fn sha256<'a>(arena: &'a Arena, bytes: &[u8]) -> &'a [u8] {
    arena.copy_of(&sha2::Sha256::digest(bytes))
}

/// Keccak-256, as Ethereum uses it.
pub fn keccak256<'a>(arena: &'a Arena, bytes: &[u8]) -> &'a [u8] {
    arena.copy_of(&keccak256_digest(bytes))
}

pub(crate) fn keccak256_digest(bytes: &[u8]) -> [u8; 32] {
    sha3::Keccak256::digest(bytes).into()
}

/// Lower-case hex, with no prefix.
pub fn hex<'a>(arena: &'a Arena, bytes: &[u8]) -> &'a str {
    arena.require_room(2 * bytes.len());
    arena.text_of(|out| write_hex(out, bytes))
}

pub(crate) fn write_hex(out: &mut String, bytes: &[u8]) {
    let (words, rest) = bytes.as_chunks::<32>();
    words.iter().for_each(|word| out.push_str(const_hex::Buffer::<32>::new().format(word)));
    if !rest.is_empty() {
        let mut last = [0; 32];
        last.get_mut(..rest.len()).unwrap_or_default().copy_from_slice(rest);
        out.push_str(
            const_hex::Buffer::<32>::new().format(&last).get(..rest.len() * 2).unwrap_or_default(),
        );
    }
}

/// The bytes that a hex text stands for, with or without `0x`.
pub fn from_hex<'a>(arena: &'a Arena, text: &str) -> Option<&'a [u8]> {
    let digits = without_prefix(text);
    let bytes = arena.zeros(digits.len() / 2);
    // A second prefix, which the decoder would skip, leaves too few digits for `bytes`.
    const_hex::decode_to_slice(digits, bytes).ok().map(|()| &*bytes)
}

pub(crate) fn without_prefix(hex: &str) -> &str {
    hex.strip_prefix("0x").or_else(|| hex.strip_prefix("0X")).unwrap_or(hex)
}

/// A number that is not negative as `length` big-endian bytes, which must hold it.
pub fn of_integer(arena: &Arena, value: impl Integer, length: u64) -> &[u8] {
    let bytes = arena.zeros(length as usize);
    let limbs = value.limbs();
    let mut beyond = limbs.as_ref().iter().flat_map(|limb| limb.to_le_bytes()).skip(bytes.len());
    fitting((!value.below_zero() && beyond.all(|byte| byte == 0)).then_some(()));
    bytes
        .iter_mut()
        .rev()
        .zip(limbs.as_ref().iter().flat_map(|limb| limb.to_le_bytes()))
        .for_each(|(to, byte)| *to = byte);
    bytes
}

/// The big-endian number in `bytes`, which `T` must hold.
#[must_use]
pub fn to_integer<T: Integer>(bytes: &[u8]) -> T {
    let mut limbs = T::ZERO.limbs();
    let mut words = bytes.rchunks(8);
    for (limb, word) in limbs.as_mut().iter_mut().zip(&mut words) {
        *limb = word.iter().fold(0, |limb, byte| limb << 8 | u64::from(*byte));
    }
    let is_whole = words.flatten().all(|byte| *byte == 0);
    fitting(T::with_magnitude(false, limbs).filter(|_| is_whole))
}
