//! Inputs that are one value and not a number: booleans, text, words, bytes, addresses, dates,
//! timestamps and JSON.

use std::marker::PhantomData;

use jiff::Timestamp;
use jiff::civil::Date;

use super::{InputType, Problems, Reader};
use crate::builtin::{Json, Show, Word, bytes, calendar, place_of_word};
use crate::json::{self, LongNumbers, Node};

/// Reads a scalar's trimmed text with `parse`, and records it as it is shown.
#[inline(always)]
fn read_shown<'a, T: Show + Copy, Cause: std::fmt::Display>(
    node: Node<'a>,
    reader: &mut Reader<'a, '_>,
    parse: impl FnOnce(&'a str) -> Result<T, Cause>,
) -> Option<T> {
    match parse(node.text().trim()) {
        Ok(value) => {
            reader.record_quoted(|out| value.show(out));
            Some(value)
        }
        Err(cause) => reader.reject(node, cause),
    }
}

fn note_shown<T: Show>(value: &T, result: Result<T, String>, problems: &mut Problems) {
    if let Err(cause) = result {
        let mut shown = String::new();
        value.show(&mut shown);
        problems.note_value(&shown, cause);
    }
}

/// `true` or `false`, also as `yes`, `no`, `1` or `0`.
pub struct BooleanType;

impl<'a> InputType<'a> for BooleanType {
    type Value = bool;

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<bool> {
        let is_one_of = |words: [&str; 3]| {
            words.iter().any(|word| word.eq_ignore_ascii_case(node.text().trim()))
        };
        let value = is_one_of(["true", "yes", "1"]);
        if !value && !is_one_of(["false", "no", "0"]) {
            return reader.reject(node, "is not true or false");
        }
        value.show(reader.recorded);
        Some(value)
    }
}

/// Text, trimmed.
pub struct TextType {
    /// The fewest characters.
    pub min: usize,
    /// The most characters.
    pub max: usize,
}

impl TextType {
    #[inline]
    fn bounded<'a>(&self, text: &'a str) -> Result<&'a str, String> {
        if self.min == 0 && text.len() <= self.max {
            return Ok(text);
        }
        within(text.chars().count(), self.min, self.max, "characters").map(|()| text)
    }
}

impl<'a> InputType<'a> for TextType {
    type Value = &'a str;

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<&'a str> {
        if node.is_container() {
            return reader.reject(node, "is not text");
        }
        match self.bounded(node.text().trim()) {
            Ok(text) => {
                json::write_string(reader.recorded, text);
                Some(text)
            }
            Err(cause) => reader.reject(node, cause),
        }
    }

    fn check(&self, value: &&'a str, problems: &mut Problems) {
        note_shown(value, self.bounded(value), problems);
    }
}

/// Whether a length is allowed, or else the cause.
pub(super) fn within(length: usize, min: usize, max: usize, unit: &str) -> Result<(), String> {
    match length {
        _ if (min..=max).contains(&length) => Ok(()),
        _ if min == max => Err(format!("has {length} {unit}, not {min}")),
        _ if length < min => Err(format!("has {length} {unit}, and needs at least {min}")),
        _ => Err(format!("has {length} {unit}, and may have at most {max}")),
    }
}

/// One of a list of words, in any letter case.
pub struct EnumType<T>(pub PhantomData<T>);

impl<'a, T: Word> InputType<'a> for EnumType<T> {
    type Value = T;

    #[inline]
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<T> {
        let place = read_word(T::WORDS.iter().map(|value| value.word()), node, reader)?;
        T::WORDS.get(place).copied()
    }
}

/// Reads one of some words, and gives its place among them.
#[inline]
pub(crate) fn read_word<'w>(
    words: impl Iterator<Item = &'w str> + Clone,
    node: Node<'_>,
    reader: &mut Reader<'_, '_>,
) -> Option<usize> {
    let Some(place) = place_of_word(words.clone(), node.text()) else {
        let words: Vec<_> = words.collect();
        return reader.reject(node, format_args!("is not one of {}", words.join(", ")));
    };
    json::write_string(reader.recorded, words.clone().nth(place)?);
    Some(place)
}

/// Bytes, as hex.
pub struct BytesType {
    /// The fewest bytes.
    pub min: usize,
    /// The most bytes.
    pub max: usize,
}

