//! The walk over a formula, which hands each kind to its own file.

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::Statement;
use crate::lower::{Origin, Value};
use crate::model::{RecordKind, Type, Unit, calendar};
use crate::resolve::distinct;
use crate::source::Name;
use crate::syntax::ast::{self, ExprKind, Piece};

impl Checker<'_> {
    /// Any formula, even one that always refuses or whose failure is not handled yet.
    pub(super) fn formula(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let outer_site = std::mem::replace(&mut self.builder.site, syntax.span);
        let value = self.nested(syntax.span, |checker| checker.explained(syntax));
        self.builder.site = outer_site;

        let mut value = value?;
        let name =
            if let ExprKind::Name(name) = &syntax.kind { Some(name.as_str().into()) } else { None };
        value.origin = Origin { span: syntax.span, name };
        Self::require_shallow(&value)?;
        let is_built =
            !matches!(syntax.kind, ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index(..));
        if is_built && matches!(value.ty().present(), Type::Record(_) | Type::List(_)) {
            self.require_small_type(&value)?;
        }
        Ok(value)
    }

    pub(super) fn by_kind(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        match &syntax.kind {
            ExprKind::Invalid => Err(Diagnostic::echo()),
            ExprKind::Absent => Ok(self.builder.absent()),
            ExprKind::Boolean(truth) => Ok(Value::boolean(*truth)),
            ExprKind::Number { units, places } => {
                Ok(Value::number(units.clone(), Unit::places(*places)))
            }
            ExprKind::Date(date) => Ok(Value::number(calendar::day_number(*date), Unit::Date)),
            ExprKind::Text(pieces) => self.template(pieces),
            ExprKind::Name(name) => {
                self.name(name, syntax.span).map(|value| self.builder.refine(value))
            }
            ExprKind::Field(record, name) => self.field(record, name),
            ExprKind::Index(collection, key) => self.index(collection, key),
            ExprKind::Call(name, arguments) => {
                match self.definitions.functions.get(name.text.as_str()) {
                    Some(function) => self.call(function, arguments),
                    None => self.builtin(name, arguments),
                }
            }
            ExprKind::Not(inner) => self.condition(inner).map(|inner| inner.not()),
            ExprKind::IsPresent(inner) => self.fallible(inner).map(|inner| inner.is_present()),
            ExprKind::Binary(operator, left, right) => self.operator(*operator, left, right),
            ExprKind::As(inner, ty) => self.coercion(inner, ty),
            ExprKind::Refuse(code) => self.refuse(code),
            ExprKind::Cases(cases) => self.cases(cases),
            ExprKind::List(items) => self.list(items),
            ExprKind::Record(fields) => self.record(fields),
            ExprKind::Let(locals, body) => self.with_locals(locals, body),
            ExprKind::Each(each) => self.collect(each),
            ExprKind::Loop(repeated) => self.repeat(repeated),
            ExprKind::Finding { check, verdict, message } => self.finding(check, verdict, message),
            ExprKind::Worst(findings) => self.worst(findings),
        }
    }

    fn template(&mut self, pieces: &[Piece]) -> Checked<Value> {
        let mut parts = Vec::new();
        for piece in pieces {
            parts.push(match piece {
                Piece::Literal(text) => {
                    self.builder.spend(text.len() / 4);
                    self.builder.word(text)
                }
                Piece::Hole(hole) => self.expression(hole)?,
            });
        }
        self.builder.text_of(&parts)
    }

    fn coercion(&mut self, syntax: &ast::Expr, ty: &ast::TypeSyntax) -> Checked<Value> {
        let declared = self.declared(ty, "")?;
        let value = self.fallible(syntax)?;
        value.require_unambiguous(&declared.ty())?;
        self.builder.coerce(&value, &declared)
    }

    fn list(&mut self, syntax: &[ast::Expr]) -> Checked<Value> {
        let items = self.as_item(|checker| checker.all_stored(syntax))?;
        if !syntax.iter().any(ast::Expr::is_conditional) {
            return self.builder.list_of(items);
        }
        for (syntax, item) in syntax.iter().zip(&items) {
            if !syntax.is_conditional() {
                item.require_present()?;
            }
        }
        self.builder.list_of_present(items)
    }

    fn record(&mut self, syntax: &[(Name, ast::Expr)]) -> Checked<Value> {
        let mut fields = Vec::new();
        for (name, field) in syntax {
            fields.push((
                name.text.clone(),
                self.owned_by(&name.text, |checker| checker.stored(field))?,
            ));
        }
        distinct(syntax.iter().map(|(name, _)| name))?;
        Ok(Value::record(RecordKind::Named(self.place.owner.clone()), fields))
    }

    fn with_locals(&mut self, locals: &[(Name, ast::Expr)], body: &ast::Expr) -> Checked<Value> {
        self.with_own_names(|checker| {
            let mut setup = Vec::new();
            for (name, formula) in locals {
                checker.define(name, formula, &mut setup)?;
            }
            Ok(checker.formula(body)?.after(setup))
        })
    }

    /// Gives a formula a local name.
    pub(super) fn define(
        &mut self,
        name: &Name,
        formula: &ast::Expr,
        setup: &mut Vec<Statement>,
    ) -> Checked<()> {
        let value = self.expression(formula)?;
        let local = self.builder.bind(&name.text, &value, setup);
        setup.extend(self.explain_name(&name.text, &local));
        self.scope.define(&name.text, local);
        Ok(())
    }
}
