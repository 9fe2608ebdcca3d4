//! Bounds on terms and linear relations between them, and the search that bounds a sum from these.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::{Linear, Term};

/// How many relations one bound may chain, and how many it may try in all.
const CHAIN: usize = 4;
const TRIES: usize = 200;

/// Which way a fact bounds a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Below,
    Above,
}

impl Side {
    /// The side from which a sum that is at least zero bounds a term with this coefficient.
    fn of(coefficient: &BigInt) -> Self {
        if coefficient.is_positive() { Self::Below } else { Self::Above }
    }
}

/// What bounds one term from one side.
#[derive(Default)]
struct Limit {
    end: Option<BigInt>,
    /// Sums that are at least zero, and that can stand in for the term.
    relations: Vec<Rc<Linear>>,
}

enum Undo {
    End(Term, Side, Option<BigInt>),
    Relation(Term, Side),
    Nonzero(Linear),
}

#[derive(Default)]
pub(super) struct Bounds {
    limits: HashMap<(Term, Side), Limit>,
    /// Each relation that a limit has.
    related: HashSet<(Term, Rc<Linear>)>,
    /// Sums that are not zero, each with both signs.
    nonzero: HashSet<Linear>,
    undo: Vec<Undo>,
    /// How many steps all searches have taken.
    pub effort: Cell<usize>,
}

/// One search for the lowest value of a sum.
struct Search<'b> {
    chain: Vec<&'b Rc<Linear>>,
    tries_left: usize,
}

impl Bounds {
    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn restore(&mut self, mark: usize) {
        for undo in self.undo.drain(mark..).rev() {
            match undo {
                Undo::End(term, side, end) => {
                    self.limits.entry((term, side)).or_default().end = end
                }
                Undo::Relation(term, side) => {
                    if let Some(relation) =
                        self.limits.entry((term, side)).or_default().relations.pop()
                    {
                        self.related.remove(&(term, relation));
                    }
                }
                Undo::Nonzero(form) => drop(self.nonzero.remove(&form)),
            }
        }
    }

    pub fn raise_low(&mut self, term: Term, low: &BigInt) {
        self.tighten(term, Side::Below, low);
    }

    pub fn lower_high(&mut self, term: Term, high: &BigInt) {
        self.tighten(term, Side::Above, high);
    }

    /// Adds a sum that is at least zero by the definition of its newest term.
    pub fn define(&mut self, form: Linear) {
        let form = Rc::new(form);
        if let Some((term, coefficient)) = form.terms.last() {
            self.relate(*term, Side::of(coefficient), &form);
        }
    }

    /// Adds a sum that is at least zero because a guard says so. It bounds each of its terms.
    pub fn add_guard(&mut self, form: &Linear) {
        for (term, coefficient) in &form.terms {
            let others = form.minus(&Linear::term(*term).times(coefficient));
            let Some(room) = self.highest(&others) else { continue };
            if coefficient.is_positive() {
                self.raise_low(*term, &Integer::div_ceil(&-room, coefficient));
            } else {
                self.lower_high(*term, &room.div_floor(&-coefficient));
            }
        }
        if form.terms.len() > 1 {
            let relation = Rc::new(form.clone());
            for (term, coefficient) in &form.terms {
                self.relate(*term, Side::of(coefficient), &relation);
            }
        }
    }

    pub fn add_nonzero(&mut self, form: &Linear) {
        for form in [form.clone(), form.negated()] {
            if self.nonzero.insert(form.clone()) {
                self.undo.push(Undo::Nonzero(form));
            }
        }
    }

    /// For a sum that is at least zero, the same less each low value that it is known not to take.
    pub fn past_gaps(&self, form: &Linear) -> Linear {
        let mut form = form.clone();
        while self.nonzero.contains(&form) {
            self.effort.update(|effort| effort + 1);
            form.constant -= 1;
        }
        form
    }

    pub fn lowest(&self, form: &Linear) -> Option<BigInt> {
        self.search(form, &mut Search { chain: Vec::new(), tries_left: TRIES })
    }

    pub fn highest(&self, form: &Linear) -> Option<BigInt> {
        self.lowest(&form.negated()).map(|negated| -negated)
    }

    /// Removes the newest term, by its own bound or by a relation, and keeps the best result.
    fn search<'b>(&'b self, form: &Linear, search: &mut Search<'b>) -> Option<BigInt> {
        let Some(((term, coefficient), older)) = form.terms.split_last() else {
            return Some(form.constant.clone());
        };
        self.effort.update(|effort| effort + 1 + (form.constant.bits() / 512) as usize);
        let limit = self.limits.get(&(*term, Side::of(coefficient)))?;

        let mut best = None;
        let mut last_tried: Option<&Linear> = None;
        for relation in limit.relations.iter().rev() {
            if search.chain.len() == CHAIN || search.tries_left == 0 {
                break;
            }
            if search.chain.iter().any(|used| Rc::ptr_eq(used, relation)) {
                continue;
            }
            search.tries_left -= 1;
            // A list of cases gives a run of relations that differ only in their constants.
            if last_tried.is_some_and(|tried| {
                tried.constant <= relation.constant && tried.terms == relation.terms
            }) {
                continue;
            }
            last_tried = Some(relation);

            let theirs = relation.coefficient(*term)?.abs();
            let without = form.times(&theirs).minus(&relation.times(&coefficient.abs()));
            search.chain.push(relation);
            let lowest = self.search(&without, search);
            search.chain.pop();
            best = best.max(lowest.map(|lowest| Integer::div_ceil(&lowest, &theirs)));
        }

        let Some(end) = &limit.end else { return best };
        let rest = Linear { terms: older.to_vec(), constant: &form.constant + coefficient * end };
        best.max(self.search(&rest, search))
    }

    fn tighten(&mut self, term: Term, side: Side, end: &BigInt) {
        let limit = self.limits.entry((term, side)).or_default();
        let is_tighter = limit.end.as_ref().is_none_or(|known| match side {
            Side::Below => known < end,
            Side::Above => known > end,
        });
        if is_tighter {
            self.undo.push(Undo::End(term, side, limit.end.replace(end.clone())));
        }
    }

    fn relate(&mut self, term: Term, side: Side, relation: &Rc<Linear>) {
        if self.related.insert((term, relation.clone())) {
            self.limits.entry((term, side)).or_default().relations.push(relation.clone());
            self.undo.push(Undo::Relation(term, side));
        }
    }
}
