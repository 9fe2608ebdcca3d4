//! Values that show a mistake to be real. The names in the formula are tried at the ends of their
//! ranges, and the checker's own constant folding confirms the result.

use num_bigint::BigInt;

use super::Checker;
use super::dependencies::free_paths;
use super::value::Value;
use crate::diagnostic::Diagnostic;
use crate::facts::{Condition, Linear};
use crate::model::Type;
use crate::syntax::ast;

const MOST_NAMES: usize = 6;
const MOST_TRIES: usize = 120;

/// What goes wrong with a formula's value.
type Fault = fn(&Value) -> Option<Condition>;

struct Search<'a> {
    syntax: &'a ast::Expr,
    fault: Fault,
    names: Vec<(String, Value)>,
    tries: usize,
}

impl Checker<'_> {
    pub(super) fn with_zero_witness(
        &mut self,
        mistake: Box<Diagnostic>,
        divisor: &ast::Expr,
    ) -> Box<Diagnostic> {
        self.with_witness(mistake, divisor, |value| {
            let crate::facts::Symbol::Number(count) = &value.symbol else { return None };
            Some(Condition::equal(count, &Linear::constant(0)))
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
        fault: Fault,
    ) -> Box<Diagnostic> {
        if self.place.seeks_witness {
            return mistake;
        }
        let mut names = Vec::<(String, Value)>::new();
        for path in free_paths(syntax, &self.definitions) {
            let value = self.at_path(&path.text, path.span).filter(|value| {
                matches!(value.ty(), Type::Number(_)) && value.constant().is_none()
            });
            if let Some(value) =
                value.filter(|_| names.iter().all(|(known, _)| *known != path.text))
            {
                names.push((path.text, value));
            }
        }
        if names.is_empty() || names.len() > MOST_NAMES {
            return mistake;
        }
        let mut search = Search { syntax, fault, names, tries: MOST_TRIES };
        match self
            .within(|place| place.seeks_witness = true, |checker| checker.assign(&mut search, 0))
        {
            Some(counts) => {
                let each = search.names.iter().zip(counts.iter().rev());
                let each: Vec<_> = each
                    .map(|((name, value), count)| {
                        format!("{name} is {}", value.number_type().unit.exactly(count))
                    })
                    .collect();
                mistake.label(format!("for example when {}", each.join(" and ")))
            }
            None => mistake,
        }
    }

    /// Counts for the names from `index` on, the last first.
    fn assign(&mut self, search: &mut Search<'_>, index: usize) -> Option<Vec<BigInt>> {
        search.tries = search.tries.checked_sub(1)?;
        let fault = self.scoped(|checker| {
            checker.fallible(search.syntax).ok().as_ref().and_then(search.fault)
        })?;
        let Some((_, name)) = search.names.get(index).cloned() else {
            return self.knowledge.proves(&fault).then(Vec::new);
        };
        let range =
            self.supposing(&fault, |checker| Ok(checker.narrowed(name.clone()).range())).ok()??;
        let zero = Some(BigInt::ZERO).filter(|zero| range.low < *zero && *zero < range.high);
        [Some(range.low), zero, Some(range.high)].into_iter().flatten().find_map(|count| {
            let chosen = Condition::equal(name.linear(), &Linear::constant(count.clone()));
            let rest = self
                .supposing(&chosen, |checker| Ok(checker.assign(search, index + 1)))
                .ok()???;
            Some([rest, vec![count]].concat())
        })
    }
}
