//! Lists: access, joining, and everything that orders by a key, in n log n.

use std::cmp::Ordering;

use super::Entry;
use crate::Arena;
use crate::arena::List;
use crate::numeric::{Integer, shift_point, try_cast};

/// How many items it has.
#[inline]
pub fn length<T>(items: &[T]) -> u64 {
    items.len() as u64
}

/// Of the items that it is given, the first with the least or the greatest key.
pub struct Best<K, V> {
    wanted: Ordering,
    kept: Option<(K, V)>,
}

impl<K: Ord, V> Best<K, V> {
    /// A search for the least key.
    #[inline]
    #[must_use]
    pub fn least() -> Self {
        Self { wanted: Ordering::Less, kept: None }
    }

    /// A search for the greatest key.
    #[inline]
    #[must_use]
    pub fn greatest() -> Self {
        Self { wanted: Ordering::Greater, kept: None }
    }

    /// Offers an item under its key.
    #[inline]
    pub fn push(&mut self, (key, item): (K, V)) {
        if self.kept.as_ref().is_none_or(|(best, _)| key.cmp(best) == self.wanted) {
            self.kept = Some((key, item));
        }
    }

    /// The item, if there was any.
    #[inline]
    pub fn finish(self) -> Option<V> {
        self.kept.map(|(_, item)| item)
    }
}

/// An entry of a map, in the form that a back end has it.
pub trait Keyed: Copy {
    /// Its key.
    type Key: Ord;
    /// Its value.
    type Value;

    /// Both of them.
    fn entry(self) -> Entry<Self::Key, Self::Value>;
}

impl<K: Ord + Copy, V: Copy> Keyed for Entry<K, V> {
    type Key = K;
    type Value = V;

    #[inline(always)]
    fn entry(self) -> Self {
        self
    }
}

/// The item at an index from zero.
#[inline]
pub fn item<T: Copy>(items: &[T], index: impl Integer) -> Option<T> {
    items.get(usize::try_from(try_cast::<u64>(index)?).ok()?).copied()
}

/// The value under a key. The entries are sorted by key.
#[inline]
pub fn lookup<E: Keyed>(entries: &[E], key: E::Key) -> Option<E::Value> {
    let place = entries.binary_search_by(|entry| entry.entry().key.cmp(&key)).ok()?;
    entries.get(place).map(|entry| entry.entry().value)
}

/// The value under the key that is this number, however the key spells it. Only a key that is
/// spelt as `number` is can be found without going through the entries.
pub fn lookup_number<E: Keyed<Key: AsRef<str> + Copy>>(
    entries: &[E],
    number: E::Key,
) -> Option<E::Value> {
    lookup(entries, number).or_else(|| {
        let wanted = clean_number(number.as_ref())?;
        let mut entries = entries.iter().map(|entry| entry.entry());
        let found =
            entries.find(|entry| clean_number(entry.key.as_ref()).as_ref() == Some(&wanted));
        found.map(|entry| entry.value)
    })
}

fn clean_number(text: &str) -> Option<String> {
    shift_point(text, 0).ok()
}

/// Where an item first occurs.
pub fn position<T: PartialEq>(items: &[T], wanted: T) -> Option<u64> {
    position_among(items.iter(), &wanted)
}

#[inline]
pub(crate) fn position_among<'i, T: PartialEq + 'i>(
    mut items: impl Iterator<Item = &'i T>,
    wanted: &T,
) -> Option<u64> {
    items.position(|item| item == wanted).map(|index| index as u64)
}

/// The items from `start` up to, but without, `end`; fewer where the list ends first.
pub fn slice<T>(items: &[T], start: u64, end: u64) -> &[T] {
    let within = |index: u64| index.min(items.len() as u64) as usize;
    items.get(within(start)..within(end)).unwrap_or_default()
}

/// The parts, one after another.
#[inline]
pub fn concat<'a, T: Copy>(arena: &'a Arena, parts: &[&[T]]) -> &'a [T] {
    let mut joined = arena.list_with_room(parts.iter().map(|part| part.len()).sum());
    for part in parts {
        joined.extend_from_slice(part);
    }
    joined.finish()
}

/// Last to first.
pub fn reverse<'a, T: Copy>(arena: &'a Arena, items: &[T]) -> &'a [T] {
    arena.list_of(items.iter().rev().copied())
}

/// The values by rising key. Equal keys keep their order.
pub fn sorted<'a, K: Ord, V: Copy>(arena: &'a Arena, mut pairs: List<'_, (K, V)>) -> &'a [V] {
    sort(&mut pairs);
    arena.list_of(pairs.iter().map(|(_, value)| *value))
}

/// The first value with each key, in their given order.
pub fn distinct<'a, K: Ord, V: Copy>(arena: &'a Arena, pairs: List<'_, (K, V)>) -> &'a [V] {
    let mut firsts = arena.list();
    firsts.extend(pairs.iter().enumerate().map(|(index, (key, value))| (key, (index, *value))));
    sort(&mut firsts);
    firsts.dedup_by_key(|(key, _)| *key);
    firsts.sort_unstable_by_key(|(_, (index, _))| *index);
    arena.list_of(firsts.iter().map(|(_, (_, value))| *value))
}

/// The first value with each key, sorted by key.
pub fn keyed<'a, K: Ord + Copy, V: Copy>(
    arena: &'a Arena,
    mut pairs: List<'_, (K, V)>,
) -> &'a [Entry<K, V>] {
    sort(&mut pairs);
    pairs.dedup_by_key(|(key, _)| *key);
    arena.list_of(pairs.iter().map(|&(key, value)| Entry { key, value }))
}

/// All the values with each key, sorted by key.
pub fn grouped<'a, K: Ord + Copy, V: Copy>(
    arena: &'a Arena,
    mut pairs: List<'_, (K, V)>,
) -> &'a [Entry<K, &'a [V]>] {
    sort(&mut pairs);
    let mut values = arena.list_of(pairs.iter().map(|(_, value)| *value));
    let groups = pairs.chunk_by(|(left, _), (right, _)| left == right);
    arena.list_of(groups.filter_map(|group| {
        Some(Entry { key: group.first()?.0, value: values.split_off(..group.len())? })
    }))
}

/// The members of a JSON object, in the order of RFC 8785.
pub fn in_json_order<'a, K: AsRef<str> + Copy, V: Copy>(
    arena: &'a Arena,
    mut members: List<'_, (K, V)>,
) -> &'a [Entry<K, V>] {
    members.sort_by(|(left, _), (right, _)| crate::json::key_order(left.as_ref(), right.as_ref()));
    arena.list_of(members.iter().map(|&(key, value)| Entry { key, value }))
}

fn sort<K: Ord, V>(pairs: &mut [(K, V)]) {
    pairs.sort_by(|(left, _), (right, _)| left.cmp(right));
}
