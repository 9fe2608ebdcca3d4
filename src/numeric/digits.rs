//! Integers to decimal digits and back, nineteen digits to a limb.

use ascii::{AsciiChar, AsciiStr};

use super::Integer;

const CHUNK_DIGITS: usize = 19;
/// Three words, which hold them.
pub const WINDOW: usize = 24;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const CHUNK: u64 = 10_u64.pow(CHUNK_DIGITS as u32);
#[expect(clippy::indexing_slicing, reason = "it is evaluated when it is compiled")]
const POWERS_OF_TEN: [u64; CHUNK_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; CHUNK_DIGITS + 1], 0);
    while exponent < powers.len() {
        powers[exponent] = 10_u64.pow(exponent as u32);
        exponent += 1;
    }
    powers
};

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
#[inline]
pub fn write_units<T: Integer>(out: &mut String, units: T, places: usize, shown: usize) {
    if places + shown == 0 {
        return write_integer(out, units);
    }
    if units.below_zero() {
        out.push('-');
    }
    match (units.magnitude().as_mut(), POWERS_OF_TEN.get(places)) {
        ([limb, higher @ ..], Some(one)) if higher.iter().all(|limb| *limb == 0) => {
            write_limb(out, *limb / one);
            out.push('.');
            write_chunk(out, *limb % one, places);
            end_fraction(out, places, shown);
        }
        (limbs, _) => write_long_units(out, limbs, places, shown),
    }
}

fn write_long_units(out: &mut String, limbs: &mut [u64], places: usize, shown: usize) {
    let start = out.len();
    write_limbs(out, limbs);
    for _ in out.len() - start..=places {
        out.insert(start, '0');
    }
    out.insert(out.len() - places, '.');
    end_fraction(out, places, shown);
}

/// `out` ends with a point and `places` digits. Leaves at least `shown` of them, and no other
/// trailing zero.
#[inline]
fn end_fraction(out: &mut String, places: usize, shown: usize) {
    if places < shown {
        return (places..shown).for_each(|_| out.push('0'));
    }
    let zeros = out.bytes().rev().take(places - shown).take_while(|digit| *digit == b'0').count();
    out.truncate(out.len() - zeros - usize::from(zeros == places));
}

fn write_limb(out: &mut String, limb: u64) {
    if limb >= CHUNK {
        out.push('1');
        return write_chunk(out, limb - CHUNK, CHUNK_DIGITS);
    }
    // 1233 / 4096 is just under log10(2), so this is the count of digits or one less.
    let least = ((limb | 1).ilog2() as usize + 1) * 1233 / 4096;
    write_chunk(
        out,
        limb,
        least + usize::from(POWERS_OF_TEN.get(least).is_some_and(|power| limb | 1 >= *power)),
    );
}

/// Appends a number below `10^count` as just that many digits, at most nineteen. Amounts come in
/// every length, so a branch on the length would be mispredicted: instead all are always written,
/// and the rest is cut off.
#[inline(always)]
fn write_chunk(out: &mut String, chunk: u64, count: usize) {
    // `chunk / 10^count` in 64 binary places, too large by less than `10^-19`, which no digit
    // shows.
    let (high, low) = RECIPROCALS.get(count).copied().unwrap_or_default();
    let mut fraction = chunk * high + chunk.carrying_mul(low, 0).1 + 1;
    let pairs: [_; CHUNK_DIGITS.div_ceil(2)] = std::array::from_fn(|_| {
        let pair;
        (fraction, pair) = fraction.carrying_mul(100, 0);
        PAIRS.get(pair as usize).copied().unwrap_or_default()
    });
    let end = out.len() + count;
    out.push_str(<&AsciiStr>::from(pairs.as_flattened()).as_str());
    out.truncate(end);
}

/// `2^128 / 10^count`, rounded up, as its high and its low word.
#[expect(clippy::indexing_slicing, reason = "it is evaluated when it is compiled")]
static RECIPROCALS: [(u64, u64); CHUNK_DIGITS + 1] = {
    let (mut reciprocals, mut count) = ([(0, 0); CHUNK_DIGITS + 1], 1);
    while count < reciprocals.len() {
        let reciprocal = u128::MAX / POWERS_OF_TEN[count] as u128 + 1;
        reciprocals[count] = ((reciprocal >> 64) as u64, reciprocal as u64);
        count += 1;
    }
    reciprocals
};

/// The two digits of each number below a hundred.
#[expect(clippy::indexing_slicing, reason = "it is evaluated when it is compiled")]
const PAIRS: [[AsciiChar; 2]; 100] = {
    let (mut pairs, mut number) = ([[AsciiChar::_0; 2]; 100], 0);
    while number < 100 {
        pairs[number as usize] = [
            AsciiChar::new((b'0' + number / 10) as char),
            AsciiChar::new((b'0' + number % 10) as char),
        ];
        number += 1;
    }
    pairs
};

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
            write_chunk(out, remainder, CHUNK_DIGITS);
        }
    }
}

