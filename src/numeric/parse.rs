//! Text to an exact number, in every spelling that leaves one reading. Nothing passes through a
//! float.

use std::fmt;

use wide::u8x32;

use super::Integer;
use super::digits::{append_digits, append_fraction, append_zeros, fits, multiply_add};

/// From `10^11` on, spreadsheets show an exponent in place of the last digits.
const MOST_DIGITS_WITH_AN_EXPONENT: i64 = 11;
const GROUP_SEPARATORS: [char; 8] = [',', '_', '\'', '’', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// Why a text is not a usable number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFault {
    /// It is not a number at all.
    NotANumber,
    /// It has a comma that could be a decimal comma.
    Comma,
    /// It is large and has an exponent, so digits may have been dropped.
    LossyExponent,
    /// It is a float with more digits than floats keep, which is written with an exponent and an
    /// `f`.
    LossyFloat,
    /// It has more places than the type keeps.
    TooPrecise {
        /// How many the type keeps.
        places: usize,
    },
    /// It is below the type's range.
    TooSmall,
    /// It is above the type's range.
    TooLarge,
}

impl fmt::Display for NumberFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotANumber => formatter.write_str("is not a number"),
            Self::Comma => formatter.write_str(
                "has a comma that could be a decimal comma or group digits: write it with no comma, and a point for decimals",
            ),
            Self::LossyExponent => formatter.write_str(
                "has an exponent, so a spreadsheet or a float may have dropped digits: write every digit",
            ),
            Self::LossyFloat => formatter.write_str(
                "is a float with more digits than a float keeps exactly: give it as text, an integer or a decimal",
            ),
            Self::TooPrecise { places: 0 } => formatter.write_str("is not a whole number"),
            Self::TooPrecise { places } => write!(formatter, "has more than {places} decimal places"),
            Self::TooSmall => formatter.write_str("is too small"),
            Self::TooLarge => formatter.write_str("is too large"),
        }
    }
}

impl std::error::Error for NumberFault {}

/// Reads `text` as a count of `10^-places`.
///
/// # Errors
/// If it is not exactly such a count, or `T` does not hold it.
pub fn parse_units<T: Integer>(text: &str, places: usize) -> Result<T, NumberFault> {
    let (negative, unsigned) = without_sign(text);
    let out_of_range = if negative { NumberFault::TooSmall } else { NumberFault::TooLarge };
    let mut limbs = T::ZERO.limbs();
    let zeros =
        if let Some(hex) = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
            if hex.is_empty() || !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                return Err(NumberFault::NotANumber);
            }
            for digit in hex.chars().filter_map(|digit| digit.to_digit(16)) {
                fits(multiply_add(limbs.as_mut(), 16, digit.into())).ok_or(out_of_range)?;
            }
            places
        } else {
            let (digits, exponent) = significant_digits(unsigned)?;
            let zeros = usize::try_from(exponent + places as i64)
                .or(Err(NumberFault::TooPrecise { places }))?;
            append_digits(limbs.as_mut(), digits.as_bytes(), digits.len()).ok_or(out_of_range)?;
            zeros
        };
    append_zeros(limbs.as_mut(), zeros)
        .and_then(|()| T::with_magnitude(negative, limbs))
        .ok_or(out_of_range)
}

