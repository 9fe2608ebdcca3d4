//! What the rule language's functions run on, apart from arithmetic. Every function here is pure
//! and total.

pub mod bytes;
pub mod calendar;
mod json;
pub mod list;
mod pattern;
mod show;
pub mod text;

pub use json::Json;
pub use pattern::Pattern;
pub(crate) use show::place_of_word;
pub use show::{Places, Show, Word};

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

/// The enum value with this word, in any letter case.
#[inline]
#[must_use]
pub fn word<T: Word>(text: &str) -> Option<T> {
    T::WORDS.get(place_of_word(T::WORDS.iter().map(|value| value.word()), text)?).copied()
}

/// The worst of some verdicts, which are ordered worst first.
#[inline(always)]
#[must_use]
pub fn worst<T: Copy + Ord>(verdicts: &[Option<T>]) -> Option<T> {
    let worse = |worst: Option<T>, verdict: &Option<T>| {
        // Verdicts vary from record to record, so a branch here would be mispredicted.
        std::hint::select_unpredictable(
            verdict.is_some() & (worst.is_none() | (*verdict < worst)),
            *verdict,
            worst,
        )
    };
    verdicts.iter().fold(None, worse)
}

/// A value that the compiler proved to be there. A fault in that proof must stop the run, not pass
/// as a default.
#[inline(always)]
#[track_caller]
pub fn proven<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| unreachable!("the compiler proved this value present"))
}

/// Watches a condition that the compiler proved, and left code out for.
#[inline(always)]
#[track_caller]
pub fn expect(holds: bool) {
    if !holds {
        ruled_out();
    }
}

/// Stands where the compiler proved that no record ever gets to.
#[cold]
#[track_caller]
pub fn ruled_out() {
    unreachable!("a branch that was proved dead is taken")
}
