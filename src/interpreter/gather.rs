//! Building lists and maps from the items that statements push.

use rulemint_build::ir::{Arrangement, Expr, SortKey, Statement};

use super::frame::{Action, Flow, Frame, Operand, run_all};
use super::translator::Translator;
use super::value::Value;
use crate::Arena;
use crate::arena::List;
use crate::builtin::Entry;
use crate::builtin::list::{self, Best};

/// The steps of sorting for each item, as if its key were compared this often.
const COMPARISONS_AN_ITEM: u64 = 24;

/// The items so far.
pub enum Gathering<'a> {
    Items(List<'a, Value<'a>>),
    /// Each with its key.
    Pairs(List<'a, (Value<'a>, Value<'a>)>),
    Best(Best<Value<'a>, Value<'a>>),
}

impl<'a> Gathering<'a> {
    #[inline]
    fn new(arrangement: Arrangement, arena: &'a Arena) -> Self {
        match arrangement {
            Arrangement::AsGiven => Self::Items(arena.list()),
            Arrangement::Least => Self::Best(Best::least()),
            Arrangement::Greatest => Self::Best(Best::greatest()),
            _ => Self::Pairs(arena.list()),
        }
    }

    #[inline]
    fn finish(self, arrangement: Arrangement, arena: &'a Arena) -> Value<'a> {
        match (self, arrangement) {
            (Self::Items(items), _) => Value::Parts(items.finish()),
            (Self::Best(best), _) => Value::optional(best.finish()),
            (Self::Pairs(pairs), Arrangement::Distinct) => {
                Value::Parts(list::distinct(arena, pairs))
            }
            (Self::Pairs(pairs), Arrangement::Keyed) => {
                map(list::keyed(arena, pairs), |value| value, arena)
            }
            (Self::Pairs(pairs), Arrangement::Grouped) => {
                map(list::grouped(arena, pairs), Value::Parts, arena)
            }
            (Self::Pairs(pairs), Arrangement::JsonMembers) => {
                map(list::in_json_order(arena, pairs), |value| value, arena)
            }
            (Self::Pairs(pairs), _) => Value::Parts(list::sorted(arena, pairs)),
        }
    }
}

fn map<'a, V: Copy>(
    entries: &[Entry<Value<'a>, V>],
    value: impl Fn(V) -> Value<'a>,
    arena: &'a Arena,
) -> Value<'a> {
    Value::Parts(
        arena
            .list_of(entries.iter().map(|entry| Value::pair(entry.key, value(entry.value), arena))),
    )
}

impl<'a> Frame<'a, '_> {
    #[inline(always)]
    fn push(&mut self, key: Value<'a>, item: Value<'a>) {
        match &mut self.gathering {
            Some(Gathering::Items(items)) => items.push(item),
            Some(Gathering::Pairs(pairs)) => pairs.push((key, item)),
            Some(Gathering::Best(best)) => best.push((key, item)),
            None => unreachable!("an item is pushed with nothing to gather it"),
        }
    }
}

/// One key, or several as one value.
struct Keys(Vec<(Operand, bool)>);

impl Keys {
    #[inline(always)]
    fn get<'a>(&self, frame: &mut Frame<'a, '_>) -> Flow<Value<'a>> {
        if let [(only, false)] = self.0.as_slice() {
            return only.get(frame);
        }
        let mut keys = frame.arena.list_with_room(self.0.len());
        for (key, descends) in &self.0 {
            let key = key.get(frame)?;
            keys.push(if *descends { Value::Descending(frame.arena.keep(key)) } else { key });
        }
        Ok(Value::Parts(keys.finish()))
    }
}

impl Translator {
    pub fn gather(&mut self, arrangement: Arrangement, statements: &[Statement]) -> Operand {
        let actions = self.scoped_statements(statements);
        Operand::code(move |frame| {
            let outer = frame.gathering.replace(Gathering::new(arrangement, frame.arena));
            run_all(&actions, frame)?;
            let gathered = std::mem::replace(&mut frame.gathering, outer);
            Ok(crate::builtin::proven(gathered).finish(arrangement, frame.arena))
        })
    }

    pub fn push(&mut self, keys: &[SortKey], item: &Expr) -> Action {
        if keys.is_empty() {
            let item = self.operand(item);
            return Action::code(move |frame| {
                let item = item.get(frame)?;
                frame.push(Value::Absent, item);
                Ok(())
            });
        }
        self.operations += COMPARISONS_AN_ITEM * keys.len() as u64;
        let keys = Keys(keys.iter().map(|key| (self.operand(&key.value), key.descends)).collect());
        let item = self.operand(item);
        Action::code(move |frame| {
            let key = keys.get(frame)?;
            let item = item.get(frame)?;
            key.go_through(frame.arena);
            frame.push(key, item);
            Ok(())
        })
    }

    pub fn push_present(&mut self, item: &Expr) -> Action {
        let item = self.operand(item);
        Action::code(move |frame| {
            let item = item.get(frame)?;
            if item.is_present() {
                frame.push(Value::Absent, item);
            }
            Ok(())
        })
    }
}
