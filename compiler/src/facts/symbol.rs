//! Names for values. Every formula is pure, so the same operation on the same values gets the same
//! name, and what a guard says of one applies to the other.

use std::collections::HashMap;
use std::rc::Rc;

use num_traits::Signed;

use super::Linear;

/// A value that is not broken down further. A newer one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Term(Term),
    /// The count in a number, a date or an instant.
    Number(Linear),
    Truth(Condition),
    /// When it is present, and what it is then.
    Optional(Condition, Rc<Symbol>),
    Record(Rc<[(String, Symbol)]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Known(bool),
    AtLeastZero(Linear),
    Is(Term, bool),
    Both(Rc<[Condition; 2]>),
    Either(Rc<[Condition; 2]>),
}

impl Condition {
    pub fn at_least(left: &Linear, right: &Linear) -> Self {
        let difference = left.minus(right);
        difference
            .as_constant()
            .map(|constant| Self::Known(!constant.is_negative()))
            .unwrap_or(Self::AtLeastZero(difference))
    }

    pub fn equal(left: &Linear, right: &Linear) -> Self {
        Self::at_least(left, right).and(Self::at_least(right, left))
    }

    pub fn nonzero(form: &Linear) -> Self {
        Self::equal(form, &Linear::constant(0)).negated()
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(true), only) | (only, Self::Known(true)) => only,
            (Self::Known(false), _) | (_, Self::Known(false)) => Self::Known(false),
            (left, right) => Self::Both(Rc::new([left, right])),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(false), only) | (only, Self::Known(false)) => only,
            (Self::Known(true), _) | (_, Self::Known(true)) => Self::Known(true),
            (left, right) => Self::Either(Rc::new([left, right])),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Known(truth) => Self::Known(!truth),
            Self::AtLeastZero(form) => Self::AtLeastZero(form.negated().offset(-1)),
            Self::Is(term, truth) => Self::Is(*term, !truth),
            Self::Both(pair) => Self::Either(Rc::new(pair.each_ref().map(Self::negated))),
            Self::Either(pair) => Self::Both(Rc::new(pair.each_ref().map(Self::negated))),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Both(pair) | Self::Either(pair) => pair.iter().map(Self::size).sum(),
            _ => 1,
        }
    }
}

/// How the operation that names a list's item starts.
pub const ITEM: &str = "each";

/// The terms made so far.
#[derive(Default)]
pub struct Terms {
    named: HashMap<(String, Vec<Symbol>), Term>,
    factors: HashMap<Term, [Linear; 2]>,
    count: usize,
}

impl Terms {
    /// A value that equals no other.
    pub fn fresh(&mut self) -> Term {
        self.count += 1;
        Term(self.count)
    }

    pub fn of(&mut self, operation: &str, operands: &[&Symbol]) -> Term {
        let fresh = self.fresh();
        *self
            .named
            .entry((operation.to_owned(), operands.iter().copied().cloned().collect()))
            .or_insert(fresh)
    }

    pub fn product(&mut self, left: &Linear, right: &Linear) -> Term {
        let factors = [left.min(right).clone(), left.max(right).clone()];
        let [first, second] = factors.clone().map(Symbol::Number);
        let term = self.of("*", &[&first, &second]);
        self.factors.insert(term, factors);
        term
    }

    pub fn factors(&self, product: Term) -> Option<&[Linear; 2]> {
        self.factors.get(&product)
    }

    /// The base and the exponent, if it is a power.
    pub fn power(&self, term: Term) -> Option<[&Linear; 2]> {
        match self.origin(term)? {
            ("^", [Symbol::Number(base), Symbol::Number(exponent)]) => Some([base, exponent]),
            _ => None,
        }
    }

    /// Whether a sum is the same for every item of a loop that started after `before` was made.
    pub fn is_fixed(&self, form: &Linear, before: Term) -> bool {
        form.terms.iter().all(|(term, _)| match self.origin(*term) {
            None => *term < before,
            Some((operation, _)) if operation.starts_with(ITEM) => false,
            Some((_, operands)) => operands.iter().all(|operand| match operand {
                Symbol::Term(term) => self.is_fixed(&Linear::term(*term), before),
                Symbol::Number(form) => self.is_fixed(form, before),
                _ => false,
            }),
        })
    }

    fn origin(&self, term: Term) -> Option<(&str, &[Symbol])> {
        let ((operation, operands), _) = self.named.iter().find(|(_, named)| **named == term)?;
        Some((operation, operands))
    }
}
