//! Lists: access, joining, and everything that orders by a key, in n log n.

use super::Entry;
use crate::Arena;
use crate::arena::List;
use crate::numeric::{Integer, shift_point, try_cast};

/// How many items it has.
#[inline]
pub fn length<T>(items: &[T]) -> u64 {
    items.len() as u64
}

/// Keeps `key` if it is below the least so far, and says whether it was.
#[inline]
pub fn lowers<K: Ord>(least: &mut Option<K>, key: K) -> bool {
    least.as_ref().is_none_or(|least| key < *least).then(|| *least = Some(key)).is_some()
}

/// Keeps `key` if it is above the greatest so far, and says whether it was.
#[inline]
pub fn raises<K: Ord>(greatest: &mut Option<K>, key: K) -> bool {
    greatest
        .as_ref()
        .is_none_or(|greatest| key > *greatest)
        .then(|| *greatest = Some(key))
        .is_some()
}

/// The item at an index from zero.
#[inline]
pub fn item<T: Copy>(items: &[T], index: impl Integer) -> Option<T> {
    items.get(usize::try_from(try_cast::<u64>(index)?).ok()?).copied()
}

/// The value under a key. The entries are sorted by key.
#[inline]
pub fn lookup<K: Ord, V: Copy>(entries: &[Entry<K, V>], key: K) -> Option<V> {
    entries
        .get(entries.binary_search_by(|entry| entry.key.cmp(&key)).ok()?)
        .map(|entry| entry.value)
}

/// The value under the key that is this number, however the key spells it. Only a key that is
/// spelt as `number` is can be found without going through the entries.
pub fn lookup_number<V: Copy>(entries: &[Entry<&str, V>], number: &str) -> Option<V> {
    lookup(entries, number).or_else(|| {
        let wanted = clean_number(number)?;
        let found = entries.iter().find(|entry| clean_number(entry.key).as_ref() == Some(&wanted));
        found.map(|entry| entry.value)
    })
}

fn clean_number(text: &str) -> Option<String> {
    shift_point(text, 0).ok()
}

/// Where an item first occurs.
pub fn position<T: PartialEq>(items: &[T], wanted: T) -> Option<u64> {
    items.iter().position(|item| *item == wanted).map(|index| index as u64)
}

/// The items from `start` up to, but without, `end`; fewer where the list ends first.
pub fn slice<T>(items: &[T], start: u64, end: u64) -> &[T] {
    let within = |index: u64| index.min(items.len() as u64) as usize;
    items.get(within(start)..within(end)).unwrap_or_default()
}

/// The parts, one after another.
#[inline]
pub fn concat<'a, T: Copy>(arena: &'a Arena, parts: &[&[T]]) -> &'a [T] {
    let mut joined = arena.list();
    joined.reserve_exact(parts.iter().map(|part| part.len()).sum());
    parts.iter().for_each(|part| joined.extend_from_slice_copy(part));
    joined.into_bump_slice()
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
pub fn in_json_order<'a, V>(mut members: List<'a, (&'a str, V)>) -> &'a [(&'a str, V)] {
    members.sort_by(|(left, _), (right, _)| crate::json::key_order(left, right));
    members.into_bump_slice()
}

fn sort<K: Ord, V>(pairs: &mut [(K, V)]) {
    pairs.sort_by(|(left, _), (right, _)| left.cmp(right));
}
