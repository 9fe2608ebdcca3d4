//! A lowered expression together with its name in the facts.

use std::rc::Rc;

use num_bigint::BigInt;

use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol};
use crate::ir::{Expr, Kind, Statement};
use crate::model::{Range, RecordKind, Type, Unit};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub symbol: Symbol,
    /// Set on the result of something that can fail, such as an index. It is a mistake unless the
    /// spec handles the failure.
    pub obligation: Option<Box<Diagnostic>>,
    pub origin: Origin,
}

/// Where a value is written, for the mistakes that concern it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub span: Span,
    /// Set if it is written as just a name.
    pub name: Option<Rc<str>>,
}

impl Value {
    pub fn new(expr: Expr, symbol: Symbol) -> Self {
        Self { expr, symbol, obligation: None, origin: Origin::default() }
    }

    pub fn number(count: impl Into<BigInt>, unit: Unit) -> Self {
        let count = count.into();
        let ty = Type::number(Range::point(count.clone()), unit);
        Self::new(Kind::Number(count.clone()).of(ty), Symbol::Number(Linear::constant(count)))
    }

    pub fn integer(value: impl Into<BigInt>) -> Self {
        Self::number(value, Unit::WHOLE)
    }

    pub fn boolean(truth: bool) -> Self {
        Self::new(Expr::boolean(truth), Symbol::Truth(Condition::Known(truth)))
    }

    pub fn record(kind: RecordKind, fields: Vec<(String, Self)>) -> Self {
        let mut types = Vec::new();
        let mut exprs = Vec::new();
        let mut symbols = Vec::new();
        for (name, value) in fields {
            types.push((name.clone(), value.ty().clone()));
            exprs.push((name.clone(), value.expr));
            symbols.push((name, value.symbol));
        }
        Self::new(Kind::Record(exprs).of(Type::record(kind, types)), Symbol::Record(symbols.into()))
    }

    /// The same value as another expression gives it.
    pub fn with(&self, expr: Expr) -> Self {
        Self { expr, symbol: self.symbol.clone(), obligation: None, origin: self.origin.clone() }
    }

    pub fn retyped(&self, ty: Type) -> Self {
        self.with(self.expr.retyped(ty))
    }

    pub fn after(self, setup: Vec<Statement>) -> Self {
        Self { expr: Expr::block(setup, self.expr), ..self }
    }

    pub fn at(self, span: Span) -> Self {
        Self { origin: Origin { span, name: None }, ..self }
    }

    pub fn span(&self) -> Span {
        self.origin.span
    }

    pub fn ty(&self) -> &Type {
        &self.expr.ty
    }

    pub fn unit(&self) -> Option<Unit> {
        self.ty().unit()
    }

    pub fn is_whole(&self) -> bool {
        self.unit().is_some_and(Unit::is_whole)
    }

    /// A whole number, a decimal or a quotient.
    pub fn is_numeric(&self) -> bool {
        self.unit().is_some_and(Unit::is_decimal) || self.ty().is_quotient()
    }

    /// The range of what is known to be a number.
    pub fn range(&self) -> &Range {
        &self.ty().as_number().range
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
        match &self.symbol {
            Symbol::Optional(present, _) => present.clone(),
            _ => Condition::Known(true),
        }
    }

    /// The integer count in a number, a date or an instant.
    pub fn count(&self) -> Self {
        self.with(self.expr.count())
    }

    pub fn in_unit(&self, unit: Unit) -> Self {
        self.with(self.expr.in_unit(unit))
    }

    /// The count that it always has, if it need not be worked out to know.
    pub fn constant(&self) -> Option<&BigInt> {
        let Type::Number(number) = self.ty() else { return None };
        number.range.constant().filter(|_| !self.expr.can_refuse())
    }

    /// Its count, if it is written out.
    pub fn literal(&self) -> Option<&BigInt> {
        if let Kind::Number(count) = &*self.expr.kind { Some(count) } else { None }
    }

    /// The greatest length of a sequence, or the greatest value of a count.
    pub fn greatest_size(&self) -> u64 {
        match self.ty() {
            Type::Number(number) => u64::try_from(&number.range.high).unwrap_or(u64::MAX),
            ty => ty.length().map_or(0, |length| length.max),
        }
    }

    pub fn not(&self) -> Self {
        Self::new(self.expr.negated(), Symbol::Truth(self.condition().negated()))
    }

    pub fn is_present(&self) -> Self {
        let presence = Symbol::Truth(self.presence());
        match &*self.expr.kind {
            _ if self.ty().is_optional() => Self::new(self.expr.is_present(), presence),
            Kind::Proven(optional) => Self::new(optional.is_present(), presence),
            _ => Self::boolean(true).after(self.effects()),
        }
    }

    /// What must still run when the value itself is not needed: it may refuse, or rest on a proof.
    pub fn effects(&self) -> Vec<Statement> {
        if self.expr.is_inert() { Vec::new() } else { vec![Statement::Evaluate(self.expr.clone())] }
    }

    /// For a condition that was proved to hold, what watches that proof.
    pub fn expected(&self) -> Vec<Statement> {
        match &*self.expr.kind {
            Kind::Boolean(true) => Vec::new(),
            _ => vec![Statement::Expect(self.expr.clone())],
        }
    }

    /// The mistake of writing it where something else is wanted.
    pub fn mismatch(&self, wanted: &str) -> Box<Diagnostic> {
        match self.ty() {
            Type::Optional(_) => self.may_be_absent(),
            ty if ty.is_quotient() => self.unrounded(),
            ty => {
                Diagnostic::new("wrong-type", self.span(), format!("expected {wanted}, found {ty}"))
            }
        }
    }

    pub fn may_be_absent(&self) -> Box<Diagnostic> {
        Diagnostic::new("may-be-absent", self.span(), "this may be absent here").help(
            "guard it with `is present` or `is absent`, or give it a fallback of its own: \
             `(x otherwise 0)`",
        )
    }

    pub fn unrounded(&self) -> Box<Diagnostic> {
        let message = "this quotient is exact, so it must be rounded by name";
        Diagnostic::new("unrounded-quotient", self.span(), message)
            .help("write floor(...), ceil(...) or round(..., places, half_even)")
    }

    pub fn require_present(&self) -> Checked<()> {
        if self.ty().is_optional() { Err(self.may_be_absent()) } else { Ok(()) }
    }

    /// Only what is rounded can be kept or shown.
    pub fn require_rounded(&self) -> Checked<()> {
        if self.ty().present().is_quotient() { Err(self.unrounded()) } else { Ok(()) }
    }

    /// A name must not also be a word of the enum that it meets, since a reader could take it for
    /// either.
    pub fn require_unambiguous(&self, other: &Type) -> Checked<()> {
        let (Some(name), Type::Enum(definition)) = (&self.origin.name, other.present()) else {
            return Ok(());
        };
        let is_the_word = matches!(self.ty().known_words(), Some([word]) if **word == **name);
        if is_the_word || definition.words.iter().all(|word| **word != **name) {
            return Ok(());
        }
        let message = format!("`{name}` is both a name and one of the words that it meets here");
        Err(Diagnostic::new("ambiguous-name", self.span(), message)
            .help(format!("write '{name}' for the word, or text({name}) for what the name holds")))
    }
}
