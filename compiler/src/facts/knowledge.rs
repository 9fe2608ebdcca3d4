//! The facts in force, and the search that bounds a sum from them. Facts are added on the way into
//! a branch and taken back on the way out.

use std::collections::HashMap;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::{Condition, Linear, Term};
use crate::model::{Range, Type};

/// How many relations one bound may chain, and how many it may try in all.
const CHAIN: usize = 4;
const TRIES: usize = 200;
/// How many choices deep a proof may go.
const SPLITS: usize = 6;

#[derive(Clone, Default)]
struct About {
    low: Option<BigInt>,
    high: Option<BigInt>,
    truth: Option<bool>,
    /// Sums that are at least zero, and that can stand in for this term.
    relations: Vec<Rc<Linear>>,
    /// For a list, a type that all its items have.
    items: Option<Type>,
}

enum Undo {
    About(Term, About),
    Choices(Vec<Rc<[Condition; 2]>>),
}

#[derive(Default)]
pub struct Knowledge {
    about: HashMap<Term, About>,
    /// Pairs of which at least one holds.
    choices: Vec<Rc<[Condition; 2]>>,
    /// For an `all` that is true or an `any` that is false, a list and a type that all its items
    /// then have.
    items_when: HashMap<(Term, bool), (Term, Type)>,
    undo: Vec<Undo>,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Knowledge {
    pub fn mark(&self) -> Mark {
        Mark(self.undo.len())
    }

    pub fn restore(&mut self, Mark(length): Mark) {
        for undo in self.undo.drain(length..).rev() {
            match undo {
                Undo::About(term, about) => drop(self.about.insert(term, about)),
                Undo::Choices(choices) => self.choices = choices,
            }
        }
    }

    pub fn bound(&mut self, term: Term, range: &Range) {
        self.raise_low(term, range.low.clone());
        self.lower_high(term, range.high.clone());
    }

    /// Adds a sum that is at least zero by the definition of its newest term.
    pub fn define(&mut self, form: Linear) {
        let form = Rc::new(form);
        if let Some((term, _)) = form.terms.last() {
            self.relate(*term, &form);
        }
    }

    pub fn set_items(&mut self, list: Term, ty: Type) {
        self.change(list).items = Some(ty);
    }

    pub fn set_items_when(&mut self, truth: (Term, bool), list: Term, ty: Type) {
        self.items_when.insert(truth, (list, ty));
    }

    pub fn items(&self, list: Term) -> Option<&Type> {
        self.about.get(&list)?.items.as_ref()
    }

    /// Takes a condition as true. Returns false if it cannot be.
    #[must_use]
    pub fn assume(&mut self, condition: &Condition) -> bool {
        if !self.add(condition) {
            return false;
        }
        // Where one of a pair is ruled out, the other holds, which may rule out more.
        while let Some((index, left)) = self.choices.iter().enumerate().find_map(|(index, pair)| {
            let [first, second] = &**pair;
            let left = if self.rules_out(first) {
                Some(second)
            } else {
                self.rules_out(second).then_some(first)
            };
            Some((index, left?.clone()))
        }) {
            self.undo.push(Undo::Choices(self.choices.clone()));
            self.choices.remove(index);
            if !self.add(&left) {
                return false;
            }
        }
        true
    }

    pub fn proves(&mut self, condition: &Condition) -> bool {
        if let Condition::Both(pair) = condition {
            return pair.iter().all(|part| self.proves(part));
        }
        // A guard proves itself, however many choices it has.
        matches!(condition, Condition::Either(pair) if self.choices.contains(pair))
            || self.refutes(&condition.negated(), SPLITS)
    }

    /// Whether the condition cannot hold, whichever side is taken of the newest choices.
    fn refutes(&mut self, condition: &Condition, splits: usize) -> bool {
        let mark = self.mark();
        let refuted = !self.assume(condition)
            || splits > 0
                && self.choices.last().cloned().is_some_and(|pair| {
                    self.undo.push(Undo::Choices(self.choices.clone()));
                    self.choices.pop();
                    pair.iter().all(|side| self.refutes(side, splits - 1))
                });
        self.restore(mark);
        refuted
    }

    /// The part of `range` in which the sum can lie.
    pub fn narrow(&self, form: &Linear, range: &Range) -> Range {
        let low = self.lowest(form).unwrap_or_else(|| range.low.clone());
        let high = self.highest(form).unwrap_or_else(|| range.high.clone());
        // No overlap means that this point is never reached, and then any range will do.
        range.overlap(&Range { low, high }).unwrap_or_else(|| range.clone())
    }

    pub fn range(&self, form: &Linear) -> Option<Range> {
        Some(Range { low: self.lowest(form)?, high: self.highest(form)? })
            .filter(|range| range.low <= range.high)
    }

    pub fn never_negative(&self, form: &Linear) -> bool {
        self.lowest(form).is_some_and(|lowest| !lowest.is_negative())
    }

    fn highest(&self, form: &Linear) -> Option<BigInt> {
        self.lowest(&form.negated()).map(|negated| -negated)
    }

    fn add(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Both(pair) => return pair.iter().all(|part| self.add(part)),
            Condition::Either(pair) => {
                self.undo.push(Undo::Choices(self.choices.clone()));
                self.choices.push(pair.clone());
            }
            _ if self.rules_out(condition) => return false,
            Condition::Known(_) => {}
            Condition::Is(term, truth) => {
                self.change(*term).truth = Some(*truth);
                if let Some((list, ty)) = self.items_when.get(&(*term, *truth)).cloned() {
                    self.set_items(list, ty);
                }
            }
            Condition::AtLeastZero(form) => self.add_guard(form),
        }
        true
    }

