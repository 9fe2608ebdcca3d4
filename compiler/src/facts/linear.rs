//! Sums of terms with integer coefficients.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Term;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    /// Oldest term first, and no coefficient is zero.
    pub terms: Vec<(Term, BigInt)>,
    pub constant: BigInt,
}

impl Linear {
    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self { terms: Vec::new(), constant: value.into() }
    }

    pub fn term(term: Term) -> Self {
        Self { terms: vec![(term, 1.into())], constant: BigInt::zero() }
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_term(&self) -> Option<Term> {
        self.terms.first().map(|(term, _)| *term).filter(|term| *self == Self::term(*term))
    }

    /// One term times a factor, if that is all it is.
    pub fn as_multiple(&self) -> Option<(Term, &BigInt)> {
        let [(term, factor)] = self.terms.as_slice() else { return None };
        self.constant.is_zero().then_some((*term, factor))
    }

    pub fn coefficient(&self, wanted: Term) -> Option<&BigInt> {
        self.terms.iter().find(|(term, _)| *term == wanted).map(|(_, coefficient)| coefficient)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.add_multiple(other, &BigInt::one());
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut difference = self.clone();
        difference.add_multiple(other, &-BigInt::one());
        difference
    }

    pub(super) fn add_multiple(&mut self, other: &Self, factor: &BigInt) {
        for (term, coefficient) in &other.terms {
            match self.terms.iter_mut().find(|(known, _)| known == term) {
                Some((_, sum)) => *sum += coefficient * factor,
                None => self.terms.push((*term, coefficient * factor)),
            }
        }
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self.terms.sort_by_key(|(term, _)| *term);
        self.constant += &other.constant * factor;
    }

    pub fn negated(&self) -> Self {
        let terms = self.terms.iter().map(|(term, coefficient)| (*term, -coefficient));
        Self { terms: terms.collect(), constant: -&self.constant }
    }

    pub fn offset(&self, by: impl Into<BigInt>) -> Self {
        Self { terms: self.terms.clone(), constant: &self.constant + by.into() }
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        if factor.is_one() {
            return self.clone();
        }
        let terms = self
            .terms
            .iter()
            .filter(|_| !factor.is_zero())
            .map(|(term, coefficient)| (*term, coefficient * factor));
        Self { terms: terms.collect(), constant: &self.constant * factor }
    }
}
