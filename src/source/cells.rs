//! Many short texts in one buffer.

use std::ops::Range;

/// The cells of a row, or of several rows one after another. An empty cell is absent.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub(super) text: String,
    pub(super) spans: Vec<Range<usize>>,
}

impl Cells {
    /// How many there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// One of them; past the last, an empty one.
    #[inline]
    #[must_use]
    pub fn get(&self, index: usize) -> &str {
        self.spans.get(index).and_then(|span| self.text.get(span.clone())).unwrap_or_default()
    }

    /// Each in turn.
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Adds one.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.push_with(|out| out.push_str(text));
    }

    /// Adds whatever `write` appends.
    #[inline]
    pub fn push_with<T>(&mut self, write: impl FnOnce(&mut String) -> T) -> T {
        let start = self.text.len();
        let result = write(&mut self.text);
        self.spans.push(start..self.text.len());
        result
    }

    pub(crate) fn replace(&mut self, index: usize, text: &str) {
        self.push(text);
        self.spans.swap_remove(index);
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
    }
}