    fn add_guard(&mut self, form: &Linear) {
        let relation = Rc::new(form.clone());
        for (term, coefficient) in &form.terms {
            let others = form.minus(&Linear::term(*term).times(coefficient));
            if let Some(room) = self.highest(&others) {
                if coefficient.is_positive() {
                    self.raise_low(*term, Integer::div_ceil(&-room, coefficient));
                } else {
                    self.lower_high(*term, room.div_floor(&-coefficient));
                }
            }
        }
        if form.terms.len() > 1 {
            form.terms.iter().for_each(|(term, _)| self.relate(*term, &relation));
        }
    }

    fn rules_out(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Known(truth) => !truth,
            Condition::AtLeastZero(form) => {
                self.highest(form).is_some_and(|highest| highest.is_negative())
            }
            Condition::Is(term, truth) => {
                self.about.get(term).is_some_and(|about| about.truth == Some(!truth))
            }
            Condition::Both(pair) => pair.iter().any(|part| self.rules_out(part)),
            Condition::Either(pair) => pair.iter().all(|part| self.rules_out(part)),
        }
    }

    fn lowest(&self, form: &Linear) -> Option<BigInt> {
        self.search(form, &mut Vec::new(), &mut TRIES.clone())
    }

    /// Removes the newest term, by its own bound or by a relation, and keeps the best result.
    fn search<'a>(
        &'a self,
        form: &Linear,
        chain: &mut Vec<&'a Rc<Linear>>,
        tries: &mut usize,
    ) -> Option<BigInt> {
        let Some(((term, coefficient), older)) = form.terms.split_last() else {
            return Some(form.constant.clone());
        };
        let about = self.about.get(term)?;
        let mut best = None;
        for relation in about.relations.iter().rev() {
            let same_sign =
                relation.coefficient(*term).filter(|theirs| theirs.sign() == coefficient.sign());
            let Some(theirs) = same_sign.filter(|_| chain.len() < CHAIN && *tries > 0) else {
                continue;
            };
            if chain.iter().any(|used| Rc::ptr_eq(used, relation)) {
                continue;
            }
            *tries -= 1;
            chain.push(relation);
            let without = form.times(&theirs.abs()).minus(&relation.times(&coefficient.abs()));
            best = best.max(
                self.search(&without, chain, tries)
                    .map(|lowest| Integer::div_ceil(&lowest, &theirs.abs())),
            );
            chain.pop();
        }
        let Some(end) = (if coefficient.is_positive() { &about.low } else { &about.high }) else {
            return best;
        };
        best.max(self.search(
            &Linear { terms: older.to_vec(), constant: &form.constant + coefficient * end },
            chain,
            tries,
        ))
    }

    fn relate(&mut self, term: Term, relation: &Rc<Linear>) {
        if self.about.get(&term).is_none_or(|about| !about.relations.contains(relation)) {
            self.change(term).relations.push(relation.clone());
        }
    }

    fn raise_low(&mut self, term: Term, low: BigInt) {
        if self
            .about
            .get(&term)
            .and_then(|about| about.low.as_ref())
            .is_none_or(|known| *known < low)
        {
            self.change(term).low = Some(low);
        }
    }

    fn lower_high(&mut self, term: Term, high: BigInt) {
        if self
            .about
            .get(&term)
            .and_then(|about| about.high.as_ref())
            .is_none_or(|known| *known > high)
        {
            self.change(term).high = Some(high);
        }
    }

    fn change(&mut self, term: Term) -> &mut About {
        let about = self.about.entry(term).or_default();
        self.undo.push(Undo::About(term, about.clone()));
        about
    }
}
