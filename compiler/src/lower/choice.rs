//! One of several values: by conditions, or by whether the first is present.

use std::rc::Rc;

use super::{Builder, Value};
use crate::diagnostic::Checked;
use crate::facts::{Condition, Symbol};
use crate::ir::{Arm, Expr, Kind, Statement};
use crate::model::Type;

pub struct Case {
    pub condition: Value,
    pub result: Value,
}

impl Builder {
    /// The result of the first case whose condition holds, or else `last`.
    pub fn choose(&mut self, cases: Vec<Case>, last: Value) -> Checked<Value> {
        let mut presence = last.presence();
        for Case { condition, result } in cases.iter().rev() {
            let taken = condition.condition().clone().and(result.presence());
            let passed = condition.condition().negated().and(presence);
            presence = self.bounded_condition(taken.or(passed));
        }

        let results = cases.iter().map(|case| case.result.clone());
        let (ty, mut results) = self.unify(results.chain([last]).collect())?;
        let Some(last) = results.pop() else { unreachable!("a choice has a last result") };
        let arms = cases.into_iter().zip(results);
        let mut arms: Vec<_> =
            arms.map(|(case, result)| Arm { condition: case.condition.expr, result }).collect();
        let expr = match &*last.kind {
            _ if arms.is_empty() => last.retyped(ty),
            Kind::Choice(further, last) => {
                arms.extend(further.iter().cloned());
                Kind::Choice(arms, last.clone()).of(ty)
            }
            _ => Kind::Choice(arms, last).of(ty),
        };
        Ok(self.opaque(expr).present_if(presence))
    }

    /// `value` where `test` holds, and otherwise absent.
    pub(super) fn only_if(&mut self, test: &Value, value: &Value) -> Value {
        let ty = value.ty().clone().optional();
        let (result, content) = match &value.symbol {
            Symbol::Optional(_, content) => (value.expr.clone(), content.clone()),
            symbol => (Kind::Present(value.expr.clone()).of(ty.clone()), Rc::new(symbol.clone())),
        };
        let present = self.bounded_condition(test.condition().clone().and(value.presence()));
        let expr = Expr::either(test.expr.clone(), result, Kind::Absent.of(ty.clone()), ty);
        Value {
            origin: value.origin.clone(),
            ..Value::new(expr, Symbol::Optional(present, content))
        }
    }

    /// An optional's value, or the fallback where it is absent. The fallback may refuse.
    pub fn or_else(&mut self, optional: &Value, fallback: Value) -> Checked<Value> {
        let Symbol::Optional(present, content) = &optional.symbol else {
            return Ok(optional.clone());
        };
        if *present == Condition::Known(false) || optional.ty().present().is_never() {
            let fallback = self.refine(fallback);
            let fallback = self.spell_like(fallback, optional.ty());
            return Ok(fallback.after(expect_absent(optional)));
        }

        let mut setup = Vec::new();
        let opened = self.open(optional, &mut setup);
        let condition = self.truth(opened.condition, present.clone());
        let result = Value { symbol: (**content).clone(), ..optional.with(opened.result) };
        if !fallback.ty().is_never() {
            return Ok(self.choose(vec![Case { condition, result }], fallback)?.after(setup));
        }

        // Only what did not refuse comes further.
        self.knowledge.learn(present);
        let ty = result.ty().clone();
        let passed =
            result.with(Expr::either(condition.expr, result.expr.clone(), fallback.expr, ty));
        let passed = self.refine(passed);
        Ok(self.refine_type(passed).after(setup))
    }

    /// Whether an optional is present, and its value then, without building it where it is a choice
    /// already.
    fn open(&mut self, optional: &Value, setup: &mut Vec<Statement>) -> Arm {
        let ty = optional.ty().present();
        match &*optional.expr.kind {
            Kind::Block(before, result) => {
                setup.extend(before.iter().cloned());
                self.open(&optional.with(result.retyped(optional.ty().clone())), setup)
            }
            Kind::Choice(arms, otherwise)
                if let ([arm], Kind::Absent) = (arms.as_slice(), &*otherwise.kind)
                    && let Kind::Present(value) = &*arm.result.kind =>
            {
                Arm { condition: arm.condition.clone(), result: value.retyped(ty.clone()) }
            }
            _ => {
                let optional = self.share("found", optional, setup);
                Arm { condition: optional.expr.is_present(), result: optional.expr.proven() }
            }
        }
    }

    /// The value, written as it would be if a side of this type could be taken too. With that, how
    /// a result is written never depends on which sides the prover can rule out.
    pub fn spell_like(&mut self, value: Value, unreached: &Type) -> Value {
        if value.ty().is_optional()
            && value.ty().present().is_never()
            && !unreached.present().is_quotient()
        {
            let absent = self.absent_of(unreached.present().clone());
            return Value {
                obligation: value.obligation.clone(),
                ..absent.after(expect_absent(&value))
            };
        }
        let ty = value.ty().spelt_like(unreached);
        if ty == *value.ty() {
            return value;
        }
        Value { obligation: value.obligation.clone(), ..self.convert_value(&value, &ty) }
    }
}

fn expect_absent(optional: &Value) -> Vec<Statement> {
    if optional.expr.is_literal() { Vec::new() } else { optional.is_present().not().expected() }
}
