//! A formula in a place that asks something of it: a value, a condition, a number.

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::lower::Value;
use crate::model::Type;
use crate::syntax::ast;

impl Checker<'_> {
    /// A formula whose failure the caller handles.
    pub(super) fn fallible(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.formula(syntax)?;
        if value.ty().is_never() {
            return Err(Diagnostic::new(
                "always-refuses",
                syntax.span,
                "this always refuses, so it has no value",
            )
            .help("`refuse` goes after `then`, `else` or `otherwise`"));
        }
        Ok(value)
    }

    /// A formula that gives a value.
    pub(super) fn expression(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.fallible(syntax)?;
        self.without_obligation(value, syntax)
    }

    /// One side of a choice, which may refuse.
    pub(super) fn side(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.formula(syntax)?;
        let value = self.without_obligation(value, syntax)?;
        Ok(self.builder.refine_type(value))
    }

    fn without_obligation(&mut self, value: Value, syntax: &ast::Expr) -> Checked<Value> {
        match value.obligation {
            Some(mistake) => Err(self.with_unfit_witness(mistake, syntax)),
            None => Ok(value),
        }
    }

    /// A formula that can go into a list, a record or a payload.
    pub(super) fn stored(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        value.require_rounded()?;
        Ok(self.builder.refine_type(value))
    }

    pub(super) fn all_stored(&mut self, syntax: &[ast::Expr]) -> Checked<Vec<Value>> {
        syntax.iter().map(|part| self.stored(part)).collect()
    }

    pub(super) fn condition(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if *value.ty() == Type::Boolean { Ok(value) } else { Err(value.mismatch("true or false")) }
    }

    /// A whole number, a decimal or a quotient.
    pub(super) fn numeric(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if value.is_numeric() { Ok(value) } else { Err(not_a_number(&value)) }
    }

    pub(super) fn whole(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if value.is_whole() { Ok(value.count()) } else { Err(value.mismatch("a whole number")) }
    }

    pub(super) fn natural(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.whole(syntax)?;
        self.builder.require_natural(&value)
    }

    /// A whole number from 0 to `most` that no input changes.
    pub(super) fn small_constant(&mut self, syntax: &ast::Expr, most: u32) -> Checked<u32> {
        let value = self.whole(syntax)?;
        let constant = value.constant().and_then(|constant| u32::try_from(constant).ok());
        constant.filter(|constant| *constant <= most).ok_or_else(|| {
            Diagnostic::new(
                "wrong-type",
                syntax.span,
                format!("expected a constant from 0 to {most}"),
            )
        })
    }

    pub(super) fn text(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        self.builder.as_text(&value)
    }

    /// A date, or the day of an instant.
    pub(super) fn date(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        self.builder.as_date(&value)
    }
}

pub fn not_a_number(value: &Value) -> Box<Diagnostic> {
    let mistake = value.mismatch("a number");
    match value.ty() {
        Type::Boolean => mistake.help("choose a number: `(if condition then 1 else 0)`"),
        _ => mistake,
    }
}
