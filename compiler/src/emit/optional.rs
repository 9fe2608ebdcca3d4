//! The commonest ways to look into an optional, as the methods that Rust has for them.

use super::expression::only_unwraps;
use super::printer::Printer;
use crate::ir::{Arm, Expr, Kind, Node, Statement, Variable};

/// A block that names an optional only to choose by whether it is present.
struct Unwrapping {
    variable: Variable,
    optional: Expr,
    if_present: Expr,
    if_absent: Expr,
}

impl Unwrapping {
    fn of(block: &Expr) -> Option<Self> {
        let Kind::Block(statements, result) = &*block.kind else { return None };
        let [Statement::Let(variable, optional)] = statements.as_slice() else { return None };
        let choice = result.unexplained();
        let Kind::Choice(arms, last) = &*choice.kind else { return None };
        let [Arm { condition, result }] = arms.as_slice() else { return None };

        let tests_it = matches!(&*condition.kind, Kind::IsPresent(tested) if is(tested, variable));
        let is_plain = optional.ty.is_optional() && !optional.ty.present().is_never();
        (tests_it && is_plain).then(|| Self {
            variable: variable.clone(),
            optional: optional.clone(),
            if_present: result.unexplained(),
            if_absent: last.unexplained(),
        })
    }
}

fn is(expr: &Expr, wanted: &Variable) -> bool {
    matches!(&*expr.kind, Kind::Variable(variable) if variable.id == wanted.id)
}

impl Printer<'_> {
    pub(super) fn optional_method(&mut self, block: &Expr) -> Option<String> {
        let Unwrapping { variable, optional, if_present, if_absent } = Unwrapping::of(block)?;

        let is_at_hand = if_absent.is_literal()
            || matches!(*if_absent.kind, Kind::Variable(_)) && !is(&if_absent, &variable);
        if is_at_hand && matches!(&*if_present.kind, Kind::Proven(inner) if is(inner, &variable)) {
            let optional = self.expression(&optional);
            return Some(format!("{optional}.unwrap_or({})", self.expression(&if_absent)));
        }

        let fits_a_closure = matches!(*if_absent.kind, Kind::Absent)
            && if_present.ty.is_optional()
            && !if_present.can_refuse()
            && only_unwraps([Node::Expr(&if_present)], variable.id);
        fits_a_closure.then(|| {
            let optional = self.expression(&optional);
            let (method, result) = match &*if_present.kind {
                Kind::Present(content) => ("map", content),
                _ => ("and_then", &if_present),
            };
            self.scoped(|printer| {
                let name = printer.declare(&variable);
                printer.unwrapped.push(variable.id);
                format!("{optional}.{method}(|{name}| {})", printer.expression(result))
            })
        })
    }
}
