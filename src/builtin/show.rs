//! How each scalar is written, in a message and between the quotes of a payload.

use std::fmt::Write;

use jiff::Timestamp;
use jiff::civil::Date;

use crate::Arena;
use crate::numeric::{Integer, write_integer, write_units};

/// A value with one clean spelling.
pub trait Show {
    /// Appends that spelling.
    fn show(&self, out: &mut String);

    /// Appends a number as a JSON number, or as a string where a double would change a digit.
    #[inline]
    fn show_as_json_number(&self, out: &mut String) {
        let start = out.len();
        self.show(out);
        crate::json::keep_number_exact(out, start);
    }
}

impl<T: Integer> Show for T {
    #[inline]
    fn show(&self, out: &mut String) {
        write_integer(out, *self);
    }
}

/// A decimal's count, the places in it, and how many of them to show at least.
#[derive(Clone, Copy)]
pub struct Places<T>(pub T, pub usize, pub usize);

impl<T: Integer> Show for Places<T> {
    #[inline]
    fn show(&self, out: &mut String) {
        write_units(out, self.0, self.1, self.2);
    }
}

impl Arena {
    /// The parts of a message as one text.
    #[doc(hidden)]
    #[inline]
    pub fn join(&self, parts: impl Show) -> &str {
        self.text_of(|out| parts.show(out))
    }
}

/// The parts of a message, one after another.
macro_rules! show_in_turn {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Show, $($rest: Show),*> Show for ($first, $($rest),*) {
            #[inline(always)]
            #[expect(non_snake_case, reason = "each part is named after its type")]
            fn show(&self, out: &mut String) {
                let ($first, $($rest),*) = self;
                $first.show(out);
                $($rest.show(out);)*
            }
        }
        show_in_turn!($($rest)*);
    };
}
show_in_turn!(A B C D E F G H I J K L);

impl Show for bool {
    #[inline]
    fn show(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

impl Show for &str {
    #[inline]
    fn show(&self, out: &mut String) {
        out.push_str(self);
    }
}

impl Show for &[u8] {
    fn show(&self, out: &mut String) {
        out.push_str("0x");
        super::bytes::write_hex(out, self);
    }
}

impl Show for Date {
    fn show(&self, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = write!(out, "{self}");
    }
}

impl Show for Timestamp {
    fn show(&self, out: &mut String) {
        let _ = write!(out, "{self}");
    }
}

/// An enum that a spec declares as a list of words.
pub trait Word: Copy + 'static {
    /// Every value, in the spec's order.
    const WORDS: &'static [Self];

    /// The spec's word for this value.
    fn word(self) -> &'static str;

    /// The value with exactly this word.
    #[inline]
    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().copied().find(|value| value.word() == word)
    }

    /// The value with this word, in any letter case.
    fn from_any_case(word: &str) -> Option<Self> {
        let place = place_in_any_case(Self::WORDS.iter().map(|value| value.word()), word)?;
        Self::WORDS.get(place).copied()
    }
}

/// The place of the word that a text stands for, whatever its letter case and the space around it.
#[inline]
pub(crate) fn place_of_word<'w>(
    words: impl Iterator<Item = &'w str> + Clone,
    text: &str,
) -> Option<usize> {
    words.clone().position(|word| word == text).or_else(|| place_in_any_case(words, text.trim()))
}

fn place_in_any_case<'w>(mut words: impl Iterator<Item = &'w str>, text: &str) -> Option<usize> {
    let text = text.to_lowercase();
    words.position(|word| word.to_lowercase() == text)
}