impl BytesType {
    fn bounded<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], String> {
        within(bytes.len(), self.min, self.max, "bytes").map(|()| bytes)
    }

    fn parse<'a>(&self, text: &str, arena: &'a crate::Arena) -> Result<&'a [u8], String> {
        let bytes = bytes::from_hex(arena, text).filter(|_| !text.is_empty());
        self.bounded(bytes.ok_or("is not hex with two digits a byte, as in 0x00ff")?)
    }
}

impl<'a> InputType<'a> for BytesType {
    type Value = &'a [u8];

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<&'a [u8]> {
        let arena = reader.arena;
        read_shown(node, reader, |text| self.parse(text, arena))
    }

    fn check(&self, value: &&'a [u8], problems: &mut Problems) {
        note_shown(value, self.bounded(value), problems);
    }
}

/// An Ethereum address. In mixed case it must carry the checksum of EIP-55.
pub struct AddressType;

const ADDRESS: BytesType = BytesType { min: 20, max: 20 };

impl<'a> InputType<'a> for AddressType {
    type Value = &'a [u8];

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<&'a [u8]> {
        let arena = reader.arena;
        read_shown(node, reader, |text| {
            let address = ADDRESS.parse(text, arena)?;
            if checksum_holds(bytes::without_prefix(text).as_bytes()) {
                Ok(address)
            } else {
                Err("has a wrong EIP-55 checksum, so a character is probably mistyped".to_owned())
            }
        })
    }

    fn check(&self, value: &&'a [u8], problems: &mut Problems) {
        ADDRESS.check(value, problems);
    }
}

fn checksum_holds(digits: &[u8]) -> bool {
    // With no early exit, so that it compiles to vector instructions.
    let has =
        |letter: fn(&u8) -> bool| digits.iter().fold(false, |found, digit| found | letter(digit));
    if !has(u8::is_ascii_uppercase) || !has(u8::is_ascii_lowercase) {
        return true;
    }
    let digest = bytes::keccak256_digest(&digits.to_ascii_lowercase());
    let capitals = digest.iter().flat_map(|byte| [byte & 0x80 != 0, byte & 0x08 != 0]);
    digits
        .iter()
        .zip(capitals)
        .all(|(digit, capital)| digit.is_ascii_digit() || digit.is_ascii_uppercase() == capital)
}

/// A calendar date between two others.
pub struct DateType {
    /// The earliest.
    pub min: Date,
    /// The latest.
    pub max: Date,
}

fn between<T: PartialOrd + std::fmt::Display>(value: T, min: T, max: T) -> Result<T, String> {
    if min <= value && value <= max {
        Ok(value)
    } else {
        Err(format!("is not between {min} and {max}"))
    }
}

impl<'a> InputType<'a> for DateType {
    type Value = Date;

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Date> {
        // A date has one spelling, so its text is the clean one.
        let text = node.text().trim();
        match calendar::parse_date(text)
            .map_err(str::to_owned)
            .and_then(|date| between(date, self.min, self.max))
        {
            Ok(date) => {
                reader.record_quoted(|out| out.push_str(text));
                Some(date)
            }
            Err(cause) => reader.reject(node, cause),
        }
    }

    fn check(&self, value: &Date, problems: &mut Problems) {
        note_shown(value, between(*value, self.min, self.max), problems);
    }
}

/// An instant between two others, in RFC 3339.
pub struct TimestampType {
    /// The earliest.
    pub min: Timestamp,
    /// The latest.
    pub max: Timestamp,
}

impl<'a> InputType<'a> for TimestampType {
    type Value = Timestamp;

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Timestamp> {
        read_shown(node, reader, |text| {
            between(calendar::parse_timestamp(text)?, self.min, self.max)
        })
    }

    fn check(&self, value: &Timestamp, problems: &mut Problems) {
        note_shown(value, between(*value, self.min, self.max), problems);
    }
}

/// Any JSON, passed through.
pub struct JsonType;

impl<'a> InputType<'a> for JsonType {
    type Value = Json<'a>;

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Json<'a>> {
        let mut canonical = reader.arena.text();
        json::write_canonical(&mut canonical, node, LongNumbers::KeepDigits);
        reader.recorded.push_str(&canonical);
        Some(Json::from_canonical(canonical.finish()))
    }
}
