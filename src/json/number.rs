//! JSON numbers in canonical form. RFC 8785 reads every number as a double, so this is the one
//! place that meets floating point, and only to learn whether a number survives it.

use super::write_string;

const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Which numbers stay numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongNumbers {
    /// For what we write: only those that every RFC 8785 library reads without changing a digit.
    KeepDigits,
    /// For what others wrote: all, as their nearest double, except an integer that this would
    /// change.
    AsDoubles,
}

/// Appends a number in canonical form, or else its text as a string. Returns whether it stayed a
/// number.
pub(super) fn write_number(out: &mut String, text: &str, long_numbers: LongNumbers) -> bool {
    if is_short_integer(text) {
        out.push_str(text);
        return true;
    }
    let double = text.parse::<f64>().unwrap_or(f64::NAN);
    let mut buffer = ryu_js::Buffer::new();
    let canonical = buffer.format(double);
    let same_digits = || significant_digits(canonical).eq(significant_digits(text));
    let held = match long_numbers {
        LongNumbers::KeepDigits => double.abs() <= LARGEST_SAFE_INTEGER && same_digits(),
        LongNumbers::AsDoubles if !double.is_finite() => false,
        LongNumbers::AsDoubles if double.abs() <= LARGEST_SAFE_INTEGER => true,
        LongNumbers::AsDoubles => {
            same_digits()
                || significant_digits(&format!("{double:.0}")).eq(significant_digits(text))
        }
    };
    if held {
        out.push_str(canonical)
    } else {
        write_string(out, text)
    }
    held
}

/// Turns the decimal that `out` holds from `start` on into a JSON number, or into a string if a
/// double cannot hold it.
pub fn keep_number_exact(out: &mut String, start: usize) {
    if !out.get(start..).is_some_and(is_short_integer) {
        let text = out.split_off(start);
        write_number(out, &text, LongNumbers::KeepDigits);
    }
}

fn is_short_integer(text: &str) -> bool {
    text.len() <= 15 && text != "-0" && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-'))
}

fn significant_digits(number: &str) -> impl Iterator<Item = u8> {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit)
}
