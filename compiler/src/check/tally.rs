//! What a batch counts and adds up for each record: each check's verdict, the `totals`, and the
//! amount `at_stake`.

use super::Checker;
use crate::diagnostic::Checked;
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Named, NumberType, Tally, Type, Unit};
use crate::source::Name;
use crate::syntax::ast::{ExprKind, Spec};

fn tell(method: &'static str, index: usize, value: Expr) -> Statement {
    let arguments = vec![Kind::Size(index as u64).internal(), value];
    Statement::Evaluate(Kind::Path("out").internal().method(method, arguments, Type::Internal))
}

impl Checker<'_> {
    pub(super) fn tally(&mut self, spec: &Spec, checks: &[Named]) -> Checked<Tally> {
        super::definitions::distinct(&spec.totals)?;
        let (mut tally, verdict) =
            (Tally::default(), Type::Enum(self.definitions.verdicts.clone()).optional());
        for (index, Named { binding, .. }) in checks.iter().enumerate() {
            let found = self.convert(&binding.variable.of(binding.ty.clone()), &verdict);
            tally.statements.push(tell("check", index, found));
        }
        for (index, name) in spec.totals.iter().enumerate() {
            tally.totals.push(self.amount(name, "total", index, &mut tally.statements)?);
        }
        let at_stake = spec.at_stake.as_ref();
        let at_stake = at_stake
            .map(|name| self.amount(name, "stake", spec.totals.len(), &mut tally.statements));
        Ok(Tally { at_stake: at_stake.transpose()?, ..tally })
    }

    fn amount(
        &mut self,
        name: &Name,
        method: &'static str,
        index: usize,
        statements: &mut Vec<Statement>,
    ) -> Checked<(String, u32)> {
        let value = self.stored(&ExprKind::Name(name.text.clone()).at(name.span))?;
        let ty = value.ty().present();
        let Type::Number(NumberType { unit: Unit::Decimal { places, .. }, .. }) = ty else {
            return Err(value
                .with(value.expr.retyped(ty.clone()))
                .mismatch(name.span, "a number to add up"));
        };
        statements.push(if ty == value.ty() {
            tell(method, index, value.expr.count())
        } else {
            let present = Kind::Runtime("proven", vec![value.expr.clone()]).of(ty.clone());
            Statement::If(
                value.is_present().expr,
                vec![tell(method, index, present.count())],
                Vec::new(),
            )
        });
        Ok((name.text.clone(), *places))
    }
}
