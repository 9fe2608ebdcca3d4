//! Reading a record's fields. They are read in key order, so that recording them needs no sorting,
//! with undeclared keys carried in between.

use super::near_miss::typo_distance;
use super::problem::{Shortened, Step};
use super::{ErrorCode, InputType, Problems, Reader, is_absent};
use crate::Arena;
use crate::json::{self, Children, Kind, LongNumbers, Node};

/// A declared input, or a field of one.
pub struct Field<T> {
    /// Its key, which never needs escapes.
    pub name: &'static str,
    /// The key as JSON has it, with its colon.
    pub key: &'static str,
    /// Its place in the spec.
    pub position: usize,
    /// Its place in key order.
    pub slot: usize,
    /// The code for any problem inside it that has none yet.
    pub code: Option<&'static ErrorCode>,
    /// Its type.
    pub ty: T,
}

impl<'a, T: InputType<'a>> Field<T> {
    /// Notes what is wrong with a value that came through the typed API. Returns whether it is
    /// usable.
    #[inline(always)]
    pub fn check(&self, value: Option<&T::Value>, problems: &mut Problems) -> bool {
        let first = problems.count();
        if let Some(value) = value {
            self.ty.check(value, problems);
        }
        if problems.count() > first {
            problems.place(first, self.step());
        }
        problems.count() == first
    }

    /// Reads and records it, with its key.
    #[inline(always)]
    pub(crate) fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<T::Value> {
        self.read_by(
            #[inline(always)]
            |reader| self.ty.read(node, reader),
            reader,
        )
    }

    #[inline(always)]
    pub(crate) fn read_by<V>(
        &self,
        read: impl FnOnce(&mut Reader<'a, '_>) -> Option<V>,
        reader: &mut Reader<'a, '_>,
    ) -> Option<V> {
        reader.recorded.push_str(self.key);
        let first = reader.problems.count();
        let value = read(reader);
        reader.recorded.push(',');
        if value.is_none() {
            reader.problems.place(first, self.step());
        }
        value
    }

    #[inline(always)]
    fn step(&self) -> Step<'static> {
        Step::Field { name: self.name, position: self.position, code: self.code }
    }
}

/// The members of one object. Ask for each declared field once, in key order, then
/// [`close`](Self::close) it. A method that returns `None` has noted a problem.
pub struct Fields<'a, Places> {
    members: Children<'a>,
    /// Places among the members, since an array of nodes is slow to move.
    declared: Places,
    /// In key order, and how many of them have been recorded. Most records have none.
    undeclared: &'a [(&'a str, Node<'a>)],
    carried: usize,
}

impl<'a, Places: AsMut<[u32]>> Fields<'a, Places> {
    /// Sorts an object's members by `index_of`, which gives a declared key's place in key order.
    /// `declared` has a zero for each declared field.
    #[inline(always)]
    pub fn open(
        node: Node<'a>,
        reader: &mut Reader<'a, '_>,
        mut declared: Places,
        index_of: impl Fn(&[u8]) -> usize,
    ) -> Option<Self> {
        if node.kind() != Kind::Object {
            return reader.reject(node, "is not an object with named fields");
        }
        let members = node.children();
        let count = declared.as_mut().len();
        let mut has_undeclared = false;
        let mut rest = members.clone();
        while let (place, Some(key)) = (rest.place(), rest.next_key()) {
            match declared.as_mut().get_mut(index_of(key)) {
                Some(slot) => *slot = place,
                None => has_undeclared = true,
            }
        }
        let undeclared = if has_undeclared {
            others(node, &|key| index_of(key) >= count, reader.arena)
        } else {
            &[]
        };
        reader.recorded.push('{');
        Some(Self { members, declared, undeclared, carried: 0 })
    }

    /// Reads a field that must be there.
    #[inline(always)]
    pub fn required<T: InputType<'a>>(
        &mut self,
        field: &Field<T>,
        reader: &mut Reader<'a, '_>,
    ) -> Option<T::Value> {
        let node = self.take(field, true, reader)??;
        field.read(node, reader)
    }

    /// Reads a field that may be absent.
    #[inline(always)]
    pub fn optional<T: InputType<'a>>(
        &mut self,
        field: &Field<T>,
        reader: &mut Reader<'a, '_>,
    ) -> Option<Option<T::Value>> {
        match self.take(field, false, reader)? {
            Some(node) => field.read(node, reader).map(Some),
            None => Some(None),
        }
    }

    /// Reads a field, or `default` if it is absent.
    #[inline(always)]
    pub fn or<T: InputType<'a>>(
        &mut self,
        default: Node<'a>,
        field: &Field<T>,
        reader: &mut Reader<'a, '_>,
    ) -> Option<T::Value> {
        let node = self.take(field, false, reader)?;
        field.read(node.unwrap_or(default), reader)
    }

    /// Ends the record.
    #[inline(always)]
    pub fn close(self, reader: &mut Reader<'a, '_>) {
        if !self.undeclared.is_empty() {
            carry(self.undeclared.get(self.carried..).unwrap_or_default(), None, reader.recorded);
        }
        json::close(reader.recorded, '}');
    }

    /// The member for a field, unless it is absent.
    #[inline(always)]
    pub(crate) fn take<T: InputType<'a>>(
        &mut self,
        field: &Field<T>,
        required: bool,
        reader: &mut Reader<'a, '_>,
    ) -> Option<Option<Node<'a>>> {
        let node = self
            .members
            .at(*self.declared.as_mut().get(field.slot)?)
            .filter(|member| !is_absent(*member));
        if !self.undeclared.is_empty() {
            std::hint::cold_path();
            self.carried +=
                carry(self.undeclared.get(self.carried..)?, Some(field.name), reader.recorded);
        }
        if node.is_none() && (required || !self.undeclared.is_empty()) {
            std::hint::cold_path();
            allow_absence(field.name, field.step(), required, self.undeclared, reader.problems)?;
        }
        Some(node)
    }
}

/// The undeclared members, in key order.
fn others<'a>(
    object: Node<'a>,
    is_undeclared: &dyn Fn(&[u8]) -> bool,
    arena: &'a Arena,
) -> &'a [(&'a str, Node<'a>)] {
    let mut members = arena.list();
    members.extend(object.children().filter(|(key, _)| is_undeclared(key.as_bytes())));
    members.sort_unstable_by(|(left, _), (right, _)| json::key_order(left, right));
    members.finish()
}

/// Records the members that sort before `next_declared`, and returns how many those are.
fn carry(
    members: &[(&str, Node<'_>)],
    next_declared: Option<&str>,
    recorded: &mut String,
) -> usize {
    // A declared name is ASCII, against which byte order and key order agree.
    let before = members.iter().take_while(|(key, _)| next_declared.is_none_or(|name| *key < name));
    before.fold(0, |count, (key, member)| {
        json::write_string(recorded, key);
        recorded.push(':');
        json::write_canonical(recorded, *member, LongNumbers::KeepDigits);
        recorded.push(',');
        count + 1
    })
}

fn allow_absence(
    name: &str,
    step: Step<'_>,
    required: bool,
    undeclared: &[(&str, Node<'_>)],
    problems: &mut Problems,
) -> Option<()> {
    let first = problems.count();
    let typo =
        undeclared.iter().filter_map(|(key, _)| Some((typo_distance(key, name)?, *key))).min();
    match typo.map(|(_, key)| Shortened(key)) {
        Some(key) => problems
            .note(format_args!("is absent, and {key} is not an input: did you mean {name}?")),
        None if required => problems.note("is required"),
        None => return Some(()),
    }
    problems.place(first, step);
    None
}
