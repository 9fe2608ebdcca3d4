//! Storage for the text and lists that a tool builds. Values borrow from it, so every value is
//! `Copy`, and the storage for one record is reused for the next.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use bumpalo::Bump;

/// Where a tool keeps the text and lists that it builds. Making one allocates nothing.
#[derive(Default)]
pub struct Arena {
    bump: Bump,
    spare_text: Cell<String>,
}

impl Arena {
    /// An empty arena.
    #[inline]
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Frees everything in it, and keeps the memory.
    #[inline]
    pub fn reset(&mut self) {
        self.bump.reset();
    }

    /// Starts a text.
    #[doc(hidden)]
    #[inline]
    pub fn text(&self) -> TextBuilder<'_> {
        TextBuilder { text: self.spare_text.take(), arena: self }
    }

    /// Starts a list.
    #[doc(hidden)]
    #[inline]
    pub fn list<T>(&self) -> List<'_, T> {
        List::with_capacity_in(8, &self.bump)
    }

    /// A list of these items.
    #[doc(hidden)]
    #[inline]
    pub fn list_of<T>(&self, items: impl IntoIterator<Item = T>) -> &[T] {
        List::from_iter_in(items, &self.bump).into_bump_slice()
    }

    #[inline]
    pub(crate) fn copy_of<T: Copy>(&self, items: &[T]) -> &[T] {
        self.bump.alloc_slice_copy(items)
    }

    #[inline]
    pub(crate) fn filled<T>(&self, length: usize, item_at: impl FnMut(usize) -> T) -> &[T] {
        self.bump.alloc_slice_fill_with(length, item_at)
    }

    #[inline]
    pub(crate) fn zeros(&self, length: usize) -> &mut [u8] {
        self.bump.alloc_slice_fill_copy(length, 0)
    }

    #[inline]
    pub(crate) fn text_of(&self, write: impl FnOnce(&mut String)) -> &str {
        let mut text = self.text();
        write(&mut text);
        text.finish()
    }
}

/// A list under construction.
pub type List<'a, T> = bumpalo::collections::Vec<'a, T>;

/// A text under construction.
pub struct TextBuilder<'a> {
    text: String,
    arena: &'a Arena,
}

impl<'a> TextBuilder<'a> {
    /// The finished text.
    #[inline]
    pub fn finish(mut self) -> &'a str {
        let finished = self.arena.bump.alloc_str(&self.text);
        self.text.clear();
        self.arena.spare_text.set(self.text);
        finished
    }
}

impl Deref for TextBuilder<'_> {
    type Target = String;

    #[inline]
    fn deref(&self) -> &String {
        &self.text
    }
}

impl DerefMut for TextBuilder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut String {
        &mut self.text
    }
}
