//! The one form in which the interpreter has every value. What a value means is in the IR's types,
//! so it carries only what tells apart the values of one type.

use std::cmp::Ordering;

use super::wide;
use crate::Arena;
use crate::builtin::list::Keyed;
use crate::builtin::{Entry, Json};

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// An optional that is present is just its content.
    Absent,
    /// An input that has a problem. No formula ever sees one.
    Unusable,
    Boolean(bool),
    /// The count in a number, a date or an instant, or a word's place in its enum.
    Narrow(Narrow),
    /// A count that is not `Narrow`: two's complement in as few limbs as hold it.
    Wide(&'a [u64]),
    Text(&'a str),
    Bytes(&'a [u8]),
    Json(Json<'a>),
    /// A list's items, or a record's fields in its type's order.
    Parts(&'a [Value<'a>]),
    /// A key that sorts the other way.
    Descending(&'a Value<'a>),
}

/// An `i128` that asks for no more alignment than a pointer, which keeps a value to three words.
#[derive(Clone, Copy, Debug)]
pub struct Narrow {
    low: u64,
    high: i64,
}

impl Narrow {
    #[inline(always)]
    pub fn get(self) -> i128 {
        i128::from(self.high) << 64 | i128::from(self.low)
    }
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn narrow(count: impl Into<i128>) -> Self {
        let count = count.into();
        Self::Narrow(Narrow { low: count as u64, high: (count >> 64) as i64 })
    }

    /// A length, a position or a word's place.
    #[inline(always)]
    pub fn size(size: usize) -> Self {
        Self::narrow(size as u64)
    }

    #[inline(always)]
    pub fn optional(value: Option<Self>) -> Self {
        value.unwrap_or(Self::Absent)
    }

    #[inline]
    pub fn pair(first: Self, second: Self, arena: &'a Arena) -> Self {
        Self::Parts(arena.copy_of(&[first, second]))
    }

    #[inline(always)]
    pub fn is_present(self) -> bool {
        !matches!(self, Self::Absent)
    }

    #[inline(always)]
    pub fn boolean(self) -> bool {
        if let Self::Boolean(truth) = self { truth } else { self.is_not("true or false") }
    }

    /// A count whose type is at most 64 bits wide, or an instant.
    #[inline(always)]
    pub fn small(self) -> i128 {
        if let Self::Narrow(count) = self { count.get() } else { self.is_not("a small number") }
    }

    /// A length, a position or a word's place.
    #[inline(always)]
    pub fn natural(self) -> u64 {
        u64::try_from(self.small()).unwrap_or_else(|_| self.is_not("a position"))
    }

    #[inline(always)]
    pub fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { self.is_not("text") }
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        if let Self::Bytes(bytes) = self { bytes } else { self.is_not("bytes") }
    }

    #[inline(always)]
    pub fn json(self) -> Json<'a> {
        if let Self::Json(json) = self { json } else { self.is_not("JSON") }
    }

    #[inline(always)]
    pub fn parts(self) -> &'a [Self] {
        if let Self::Parts(parts) = self { parts } else { self.is_not("a list or a record") }
    }

    /// A record's field, by its place.
    #[inline(always)]
    pub fn part(self, place: usize) -> Self {
        self.parts().get(place).copied().unwrap_or_else(|| self.is_not("a record with that field"))
    }

    #[cold]
    #[inline(never)]
    pub fn is_not(self, wanted: &str) -> ! {
        let found = if self.is_present() { "something else" } else { "absent" };
        crate::Fault::Internal(format!("a value that was proved to be {wanted} is {found}")).raise()
    }

    /// About how many steps it takes to go through all of it. Those steps are taken.
    #[inline]
    pub fn go_through(self, arena: &Arena) {
        match self {
            Self::Text(text) => arena.take_steps(text.len() as u64 / 16),
            Self::Bytes(bytes) => arena.take_steps(bytes.len() as u64 / 16),
            Self::Wide(limbs) => arena.take_steps(limbs.len() as u64),
            Self::Json(json) => arena.take_steps(json.as_str().len() as u64),
            Self::Parts(parts) => go_through_all(parts, arena),
            Self::Descending(key) => go_through_all(std::slice::from_ref(key), arena),
            Self::Absent | Self::Unusable | Self::Boolean(_) | Self::Narrow(_) => {}
        }
    }

    #[inline(never)]
    fn compare_unlike_narrow(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Boolean(left), Self::Boolean(right)) => left.cmp(right),
            (Self::Bytes(left), Self::Bytes(right)) => left.cmp(right),
            (Self::Parts(left), Self::Parts(right)) => left.cmp(right),
            (Self::Descending(left), Self::Descending(right)) => right.cmp(left),
            (Self::Json(left), Self::Json(right)) => left.as_str().cmp(right.as_str()),
            (Self::Absent, _) | (_, Self::Absent) => self.is_present().cmp(&other.is_present()),
            _ => wide::compare(*self, *other),
        }
    }
}

fn go_through_all(parts: &[Value<'_>], arena: &Arena) {
    arena.take_steps(2 * parts.len() as u64);
    for part in parts {
        part.go_through(arena);
    }
}

/// The order of two values of one type.
impl Ord for Value<'_> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Narrow(left), Self::Narrow(right)) => left.get().cmp(&right.get()),
            _ => self.compare_unlike_narrow(other),
        }
    }
}

impl PartialOrd for Value<'_> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left == right,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value<'_> {}

impl AsRef<str> for Value<'_> {
    fn as_ref(&self) -> &str {
        self.text()
    }
}

impl Keyed for Value<'_> {
    type Key = Self;
    type Value = Self;

    #[inline(always)]
    fn entry(self) -> Entry<Self, Self> {
        Entry { key: self.part(0), value: self.part(1) }
    }
}
