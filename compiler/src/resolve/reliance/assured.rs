//! The operations that can fail, and when their operands' declarations and guards rule that out.

use super::magnitude::Magnitude;
use super::{Function, Guard, Reliance, measured};
use crate::model::{Declared, Length, Range};
use crate::source::Name;
use crate::syntax::ast::{Expr, ExprKind, Operator, TypeKind, TypeSyntax};

// These are not the checker's limits, even where they are equal. Those may be raised, and a change
// here would change receipts.

/// A greater exponent or shift, or longer bytes, may need an error to keep the result narrow
/// enough.
const LARGEST_GROWTH: u64 = 4096;
const WIDEST_PADDING: u64 = 1_000_000;
const LONGEST_RANGE: u64 = 100_000_000;

impl Reliance<'_> {
    /// Whether a call has a result.
    pub(super) fn is_total(&mut self, name: &Name, arguments: &[Expr]) -> bool {
        if let Some(function) = self.function(&name.text) {
            return function == Function::Total;
        }
        match (name.text.as_str(), arguments) {
            ("first" | "last" | "min" | "max", [list]) => self.has_items(list, 1),
            ("date", [_, _, _]) | ("find" | "position" | "add_months", _) => false,
            ("slice", [_, places @ ..]) | ("bit_and" | "bit_or" | "bit_xor", places) => {
                places.iter().all(|place| self.is_never_negative(place))
            }
            ("sqrt" | "root", [radicand, ..]) => self.is_never_negative(radicand),
            ("shift_left" | "shift_right", [_, bits]) => self.is_up_to(bits, LARGEST_GROWTH),
            ("pad_left" | "pad_right", [_, width, _]) => self.is_up_to(width, WIDEST_PADDING),
            ("to_integer", [bytes]) => {
                let length = self.length(bytes);
                length == Length::ANY || length.max <= LARGEST_GROWTH
            }
            ("to_bytes", [number, length]) => match &length.kind {
                ExprKind::Number { units, .. } if let Ok(bytes) = u16::try_from(units) => {
                    self.is_within(number, &Range::of_bits(8 * u64::from(bytes), false))
                }
                _ => false,
            },
            _ => true,
        }
    }

    pub(super) fn is_plain_exponent(&self, exponent: &Expr) -> bool {
        matches!(exponent.kind, ExprKind::Number { .. }) || self.is_up_to(exponent, LARGEST_GROWTH)
    }

    pub(super) fn is_short_range(&self, low: &Expr, high: &Expr) -> bool {
        [low, high].iter().all(|end| self.is_up_to(end, LONGEST_RANGE))
    }

    /// Whether a number fits a type such as `u64`.
    pub(super) fn fits(&self, number: &Expr, ty: &TypeSyntax) -> bool {
        let TypeKind::Named(name, _) = &ty.kind else { return false };
        match name.text.split_at_checked(1).map(|(sign, bits)| (sign, bits.parse::<u16>())) {
            Some((sign @ ("u" | "i"), Ok(bits @ 1..))) => {
                self.is_within(number, &Range::of_bits(bits.into(), sign == "i"))
            }
            _ => false,
        }
    }

    pub(super) fn is_nonzero(&self, syntax: &Expr) -> bool {
        if self.magnitude(syntax).is_some_and(|magnitude| !magnitude.range.has_zero()) {
            return true;
        }
        match &syntax.kind {
            ExprKind::Binary(Operator::Multiply, left, right) => {
                self.is_nonzero(left) && self.is_nonzero(right)
            }
            ExprKind::Binary(Operator::Power, base, _) => self.is_nonzero(base),
            _ if let Some(list) = measured(syntax) => self.has_items(list, 1),
            _ => self.is_guarded_nonzero(syntax) || self.inputs_in(syntax).is_empty(),
        }
    }

    pub(super) fn is_in_bounds(&self, collection: &Expr, key: &Expr) -> bool {
        match &key.kind {
            ExprKind::Binary(Operator::Subtract, index, back)
                if self.is_within(back, &Range::point(1)) =>
            {
                let is_its_length =
                    measured(index).is_some_and(|list| self.is_same(list, collection));
                is_its_length && self.has_items(collection, 1)
                    || self.is_index_of(index, collection) && self.is_guarded_nonzero(index)
            }
            _ if self.is_index_of(key, collection) => true,
            _ if let Some(Declared::Enum(_)) = self.path(key).and_then(|path| path.declared) => {
                self.inputs_in(collection).is_empty()
            }
            _ => self.magnitude(key).filter(Magnitude::is_never_negative).is_some_and(|index| {
                u64::try_from(index.range.high + 1)
                    .is_ok_and(|count| self.has_items(collection, count))
            }),
        }
    }

    fn is_index_of(&self, index: &Expr, list: &Expr) -> bool {
        let ExprKind::Name(index) = &index.kind else { return false };
        let indexed = self.local(index).and_then(|local| local.index_of);
        indexed.is_some_and(|indexed| self.is_same(indexed, list))
    }

    fn is_same(&self, one: &Expr, other: &Expr) -> bool {
        self.path(one).zip(self.path(other)).is_some_and(|(one, other)| one.text == other.text)
    }

    fn is_guarded_nonzero(&self, syntax: &Expr) -> bool {
        self.subject(syntax).is_some_and(|it| self.formula.guards.contains(&Guard::Nonzero(it)))
    }

    fn has_items(&self, list: &Expr, count: u64) -> bool {
        let Some(path) = self.path(list) else { return false };
        let is_guarded = count == 1
            && self.formula.guards.contains(&Guard::Nonzero(format!("len({})", path.text)));
        is_guarded || self.length(list).min >= count
    }

    fn is_never_negative(&self, number: &Expr) -> bool {
        self.magnitude(number).is_some_and(|magnitude| magnitude.is_never_negative())
    }

    fn is_up_to(&self, number: &Expr, most: u64) -> bool {
        self.is_within(number, &Range::new(0, most))
    }

    fn is_within(&self, number: &Expr, range: &Range) -> bool {
        self.magnitude(number).is_some_and(|magnitude| magnitude.is_within(range))
    }
}
