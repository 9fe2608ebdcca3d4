//! Lists that are written out, and what lists, bytes and text have in common: length, joining and
//! slicing.

use super::naming::call;
use super::{Builder, Extreme, Value};
use crate::diagnostic::Checked;
use crate::facts::{Linear, Symbol};
use crate::ir::{Arrangement, Builtin, Expr, Kind, Statement};
use crate::model::{Length, ListType, NumberType, Range, Type, Width};

impl Builder {
    pub fn list_of(&mut self, items: Vec<Value>) -> Checked<Value> {
        let (item, exprs) = self.unify(items)?;
        let ty = ListType {
            item,
            length: Length::exactly(exprs.len() as u64),
            keyed: false,
            items: Some(exprs.iter().map(exact_type).collect()),
        };
        Ok(self.opaque(Kind::List(exprs).of(ty.into())))
    }

    /// A list of those of the items that are present.
    pub fn list_of_present(&mut self, mut items: Vec<Value>) -> Checked<Value> {
        let certain = items.iter().filter(|item| !item.ty().is_optional()).count();
        let length = Length::new(certain as u64, items.len() as u64);
        // This makes the joined type optional.
        items.push(self.absent().at(self.site));
        let (ty, mut exprs) = self.unify(items)?;
        exprs.pop();

        let pushes = exprs.into_iter().map(Statement::PushPresent).collect();
        let ty = Type::list(ty.present().clone(), length);
        Ok(self.opaque(Kind::Gather(Arrangement::AsGiven, pushes).of(ty)))
    }

    pub fn length(&mut self, value: &Value) -> Checked<Value> {
        let value = match value.ty() {
            Type::Enum(_) => self.as_text(value)?,
            Type::Record(_) => self.as_collection(value)?,
            _ => value.clone(),
        };
        let length =
            value.ty().length().ok_or_else(|| value.mismatch("a list, a map, text or bytes"))?;
        let builtin = if value.ty().is_text() { Builtin::TextLength } else { Builtin::Length };
        let term = self.length_term(&value.symbol);
        let length = self.named(call(builtin, &[&value], Type::integer(length.range())), term);
        Ok(self.refine_type(length))
    }

    pub fn concat(&mut self, parts: &[Value]) -> Checked<Value> {
        let model = parts.iter().find(|part| matches!(part.ty(), Type::Bytes(_) | Type::List(_)));
        let Some(model) = model else {
            for part in parts {
                self.as_text(part)?;
            }
            return self.text_of(parts);
        };

        let mut length = Length::exactly(0);
        let mut sequences = Vec::new();
        for part in parts {
            let part = self.read_literal(part, model.ty());
            let own = part.ty().length().ok_or_else(|| part.mismatch(&model.ty().to_string()))?;
            length = length.plus(own);
            sequences.push(match part.ty() {
                Type::List(_) => part.retyped(resized(part.ty(), own)),
                _ => part,
            });
        }
        let (ty, exprs) = self.unify(sequences)?;
        Ok(self.opaque(Kind::Builtin(Builtin::Concat, exprs).of(resized(&ty, length))))
    }

    /// A list, text or bytes, for an operation that takes any of them.
    pub fn as_sequence(&mut self, value: &Value) -> Checked<Value> {
        match value.ty() {
            Type::Enum(_) => self.as_text(value),
            Type::List(_) | Type::Text { .. } | Type::Bytes(_) => Ok(value.clone()),
            _ => Err(value.mismatch("a list, text or bytes")),
        }
    }

    /// A natural number as a place in a sequence, in 64 bits. Any beyond that is as far past the
    /// end.
    pub fn as_place(&mut self, number: &Value) -> Checked<Value> {
        let mut place = number.clone();
        if !Width::U64.holds(place.range()) {
            place = self.extreme_count(Extreme::Least, &place, &Value::integer(u64::MAX))?;
        }
        Ok(place.with(place.expr.cast(Width::U64)))
    }

    /// The part of a sequence between two places.
    pub fn slice(&mut self, sequence: &Value, start: &Value, end: &Value) -> Value {
        let whole = sequence.ty().length().unwrap_or(Length::ANY);
        let starts = Length::of(start.range());
        let ends = Length::of(end.range());
        let length = Length::new(
            ends.min.min(whole.min).saturating_sub(starts.max),
            ends.max.min(whole.max).saturating_sub(starts.min),
        );
        let builtin = if sequence.ty().is_text() { Builtin::TextSlice } else { Builtin::Slice };
        self.apply(builtin, &[sequence, start, end], resized(sequence.ty(), length))
    }

    pub fn reverse(&mut self, value: &Value) -> Checked<Value> {
        let length = value.ty().length().filter(|_| !value.ty().is_text());
        let length = length.ok_or_else(|| value.mismatch("a list or bytes"))?;
        let reversed = self.apply(Builtin::Reverse, &[value], resized(value.ty(), length));
        self.learn_same_length(&value.symbol, &reversed.symbol);
        Ok(reversed)
    }

    /// Tells the prover that a new list has as many items as its source.
    pub fn learn_same_length(&mut self, source: &Symbol, list: &Symbol) {
        let theirs = Linear::term(self.length_term(source));
        let own = Linear::term(self.length_term(list));
        self.knowledge.define_at_least(&theirs, &own);
        self.knowledge.define_at_least(&own, &theirs);
    }
}

/// The type of a part of a sequence, or of several joined.
fn resized(ty: &Type, length: Length) -> Type {
    match ty {
        Type::List(list) => Type::list(list.item.clone(), length),
        Type::Bytes(_) => Type::Bytes(length),
        _ => Type::text(length),
    }
}

/// The type with just the values that a literal has, in the literal's layout.
fn exact_type(expr: &Expr) -> Type {
    match (&*expr.kind, &expr.ty) {
        (Kind::Number(count), Type::Number(number)) => {
            NumberType { range: Range::point(count.clone()), ..**number }.into()
        }
        (Kind::Text(text), Type::Text { .. }) => Type::words([text.clone()]),
        (Kind::Record(fields), Type::Record(record)) => {
            let mut exact = (**record).clone();
            for (place, (name, field)) in fields.iter().enumerate() {
                if let Some((_, ty)) =
                    record.place_of(name, place).and_then(|place| exact.fields.get_mut(place))
                {
                    *ty = exact_type(field);
                }
            }
            Type::Record(exact.into())
        }
        _ => expr.ty.clone(),
    }
}
