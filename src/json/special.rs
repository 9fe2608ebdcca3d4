//! Finding the bytes that a JSON string cannot hold as they are: the quote, the backslash and the control characters.

use wide::u8x32;

/// One bit for each byte, the first lowest.
#[inline(always)]
fn specials(window: &[u8; 32]) -> u32 {
    let window = u8x32::from(*window);
    let is = |byte: u8| window.simd_eq(u8x32::splat(byte));
    (is(b'"') | is(b'\\') | window.min(u8x32::splat(0x1f)).simd_eq(window)).to_bitmask()
}

/// The bits for the bytes after the last whole window. Those past the end are set.
#[inline(always)]
fn last_specials(bytes: &[u8]) -> u32 {
    let rest = bytes.as_chunks::<32>().1;
    match bytes.last_chunk() {
        Some(overlapping) => ((u64::from(specials(overlapping)) | u64::MAX << 32) >> (32 - rest.len())) as u32,
        None => {
            u32::MAX << rest.len() | rest.iter().rev().fold(0, |bits, byte| bits << 1 | u32::from(is_special(*byte)))
        }
    }
}

#[inline(always)]
fn is_special(byte: u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..0x20)
}

/// The offset of the first, or else the length.
#[inline(always)]
pub fn first_special(bytes: &[u8]) -> usize {
    let windows = bytes.as_chunks::<32>().0;
    if windows.is_empty() {
        return bytes.iter().take_while(|byte| !is_special(**byte)).count();
    }
    for (index, window) in windows.iter().enumerate() {
        if let bits @ 1.. = specials(window) {
            return index * 32 + bits.trailing_zeros() as usize;
        }
    }
    windows.len() * 32 + last_specials(bytes).trailing_zeros() as usize
}

/// Where all of them are in one text. Found in one pass, they do not make each token wait for the one before it.
#[derive(Clone, Debug, Default)]
pub struct Specials {
    bits: Vec<[u8; 4]>,
}

impl Specials {
    #[inline]
    pub fn find(&mut self, bytes: &[u8]) {
        self.bits.clear();
        self.bits.extend(bytes.as_chunks().0.iter().map(|window| specials(window).to_le_bytes()));
        self.bits.extend([last_specials(bytes), u32::MAX, u32::MAX].map(u32::to_le_bytes));
    }

    /// The offset of the first from `start` on, or else the length.
    #[inline(always)]
    pub fn next(&self, mut start: usize) -> usize {
        while let Some(word) = self.bits.as_flattened().get(start / 8..).and_then(<[u8]>::first_chunk) {
            match u64::from_le_bytes(*word) >> (start % 8) {
                0 => start += 56,
                bits => return start + bits.trailing_zeros() as usize,
            }
        }
        start
    }
}
