//! Finding the bytes that a JSON string cannot hold as they are: the quote, the backslash and the
//! control characters.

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
        Some(overlapping) => {
            ((u64::from(specials(overlapping)) | u64::MAX << 32) >> (32 - rest.len())) as u32
        }
        None => match rest.len() {
            16.. => from_both_ends::<16>(rest),
            8.. => from_both_ends::<8>(rest),
            4.. => from_both_ends::<4>(rest),
            _ => (0..).zip(rest.chunks(1)).fold(u32::MAX << rest.len(), |bits, (at, byte)| {
                bits | (from_both_ends::<1>(byte) & 1) << at
            }),
        },
    }
}

/// The same for a text of `N` to `2 * N` bytes, whose first and last `N` overlap.
#[inline(always)]
fn from_both_ends<const N: usize>(bytes: &[u8]) -> u32 {
    let mut halves = [[b' '; 16]; 2];
    for (half, end) in halves.iter_mut().zip([bytes.first_chunk::<N>(), bytes.last_chunk()]) {
        half.first_chunk_mut().into_iter().zip(end).for_each(|(half, end)| *half = *end);
    }
    let bits = halves.as_flattened().first_chunk().map_or(0, specials);
    bits & 0xffff | (bits >> 16) << (bytes.len() - N) | u32::MAX << bytes.len()
}

/// The offset of the first, or else the length.
#[inline(always)]
pub fn first_special(bytes: &[u8]) -> usize {
    let windows = bytes.as_chunks::<32>().0;
    for (index, window) in windows.iter().enumerate() {
        if let bits @ 1.. = specials(window) {
            return index * 32 + bits.trailing_zeros() as usize;
        }
    }
    windows.len() * 32 + last_specials(bytes).trailing_zeros() as usize
}

/// Where all of them are in one text. Found in one pass, they do not make each token wait for the
/// one before it.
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

    /// For [`next_special`].
    #[inline]
    pub fn bits(&self) -> &[u8] {
        self.bits.as_flattened()
    }
}

/// The bits for at least 56 bytes from `start` on.
#[inline(always)]
fn bits_from(bits: &[u8], start: usize) -> u64 {
    bits.get(start / 8..start / 8 + 8)
        .and_then(<[u8]>::first_chunk)
        .map_or(1, |word| u64::from_le_bytes(*word) >> (start % 8))
}

/// The offset of the first from `start` on, or else the length.
#[inline(always)]
pub fn next_special(bits: &[u8], mut start: usize) -> usize {
    loop {
        match bits_from(bits, start) {
            0 => start += 56,
            found => return start + found.trailing_zeros() as usize,
        }
    }
}

/// The ends of a member's key and of its text, if it is plain. One look mostly finds both.
#[inline(always)]
pub fn first_and_third_special(bits: &[u8], start: usize) -> (usize, usize) {
    let without_first = |found: u64| found & found.wrapping_sub(1);
    let found = bits_from(bits, start);
    match without_first(without_first(found)) {
        0 => {
            let first = next_special(bits, start);
            (first, next_special(bits, first + 3))
        }
        rest => (start + found.trailing_zeros() as usize, start + rest.trailing_zeros() as usize),
    }
}
