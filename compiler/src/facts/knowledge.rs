//! The facts in force. They are added on the way into a branch and taken back on the way out.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use num_traits::Signed;

use super::bounds::Bounds;
use super::{Condition, Linear, Term};
use crate::model::{Range, Type};

/// How many choices deep a proof may go.
const SPLITS: usize = 6;
/// A new fact is held against this many of the newest open choices, and as many again of those
/// that share each of its terms. Holding it against all would be quadratic in a list of cases.
const CHOICES_REVISITED: usize = 16;

/// Two conditions of which at least one holds.
type Choice = Rc<[Condition; 2]>;

/// What all the items of a list are known to be.
#[derive(Clone)]
pub struct Items {
    pub list: Term,
    pub ty: Type,
}

enum Undo {
    Truth(Term),
    Items(Term, Option<Type>),
    /// The newest choice was added, with these terms.
    Added(Vec<Term>),
    Closed(usize),
}

#[derive(Default)]
pub struct Knowledge {
    bounds: Bounds,
    truths: HashMap<Term, bool>,
    /// For a list, a type that all its items have.
    items: HashMap<Term, Type>,
    /// For an `all` that is true or an `any` that is false, what that says of its list.
    items_when: HashMap<(Term, bool), Items>,
    choices: Vec<Choice>,
    /// The places of the choices that are not decided yet, and of all that speak of each term.
    open: BTreeSet<usize>,
    choices_about: HashMap<Term, Vec<usize>>,
    undo: Vec<Undo>,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    bounds: usize,
    undo: usize,
}

impl Knowledge {
    pub fn mark(&self) -> Mark {
        Mark { bounds: self.bounds.mark(), undo: self.undo.len() }
    }

    pub fn restore(&mut self, mark: Mark) {
        self.bounds.restore(mark.bounds);
        for undo in self.undo.drain(mark.undo..).rev() {
            match undo {
                Undo::Truth(term) => drop(self.truths.remove(&term)),
                Undo::Items(list, Some(ty)) => drop(self.items.insert(list, ty)),
                Undo::Items(list, None) => drop(self.items.remove(&list)),
                Undo::Added(terms) => {
                    self.choices.pop();
                    self.open.remove(&self.choices.len());
                    for term in terms {
                        self.choices_about.entry(term).or_default().pop();
                    }
                }
                Undo::Closed(place) => drop(self.open.insert(place)),
            }
        }
    }

    /// How many steps its searches have taken.
    pub fn effort(&self) -> usize {
        self.bounds.effort.get()
    }

    pub fn bound(&mut self, term: Term, range: &Range) {
        self.bounds.raise_low(term, &range.low);
        self.bounds.lower_high(term, &range.high);
    }

    /// Adds that `greater` is at least `lesser`, by the definition of the newest term in them.
    pub fn define_at_least(&mut self, greater: &Linear, lesser: &Linear) {
        self.bounds.define(greater.minus(lesser));
    }

    pub fn set_items(&mut self, list: Term, ty: Type) {
        let earlier = self.items.insert(list, ty);
        self.undo.push(Undo::Items(list, earlier));
    }

    /// Wherever `term` has this truth, the items of `list` have the type.
    pub fn set_items_when(&mut self, term: Term, truth: bool, list: Term, ty: Type) {
        self.items_when.insert((term, truth), Items { list, ty });
    }

    pub fn items(&self, list: Term) -> Option<&Type> {
        self.items.get(&list)
    }

    /// Takes a condition as true. Returns false if it cannot be.
    #[must_use]
    pub fn assume(&mut self, condition: &Condition) -> bool {
        if !self.add(condition) {
            return false;
        }
        let mut terms = Vec::new();
        condition.add_terms_to(&mut terms);

        // Where one of a pair is ruled out, the other holds, which may rule out more.
        let mut places = self.choices_to_revisit(&terms);
        loop {
            let mut learnt = Vec::new();
            let choices_before = self.choices.len();
            for place in &places {
                let Some(left) = self.only_side(*place) else { continue };
                self.close(*place);
                if !self.add(&left) {
                    return false;
                }
                left.add_terms_to(&mut learnt);
            }
            if learnt.is_empty() {
                return true;
            }
            places.extend(choices_before..self.choices.len());
            learnt.retain(|term| !terms.contains(term));
            places.extend(self.choices_about_any(&learnt));
            terms.extend(learnt);
        }
    }

    /// Takes a condition as true, where nothing follows from its being impossible.
    pub fn learn(&mut self, condition: &Condition) {
        let _reached = self.assume(condition);
    }

