//! What can be known to hold.

use std::rc::Rc;

use num_traits::Signed;

use super::{Linear, Term};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Known(bool),
    AtLeastZero(Linear),
    /// A term that stands for a truth has this one.
    Is(Term, bool),
    Both(Rc<[Condition; 2]>),
    Either(Rc<[Condition; 2]>),
}

impl Condition {
    pub fn at_least(left: &Linear, right: &Linear) -> Self {
        let difference = left.minus(right);
        match difference.as_constant() {
            Some(constant) => Self::Known(!constant.is_negative()),
            None => Self::AtLeastZero(difference),
        }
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

    /// How many simple conditions it has.
    pub fn size(&self) -> usize {
        match self {
            Self::Both(pair) | Self::Either(pair) => pair.iter().map(Self::size).sum(),
            _ => 1,
        }
    }

    /// Adds the terms that it speaks of.
    pub(super) fn add_terms_to(&self, terms: &mut Vec<Term>) {
        match self {
            Self::Known(_) => {}
            Self::AtLeastZero(form) => terms.extend(form.terms.iter().map(|(term, _)| *term)),
            Self::Is(term, _) => terms.push(*term),
            Self::Both(pair) | Self::Either(pair) => {
                for part in pair.iter() {
                    part.add_terms_to(terms);
                }
            }
        }
    }
}
