//! Integers to decimal digits and back, nineteen digits to a limb.

use super::Integer;

const CHUNK_DIGITS: usize = 19;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const CHUNK: u64 = 10_u64.pow(CHUNK_DIGITS as u32);

/// Appends the digits of `value`, with a minus sign if it has one.
#[inline]
pub fn write_integer<T: Integer>(out: &mut String, value: T) {
    if value.below_zero() {
        out.push('-');
    }
    match value.magnitude().as_mut() {
        [limb, higher @ ..] if higher.iter().all(|limb| *limb == 0) => write_limb(out, *limb),
        limbs => write_limbs(out, limbs),
    }
}

/// Appends `units / 10^places`, with at least `shown` places and no other trailing zeros.
pub fn write_units<T: Integer>(out: &mut String, units: T, places: usize, shown: usize) {
    let start = out.len() + usize::from(units.below_zero());
    write_integer(out, units);
    for _ in out.len() - start..=places {
        out.insert(start, '0');
    }
    let point = out.len() - places;
    let zeros = out.bytes().rev().take(places).take_while(|digit| *digit == b'0').count();
    out.truncate(out.len() - zeros);
    out.extend(std::iter::repeat_n('0', shown.saturating_sub(places - zeros)));
    if out.len() > point {
        out.insert(point, '.');
    }
}

fn write_limb(out: &mut String, limb: u64) {
    out.push_str(itoa::Buffer::new().format(limb));
}

fn write_limbs(out: &mut String, mut limbs: &mut [u64]) {
    while let [lower @ .., 0] = limbs {
        limbs = lower;
    }
    match limbs {
        [] => out.push('0'),
        [limb] => write_limb(out, *limb),
        _ => {
            let mut remainder = 0;
            for limb in limbs.iter_mut().rev() {
                (*limb, remainder) = divide_by_chunk(remainder, *limb);
            }
            write_limbs(out, limbs);
            // The leading 1 keeps the chunk's own leading zeros.
            let mut buffer = itoa::Buffer::new();
            let (lead, rest) = (remainder / (CHUNK / 10), remainder % (CHUNK / 10));
            out.push(char::from(b'0' + lead as u8));
            out.push_str(buffer.format(rest + CHUNK / 10).get(1..).unwrap_or_default());
        }
    }
}

#[inline]
fn divide_by_chunk(high: u64, low: u64) -> (u64, u64) {
    let quotient = ((u128::from(high) << 64 | u128::from(low)) / u128::from(CHUNK)) as u64;
    (quotient, low.wrapping_sub(quotient.wrapping_mul(CHUNK)))
}

/// `limbs = limbs * factor + addend`. Returns what did not fit.
#[inline]
pub(super) const fn multiply_add(mut limbs: &mut [u64], factor: u64, addend: u64) -> u64 {
    let mut carry = addend;
    while let [limb, higher @ ..] = limbs {
        let sum = *limb as u128 * factor as u128 + carry as u128;
        (*limb, carry) = (sum as u64, (sum >> 64) as u64);
        limbs = higher;
    }
    carry
}

/// Appends decimal digits to the number in `limbs`. `None` if one is not a digit or the number no longer fits.
#[inline(always)]
pub(super) fn append_digits(limbs: &mut [u64], digits: &[u8]) -> Option<()> {
    const POWERS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let (head, words) = digits.as_rchunks::<8>();
    // The head is read as a whole word, with zeros before it, so that its length costs no branch for each digit.
    let padding = 8 * (8 - head.len() as u32);
    let word = first_word(digits).unbounded_shl(padding) | ZEROS.unbounded_shr(64 - padding);
    fits(multiply_add(limbs, *POWERS.get(head.len())?, eight_digits(word)?))?;
    words.iter().try_for_each(|word| fits(multiply_add(limbs, 100_000_000, eight_digits(u64::from_le_bytes(*word))?)))
}

/// Up to eight bytes, the first lowest, from reads that may overlap.
#[inline(always)]
fn first_word(bytes: &[u8]) -> u64 {
    if let Some(word) = bytes.first_chunk() {
        return u64::from_le_bytes(*word);
    }
    if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << (8 * (bytes.len() - 4));
    }
    let placed = |index: usize| bytes.get(index).map_or(0, |byte| u64::from(*byte) << (8 * index));
    placed(0) | placed(bytes.len() / 2) | placed(bytes.len().wrapping_sub(1))
}

/// Appends `count` zeros to the number in `limbs`. `None` if it no longer fits.
#[inline]
pub(super) fn append_zeros(limbs: &mut [u64], mut count: usize) -> Option<()> {
    while count > 0 {
        let step = count.min(CHUNK_DIGITS);
        fits(multiply_add(limbs, 10_u64.pow(step as u32), 0))?;
        count -= step;
    }
    Some(())
}

#[inline]
pub(super) fn fits(carry: u64) -> Option<()> {
    (carry == 0).then_some(())
}

/// Eight digits in one word: neighbours merge into pairs, then fours, then the whole.
#[inline]
fn eight_digits(digits: u64) -> Option<u64> {
    let ones = digits ^ ZEROS;
    if (ones | ones.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32)) & 0xffff_ffff)
}