/// Divides two limbs by `10^19` with a multiplication, after Möller and Granlund, "Improved
/// division by invariant integers". `high` is less than the divisor.
#[inline]
fn divide_by_chunk(high: u64, low: u64) -> (u64, u64) {
    const RECIPROCAL: u128 = (u128::MAX / CHUNK as u128) as u64 as u128;
    let estimate =
        (RECIPROCAL * u128::from(high)).wrapping_add(u128::from(high) << 64 | u128::from(low));
    let quotient = ((estimate >> 64) as u64).wrapping_add(1);
    let remainder = low.wrapping_sub(quotient.wrapping_mul(CHUNK));
    let too_large = u64::from(remainder > estimate as u64);
    let (quotient, remainder) =
        (quotient.wrapping_sub(too_large), remainder.wrapping_add(CHUNK * too_large));
    if remainder >= CHUNK { (quotient + 1, remainder - CHUNK) } else { (quotient, remainder) }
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

/// Appends the first `count` of `digits` to the number in `limbs`. `None` if one is not a digit or
/// the number no longer fits.
#[inline(always)]
pub(super) fn append_digits(limbs: &mut [u64], mut digits: &[u8], mut count: usize) -> Option<()> {
    while count > CHUNK_DIGITS {
        fits(multiply_add(limbs, CHUNK, read_chunk(digits, CHUNK_DIGITS)?))?;
        (digits, count) = (digits.get(CHUNK_DIGITS..)?, count - CHUNK_DIGITS);
    }
    fits(multiply_add(limbs, *POWERS_OF_TEN.get(count)?, read_chunk(digits, count)?))
}

/// Appends `places` digits: the first `count` of `digits`, and then zeros.
#[inline(always)]
pub(super) fn append_fraction(
    limbs: &mut [u64],
    digits: &[u8],
    count: usize,
    places: usize,
) -> Option<()> {
    let zeros = places.checked_sub(count)?;
    match POWERS_OF_TEN.get(places) {
        Some(one) => {
            fits(multiply_add(limbs, *one, read_chunk(digits, count)? * POWERS_OF_TEN.get(zeros)?))
        }
        None => append_digits(limbs, digits, count).and_then(|()| append_zeros(limbs, zeros)),
    }
}

/// The first `count` bytes, if they are up to nineteen digits with no leading zero.
#[inline(never)]
pub fn parse_short(window: &[u8; WINDOW], count: usize) -> Option<u64> {
    let [first, ..] = window;
    read_window(window, count).filter(|_| count == 1 || (count > 1) & (*first != b'0'))
}

#[inline(always)]
fn read_chunk(digits: &[u8], count: usize) -> Option<u64> {
    read_window(&digits.first_chunk().copied().unwrap_or_else(|| pad(digits)), count)
}

/// Up to nineteen digits. Whole words are read, and what is not wanted of each is shifted out.
#[inline(always)]
fn read_window(window: &[u8; WINDOW], count: usize) -> Option<u64> {
    let (mut value, mut strays) = (0_u64, 0);
    for (word, (shift, power)) in window.as_chunks::<8>().0.iter().zip(WORD_PLANS.get(count)?) {
        let ones = (u64::from_le_bytes(*word) ^ ZEROS).wrapping_mul(*shift);
        strays |= ones | ones.wrapping_add(0x7676_7676_7676_7676);
        value = value.wrapping_mul(*power).wrapping_add(eight_digits(ones));
    }
    (strays & 0x8080_8080_8080_8080 == 0).then_some(value)
}

/// For each count of digits and each of the three words: the factor that shifts out the unwanted
/// bytes, and ten to the number of those that stay.
#[expect(clippy::indexing_slicing, reason = "it is evaluated when it is compiled")]
static WORD_PLANS: [[(u64, u64); 3]; CHUNK_DIGITS + 1] = {
    let (mut plans, mut index) = ([[(0, 1); 3]; CHUNK_DIGITS + 1], 0);
    while index < plans.len() * 3 {
        let (count, word) = (index / 3, index % 3);
        let taken = if count > 8 * word + 8 { 8 } else { count.saturating_sub(8 * word) };
        plans[count][word] = (1_u64.unbounded_shl(64 - 8 * taken as u32), POWERS_OF_TEN[taken]);
        index += 1;
    }
    plans
};

#[cold]
fn pad(digits: &[u8]) -> [u8; WINDOW] {
    std::array::from_fn(|index| digits.get(index).copied().unwrap_or(0))
}

/// Appends `count` zeros to the number in `limbs`. `None` if it no longer fits.
#[inline]
pub(super) fn append_zeros(limbs: &mut [u64], mut count: usize) -> Option<()> {
    while count > 0 {
        let step = count.min(CHUNK_DIGITS);
        fits(multiply_add(limbs, *POWERS_OF_TEN.get(step)?, 0))?;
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
fn eight_digits(ones: u64) -> u64 {
    let pairs = ones.wrapping_mul((10 << 8) + 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul((100 << 16) + 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul((10_000 << 32) + 1) >> 32
}
