//! Bounds on terms and linear relations between them, and the search that bounds a sum from these.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::{Linear, Term};

/// How many relations one bound may chain, and how many it may try in all.
const CHAIN: usize = 4;
const TRIES: usize = 200;

/// Which way a fact bounds a term.
#[derive(Clone, Copy)]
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

/// Two for each term, in the order of the terms.
#[derive(Default)]
struct Limits(Vec<Limit>);

impl Limits {
    fn get(&self, Term(term): Term, side: Side) -> Option<&Limit> {
        self.0.get(2 * term + side as usize)
    }

    #[expect(clippy::indexing_slicing, reason = "it has just been made long enough")]
    fn get_mut(&mut self, Term(term): Term, side: Side) -> &mut Limit {
        let place = 2 * term + side as usize;
        self.0.resize_with(self.0.len().max(place + 1), Limit::default);
        &mut self.0[place]
    }
}

enum Undo {
    End(Term, Side, Option<BigInt>),
    Relation(Term, Side),
    Nonzero(Linear),
}

#[derive(Default)]
pub(super) struct Bounds {
    limits: Limits,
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
                Undo::End(term, side, end) => self.limits.get_mut(term, side).end = end,
                Undo::Relation(term, side) => {
                    if let Some(relation) = self.limits.get_mut(term, side).relations.pop() {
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

    /// Removes each term from the newest on, by its own bound or by a relation, and keeps the best
    /// result.
    fn search<'b>(&'b self, form: &Linear, search: &mut Search<'b>) -> Option<BigInt> {
        let limbs = form.constant.bits() as usize / 512;
        self.effort.update(|effort| effort + (1 + form.terms.len() / 3) * (1 + limbs));

        let mut best = None;
        let mut terms = form.terms.as_slice();
        let mut constant = form.constant.clone();
        while let Some(((term, coefficient), older)) = terms.split_last() {
            let Some(limit) = self.limits.get(*term, Side::of(coefficient)) else { return best };
            best = best.max(self.by_relations(terms, &constant, limit, search));
            let Some(end) = &limit.end else { return best };
            constant += coefficient * end;
            terms = older;
        }
        best.max(Some(constant))
    }

    /// The best bound that comes of putting one of the newest term's relations in its place.
    fn by_relations<'b>(
        &'b self,
        terms: &[(Term, BigInt)],
        constant: &BigInt,
        limit: &'b Limit,
        search: &mut Search<'b>,
    ) -> Option<BigInt> {
        let (term, coefficient) = terms.last()?;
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
            let mut without = Linear { terms: terms.to_vec(), constant: constant.clone() };
            if !theirs.is_one() {
                without = without.times(&theirs);
            }
            without.add_multiple(relation, &-coefficient.abs());
            search.chain.push(relation);
            let lowest = self.search(&without, search);
            search.chain.pop();
            best = best.max(lowest.map(|lowest| Integer::div_ceil(&lowest, &theirs)));
        }
        best
    }

    fn tighten(&mut self, term: Term, side: Side, end: &BigInt) {
        let limit = self.limits.get_mut(term, side);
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
            self.limits.get_mut(term, side).relations.push(relation.clone());
            self.undo.push(Undo::Relation(term, side));
        }
    }
}
