//! A checked expression together with its name in the facts, and the ways to make, share and
//! sharpen one.

use std::rc::Rc;

use num_bigint::BigInt;

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol, Term};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, ListType, NumberType, Range, Type, Unit};
use crate::source::Span;

/// Past this size a symbol is replaced by a new term, which only loses precision.
const LARGEST_SYMBOL: usize = 48;

#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub symbol: Symbol,
    /// Set on the result of something that can fail, such as an index. It is a mistake unless the
    /// spec handles it.
    pub doubt: Option<Box<Diagnostic>>,
}

impl Value {
    pub fn new(expr: Expr, symbol: Symbol) -> Self {
        Self { expr, symbol, doubt: None }
    }

    pub fn number(count: impl Into<BigInt>, unit: Unit) -> Self {
        let count = count.into();
        Self::new(
            Kind::Number(count.clone()).of(Type::number(Range::point(count.clone()), unit)),
            Symbol::Number(Linear::constant(count)),
        )
    }

    pub fn integer(value: impl Into<BigInt>) -> Self {
        Self::number(value, Unit::WHOLE)
    }

    pub fn boolean(truth: bool) -> Self {
        Self::new(Kind::Boolean(truth).of(Type::Boolean), Symbol::Truth(Condition::Known(truth)))
    }

    pub fn ty(&self) -> &Type {
        &self.expr.ty
    }

    pub fn with(&self, expr: Expr) -> Self {
        Self::new(expr, self.symbol.clone())
    }

    pub fn after(self, setup: Vec<Statement>) -> Self {
        Self { expr: Expr::block(setup, self.expr), ..self }
    }

    /// The type of what is known to be a number.
    pub fn number_type(&self) -> NumberType {
        match self.ty() {
            Type::Number(number) => number.clone(),
            other => unreachable!("{other} was taken for a number"),
        }
    }

    pub fn range(&self) -> Range {
        self.number_type().range
    }

    pub fn linear(&self) -> &Linear {
        match &self.symbol {
            Symbol::Number(linear) => linear,
            _ => unreachable!("{} was taken for a number", self.ty()),
        }
    }

    pub fn condition(&self) -> &Condition {
        match &self.symbol {
            Symbol::Truth(condition) => condition,
            _ => unreachable!("{} was taken for a condition", self.ty()),
        }
    }

    pub fn presence(&self) -> Condition {
        if let Symbol::Optional(present, _) = &self.symbol {
            present.clone()
        } else {
            Condition::Known(true)
        }
    }

    /// The count that it always has, if it need not be evaluated to know.
    pub fn constant(&self) -> Option<BigInt> {
        let Type::Number(number) = self.ty() else { return None };
        number.range.constant().filter(|_| !self.expr.can_refuse()).cloned()
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.ty(), Type::Number(NumberType { unit: Unit::Decimal { places: 0, .. }, .. }))
    }

    pub fn mismatch(&self, span: Span, wanted: &str) -> Box<Diagnostic> {
        match self.ty() {
            Type::Optional(_) => Diagnostic::new("may-be-absent", span, "this may be absent here")
                .help("guard it with `is present` or `is absent`, or give it a fallback of its own: `(x otherwise 0)`"),
            ty if ty.is_quotient() => {
                Diagnostic::new("unrounded-quotient", span, "this quotient is exact, so it must be rounded by name")
                    .help("write floor(...), ceil(...) or round(..., places, half_even)")
            }
            ty => Diagnostic::new("wrong-type", span, format!("expected {wanted}, found {ty}")),
        }
    }

    /// Itself, if it can be kept or shown.
    pub fn storable(self, span: Span) -> Checked<Self> {
        if self.ty().present().is_quotient() {
            return Err(self
                .with(self.expr.retyped(self.ty().present().clone()))
                .mismatch(span, ""));
        }
        Ok(self)
    }
}

