//! Writing what the prover knows of a value into its type, where it outlasts the facts.

use super::{Builder, Value};
use crate::diagnostic::Diagnostic;
use crate::facts::{Linear, Symbol};
use crate::ir::Kind;
use crate::model::{Length, ListType, NumberType, Type};

impl Builder {
    /// The value as it is known where it is read: unwrapped if it is present, and with its range
    /// or its length refined. A record's fields are refined when they are read.
    pub fn refine(&mut self, value: Value) -> Value {
        match (&value.symbol, value.ty()) {
            (Symbol::Optional(present, _), Type::Optional(ty))
                if !ty.is_never() && self.proves(present) =>
            {
                self.content(&value)
            }
            (_, Type::Optional(_) | Type::Record(_)) => value,
            // Its term may come from a branch whose facts are gone, where only its type is left to
            // tell its bounds.
            (Symbol::Number(form), Type::Number(number)) if let Some(term) = form.as_term() => {
                self.knowledge.bound(term, &number.range);
                self.refine_type(value)
            }
            _ => self.refine_type(value),
        }
    }

    /// What an optional holds, where it is known to be present.
    pub(super) fn content(&mut self, optional: &Value) -> Value {
        let Symbol::Optional(_, content) = &optional.symbol else { return optional.clone() };
        let expr = match &*optional.expr.kind {
            Kind::Present(inner) => inner.clone(),
            _ => optional.expr.proven(),
        };
        self.refine(Value { symbol: (**content).clone(), ..optional.with(expr) })
    }

    /// The value with its ranges and lengths refined, those of its fields too.
    pub fn refine_type(&mut self, value: Value) -> Value {
        if matches!(*value.expr.kind, Kind::Constant(..))
            && matches!(value.symbol, Symbol::Record(_))
        {
            return value;
        }
        let ty = self.refined_type(value.ty(), &value.symbol);
        Value { expr: value.expr.retyped(ty), ..value }
    }

    /// An optional whose absence the spec must handle, unless it is known to be present.
    pub fn oblige(&mut self, optional: Value, obligation: Box<Diagnostic>) -> Value {
        let value = self.refine(optional);
        Value { obligation: value.ty().is_optional().then_some(obligation), ..value }
    }

    fn refined_type(&mut self, ty: &Type, symbol: &Symbol) -> Type {
        self.spend(1);
        match (ty, symbol) {
            (Type::Number(number), Symbol::Number(form)) => {
                match self.knowledge.refine(form, &number.range) {
                    range if range == number.range => ty.clone(),
                    range => NumberType { range, ..**number }.into(),
                }
            }
            (Type::Record(record), _) => {
                let mut fields = Vec::new();
                for (name, ty) in &record.fields {
                    let field = self.field_symbol(symbol, name, ty);
                    fields.push((name.clone(), self.refined_type(ty, &field)));
                }
                self.spend(8 * fields.len());
                Type::record(record.kind.clone(), fields)
            }
            (Type::Text { length, words }, _) => {
                Type::Text { length: self.refined_length(symbol, *length), words: words.clone() }
            }
            (Type::Bytes(length), _) => Type::Bytes(self.refined_length(symbol, *length)),
            (Type::List(list), Symbol::Term(term)) => {
                let known = self.knowledge.items(*term).filter(|item| item.same_layout(&list.item));
                let item = known.unwrap_or(&list.item).clone();
                let length = self.refined_length(symbol, list.length);
                ListType { item, length, ..(**list).clone() }.into()
            }
            _ => ty.clone(),
        }
    }

    fn refined_length(&mut self, sequence: &Symbol, length: Length) -> Length {
        let term = self.length_term(sequence);
        Length::of(&self.knowledge.refine(&Linear::term(term), &length.range()))
    }
}
