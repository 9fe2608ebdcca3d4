//! The one form in which the interpreter has every value. What a value means is in the IR's types,
//! so it carries only what tells apart the values of one type.

use std::cmp::Ordering;

use super::wide;
use crate::builtin::list::Keyed;
use crate::builtin::{Entry, Json};
use crate::{Arena, Fault};

/// Every part is a whole word. Were one smaller, each copy would be made in pieces, and a load that
/// spans two recent stores stalls the processor.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Value<'a> {
    /// An optional that is present is just its content.
    Absent,
    /// An input that has a problem. No formula ever sees one.
    Unusable,
    False,
    True,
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

    #[inline(always)]
    pub fn truth(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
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
        match self {
            Self::True => true,
            Self::False => false,
            _ => self.is_not("true or false"),
        }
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

    /// The value itself is not passed on, so that it can stay in registers.
    #[inline(always)]
    pub fn is_not(self, wanted: &str) -> ! {
        #[cold]
        #[inline(never)]
        fn raise(wanted: &str, is_present: bool) -> ! {
            let found = if is_present { "something else" } else { "absent" };
            Fault::Internal(format!("a value that was proved to be {wanted} is {found}")).raise()
        }
        raise(wanted, self.is_present())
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
            Self::Absent | Self::Unusable | Self::True | Self::False | Self::Narrow(_) => {}
        }
    }

    #[inline(never)]
    fn compare_unlike_narrow(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::True | Self::False, Self::True | Self::False) => {
                self.boolean().cmp(&other.boolean())
            }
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