impl Checker<'_> {
    /// A value of which only the type is known.
    pub(super) fn opaque(&mut self, expr: Expr) -> Value {
        let term = self.terms.fresh();
        self.named(expr, term)
    }

    /// The result of an operation, named so that the same operation on the same operands is the
    /// same value.
    pub(super) fn derived(&mut self, expr: Expr, operation: &str, operands: &[&Value]) -> Value {
        // A symbol holds counts, which mean the same only in the same unit.
        let mut operation = operation.to_owned();
        for operand in operands {
            match (operand.ty(), &operand.symbol) {
                (Type::Number(number), _) => operation.push_str(&format!(" {:?}", number.unit)),
                // An enum has its text's symbol, and another order.
                (Type::Enum(definition), _) => {
                    operation.push_str(&format!(" {:?}", definition.words))
                }
                (_, Symbol::Record(_) | Symbol::Optional(..)) => return self.opaque(expr),
                _ => {}
            }
        }
        let symbols: Vec<_> = operands.iter().map(|operand| &operand.symbol).collect();
        let term = self.terms.of(&operation, &symbols);
        self.named(expr, term)
    }

    pub(super) fn named(&mut self, expr: Expr, term: Term) -> Value {
        let symbol = self.symbol(&expr.ty, term);
        Value::new(expr, symbol)
    }

    pub(super) fn symbol(&mut self, ty: &Type, term: Term) -> Symbol {
        match ty {
            Type::Boolean => Symbol::Truth(Condition::Is(term, true)),
            Type::Number(number) => {
                self.knowledge.bound(term, &number.range);
                Symbol::Number(Linear::term(term))
            }
            Type::Optional(inner) => {
                let present = if **inner == Type::Never {
                    Condition::Known(false)
                } else {
                    // Not the term itself, which stands for the truth of a boolean.
                    Condition::Is(self.terms.of("is present", &[&Symbol::Term(term)]), true)
                };
                let value = self.terms.of("present", &[&Symbol::Term(term)]);
                Symbol::Optional(present, Rc::new(self.symbol(inner, value)))
            }
            _ => Symbol::Term(term),
        }
    }

    pub(super) fn truth(&mut self, expr: Expr, condition: Condition) -> Value {
        Value::new(expr, Symbol::Truth(self.bounded_condition(condition)))
    }

    pub(super) fn bounded_condition(&mut self, condition: Condition) -> Condition {
        if condition.size() > LARGEST_SYMBOL {
            Condition::Is(self.terms.fresh(), true)
        } else {
            condition
        }
    }

    pub(super) fn bounded_sum(&mut self, form: Linear, range: &Range) -> Linear {
        if form.terms.len() <= LARGEST_SYMBOL / 4 {
            return form;
        }
        let term = self.terms.fresh();
        self.knowledge.bound(term, range);
        Linear::term(term)
    }

    pub(super) fn absent(&mut self) -> Value {
        self.opaque(Kind::Absent.of(Type::Never.optional()))
    }

    pub(super) fn word(&mut self, text: &str) -> Value {
        self.derived(
            Kind::Text(text.to_owned()).of(Type::words([text.to_owned()])),
            &format!("'{text}"),
            &[],
        )
    }

    /// Gives a value a variable, so that it is computed once, there.
    pub(super) fn bind(&mut self, name: &str, value: &Value, setup: &mut Vec<Statement>) -> Value {
        let variable = self.variable(name);
        setup.push(Statement::Let(variable.clone(), value.expr.clone()));
        value.with(variable.of(value.ty().clone()))
    }

    /// A form of the value that can be used twice.
    pub(super) fn share(&mut self, name: &str, value: &Value, setup: &mut Vec<Statement>) -> Value {
        if value.expr.is_trivial() {
            value.with(value.expr.clone())
        } else {
            self.bind(name, value, setup)
        }
    }

    /// The value with all that is known of it here: unwrapped if it is present, and with its range
    /// narrowed.
    pub(super) fn sharpen(&mut self, value: Value) -> Value {
        match (&value.symbol, value.ty()) {
            (Symbol::Optional(present, inner), Type::Optional(ty))
                if **ty != Type::Never && self.knowledge.proves(present) =>
            {
                let expr = match &*value.expr.kind {
                    Kind::Present(inner) => inner.clone(),
                    _ => Kind::Runtime("proven", vec![value.expr.clone()]).of((**ty).clone()),
                };
                self.sharpen(Value::new(expr, (**inner).clone()))
            }
            (_, Type::Optional(_) | Type::Record(_)) => value,
            // Its term may come from a branch whose facts are gone, where only its type is left to
            // tell its bounds.
            (Symbol::Number(form), Type::Number(number)) if let Some(term) = form.as_term() => {
                self.knowledge.bound(term, &number.range);
                self.narrowed(value)
            }
            _ => self.narrowed(value),
        }
    }

    /// The value with what is known of it written into its type, where it outlasts the facts.
    pub(super) fn narrowed(&mut self, value: Value) -> Value {
        let ty = self.narrow(value.ty(), &value.symbol);
        Value { expr: value.expr.retyped(ty), ..value }
    }

    fn narrow(&mut self, ty: &Type, symbol: &Symbol) -> Type {
        match (ty, symbol) {
            (Type::Number(number), Symbol::Number(form)) => Type::Number(NumberType {
                range: self.knowledge.narrow(form, &number.range),
                ..number.clone()
            }),
            (Type::Record(record), _) => {
                let fields = record.fields.iter().map(|(name, ty)| {
                    let field = self.field_symbol(symbol, name, ty);
                    (name.clone(), self.narrow(ty, &field))
                });
                Type::record(record.kind.clone(), fields.collect())
            }
            (Type::Text { length, words }, _) => {
                Type::Text { length: self.narrow_length(symbol, *length), words: words.clone() }
            }
            (Type::Bytes(length), _) => Type::Bytes(self.narrow_length(symbol, *length)),
            (Type::List(list), Symbol::Term(term)) => {
                let item = self
                    .knowledge
                    .items(*term)
                    .filter(|item| item.held_as(&list.item))
                    .unwrap_or(&list.item)
                    .clone();
                Type::List(Rc::new(ListType {
                    item,
                    length: self.narrow_length(symbol, list.length),
                    ..(**list).clone()
                }))
            }
            _ => ty.clone(),
        }
    }

    fn narrow_length(&mut self, symbol: &Symbol, length: Length) -> Length {
        let term = self.length_term(symbol);
        let Range { low, high } = self.knowledge.narrow(&Linear::term(term), &length.range());
        Length::new(low.try_into().unwrap_or(length.min), high.try_into().unwrap_or(length.max))
    }

    pub(super) fn length_term(&mut self, symbol: &Symbol) -> Term {
        self.terms.of("len", &[symbol])
    }

    pub(super) fn field_symbol(&mut self, record: &Symbol, name: &str, ty: &Type) -> Symbol {
        if let Symbol::Record(fields) = record
            && let Some((_, symbol)) = fields.iter().find(|(field, _)| field == name)
        {
            return symbol.clone();
        }
        let term = self.terms.of(&format!(".{name}"), &[record]);
        self.symbol(ty, term)
    }
}
