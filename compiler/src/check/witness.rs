//! Values that show a mistake to be real. The names in the formula are tried at the ends of their
//! ranges, and the prover confirms the result.

use num_bigint::BigInt;

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::facts::{Condition, Linear, Symbol};
use crate::lower::{Lowering, Value};
use crate::resolve::Mentions;
use crate::syntax::ast;

const MOST_NAMES: usize = 6;
const MOST_TRIES: usize = 120;

/// When a formula's value goes wrong.
type Failure = fn(&Value) -> Option<Condition>;

struct Search<'a> {
    syntax: &'a ast::Expr,
    failure: Failure,
    names: Vec<(String, Value)>,
    tries_left: usize,
    /// A count for each name that has one so far.
    counts: Vec<BigInt>,
}

impl Checker<'_> {
    pub(super) fn with_zero_witness(
        &mut self,
        mistake: Box<Diagnostic>,
        divisor: &ast::Expr,
    ) -> Box<Diagnostic> {
        self.with_witness(mistake, divisor, |value| match &value.symbol {
            Symbol::Number(count) => Some(Condition::equal(count, &Linear::constant(0))),
            _ => None,
        })
    }

    pub(super) fn with_unfit_witness(
        &mut self,
        mistake: Box<Diagnostic>,
        syntax: &ast::Expr,
    ) -> Box<Diagnostic> {
        self.with_witness(mistake, syntax, |value| Some(value.presence().negated()))
    }

    fn with_witness(
        &mut self,
        mistake: Box<Diagnostic>,
        syntax: &ast::Expr,
        failure: Failure,
    ) -> Box<Diagnostic> {
        if self.place.is_trial {
            return mistake;
        }
        let Some(names) = self.unknown_numbers(syntax) else { return mistake };
        let mut search =
            Search { syntax, failure, names, tries_left: MOST_TRIES, counts: Vec::new() };
        if !self
            .within(|place| place.is_trial = true, |checker| checker.assign_the_rest(&mut search))
        {
            return mistake;
        }

        let mut each = Vec::new();
        for ((name, value), count) in search.names.iter().zip(&search.counts) {
            each.push(format!("{name} is {}", value.ty().as_number().unit.exactly(count)));
        }
        mistake.label(format!("for example when {}", each.join(" and ")))
    }

    /// The numbers that a formula names and that can vary, if they are few enough to try.
    fn unknown_numbers(&mut self, syntax: &ast::Expr) -> Option<Vec<(String, Value)>> {
        let mut names = Vec::<(String, Value)>::new();
        for path in Mentions::in_formula(syntax, self.definitions).paths {
            if names.iter().all(|(known, _)| *known != path.text)
                && let Some(value) = self.at_path(&path)
                && value.unit().is_some()
                && value.constant().is_none()
            {
                names.push((path.text, value));
            }
            if names.len() > MOST_NAMES {
                return None;
            }
        }
        (!names.is_empty()).then_some(names)
    }

    /// Finds counts for the names that have none, with which the formula goes wrong.
    fn assign_the_rest(&mut self, search: &mut Search<'_>) -> bool {
        if search.tries_left == 0 {
            return false;
        }
        search.tries_left -= 1;
        let value = self.scoped(|checker| checker.fallible(search.syntax));
        let Some(failure) = value.ok().as_ref().and_then(search.failure) else { return false };
        let Some((_, name)) = search.names.get(search.counts.len()).cloned() else {
            return self.builder.knowledge.proves(&failure);
        };

        let refined =
            self.supposing(&failure, |checker| Ok(checker.builder.refine_type(name.clone())));
        let Ok(Some(refined)) = refined else { return false };
        let range = refined.range().clone();
        let zero = Some(BigInt::ZERO).filter(|zero| range.low < *zero && *zero < range.high);
        for count in [Some(range.low), zero, Some(range.high)].into_iter().flatten() {
            let chosen = Condition::equal(name.linear(), &Linear::constant(count.clone()));
            search.counts.push(count);
            if let Ok(Some(true)) =
                self.supposing(&chosen, |checker| Ok(checker.assign_the_rest(search)))
            {
                return true;
            }
            search.counts.pop();
        }
        false
    }
}
