//! Lists that are written out, and what lists, bytes and text have in common: length, joining and
//! slicing.

use std::rc::Rc;

use super::Checker;
use super::value::Value;
use crate::diagnostic::Checked;
use crate::facts::{Linear, Symbol};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, ListType, NumberType, Range, Type, Width};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

/// An `if` with no `else`, which a list leaves out unless it holds.
pub fn is_conditional(item: &ast::Expr) -> bool {
    matches!(&item.kind, ExprKind::Cases(cases) if !cases.listed && cases.otherwise.is_none())
}

impl Checker<'_> {
    pub(super) fn list_literal(&mut self, syntax: &[ast::Expr], span: Span) -> Checked<Value> {
        let items = self.within(
            |place| place.owner.push_str("_item"),
            |checker| {
                syntax
                    .iter()
                    .map(|item| Ok((checker.stored(item)?, item.span)))
                    .collect::<Checked<Vec<_>>>()
            },
        )?;
        if !syntax.iter().any(is_conditional) {
            return self.list_of(items);
        }
        if let Some((_, (item, span))) = syntax
            .iter()
            .zip(&items)
            .find(|(syntax, (item, _))| !is_conditional(syntax) && item.ty().present() != item.ty())
        {
            return Err(item.mismatch(*span, ""));
        }
        let length = Length::new(
            items.iter().filter(|(item, _)| item.ty().present() == item.ty()).count() as u64,
            items.len() as u64,
        );
        let absent = vec![(self.absent(), span)];
        let (ty, items) = self.unify([items, absent].concat())?;
        let filling = self.filling();
        let each = items.into_iter().take(syntax.len()).map(|item| {
            Statement::Evaluate(filling.list.clone().method("extend", vec![item], Type::Internal))
        });
        let each = each.collect();
        Ok(self.opaque(filling.finish(each, Type::list(ty.present().clone(), length, false))))
    }

    pub(super) fn list_of(&mut self, items: Vec<(Value, Span)>) -> Checked<Value> {
        let (item, exprs) = self.unify(items)?;
        let ty = ListType {
            item,
            length: Length::exactly(exprs.len() as u64),
            keyed: false,
            items: Some(exprs.iter().map(exact_type).collect()),
        };
        Ok(self.opaque(Kind::List(exprs).of(Type::List(Rc::new(ty)))))
    }

    pub(super) fn length(&mut self, value: &Value, span: Span) -> Checked<Value> {
        let value = &match value.ty() {
            Type::Enum(_) => self.as_text(value, span)?,
            Type::Record(_) => self.as_collection(value, span)?,
            _ => value.clone(),
        };
        let length = value
            .ty()
            .length()
            .ok_or_else(|| value.mismatch(span, "a list, a map, text or bytes"))?;
        let path = if let Type::Text { .. } = value.ty() { "text::length" } else { "list::length" };
        let term = self.length_term(&value.symbol);
        let length = self.named(
            Kind::Runtime(path, vec![value.expr.clone()]).of(Type::integer(length.range())),
            term,
        );
        Ok(self.narrowed(length))
    }

    pub(super) fn concat(&mut self, syntax: &[ast::Expr]) -> Checked<Value> {
        let parts = syntax
            .iter()
            .map(|part| Ok((self.stored(part)?, part.span)))
            .collect::<Checked<Vec<_>>>()?;
        let Some((model, _)) = parts
            .iter()
            .find(|(part, _)| matches!(part.ty(), Type::Bytes(_) | Type::List(_)))
            .cloned()
        else {
            parts.iter().try_for_each(|(part, span)| self.as_text(part, *span).map(drop))?;
            return self.text_of(&parts);
        };
        let (mut length, mut plain) = (Length::exactly(0), Vec::new());
        for (part, span) in parts {
            let part = self.parsed_literal(&part, model.ty()).unwrap_or(part);
            let part = part.with(part.expr.retyped(unkeyed(part.ty())));
            length = length.plus(
                part.ty().length().ok_or_else(|| part.mismatch(span, &model.ty().to_string()))?,
            );
            plain.push((part, span));
        }
        let (ty, exprs) = self.unify(plain)?;
        let parts = Kind::Prefix("&", Kind::Array(exprs).internal()).internal();
        Ok(self.opaque(
            Kind::Runtime("list::concat", vec![Expr::arena(), parts]).of(resized(&ty, length)),
        ))
    }

    pub(super) fn slice(
        &mut self,
        whole: &ast::Expr,
        start: &ast::Expr,
        end: Option<&ast::Expr>,
    ) -> Checked<Value> {
        let value = self.expression(whole)?;
        let value =
            if let Type::Enum(_) = value.ty() { self.as_text(&value, whole.span)? } else { value };
        let length = value
            .ty()
            .length()
            .ok_or_else(|| value.mismatch(whole.span, "a list, text or bytes"))?;
        let (start, end) = (
            self.position(start)?,
            end.map_or(Ok(Value::integer(Length::LIMIT)), |end| self.position(end))?,
        );
        let ends = |position: &Value| {
            [position.range().low, position.range().high]
                .map(|end| u64::try_from(end).unwrap_or(u64::MAX))
        };
        let ([first_start, last_start], [first_end, last_end]) = (ends(&start), ends(&end));
        let length = Length::new(
            first_end.min(length.min).saturating_sub(last_start),
            last_end.min(length.max).saturating_sub(first_start),
        );
        let path = if let Type::Text { .. } = value.ty() { "text::slice" } else { "list::slice" };
        let slice =
            Kind::Runtime(path, vec![value.expr.clone(), start.expr.clone(), end.expr.clone()])
                .of(resized(value.ty(), length));
        Ok(self.derived(slice, "slice", &[&value, &start, &end]))
    }

    /// A place in a sequence, as a `u64`. Any beyond that is as far past the end.
    fn position(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let mut position = self.natural(syntax)?;
        if !Width::U64.holds(&position.range()) {
            position = self.extreme(true, &position, &Value::integer(u64::MAX), syntax.span)?;
        }
        Ok(position.with(position.expr.cast(Width::U64)))
    }

    pub(super) fn reverse(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        let length = value
            .ty()
            .length()
            .filter(|_| !matches!(value.ty(), Type::Text { .. }))
            .ok_or_else(|| value.mismatch(syntax.span, "a list or bytes"))?;
        let reversed = Kind::Runtime("list::reverse", vec![Expr::arena(), value.expr.clone()])
            .of(resized(value.ty(), length));
        let reversed = self.derived(reversed, "reverse", &[&value]);
        Ok(self.as_long_as(Some(value.symbol), reversed))
    }

    /// The list, known to have as many items as its source, if it has one.
    pub(super) fn as_long_as(&mut self, source: Option<Symbol>, list: Value) -> Value {
        if let Some(source) = source {
            let [theirs, own] =
                [&source, &list.symbol].map(|symbol| Linear::term(self.length_term(symbol)));
            self.knowledge.define(theirs.minus(&own));
            self.knowledge.define(own.minus(&theirs));
        }
        list
    }
}

