//! Choices: cases, `if` and `otherwise`. Each side is checked with what its conditions imply.

use std::rc::Rc;

use super::Checker;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol};
use crate::model::ir::{Expr, Kind};
use crate::model::{Range, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Cases};

/// A condition, its result, and where the result stands.
type Arm = (Value, Value, Span);

/// How far a result is from each anchor, where that is bounded.
type Distances = Vec<Option<Range>>;

impl Checker<'_> {
    pub(super) fn cases(&mut self, cases: &Cases, span: Span) -> Checked<Value> {
        let mut distances = Vec::new();
        let (arms, last) =
            self.scoped(|checker| checker.reachable_cases(cases, &mut distances, span))?;
        // Only what did not refuse comes this far.
        let refusing = arms.iter().take_while(|(_, result, _)| *result.ty() == Type::Never);
        let mut passed: Vec<_> =
            refusing.map(|(condition, ..)| condition.condition().negated()).collect();
        if let ([(condition, ..)], Type::Never) = (arms.as_slice(), last.0.ty()) {
            passed.push(condition.condition().clone());
        }
        let chosen = self.choose(arms, last)?;
        let _reached = passed.iter().all(|condition| self.knowledge.assume(condition));
        if let Symbol::Number(result) = &chosen.symbol {
            self.keep_distances(result, &chosen, &distances);
        }
        Ok(chosen)
    }

    fn reachable_cases(
        &mut self,
        cases: &Cases,
        distances: &mut Vec<(Type, Distances)>,
        span: Span,
    ) -> Checked<(Vec<Arm>, (Value, Span))> {
        let mut result_of = |checker: &mut Self, syntax: &ast::Expr| {
            let result = checker.branch(syntax)?;
            distances.extend(
                (*result.ty() != Type::Never)
                    .then(|| (result.ty().clone(), checker.distances(&result))),
            );
            Ok(result)
        };
        let (mut arms, mut rest) = (Vec::<Arm>::new(), cases.arms.iter());
        let mut pending = Vec::new();
        while let Some((test, result)) = rest.next() {
            let traced = self.traced_case(test, cases.listed);
            let condition = self.condition(test)?.after(std::mem::take(&mut pending));
            let Some(value) =
                self.supposing(condition.condition(), |checker| result_of(checker, result))?
            else {
                self.dead_case(cases, test.span, [result])?;
                pending = condition.effects();
                continue;
            };
            if !self.knowledge.assume(&condition.condition().negated()) {
                for (test, result) in rest {
                    self.dead_case(cases, test.span, [test, result])?;
                }
                cases
                    .otherwise
                    .iter()
                    .try_for_each(|otherwise| self.dead_case(cases, otherwise.span, [otherwise]))?;
                return Ok((
                    arms,
                    (value.after([condition.effects(), traced.taken()].concat()), result.span),
                ));
            }
            arms.push((traced.tested(condition), value, result.span));
        }
        let last = match &cases.otherwise {
            Some(otherwise) => {
                pending.extend(if cases.listed {
                    self.traced_otherwise(otherwise.span)
                } else {
                    Vec::new()
                });
                (result_of(self, otherwise)?, otherwise.span)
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
            None => (self.absent(), span),
        };
        Ok((arms, (last.0.after(pending), last.1)))
    }

    fn dead_case<'a>(
        &mut self,
        cases: &Cases,
        span: Span,
        parts: impl IntoIterator<Item = &'a ast::Expr>,
    ) -> Checked<()> {
        if cases.listed && !self.place.reused {
            return Err(Diagnostic::new("unreachable-case", span, "this case can never decide")
                .help("the types, the errors or the cases before it leave nothing for it: remove it, or move it up"));
        }
        if !self.place.reused && !self.dead_branches.contains(&span) {
            self.dead_branches.push(span);
        }
        parts.into_iter().try_for_each(|part| self.skip(part))
    }

    /// The first arm whose condition holds, or else `last`.
    pub(super) fn choose(&mut self, arms: Vec<Arm>, last: (Value, Span)) -> Checked<Value> {
        let results = arms.iter().map(|(_, result, span)| (result.clone(), *span));
        let (ty, mut exprs) = self.unify(results.chain([last.clone()]).collect())?;
        let (mut expr, mut presence) =
            (exprs.pop().unwrap_or_else(|| last.0.expr.clone()), last.0.presence());
        for ((condition, result, _), then) in arms.iter().zip(exprs).rev() {
            expr = Kind::If(condition.expr.clone(), then, expr).of(ty.clone());
            let (taken, passed) = (condition.condition().clone(), condition.condition().negated());
            presence =
                self.bounded_condition(taken.and(result.presence()).or(passed.and(presence)));
        }
        let mut chosen = self.opaque(expr.retyped(ty));
        if let Symbol::Optional(present, _) = &mut chosen.symbol {
            *present = presence;
        }
        Ok(chosen)
    }

    fn distances(&self, result: &Value) -> Distances {
        let Symbol::Number(form) = &result.symbol else { return Vec::new() };
        self.place.anchors.iter().map(|anchor| self.knowledge.range(&form.minus(anchor))).collect()
    }

    /// `if c then total + x else total` is within `x` of `total`, which lets a loop bound its sum.
    fn keep_distances(&mut self, result: &Linear, chosen: &Value, distances: &[(Type, Distances)]) {
        let scale = chosen.number_type().unit.scale();
        for (index, anchor) in self.place.anchors.clone().iter().enumerate() {
            let each = distances.iter().map(|(ty, distances)| match ty {
                Type::Number(number) if number.unit.scale() == scale => {
                    distances.get(index)?.clone()
                }
                _ => None,
            });
            if let Some(all) = each
                .collect::<Option<Vec<_>>>()
                .and_then(|each| each.into_iter().reduce(|a, b| a.hull(&b)))
            {
                self.knowledge.define(result.minus(anchor).offset(-all.low));
                self.knowledge.define(anchor.minus(result).offset(all.high));
            }
        }
    }

    pub(super) fn otherwise(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Value> {
        let optional = self.fallible(left)?;
        let (Symbol::Optional(present, inner), Type::Optional(ty)) =
            (&optional.symbol, optional.ty())
        else {
            return self.skip(right).map(|()| optional);
        };
        let Some(mut fallback) = self.supposing(&present.negated(), |checker| {
            checker.any_kind(right).map(|value| checker.narrowed(value))
        })?
        else {
            return self.skip(right).map(|()| self.sharpen(optional));
        };
        let doubt = fallback.doubt.take();
        if **ty == Type::Never {
            return Ok(Value { doubt, ..self.sharpen(fallback).after(optional.effects()) });
        }
        let mut setup = Vec::new();
        let (test, value) = self.open(&optional, ty, &mut setup);
        let (test, value) =
            (self.truth(test, present.clone()), Value::new(value, (**inner).clone()));
        if *fallback.ty() == Type::Never {
            let _reached = self.knowledge.assume(present);
            let passed = Kind::If(test.expr, value.expr.clone(), fallback.expr).of((**ty).clone());
            let passed = self.sharpen(value.with(passed));
            return Ok(self.narrowed(passed).after(setup));
        }
        let chosen = self.choose(vec![(test, value, left.span)], (fallback, right.span));
        let chosen = chosen.map_err(|mistake| match right.kind {
            ast::ExprKind::Binary(ast::Operator::Compare(_) | ast::Operator::In, ..) => mistake
                .help("all that follows `otherwise` is the fallback: write `(x otherwise 0) >= 1`"),
            _ => mistake,
        })?;
        Ok(Value { doubt, ..chosen.after(setup) })
    }

    /// Whether an optional is present, and its value then, without building it where it is a choice
    /// already.
    fn open(
        &mut self,
        optional: &Value,
        ty: &Type,
        setup: &mut Vec<crate::model::ir::Statement>,
    ) -> (Expr, Expr) {
        match &*optional.expr.kind {
            Kind::Block(before, result) => {
                setup.extend(before.iter().cloned());
                self.open(&optional.with(result.clone()), ty, setup)
            }
            Kind::If(test, then, otherwise)
                if let (Kind::Present(value), Kind::Absent) = (&*then.kind, &*otherwise.kind) =>
            {
                (test.clone(), value.retyped(ty.clone()))
            }
            _ => {
                let optional = self.share("found", optional, setup);
                (
                    optional.is_present().expr,
                    Kind::Runtime("proven", vec![optional.expr]).of(ty.clone()),
                )
            }
        }
    }

    /// `value` where `test` holds, and otherwise absent.
    pub(super) fn only_if(test: &Value, value: &Value) -> Value {
        let ty = value.ty().clone().optional();
        let (then, present, inner) = match &value.symbol {
            Symbol::Optional(present, inner) => {
                (value.expr.clone(), present.clone(), inner.clone())
            }
            symbol => (
                Kind::Present(value.expr.clone()).of(ty.clone()),
                Condition::Known(true),
                Rc::new(symbol.clone()),
            ),
        };
        let expr = Kind::If(test.expr.clone(), then, Kind::Absent.of(ty.clone())).of(ty);
        Value::new(expr, Symbol::Optional(test.condition().clone().and(present), inner))
    }
}