    pub fn proves(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Known(true) => true,
            Condition::Both(pair) => pair.iter().all(|part| self.proves(part)),
            // A guard proves itself, however many choices it has.
            Condition::Either(pair) if self.has_choice(condition, pair) => true,
            _ => self.refutes(&condition.negated(), SPLITS),
        }
    }

    /// The part of `range` in which the sum can lie.
    pub fn refine(&self, form: &Linear, range: &Range) -> Range {
        let low = self.bounds.lowest(form).unwrap_or_else(|| range.low.clone());
        let high = self.bounds.highest(form).unwrap_or_else(|| range.high.clone());
        // No overlap means that this point is never reached, and then any range will do.
        range.overlap(&Range { low, high }).unwrap_or_else(|| range.clone())
    }

    pub fn range(&self, form: &Linear) -> Option<Range> {
        let range = Range { low: self.bounds.lowest(form)?, high: self.bounds.highest(form)? };
        (range.low <= range.high).then_some(range)
    }

    pub fn never_negative(&self, form: &Linear) -> bool {
        self.bounds.lowest(form).is_some_and(|lowest| !lowest.is_negative())
    }

    /// Whether the condition cannot hold, whichever side is taken of the newest choices.
    fn refutes(&mut self, condition: &Condition, splits: usize) -> bool {
        let mark = self.mark();
        let refuted = !self.assume(condition) || splits > 0 && self.refutes_both_sides(splits);
        self.restore(mark);
        refuted
    }

    fn refutes_both_sides(&mut self, splits: usize) -> bool {
        let Some(newest) = self.open.last().copied() else { return false };
        let Some(pair) = self.choices.get(newest).cloned() else { return false };
        self.close(newest);
        pair.iter().all(|side| self.refutes(side, splits - 1))
    }

    fn add(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Known(truth) => return *truth,
            Condition::Both(pair) => return pair.iter().all(|part| self.add(part)),
            Condition::Either(pair) => self.add_choice(condition, pair),
            Condition::Is(term, truth) => match self.truths.get(term) {
                Some(known) => return known == truth,
                None => self.add_truth(*term, *truth),
            },
            Condition::AtLeastZero(form) => {
                let form = self.bounds.past_gaps(form);
                if self.always_negative(&form) {
                    return false;
                }
                self.bounds.add_guard(&form);
            }
        }
        true
    }

    fn add_truth(&mut self, term: Term, truth: bool) {
        self.truths.insert(term, truth);
        self.undo.push(Undo::Truth(term));
        if let Some(Items { list, ty }) = self.items_when.get(&(term, truth)).cloned() {
            self.set_items(list, ty);
        }
    }

    fn add_choice(&mut self, condition: &Condition, pair: &Choice) {
        if let [Condition::AtLeastZero(above), Condition::AtLeastZero(below)] = &**pair
            && above.plus(below) == Linear::constant(-2)
        {
            self.bounds.add_nonzero(&above.offset(1));
        }

        let mut terms = Vec::new();
        condition.add_terms_to(&mut terms);
        terms.sort_unstable();
        terms.dedup();
        let place = self.choices.len();
        for term in &terms {
            self.choices_about.entry(*term).or_default().push(place);
        }
        self.choices.push(pair.clone());
        self.open.insert(place);
        self.undo.push(Undo::Added(terms));
    }

    fn close(&mut self, place: usize) {
        self.open.remove(&place);
        self.undo.push(Undo::Closed(place));
    }

    fn has_choice(&self, condition: &Condition, pair: &Choice) -> bool {
        let mut terms = Vec::new();
        condition.add_terms_to(&mut terms);
        let places = terms.last().and_then(|term| self.choices_about.get(term));
        places.into_iter().flatten().any(|place| self.choices.get(*place) == Some(pair))
    }

    fn choices_to_revisit(&self, terms: &[Term]) -> BTreeSet<usize> {
        let newest = self.open.iter().rev().take(CHOICES_REVISITED).copied();
        newest.chain(self.choices_about_any(terms)).collect()
    }

    fn choices_about_any(&self, terms: &[Term]) -> Vec<usize> {
        let about = terms.iter().filter_map(|term| self.choices_about.get(term));
        about.flat_map(|places| places.iter().rev().take(CHOICES_REVISITED)).copied().collect()
    }

    /// The side of an open choice that is left, if the other is ruled out.
    fn only_side(&self, place: usize) -> Option<Condition> {
        let [first, second] = &**self.choices.get(*self.open.get(&place)?)?;
        if self.rules_out(first) {
            Some(second.clone())
        } else {
            self.rules_out(second).then(|| first.clone())
        }
    }

    fn always_negative(&self, form: &Linear) -> bool {
        self.bounds.highest(form).is_some_and(|highest| highest.is_negative())
    }

    fn rules_out(&self, condition: &Condition) -> bool {
        self.bounds.effort.update(|effort| effort + 1);
        match condition {
            Condition::Known(truth) => !truth,
            Condition::AtLeastZero(form) => self.always_negative(form),
            Condition::Is(term, truth) => self.truths.get(term) == Some(&!truth),
            Condition::Both(pair) => pair.iter().any(|part| self.rules_out(part)),
            Condition::Either(pair) => pair.iter().all(|part| self.rules_out(part)),
        }
    }
}
