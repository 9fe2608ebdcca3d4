//! What the rule language's functions run on, apart from arithmetic. Every function here is pure and total.

pub mod bytes;
pub mod calendar;
pub mod list;
mod pattern;
mod show;
pub mod text;

pub use pattern::Pattern;
pub use show::{Parts, Places, Show, Word};

use crate::json::Node;

/// One entry of an object keyed by data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<K, V> {
    /// The key.
    pub key: K,
    /// The value.
    pub value: V,
}

/// One of the `errors` that a spec's `refusal` can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorEntry<'a> {
    /// The code.
    pub code: &'a str,
    /// The path of the input at fault.
    pub input: Option<&'a str>,
    /// What is wrong.
    pub message: &'a str,
}

/// Any JSON value, in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// A copy of a parsed value.
    pub fn new(node: Node<'_>, arena: &'a crate::Arena) -> Self {
        Self(arena.text_of(|out| out.push_str(&node.to_canonical())))
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn from_canonical(text: &'a str) -> Self {
        Self(text)
    }

    /// The JSON text.
    #[must_use]
    pub fn as_str(self) -> &'a str {
        self.0
    }
}

/// The enum value with this word, in any letter case.
#[inline]
#[must_use]
pub fn word<T: Word>(text: &str) -> Option<T> {
    T::from_word(text).or_else(|| T::from_any_case(text.trim()))
}

/// The worst of some verdicts, which are ordered worst first.
#[inline(always)]
#[must_use]
pub fn worst<T: Copy + Ord>(verdicts: &[Option<T>]) -> Option<T> {
    verdicts.iter().flatten().min().copied()
}

/// A value that the compiler proved to be there. A fault in that proof must stop the run, not pass as a default.
#[inline(always)]
#[track_caller]
pub fn proven<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| unreachable!("the compiler proved this value present"))
}
