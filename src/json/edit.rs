//! Changing a document in place, by dotted path. Its root is an object.

use super::document::{Document, Kind, Node, Span};

impl Document {
    /// An object with no members.
    #[must_use]
    pub fn object() -> Self {
        let mut document = Self::default();
        document.push("", Kind::Object, "");
        document
    }

    /// Drops the member at a path, if there is one, and each object around it that this leaves
    /// empty.
    pub fn remove(&mut self, path: &str) {
        self.remove_inside(0, path);
    }

    /// Returns how many slots went.
    fn remove_inside(&mut self, object: usize, path: &str) -> Option<usize> {
        let mut member = object + 1;
        while member < self.end_of(object) && self.slots.get(object)?.kind == Kind::Object {
            let end = self.end_of(member);
            let inside = match path.strip_prefix(self.slots.get(member)?.key.of(&self.text)) {
                Some("") => Some(self.slots.drain(member + 1..end).len()),
                Some(rest) => {
                    rest.strip_prefix('.').and_then(|rest| self.remove_inside(member, rest))
                }
                None => None,
            };
            if let Some(inside) = inside {
                let is_empty = member + 1 + inside == end;
                let removed =
                    inside + self.slots.drain(member..member + usize::from(is_empty)).len();
                self.resize(object, -(removed as isize));
                return Some(removed);
            }
            member = end;
        }
        None
    }

    /// Puts a copy of `value` at a path, with an object for each step before the last.
    pub fn set(&mut self, path: &str, value: Node<'_>) {
        self.set_inside(0, path, value);
    }

    /// Returns how many slots more there are.
    fn set_inside(&mut self, object: usize, path: &str, value: Node<'_>) -> isize {
        let (key, rest) =
            path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let (existing, end) = (self.member(object, key), self.end_of(object));
        let (member, mut grown) = (existing.unwrap_or(end), 0);
        if rest.is_none()
            || existing
                .and_then(|at| self.slots.get(at))
                .is_none_or(|slot| slot.kind != Kind::Object)
        {
            let replaced = member..existing.map_or(member, |member| self.end_of(member));
            let replaced = self.slots.drain(replaced).len();
            let before = self.slots.len();
            self.push_copy(key, if rest.is_some() { Node::EMPTY_OBJECT } else { value });
            let added = self.slots.len() - before;
            self.slots.get_mut(member..).unwrap_or_default().rotate_right(added);
            grown = added as isize - replaced as isize;
        }
        grown += rest.map_or(0, |rest| self.set_inside(member, rest, value));
        self.resize(object, grown);
        grown
    }

    /// Gives `change` the text of each string, number or cell at a path that passes through any
    /// lists, and makes a cell of what it returns.
    pub(crate) fn rewrite(&mut self, path: &str, change: &mut dyn FnMut(&str) -> Option<String>) {
        self.rewrite_at(0, Some(path), change);
    }

    fn rewrite_at(
        &mut self,
        at: usize,
        path: Option<&str>,
        change: &mut dyn FnMut(&str) -> Option<String>,
    ) {
        let Some(slot) = self.slots.get(at).copied() else { return };
        match (slot.kind, path) {
            (Kind::Object, Some(path)) => {
                let (key, rest) =
                    path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
                self.member(at, key)
                    .into_iter()
                    .for_each(|member| self.rewrite_at(member, rest, change));
            }
            (Kind::Array, _) | (Kind::Object, None) => {
                let mut item = at + 1;
                while item < self.end_of(at) {
                    self.rewrite_at(item, path, change);
                    item = self.end_of(item);
                }
            }
            (Kind::String | Kind::Number | Kind::Cell, None) => {
                change(slot.text.of(&self.text)).into_iter().for_each(|text| self.fill(at, &text));
            }
            _ => {}
        }
    }

    /// Makes a cell of the scalar in a slot.
    pub(crate) fn fill(&mut self, at: usize, text: &str) {
        let text = self.store(text);
        if let Some(slot) = self.slots.get_mut(at) {
            (slot.kind, slot.text) = (Kind::Cell, text);
        }
    }

    fn member(&self, object: usize, key: &str) -> Option<usize> {
        let members = std::iter::successors(Some(object + 1), |member| Some(self.end_of(*member)));
        let mut members = members.take_while(|member| *member < self.end_of(object));
        members.find(|member| {
            self.slots.get(*member).is_some_and(|slot| slot.key.of(&self.text) == key)
        })
    }

    fn end_of(&self, at: usize) -> usize {
        at + 1 + self.slots.get(at).map_or(0, |slot| slot.descendants as usize)
    }

    /// A container that has changed is no longer its source text.
    fn resize(&mut self, container: usize, by: isize) {
        if let Some(slot) = self.slots.get_mut(container) {
            (slot.descendants, slot.text) =
                (slot.descendants.wrapping_add_signed(by as i32), Span::EMPTY);
        }
    }
}

/// Filling in a skeleton, which is how a table's row becomes a record without its keys being
/// written again.
#[cfg(feature = "tables")]
impl Document {
    pub(crate) fn slot_at(&self, path: &str) -> Option<usize> {
        path.split('.').try_fold(0, |object, key| self.member(object, key))
    }

    /// Becomes a copy of `skeleton` that holds `row` too. Returns where `row` starts in its text.
    #[inline]
    pub(crate) fn start_from(&mut self, skeleton: &Self, row: &str) -> u32 {
        self.slots.clone_from(&skeleton.slots);
        self.text.clone_from(&skeleton.text);
        self.text.push_str(row);
        self.text.push_str(super::parse::PADDING);
        skeleton.text.len() as u32
    }

    /// Points a cell at a part of the text.
    #[inline]
    pub(crate) fn point(&mut self, at: usize, start: u32, end: u32) {
        self.slots.get_mut(at).into_iter().for_each(|slot| slot.text = Span { start, end });
    }

    /// Makes an object count as absent.
    pub(crate) fn blank(&mut self, at: usize) {
        self.slots.get_mut(at).into_iter().for_each(|slot| slot.kind = Kind::Null);
    }
}
