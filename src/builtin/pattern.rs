//! Regular expressions, which match in linear time. The compiler has checked each one, and it is
//! built on first use.

use std::sync::OnceLock;

use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

use super::proven;
use super::text::separated;
use crate::Arena;

/// Each search for a further match may read to the end of the text. Few do, so it counts for this
/// part of that.
const SHARE_OF_A_FURTHER_SEARCH: u64 = 16;

/// A pattern from a spec.
pub struct Pattern {
    source: &'static str,
    anywhere: OnceLock<Regex>,
    whole: OnceLock<Regex>,
    positions: OnceLock<u64>,
}

impl Pattern {
    /// A pattern that is not built yet.
    #[must_use]
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            anywhere: OnceLock::new(),
            whole: OnceLock::new(),
            positions: OnceLock::new(),
        }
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
        let matches = self.anywhere().captures_iter(text).inspect(|captures| {
            self.search_on(arena, text.len() - captures.get_match().end());
        });
        arena.list_of(matches.filter_map(|captures| self.found(&captures)))
    }

    /// The text with `new` for each match.
    pub fn substitute<'a>(&self, arena: &'a Arena, text: &'a str, new: &str) -> &'a str {
        let pattern = self.anywhere();
        if !pattern.is_match(text) {
            return text;
        }
        let end = text.as_bytes().as_ptr_range().end.addr();
        let between_matches = pattern.split(text).inspect(|part| {
            self.search_on(arena, end - part.as_bytes().as_ptr_range().end.addr());
        });
        separated(arena, between_matches, new)
    }

    /// At worst a search goes through all of the pattern for each byte.
    pub(crate) fn steps_for(&self, bytes: usize) -> u64 {
        let count = || positions_in(&proven(regex_syntax::parse(self.source).ok()));
        self.positions.get_or_init(count).saturating_mul(bytes as u64)
    }

    fn search_on(&self, arena: &Arena, bytes_left: usize) {
        arena.take_steps(self.steps_for(bytes_left) / SHARE_OF_A_FURTHER_SEARCH);
    }

    fn found<'a>(&self, captures: &regex::Captures<'a>) -> Option<&'a str> {
        captures.get(usize::from(self.anywhere().captures_len() > 1)).map(|group| group.as_str())
    }

    fn anywhere(&self) -> &Regex {
        self.anywhere.get_or_init(|| proven(Regex::new(self.source).ok()))
    }
}

/// How many places a search can be at in a pattern, with its repetitions written out.
fn positions_in(pattern: &Hir) -> u64 {
    match pattern.kind() {
        HirKind::Literal(literal) => literal.0.len() as u64,
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
        HirKind::Capture(group) => 1 + positions_in(&group.sub),
        HirKind::Repetition(repeated) => {
            let copies = repeated.max.unwrap_or(repeated.min).max(1);
            positions_in(&repeated.sub).saturating_mul(copies.into())
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(positions_in).fold(0, u64::saturating_add)
        }
    }
}
