//! The JSON parser: strict RFC 8259, with no repeated keys, no lone surrogates and bounded nesting.

use std::fmt;

use super::document::{Children, Document, Kind, Slot, Span, seal};
use super::special::{first_and_third_special, next_special};

/// Offsets are 32 bits, and unescaped strings can double the text.
const MAX_BYTES: usize = (u32::MAX / 2) as usize - PADDING.len();

/// After the source, so that the last number too can be read in whole words.
pub(super) const PADDING: &str = "                                ";

/// Why a text is not usable JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JsonFault {
    /// It stops in the middle of a value.
    CutOff,
    /// Something else should stand here.
    Expected(&'static str),
    /// More follows the value.
    TrailingText,
    /// More follows the value, after a carriage return with no line feed.
    LoneReturn,
    /// An object has this key twice.
    RepeatedKey(String),
    /// It is not UTF-8, or escapes half of a surrogate pair.
    InvalidUnicode,
    /// It nests deeper than this.
    TooDeep(usize),
    /// It is longer than this many bytes.
    TooLong(usize),
}

/// A [`JsonFault`] and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonError {
    /// What is wrong.
    pub fault: JsonFault,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl JsonError {
    /// A fault of the text as a whole.
    #[must_use]
    pub fn whole(fault: JsonFault) -> Self {
        Self { fault, line: 1, column: 1 }
    }

    #[cold]
    fn new(fault: JsonFault, source: &[u8], offset: usize) -> Self {
        let before = source.get(..offset).unwrap_or(source);
        let line = before.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        let column = 1 + line.iter().filter(|byte| *byte & 0xc0 != 0x80).count();
        Self { fault, line: 1 + memchr::memchr_iter(b'\n', before).count(), column }
    }
}

impl fmt::Display for JsonError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = self.column;
        match &self.fault {
            JsonFault::CutOff => write!(formatter, "the JSON is cut off at column {column}"),
            JsonFault::Expected(what) => {
                write!(formatter, "broken JSON at column {column}: expected {what}")
            }
            JsonFault::TrailingText => {
                write!(formatter, "broken JSON at column {column}: more follows the value")
            }
            JsonFault::LoneReturn => {
                write!(
                    formatter,
                    "the lines end in CR alone: save the file with LF or CRLF line ends"
                )
            }
            JsonFault::RepeatedKey(key) => write!(formatter, "the key {key:?} is repeated"),
            JsonFault::InvalidUnicode => {
                write!(formatter, "invalid Unicode at column {column}: JSON must be UTF-8")
            }
            JsonFault::TooDeep(limit) => {
                write!(formatter, "the JSON nests deeper than the limit of {limit}")
            }
            JsonFault::TooLong(limit) => {
                write!(formatter, "it is longer than the limit of {} MiB", limit >> 20)
            }
        }
    }
}

impl std::error::Error for JsonError {}

impl Document {
    /// Parses one JSON value.
    ///
    /// # Errors
    /// If `source` is not exactly one, or nests deeper than `max_depth`.
    pub fn parse(source: &[u8], max_depth: usize) -> Result<Self, JsonError> {
        let mut document = Self::default();
        document.reparse(source, max_depth).map(|()| document)
    }

    /// [`Document::parse`], reusing this document's storage.
    ///
    /// # Errors
    /// As [`Document::parse`]. The document is then empty.
    pub fn reparse(&mut self, source: &[u8], max_depth: usize) -> Result<(), JsonError> {
        self.clear();
        let text = simdutf8::compat::from_utf8(source).map_err(|error| {
            JsonError::new(JsonFault::InvalidUnicode, source, error.valid_up_to())
        })?;
        self.reparse_text(text, max_depth)
    }

    pub(crate) fn reparse_text(&mut self, text: &str, max_depth: usize) -> Result<(), JsonError> {
        self.clear();
        let source = text.as_bytes();
        if source.len() > MAX_BYTES {
            return Err(JsonError::whole(JsonFault::TooLong(MAX_BYTES)));
        }
        self.text.push_str(text);
        self.text.push_str(PADDING);
        self.specials.find(source);
        let Self { text: stored, slots, specials } = self;
        let mut parser = Parser {
            source: text,
            specials: specials.bits(),
            text: stored,
            slots,
            max_depth,
            failure: None,
        };
        if let Some(end) = parser.value(0, Span::EMPTY, 0) {
            let (end, next) = parser.token(end);
            if next.is_some() {
                let after_return = source.get(end - 1) == Some(&b'\r');
                parser.fail::<()>(
                    end,
                    if after_return { JsonFault::LoneReturn } else { JsonFault::TrailingText },
                );
            }
        }
        parser.failure.map_or(Ok(()), |(offset, fault)| {
            self.slots.clear();
            Err(JsonError::new(fault, source, offset))
        })
    }
}