fn without_sign(text: &str) -> (bool, &str) {
    let text = text.trim();
    match text.strip_prefix(['-', '−']) {
        Some(unsigned) => (true, unsigned),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// A decimal times `10^places`, in plain digits. It has a point only if it had more places than
/// that.
pub(crate) fn shift_point(text: &str, places: usize) -> Result<String, NumberFault> {
    /// More than any input can have.
    const MOST_ZEROS: usize = 10_000;
    let (negative, unsigned) = without_sign(text);
    let (mut digits, exponent) = significant_digits(unsigned)?;
    let exponent = exponent + places as i64;
    let size = usize::try_from(exponent.abs()).ok().filter(|size| *size <= MOST_ZEROS);
    let size = size.ok_or(NumberFault::TooPrecise { places })?;
    if digits.is_empty() {
        return Ok("0".to_owned());
    }
    if exponent >= 0 {
        digits.extend(std::iter::repeat_n('0', size));
    } else {
        digits = format!("{digits:0>width$}", width = size + 1);
        digits.insert(digits.len() - size, '.');
    }
    Ok(if negative { format!("-{digits}") } else { digits })
}

/// A binary float, and how many decimal digits come through one unchanged.
pub trait Float: Copy + fmt::Display + fmt::LowerExp {
    /// That number of digits.
    const DIGITS: usize;
}

impl Float for f32 {
    const DIGITS: usize = Self::DIGITS as usize;
}

impl Float for f64 {
    const DIGITS: usize = Self::DIGITS as usize;
}

/// Appends the decimal that a float stands for. One that may have lost digits is written so that
/// the reader refuses it.
pub fn write_float<F: Float>(out: &mut String, float: F) {
    let plain = float.to_string();
    let digits =
        plain.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    if digits <= F::DIGITS {
        return out.push_str(&plain);
    }
    let scientific = format!("{float:e}");
    let is_refused = significant_digits(without_sign(&scientific).1).is_err();
    out.extend([scientific.as_str(), if is_refused { "" } else { "f" }]);
}

/// Reads the first `length` bytes of `text`, if they are plain digits with at most a sign and a
/// point. Also says whether they are just what [`write_units`](super::write_units) writes, so that
/// the caller can copy them.
#[inline(always)]
pub(crate) fn parse_plain<T: Integer>(
    text: &[u8],
    length: usize,
    places: usize,
) -> Option<(T, bool)> {
    let negative = T::SIGNED && text.starts_with(b"-");
    let (digits, length) =
        (text.get(usize::from(negative)..)?, length.checked_sub(usize::from(negative))?);
    let whole = if places == 0 { length } else { point_in(digits, length).min(length) };
    if (whole == 0) | (whole > 1) & (digits.first() == Some(&b'0')) {
        return None;
    }
    let mut limbs = T::ZERO.limbs();
    append_digits(limbs.as_mut(), digits, whole)?;
    if places > 0 {
        let fraction = length.saturating_sub(whole + 1);
        append_fraction(limbs.as_mut(), digits.get(length - fraction..)?, fraction, places)?;
    }
    let value = T::with_magnitude(negative, limbs)?;
    let is_padded = (whole < length) & matches!(digits.get(length - 1), Some(b'0' | b'.'));
    Some((value, !(is_padded | negative & !value.below_zero())))
}

/// The offset of the first point, or something at or past `length`.
#[inline(always)]
fn point_in(digits: &[u8], length: usize) -> usize {
    match digits.first_chunk::<32>().filter(|_| length <= 32) {
        Some(window) => {
            u8x32::from(*window).simd_eq(u8x32::splat(b'.')).to_bitmask().trailing_zeros() as usize
        }
        None => digits.iter().take(length).take_while(|digit| **digit != b'.').count(),
    }
}

/// An unsigned decimal as `digits * 10^exponent`, with no zero at either end of the digits.
fn significant_digits(text: &str) -> Result<(String, i64), NumberFault> {
    let (mantissa, written_exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(parse_exponent(exponent)?)),
        None => (text, None),
    };
    let (whole, fraction) = match mantissa.split_once('.') {
        Some((whole, fraction)) => (ungrouped(whole, true)?, fraction),
        None => (ungrouped(mantissa, false)?, ""),
    };
    if !all_digits(fraction) || whole.len() + fraction.len() == 0 {
        return Err(NumberFault::NotANumber);
    }
    let digits = whole + fraction;
    let significant = digits.trim_end_matches('0');
    let exponent = written_exponent.unwrap_or(0) + (digits.len() - significant.len()) as i64
        - fraction.len() as i64;
    match significant.trim_start_matches('0') {
        "" => Ok((String::new(), 0)),
        digits
            if written_exponent.is_some()
                && digits.len() as i64 + exponent > MOST_DIGITS_WITH_AN_EXPONENT =>
        {
            Err(NumberFault::LossyExponent)
        }
        digits => Ok((digits.to_owned(), exponent)),
    }
}

fn parse_exponent(text: &str) -> Result<i64, NumberFault> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.is_empty() || !all_digits(digits) {
        let is_float =
            digits.strip_suffix('f').is_some_and(|digits| !digits.is_empty() && all_digits(digits));
        return Err(if is_float { NumberFault::LossyFloat } else { NumberFault::NotANumber });
    }
    let size = i64::from(digits.parse().unwrap_or(u32::MAX));
    Ok(if text.starts_with('-') { -size } else { size })
}

/// The digits before the point, without their grouping: in threes, or in twos and a last three as
/// in India.
fn ungrouped(whole: &str, before_a_point: bool) -> Result<String, NumberFault> {
    let Some(separator) = whole.chars().find(|character| !character.is_ascii_digit()) else {
        return Ok(whole.to_owned());
    };
    let mut groups = whole.split(separator);
    if !GROUP_SEPARATORS.contains(&separator)
        || !groups.clone().all(|group| !group.is_empty() && all_digits(group))
    {
        return Err(NumberFault::NotANumber);
    }
    let (first, last) = (groups.next().unwrap_or_default(), groups.next_back().unwrap_or_default());
    if separator == ',' && !before_a_point && groups.clone().next().is_none() {
        return Err(NumberFault::Comma);
    }
    let in_groups_of =
        |size: usize| first.len() <= size && groups.clone().all(|group| group.len() == size);
    if first.starts_with('0')
        || last.len() != 3
        || !(in_groups_of(3) || separator == ',' && in_groups_of(2))
    {
        return Err(NumberFault::NotANumber);
    }
    Ok(whole.replace(separator, ""))
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|digit| digit.is_ascii_digit())
}