/// The type of a part of a sequence, or of several joined.
fn resized(ty: &Type, length: Length) -> Type {
    match ty {
        Type::List(list) => Type::list(list.item.clone(), length, false),
        Type::Bytes(_) => Type::Bytes(length),
        _ => Type::text(length),
    }
}

fn unkeyed(ty: &Type) -> Type {
    if let Type::List(list) = ty { resized(ty, list.length) } else { ty.clone() }
}

/// The type with just the values that a literal has, held as the literal is.
fn exact_type(expr: &Expr) -> Type {
    match (&*expr.kind, &expr.ty) {
        (Kind::Number(count), Type::Number(number)) => {
            Type::Number(NumberType { range: Range::point(count.clone()), ..number.clone() })
        }
        (Kind::Text(text), Type::Text { .. }) => Type::words([text.clone()]),
        (Kind::Record(fields), Type::Record(record)) => {
            let exact = |name: &String| {
                fields.iter().find(|(field, _)| field == name).map(|(_, field)| exact_type(field))
            };
            Type::record(
                record.kind.clone(),
                record
                    .fields
                    .iter()
                    .map(|(name, ty)| (name.clone(), exact(name).unwrap_or_else(|| ty.clone())))
                    .collect(),
            )
        }
        _ => expr.ty.clone(),
    }
}
