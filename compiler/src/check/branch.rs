//! Choices: cases, `if` and `otherwise`. Each side is checked with what its conditions imply.

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Symbol};
use crate::ir::Statement;
use crate::lower::{Case, Lowering, Value};
use crate::model::{Range, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Cases, ExprKind, Operator};

/// The sides of a choice, as far as they have been checked.
#[derive(Default)]
struct Sides {
    reached: Vec<Case>,
    /// What must run before the next condition, for the sides that were left out.
    pending: Vec<Statement>,
    /// The types of the sides that only the prover rules out.
    unreached: Vec<Type>,
    distances: Vec<Distances>,
}

/// How far one result is from each anchor, where that is bounded.
struct Distances {
    scale: Option<u32>,
    from_anchors: Vec<Option<Range>>,
}

impl Checker<'_> {
    pub(super) fn cases(&mut self, cases: &Cases) -> Checked<Value> {
        let mut sides = Sides::default();
        let last = self.scoped(|checker| checker.sides(cases, &mut sides))?;
        let passed = conditions_passed(&sides.reached, &last);

        let mut chosen = self.builder.choose(sides.reached, last)?;
        for ty in &sides.unreached {
            chosen = self.builder.spell_like(chosen, ty);
        }
        for condition in &passed {
            self.builder.knowledge.learn(condition);
        }
        self.keep_distances(&chosen, &sides.distances);
        Ok(chosen)
    }

    /// Returns the result for where no condition in `sides` holds.
    fn sides(&mut self, cases: &Cases, sides: &mut Sides) -> Checked<Value> {
        let mut arms = cases.arms.iter();
        while let Some((test, result)) = arms.next() {
            let observation = self.observe_condition(test, cases.listed);
            let condition = self.condition(test)?;
            let is_fixed = condition.expr.is_fixed();
            let value = self
                .supposing(condition.condition(), |checker| checker.reached_side(result, sides))?;
            let Some(value) = value else {
                self.dead_side(cases, test.span, result, is_fixed, sides)?;
                sides.pending.extend(condition.not().expected());
                continue;
            };

            let pending = std::mem::take(&mut sides.pending);
            let condition = observation.of(condition);
            if self.builder.knowledge.assume(&condition.condition().negated()) {
                sides.reached.push(Case { condition: condition.after(pending), result: value });
                continue;
            }

            for (test, result) in arms {
                self.dead_side(cases, test.span, result, is_fixed, sides)?;
                self.check_names(test)?;
            }
            if let Some(otherwise) = &cases.otherwise {
                self.dead_side(cases, otherwise.span, otherwise, is_fixed, sides)?;
            }
            return Ok(value.after([pending, condition.expected()].concat()));
        }
        self.last_side(cases, sides)
    }

    fn last_side(&mut self, cases: &Cases, sides: &mut Sides) -> Checked<Value> {
        let span = self.builder.site;
        let mut pending = std::mem::take(&mut sides.pending);
        let last = match &cases.otherwise {
            Some(otherwise) => {
                if cases.listed {
                    pending.extend(self.explain_otherwise(otherwise.span));
                }
                self.reached_side(otherwise, sides)?
            }
            None if cases.listed && self.builder.is_unreached && !sides.reached.is_empty() => {
                return Ok(sides.reached.swap_remove(0).result);
            }
            None if cases.listed => {
                let last = cases.arms.last().map_or(span, |(test, _)| test.span);
                return Err(Diagnostic::new(
                    "missing-case",
                    last,
                    "it is possible that no case holds",
                )
                .help("add a last case with no `when`"));
            }
            None => self.builder.absent().at(span),
        };
        Ok(last.after(pending))
    }

    fn reached_side(&mut self, syntax: &ast::Expr, sides: &mut Sides) -> Checked<Value> {
        let result = self.side(syntax)?;
        if !result.ty().is_never() {
            sides.distances.push(self.distances(&result));
        }
        Ok(result)
    }

    /// A side that is never taken. If constants alone decide that, it has no say in how the result
    /// is written.
    fn dead_side(
        &mut self,
        cases: &Cases,
        span: Span,
        result: &ast::Expr,
        is_fixed: bool,
        sides: &mut Sides,
    ) -> Checked<()> {
        if !self.place.is_reused {
            if cases.listed {
                return Err(Diagnostic::new("unreachable-case", span, "this case can never decide").help(
                    "the types, the errors or the cases before it leave nothing for it: remove it, or \
                     move it up",
                ));
            }
            self.usage.dead_branches.insert(span);
        }
        self.check_names(result)?;
        if !is_fixed {
            sides.unreached.extend(self.unreached_type(result));
        }
        Ok(())
    }

    fn unreached_type(&mut self, syntax: &ast::Expr) -> Option<Type> {
        self.unreached(|checker| checker.formula(syntax)).map(|value| value.expr.ty)
    }

    fn distances(&self, result: &Value) -> Distances {
        let Symbol::Number(form) = &result.symbol else {
            return Distances { scale: None, from_anchors: Vec::new() };
        };
        let from_anchors = self
            .place
            .anchors
            .iter()
            .map(|anchor| self.builder.knowledge.range(&form.minus(anchor)));
        Distances {
            scale: result.unit().map(|unit| unit.scale()),
            from_anchors: from_anchors.collect(),
        }
    }

    /// `if c then total + x else total` is within `x` of `total`, which lets a loop bound its sum.
    fn keep_distances(&mut self, chosen: &Value, sides: &[Distances]) {
        let Symbol::Number(result) = &chosen.symbol else { return };
        if sides.iter().any(|side| side.scale != chosen.unit().map(|unit| unit.scale())) {
            return;
        }
        for (place, anchor) in self.place.anchors.iter().enumerate() {
            let each: Option<Vec<_>> =
                sides.iter().map(|side| side.from_anchors.get(place)?.clone()).collect();
            let Some(all) =
                each.and_then(|each| each.into_iter().reduce(|all, one| all.hull(&one)))
            else {
                continue;
            };
            self.builder.knowledge.define_at_least(result, &anchor.offset(all.low));
            self.builder.knowledge.define_at_least(&anchor.offset(all.high), result);
        }
    }

    pub(super) fn otherwise(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Value> {
        let optional = self.fallible(left)?;
        let fallback = self.supposing(&optional.presence().negated(), |checker| {
            checker.formula(right).map(|fallback| checker.builder.refine_type(fallback))
        })?;
        let Some(mut fallback) = fallback else { return self.without_fallback(optional, right) };

        let obligation = fallback.obligation.take();
        let chosen =
            self.builder.or_else(&optional, fallback).map_err(|mistake| match right.kind {
                ExprKind::Binary(Operator::Compare(_) | Operator::In, ..) => mistake.help(
                    "all that follows `otherwise` is the fallback: write `(x otherwise 0) >= 1`",
                ),
                _ => mistake,
            })?;
        Ok(Value { obligation, ..chosen })
    }

    /// `value otherwise fallback`, where the value is always there.
    fn without_fallback(&mut self, value: Value, fallback: &ast::Expr) -> Checked<Value> {
        self.check_names(fallback)?;
        let is_declared_present = value.origin.name.is_some() && value.expr.is_inert();
        let value = if value.ty().is_optional() { self.builder.refine(value) } else { value };
        if is_declared_present || value.expr.is_fixed() {
            return Ok(value);
        }
        Ok(match self.unreached_type(fallback) {
            Some(ty) => self.builder.spell_like(value, &ty),
            None => value,
        })
    }
}

/// What holds after a choice, since only what did not refuse comes further.
fn conditions_passed(cases: &[Case], last: &Value) -> Vec<Condition> {
    let refusing = cases.iter().take_while(|case| case.result.ty().is_never());
    let mut passed: Vec<_> = refusing.map(|case| case.condition.condition().negated()).collect();
    if let [only] = cases
        && last.ty().is_never()
    {
        passed.push(only.condition.condition().clone());
    }
    passed
}
