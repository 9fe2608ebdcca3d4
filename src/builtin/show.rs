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

/// A tuple of values to show.
pub trait Parts {
    /// Each in turn.
    fn parts(&self) -> Vec<&dyn Show>;
}

/// The parts of a message, one after another.
macro_rules! show_in_turn {
    () => {
        impl Parts for () {
            fn parts(&self) -> Vec<&dyn Show> {
                Vec::new()
            }
        }
    };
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
        impl<$first: Show, $($rest: Show),*> Parts for ($first, $($rest),*) {
            #[expect(non_snake_case, reason = "each part is named after its type")]
            fn parts(&self) -> Vec<&dyn Show> {
                let ($first, $($rest),*) = self;
                vec![$first, $($rest),*]
            }
        }
        show_in_turn!($($rest)*);
    };
}
show_in_turn!(A B C D E F G H I J K L);

impl<T: Show> Show for Option<T> {
    fn show(&self, out: &mut String) {
        match self {
            Some(value) => value.show(out),
            None => out.push_str("absent"),
        }
    }
}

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
        let word = word.to_lowercase();
        Self::WORDS.iter().copied().find(|value| value.word().to_lowercase() == word)
    }
}
