//! Inputs that hold many values of one type: lists, and objects keyed by data.

use std::collections::BTreeSet;

use super::problem::{Shortened, Step};
use super::scalar::within;
use super::{InputType, Problems, Reader, is_absent};
use crate::builtin::Entry;
use crate::json::{self, Kind, Node};

/// How many of one collection's bad items a refusal spells out.
const MOST_REPORTED: usize = 20;

/// Places the problems of a collection's items, and keeps a long list of them short.
#[derive(Default)]
struct BadItems {
    count: usize,
}

impl BadItems {
    #[inline(always)]
    fn add(&mut self, first: usize, step: Step<'_>, problems: &mut Problems) {
        if problems.count() > first {
            self.count += 1;
            if self.count <= MOST_REPORTED {
                problems.place(first, step)
            } else {
                problems.truncate(first)
            }
        }
    }

    /// `None` if the collection has any problem.
    fn finish(self, length: Result<(), String>, problems: &mut Problems) -> Option<()> {
        if self.count > MOST_REPORTED {
            problems.note(format_args!(
                "has {} unusable items, of which the first {MOST_REPORTED} are named",
                self.count
            ));
        }
        length.map_err(|cause| problems.note(cause)).ok().filter(|()| self.count == 0)
    }
}

/// A list.
pub struct ListType<T> {
    /// The items' type.
    pub item: T,
    /// The fewest items.
    pub min: usize,
    /// The most items.
    pub max: usize,
}

impl<'a, T: InputType<'a, Value: 'a>> InputType<'a> for ListType<T> {
    type Value = &'a [T::Value];

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Self::Value> {
        if node.kind() != Kind::Array {
            return reader.reject(node, "is not a list");
        }
        let length = node.children().count();
        if let Err(cause) = within(length, self.min, self.max, "items") {
            return reader.reject(node, cause);
        }
        let mut items = reader.arena.list_with_room(length);
        let mut bad = BadItems::default();
        reader.recorded.push('[');
        for (index, (_, item)) in node.children().enumerate() {
            let first = reader.problems.count();
            if is_absent(item) {
                reader.recorded.push_str("null");
                reader.problems.note("is required");
            } else if let Some(item) = self.item.read(item, reader) {
                items.push(item);
            }
            reader.recorded.push(',');
            bad.add(first, Step::Item(index), reader.problems);
        }
        json::close(reader.recorded, ']');
        bad.finish(Ok(()), reader.problems).map(|()| items.finish())
    }

    fn check(&self, items: &Self::Value, problems: &mut Problems) {
        let mut bad = BadItems::default();
        for (index, item) in items.iter().enumerate() {
            let first = problems.count();
            self.item.check(item, problems);
            bad.add(first, Step::Item(index), problems);
        }
        bad.finish(within(items.len(), self.min, self.max, "items"), problems);
    }
}

/// An object whose keys are data. It reads to its entries, sorted by key.
pub struct MapType<T> {
    /// The values' type.
    pub item: T,
    /// The fewest entries.
    pub min: usize,
    /// The most entries.
    pub max: usize,
}

fn twice_once_trimmed<'a>(members: &[(&'a str, Node<'a>)]) -> Option<&'a str> {
    if members.iter().all(|(key, _)| key.trim().len() == key.len()) {
        return None;
    }
    let mut seen = BTreeSet::new();
    members.iter().map(|(key, _)| key.trim()).find(|key| !seen.insert(*key))
}

/// A rule sees the keys trimmed, and they are recorded as they were given.
impl<'a, T: InputType<'a, Value: 'a>> InputType<'a> for MapType<T> {
    type Value = &'a [Entry<&'a str, T::Value>];

    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Self::Value> {
        if node.kind() != Kind::Object {
            return reader.reject(node, "is not an object");
        }
        let present = node.children().filter(|(_, member)| !is_absent(*member));
        let mut members: Vec<_> = present.collect();
        members.sort_unstable_by(|(left, _), (right, _)| json::key_order(left, right));
        if let Some(key) = twice_once_trimmed(&members) {
            let cause = format_args!("has the key {} twice, with different spaces", Shortened(key));
            return reader.reject(node, cause);
        }

        let (mut entries, mut bad) = (reader.arena.list(), BadItems::default());
        reader.recorded.push('{');
        for (position, &(key, member)) in members.iter().enumerate() {
            let first = reader.problems.count();
            json::write_string(reader.recorded, key);
            reader.recorded.push(':');
            entries.extend(
                self.item.read(member, reader).map(|value| Entry { key: key.trim(), value }),
            );
            reader.recorded.push(',');
            bad.add(first, Step::Field { name: key, position, code: None }, reader.problems);
        }
        json::close(reader.recorded, '}');
        entries.sort_unstable_by_key(|entry| entry.key);
        bad.finish(within(members.len(), self.min, self.max, "entries"), reader.problems)
            .map(|()| entries.finish())
    }

    fn check(&self, entries: &Self::Value, problems: &mut Problems) {
        let mut bad = BadItems::default();
        for (position, entry) in entries.iter().enumerate() {
            let first = problems.count();
            self.item.check(&entry.value, problems);
            bad.add(first, Step::Field { name: entry.key, position, code: None }, problems);
        }
        if !entries.is_sorted_by(|earlier, later| earlier.key < later.key) {
            problems.note("must be sorted by key, with no key twice");
        }
        bad.finish(within(entries.len(), self.min, self.max, "entries"), problems);
    }
}
