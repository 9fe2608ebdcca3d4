//! Regular expressions, which match in linear time. The compiler has checked each one, and it is
//! built on first use.

use std::sync::OnceLock;

use regex::Regex;

use super::proven;
use super::text::separated;
use crate::Arena;

/// A pattern from a spec.
pub struct Pattern {
    source: &'static str,
    anywhere: OnceLock<Regex>,
    whole: OnceLock<Regex>,
}

impl Pattern {
    /// A pattern that is not built yet.
    #[must_use]
    pub const fn new(source: &'static str) -> Self {
        Self { source, anywhere: OnceLock::new(), whole: OnceLock::new() }
    }

    /// The pattern with this source, out of a spec's, which are sorted.
    #[must_use]
    pub fn among<'p>(patterns: &'p [Self], source: &str) -> &'p Self {
        let place = patterns.binary_search_by_key(&source, |pattern| pattern.source);
        proven(place.ok().and_then(|place| patterns.get(place)))
    }

    /// Whether the whole text matches.
    pub fn matches(&self, text: &str) -> bool {
        self.whole
            .get_or_init(|| proven(Regex::new(&format!("^(?:{})$", self.source)).ok()))
            .is_match(text)
    }

    /// The first match, or its first group if the pattern has one.
    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.found(&self.anywhere().captures(text)?)
    }

    /// What [`find`](Self::find) gives for each match.
    pub fn find_all<'a>(&self, arena: &'a Arena, text: &'a str) -> &'a [&'a str] {
        arena.list_of(
            self.anywhere().captures_iter(text).filter_map(|captures| self.found(&captures)),
        )
    }

    /// The text with `new` for each match.
    pub fn substitute<'a>(&self, arena: &'a Arena, text: &'a str, new: &str) -> &'a str {
        let pattern = self.anywhere();
        if pattern.is_match(text) { separated(arena, pattern.split(text), new) } else { text }
    }

    fn found<'a>(&self, captures: &regex::Captures<'a>) -> Option<&'a str> {
        captures.get(usize::from(self.anywhere().captures_len() > 1)).map(|group| group.as_str())
    }

    fn anywhere(&self) -> &Regex {
        self.anywhere.get_or_init(|| proven(Regex::new(self.source).ok()))
    }
}
