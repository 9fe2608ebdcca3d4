//! Integers to decimal digits and back, nineteen digits to a limb.

use super::Integer;

const CHUNK_DIGITS: usize = 19;
const CHUNK: u64 = 10_u64.pow(CHUNK_DIGITS as u32);

/// Appends the digits of `value`, with a minus sign if it has one.
#[inline]
pub fn write_integer<T: Integer>(out: &mut String, value: T) {
    if value.below_zero() {
        out.push('-');
    }
    match value.magnitude().as_mut() {
        [limb] => write_limb(out, *limb),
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
#[inline]
pub(super) fn append_digits(limbs: &mut [u64], digits: &[u8]) -> Option<()> {
    let (words, rest) = digits.as_chunks::<8>();
    for word in words {
        fits(multiply_add(limbs, 100_000_000, eight_digits(*word)?))?;
    }
    let (mut factor, mut value) = (1, 0);
    for digit in rest {
        let digit = digit.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        (factor, value) = (factor * 10, value * 10 + u64::from(digit));
    }
    fits(multiply_add(limbs, factor, value))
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
fn eight_digits(digits: [u8; 8]) -> Option<u64> {
    let ones = u64::from_le_bytes(digits) ^ 0x3030_3030_3030_3030;
    if (ones | ones.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32)) & 0xffff_ffff)
}