/// Each method takes the offset to start at and returns the offset after what it read, or records a
/// failure.
struct Parser<'a> {
    source: &'a str,
    specials: &'a [u8],
    text: &'a mut String,
    slots: &'a mut Vec<Slot>,
    max_depth: usize,
    failure: Option<(usize, JsonFault)>,
}

impl Parser<'_> {
    #[inline(always)]
    fn value(&mut self, at: usize, key: Span, depth: usize) -> Option<usize> {
        let (at, first) =
            if self.byte(at) == Some(b'"') { (at, Some(b'"')) } else { self.token(at) };
        let (kind, text, end) = match first {
            Some(b'"') => {
                let (text, end) = self.string(at + 1)?;
                (Kind::String, text, end)
            }
            Some(b'{') => return self.container::<true>(at, key, depth + 1),
            Some(b'[') => return self.container::<false>(at, key, depth + 1),
            _ => {
                let (kind, end) = self.bare_scalar(at)?;
                (kind, (at..end).into(), end)
            }
        };
        self.slots.push(Slot { kind, key, text, descendants: 0 });
        Some(end)
    }

    fn container<const OBJECT: bool>(
        &mut self,
        start: usize,
        key: Span,
        depth: usize,
    ) -> Option<usize> {
        let kind = if OBJECT { Kind::Object } else { Kind::Array };
        if depth > self.max_depth {
            return self.fail(start, JsonFault::TooDeep(self.max_depth));
        }
        let index = self.slots.len();
        self.slots.push(Slot { kind, key, text: Span::EMPTY, descendants: 0 });
        let (closer, separators) = if OBJECT { (b'}', "`,` or `}`") } else { (b']', "`,` or `]`") };
        let (mut at, mut next) = self.token(start + 1);
        // One bit a key. Only a key whose bit is taken needs comparing, and in a large object that
        // waits for its end.
        let (mut key_bits, mut may_repeat) = (0_u64, false);
        while next != Some(closer) {
            let mut key = Span::EMPTY;
            if OBJECT {
                let has_ended;
                (at, has_ended) = self.plain_members(at, &mut key_bits);
                if has_ended {
                    break;
                }
                at = self.expect(
                    at,
                    b'"',
                    "a key in double quotes, which JSON wants after every comma",
                )?;
                (key, at) = self.string(at)?;
                let bit = key_bit(self.text.as_bytes(), key);
                may_repeat = may_repeat || key_bits & bit != 0 && self.may_repeat(index, key);
                key_bits |= bit;
                at = self.expect(at, b':', "`:`")?;
            }
            let end = self.value(at, key, depth)?;
            (at, next) =
                if self.byte(end) == Some(b',') { (end, Some(b',')) } else { self.token(end) };
            match next {
                Some(b',') => at += 1,
                _ if next == Some(closer) => {}
                _ => return self.expected(at, separators),
            }
        }
        seal(self.slots, index, (start..at + 1).into());
        if may_repeat && let Some(key) = self.repeated_key(index) {
            return self.fail(start, JsonFault::RepeatedKey(key));
        }
        Some(at + 1)
    }

    /// Most members of most records are `"key":"text"` with no escape, which a short loop reads
    /// much faster. Stops before the first that is not, or after the last. Says whether that ended
    /// the object.
    #[inline(always)]
    fn plain_members(&mut self, mut at: usize, key_bits: &mut u64) -> (usize, bool) {
        let source = self.source.as_bytes();
        while source.get(at) == Some(&b'"')
            && let (key_end, end) = first_and_third_special(self.specials, at + 1)
            && let Some(b"\":\"") = source.get(key_end..key_end + 3)
            && let Some(&[b'"', after @ (b',' | b'}')]) = source.get(end..end + 2)
            && let key = (at + 1..key_end).into()
            && *key_bits & key_bit(source, key) == 0
        {
            *key_bits |= key_bit(source, key);
            self.slots.push(Slot {
                kind: Kind::String,
                key,
                text: (key_end + 3..end).into(),
                descendants: 0,
            });
            if after == b'}' {
                return (end + 1, true);
            }
            at = end + 2;
        }
        (at, false)
    }

    fn may_repeat(&self, object: usize, key: Span) -> bool {
        const FEW: usize = 64;
        let Self { text, slots, .. } = self;
        let mut earlier = Children { text, slots: slots.get(object + 1..).unwrap_or_default() };
        let key = key.of(text).as_bytes();
        earlier.slots.len() > FEW
            || std::iter::from_fn(|| earlier.next_key()).any(|other| other == key)
    }

    fn repeated_key(&self, object: usize) -> Option<String> {
        let members = Children { text: self.text, slots: self.slots.get(object + 1..)? };
        let mut keys: Vec<_> = members.map(|(key, _)| key).collect();
        keys.sort_unstable();
        keys.array_windows()
            .find(|[key, next]| key == next)
            .map(|[key, _]| key.chars().take(80).collect())
    }

    #[inline(always)]
    fn string(&mut self, start: usize) -> Option<(Span, usize)> {
        let end = next_special(self.specials, start);
        if self.byte(end) == Some(b'"') {
            Some(((start..end).into(), end + 1))
        } else {
            self.escaped_string(start)
        }
    }

    #[cold]
    fn escaped_string(&mut self, mut at: usize) -> Option<(Span, usize)> {
        let start = self.text.len();
        loop {
            let end = next_special(self.specials, at);
            self.text.push_str(self.source.get(at..end)?);
            match self.byte(end) {
                Some(b'"') => return Some(((start..self.text.len()).into(), end + 1)),
                Some(b'\\') => {
                    let character;
                    (character, at) = self.escape(end + 1)?;
                    self.text.push(character);
                }
                _ => {
                    return self
                        .expected(end, "a closing quote, or an escape for this control character");
                }
            }
        }
    }

    fn escape(&mut self, at: usize) -> Option<(char, usize)> {
        let character = match self.byte(at) {
            Some(itself @ (b'"' | b'\\' | b'/')) => char::from(itself),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => {
                let Some(first) = self.code_unit(at - 1) else {
                    return self.expected(at + 1, "four hex digits");
                };
                return match char::decode_utf16([first, self.code_unit(at + 5).unwrap_or(0)]).next()
                {
                    Some(Ok(character)) => Some((character, at - 1 + 6 * character.len_utf16())),
                    _ => self.fail(at - 1, JsonFault::InvalidUnicode),
                };
            }
            _ => return self.expected(at, r"an escape such as \n or \\"),
        };
        Some((character, at + 1))
    }

    fn code_unit(&self, at: usize) -> Option<u16> {
        let digits = self.source.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }

    fn bare_scalar(&mut self, start: usize) -> Option<(Kind, usize)> {
        match self.source.as_bytes().get(start..)? {
            [b'-' | b'0'..=b'9', ..] => Some((Kind::Number, self.number(start)?)),
            [b'n', b'u', b'l', b'l', ..] => Some((Kind::Null, start + 4)),
            [b't', b'r', b'u', b'e', ..] => Some((Kind::Boolean, start + 4)),
            [b'f', b'a', b'l', b's', b'e', ..] => Some((Kind::Boolean, start + 5)),
            _ => self.expected(start, "a value"),
        }
    }

    fn number(&mut self, start: usize) -> Option<usize> {
        let mut at = start + usize::from(self.byte(start) == Some(b'-'));
        at = if self.byte(at) == Some(b'0') { at + 1 } else { self.digits(at)? };
        if self.byte(at) == Some(b'.') {
            at = self.digits(at + 1)?;
        }
        if matches!(self.byte(at), Some(b'e' | b'E')) {
            at =
                self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), Some(b'+' | b'-'))))?;
        }
        Some(at)
    }

    fn digits(&mut self, at: usize) -> Option<usize> {
        match self
            .source
            .as_bytes()
            .get(at..)?
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
        {
            0 => self.expected(at, "a digit"),
            count => Some(at + count),
        }
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> Option<u8> {
        self.source.as_bytes().get(at).copied()
    }

    /// The first byte from `at` on that is not white space, and its offset.
    #[inline(always)]
    fn token(&self, mut at: usize) -> (usize, Option<u8>) {
        loop {
            match self.byte(at) {
                Some(byte) if byte <= b' ' && matches!(byte, b' ' | b'\t' | b'\n' | b'\r') => {
                    at += 1
                }
                other => return (at, other),
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, at: usize, wanted: u8, what: &'static str) -> Option<usize> {
        if self.byte(at) == Some(wanted) {
            return Some(at + 1);
        }
        let (at, found) = self.token(at);
        if found == Some(wanted) { Some(at + 1) } else { self.expected(at, what) }
    }

    #[cold]
    fn expected<T>(&mut self, at: usize, what: &'static str) -> Option<T> {
        self.fail(
            at,
            if at < self.source.len() { JsonFault::Expected(what) } else { JsonFault::CutOff },
        )
    }

    #[cold]
    fn fail<T>(&mut self, at: usize, fault: JsonFault) -> Option<T> {
        self.failure = Some((at, fault));
        None
    }
}

#[inline(always)]
fn key_bit(text: &[u8], key: Span) -> u64 {
    // Length and first letter tell most keys apart. An empty key has no letter, and must not take
    // its neighbour's.
    let first = text.get(key.start as usize).filter(|_| key.start < key.end).copied().unwrap_or(0);
    1 << ((key.end - key.start).wrapping_mul(13).wrapping_add(first.into()) % 64)
}
