//! The words, numbers and signs of an expression, one at a time, since a quoted text can hold
//! further expressions.

use std::ops::Range;

use jiff::civil::Date;
use num_bigint::BigInt;

use super::yaml::Scalar;
use crate::diagnostic::{Checked, Diagnostic};

const SIGNS: [&str; 21] = [
    "==", "!=", "<=", ">=", "..", "<", ">", "=", "+", "-", "*", "/", "^", "(", ")", "[", "]", ",",
    ".", "\"", "}",
];
const HABITS: [(&str, &str); 8] = [
    ("&", "write `and`, or `bit_and(a, b)`"),
    ("|", "write `or`, or `bit_or(a, b)`"),
    ("!", "write `not`"),
    ("??", "write `a otherwise b`"),
    ("?", "write `if condition then a else b`"),
    ("%", "write `a mod b`, or a percentage as `5 / 100`"),
    ("**", "write `a ^ b`"),
    ("{", "write a record as `record(name = value)`; braces belong inside double quotes"),
];
const MAX_NUMBER_LENGTH: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Sign(&'static str),
    Number(BigInt, u32),
    Date(Date),
    /// Between single quotes, where nothing is special.
    Literal(&'a str),
    End,
}

/// The parser only ever stands at the end of a token, so `at` is a boundary.
pub fn from_next_token(scalar: &Scalar, at: usize) -> &str {
    scalar.text[at..].trim_start()
}

/// The first token from `at` on, and its place in the scalar.
pub fn token(scalar: &Scalar, at: usize) -> Checked<(Token<'_>, Range<usize>)> {
    let rest = from_next_token(scalar, at);
    let start = scalar.text.len() - rest.len();
    let mistake = |length: usize, message: &str| {
        Diagnostic::new("syntax", scalar.span_of(start..start + length), message)
    };
    let prefix = |keep: fn(char) -> bool| {
        rest.split(|character| !keep(character)).next().unwrap_or_default()
    };
    let (token, length) = match rest.chars().next() {
        None => (Token::End, 0),
        Some('a'..='z' | 'A'..='Z' | '_') => {
            let word = prefix(is_name_character);
            (Token::Word(word), word.len())
        }
        Some('0'..='9') => match rest.get(..10).filter(|text| looks_like_a_date(text)) {
            Some(date) => (
                Token::Date(
                    parse_date(date).ok_or_else(|| mistake(10, "the calendar has no such day"))?,
                ),
                10,
            ),
            None => {
                let run = prefix(|character| is_name_character(character) || character == '.');
                let digits = run.split("..").next().unwrap_or_default();
                let (units, places) = parse_number(digits).ok_or_else(|| {
                    mistake(digits.len(), "this is not a number")
                        .help("write numbers as 10000, 10_000, 0.25, 0xff or 10^18")
                })?;
                (Token::Number(units, places), digits.len())
            }
        },
        Some('\'') => {
            let inside = rest.get(1..).and_then(|rest| rest.split_once('\''));
            let (text, _) = inside.ok_or_else(|| mistake(1, "this quote is never closed"))?;
            (Token::Literal(text), text.len() + 2)
        }
        Some(first) => {
            let habit =
                HABITS.iter().find(|(sign, _)| rest.starts_with(sign) && !rest.starts_with("!="));
            if let Some((sign, help)) = habit {
                return Err(
                    mistake(sign.len(), &format!("`{sign}` is not an operator here")).help(*help)
                );
            }
            let sign = SIGNS.iter().find(|sign| rest.starts_with(**sign));
            let sign = sign.ok_or_else(|| {
                mistake(first.len_utf8(), &format!("`{first}` has no meaning in a formula"))
            })?;
            (Token::Sign(sign), sign.len())
        }
    };
    Ok((token, start..start + length))
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn looks_like_a_date(text: &str) -> bool {
    text.len() == 10
        && text.bytes().enumerate().all(|(index, byte)| {
            if index == 4 || index == 7 { byte == b'-' } else { byte.is_ascii_digit() }
        })
}

pub fn parse_date(text: &str) -> Option<Date> {
    text.parse().ok().filter(|date: &Date| looks_like_a_date(text) && date.year() >= 1)
}

/// A number as its digits and the places among them.
pub fn parse_number(text: &str) -> Option<(BigInt, u32)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    if text.len() > MAX_NUMBER_LENGTH || !unsigned.starts_with(|first: char| first.is_ascii_digit())
    {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let (whole, fraction, radix) = match (digits.strip_prefix("0x"), digits.split_once('.')) {
        (Some(hex), _) => (hex, "", 16),
        (None, Some((_, ""))) => return None,
        (None, Some((whole, fraction))) => (whole, fraction, 10),
        (None, None) => (digits.as_str(), "", 10),
    };
    let digits = [whole, fraction].concat();
    let units = BigInt::parse_bytes(digits.as_bytes(), radix)
        .filter(|_| digits.chars().all(|digit| digit.is_digit(radix)))?;
    Some((
        if unsigned.len() < text.len() { -units } else { units },
        u32::try_from(fraction.len()).ok()?,
    ))
}
