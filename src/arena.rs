//! Storage for the text and lists that a tool builds. Values borrow from it, so every value is
//! `Copy`, and the storage for one record is reused for the next.
//!
//! It also holds a record to its limits of memory and of steps, since every operation that could
//! go past one has it at hand.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use bumpalo::Bump;

use crate::{Fault, limits};

/// How many bytes a tool may build for each byte of its record, beyond the fixed limit.
const ROOM_A_BYTE: usize = 32;
const SHORTEST_LIST: usize = 8;

/// Where a tool keeps the text and lists that it builds. Making one allocates nothing.
pub struct Arena {
    bump: Bump,
    spare_text: Cell<String>,
    bytes_left: Cell<usize>,
    steps_left: Cell<u64>,
}

impl Default for Arena {
    #[inline]
    fn default() -> Self {
        Self {
            bump: Bump::new(),
            spare_text: Cell::default(),
            bytes_left: Cell::new(usize::MAX),
            steps_left: Cell::new(u64::MAX),
        }
    }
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
        self.bytes_left.set(usize::MAX);
        self.steps_left.set(u64::MAX);
    }

    /// Applies the limits for a record of this size, until it is reset.
    #[inline]
    pub(crate) fn limit_for(&self, record_bytes: usize) {
        self.bytes_left
            .set(limits::MEMORY.get().saturating_add(record_bytes.saturating_mul(ROOM_A_BYTE)));
        self.steps_left.set(limits::STEPS.get() as u64 * 1_000_000);
    }

    /// Ends the run if it may not take this many more steps.
    #[inline(always)]
    pub(crate) fn take_steps(&self, steps: u64) {
        match self.steps_left.get().checked_sub(steps) {
            Some(left) => self.steps_left.set(left),
            None => Fault::TooManySteps.raise(),
        }
    }

    /// The same items, each of which takes a step.
    #[doc(hidden)]
    #[inline(always)]
    pub fn counted<T>(&self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.inspect(|_| self.take_steps(1))
    }

    /// Ends the run if it may not build this much more.
    #[inline(always)]
    pub(crate) fn require_room(&self, bytes: usize) {
        if bytes > self.bytes_left.get() {
            Fault::TooMuchMemory.raise();
        }
    }

    #[inline(always)]
    pub(crate) fn take_room<T>(&self, items: usize) {
        let bytes = items.saturating_mul(size_of::<T>());
        self.require_room(bytes);
        self.bytes_left.update(|left| left - bytes);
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
        self.list_with_room(SHORTEST_LIST)
    }

    #[inline]
    pub(crate) fn list_with_room<T>(&self, items: usize) -> List<'_, T> {
        self.take_room::<T>(items);
        List { items: bumpalo::collections::Vec::with_capacity_in(items, &self.bump), arena: self }
    }

    /// A list of these items.
    #[doc(hidden)]
    #[inline]
    pub fn list_of<T>(&self, items: impl IntoIterator<Item = T>) -> &[T] {
        let items = items.into_iter();
        let mut list = self.list_with_room(items.size_hint().0);
        list.extend(items);
        list.finish()
    }

    #[inline]
    pub(crate) fn copy_of<T: Copy>(&self, items: &[T]) -> &[T] {
        self.take_room::<T>(items.len());
        self.bump.alloc_slice_copy(items)
    }

    #[cfg(feature = "load")]
    #[inline]
    pub(crate) fn keep<T: Copy>(&self, item: T) -> &T {
        self.take_room::<T>(1);
        self.bump.alloc(item)
    }

    #[inline]
    pub(crate) fn copy_of_text(&self, text: &str) -> &str {
        self.take_room::<u8>(text.len());
        self.bump.alloc_str(text)
    }

    #[inline]
    pub(crate) fn filled<T>(&self, length: usize, item_at: impl FnMut(usize) -> T) -> &mut [T] {
        self.take_room::<T>(length);
        self.bump.alloc_slice_fill_with(length, item_at)
    }

    #[inline]
    pub(crate) fn zeros(&self, length: usize) -> &mut [u8] {
        self.filled(length, |_| 0)
    }

    #[inline]
    pub(crate) fn text_of(&self, write: impl FnOnce(&mut String)) -> &str {
        let mut text = self.text();
        write(&mut text);
        text.finish()
    }
}

/// A list under construction.
pub struct List<'a, T> {
    items: bumpalo::collections::Vec<'a, T>,
    arena: &'a Arena,
}

impl<'a, T> List<'a, T> {
    /// Adds an item.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.items.len() == self.items.capacity() {
            self.grow(1);
        }
        self.items.push(item);
    }

    /// Adds some items.
    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }

    /// The finished list.
    #[inline]
    #[must_use]
    pub fn finish(self) -> &'a [T] {
        self.items.into_bump_slice()
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, items: &[T])
    where
        T: Copy,
    {
        if items.len() > self.items.capacity() - self.items.len() {
            self.grow(items.len());
        }
        self.items.extend_from_slice_copy(items);
    }

    pub(crate) fn dedup_by_key<K: PartialEq>(&mut self, key: impl FnMut(&mut T) -> K) {
        self.items.dedup_by_key(key);
    }

    /// What it outgrows stays in the arena, so all of the new room counts.
    #[cold]
    fn grow(&mut self, needed: usize) {
        let further = needed.max(self.items.len()).max(SHORTEST_LIST);
        self.arena.take_room::<T>(self.items.len() + further);
        self.items.reserve_exact(further);
    }
}

impl<T> Deref for List<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A text under construction.
pub struct TextBuilder<'a> {
    text: String,
    arena: &'a Arena,
}

impl<'a> TextBuilder<'a> {
    /// The finished text.
    #[inline]
    pub fn finish(mut self) -> &'a str {
        let finished = self.arena.copy_of_text(&self.text);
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
