//! The operations that give a value.

use std::rc::Rc;

use num_bigint::BigInt;

use super::walk::Traits;
use super::{Builtin, Comparison, ErrorIndex, Observation, Statement};
use crate::model::{NumberType, Range, Type, Unit, Width};

/// A local name. Two with the same id are the same.
#[derive(Clone, Debug)]
pub struct Variable {
    pub id: usize,
    pub name: Rc<str>,
    /// Whether it only ever holds a value that no input changes.
    pub is_fixed: bool,
}

/// An operation, and the type that its result was proved to have.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Rc<Kind>,
    pub ty: Type,
    pub(super) traits: Traits,
}

#[derive(Debug)]
pub enum Kind {
    /// A count of the type's unit.
    Number(BigInt),
    Boolean(bool),
    /// Text, or the enum value with this word.
    Text(String),
    Bytes(Vec<u8>),
    /// Canonical JSON.
    Json(String),
    Absent,
    Present(Expr),
    List(Vec<Expr>),
    /// The fields in the order in which they are worked out, which may not be the type's.
    Record(Vec<(String, Expr)>),
    /// A literal with a name from the spec.
    Constant(String, Expr),

    Variable(Variable),
    Field(Expr, String),
    IsPresent(Expr),
    /// The value of an optional that was proved to be present.
    Proven(Expr),

    /// The same integer in this type's width.
    Cast(Expr),
    /// The integer count in a decimal, a date or an instant.
    Count(Expr),
    /// The decimal, date or instant with this count.
    OfCount(Expr),
    /// The operands are integers of the result's width.
    Arithmetic(Arithmetic, Expr, Expr),
    Divide(Box<Division>),

    Not(Expr),
    /// Stops at the first operand that decides.
    Logic(Connective, Vec<Expr>),
    /// The operands have the same layout.
    Compare(Comparison, Expr, Expr),

    Builtin(Builtin, Vec<Expr>),
    /// The clean spellings of some single values, as one text.
    Spell(Vec<Expr>),
    /// The text that these statements write.
    Written(Vec<Statement>),
    /// What comes of the items that these statements push.
    Gather(Arrangement, Vec<Statement>),

    Call(Rc<Function>, Vec<Expr>),
    /// The result of the first arm whose condition holds, or else the last.
    Choice(Vec<Arm>, Expr),
    Block(Vec<Statement>, Expr),
    /// Ends the run with this error and message.
    Refuse(ErrorIndex, Expr),
    /// The value itself, which an explanation shows.
    Observed(Box<Observation>, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// From zero up to the divisor, which is positive.
    Modulo,
    Least,
    Greatest,
    BitAnd,
    BitOr,
    BitXor,
}

/// An integer over a positive integer, rounded to a whole number.
#[derive(Debug)]
pub struct Division {
    pub dividend: Expr,
    pub divisor: Expr,
    pub rounding: RoundingRule,
    /// The places of the number that it is a count of, if an explanation shows it unrounded.
    pub explained_places: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Floor,
    Ceil,
    Down,
    Up,
    HalfFloor,
    HalfCeil,
    HalfDown,
    HalfUp,
    HalfEven,
}

/// The rounding of the first condition that holds, or else the last. No condition can refuse.
#[derive(Clone, Debug)]
pub struct RoundingRule {
    pub arms: Vec<(Expr, Rounding)>,
    pub otherwise: Rounding,
}

impl RoundingRule {
    pub fn always(rounding: Rounding) -> Self {
        Self { arms: Vec::new(), otherwise: rounding }
    }

    pub fn is_always(&self, rounding: Rounding) -> bool {
        self.arms.is_empty() && self.otherwise == rounding
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

impl Connective {
    /// The operand that leaves the result to the others.
    pub fn neutral(self) -> bool {
        self == Self::And
    }
}

/// What is made of some items, each of which has keys unless it is `AsGiven`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    AsGiven,
    /// By rising key. Equal keys keep their order.
    Sorted,
    /// The first item with each key.
    Distinct,
    /// A map from each key to its first item.
    Keyed,
    /// A map from each key to all its items.
    Grouped,
    /// Entries with text keys, in the order of the members of canonical JSON.
    JsonMembers,
    /// The first item with the least key, if there is any.
    Least,
    /// The first item with the greatest key, if there is any.
    Greatest,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub condition: Expr,
    pub result: Expr,
}

/// A spec's function, as checked for the arguments of one call.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub parameters: Vec<(Variable, Type)>,
    pub body: Expr,
}

impl Kind {
    pub fn of(self, ty: Type) -> Expr {
        Expr { traits: Traits::of(&self), kind: Rc::new(self), ty }
    }
}

impl Variable {
    pub fn of(&self, ty: Type) -> Expr {
        Kind::Variable(self.clone()).of(ty)
    }
}

impl Expr {
    pub fn text(text: &str) -> Self {
        Kind::Text(text.to_owned()).of(Type::words([text.to_owned()]))
    }

    pub fn boolean(truth: bool) -> Self {
        Kind::Boolean(truth).of(Type::Boolean)
    }

    pub fn integer(value: impl Into<BigInt>) -> Self {
        let value = value.into();
        Kind::Number(value.clone()).of(Type::integer(Range::point(value)))
    }

    /// `result`, after some statements.
    pub fn block(mut statements: Vec<Statement>, result: Self) -> Self {
        let ty = result.ty.clone();
        match &*result.kind {
            _ if statements.is_empty() => result,
            Kind::Block(inner, result) => {
                statements.extend(inner.iter().cloned());
                Kind::Block(statements, result.clone()).of(ty)
            }
            _ => Kind::Block(statements, result).of(ty),
        }
    }

    pub fn either(condition: Self, result: Self, otherwise: Self, ty: Type) -> Self {
        Kind::Choice(vec![Arm { condition, result }], otherwise).of(ty)
    }

    /// The same operation, known to have another type of the same layout.
    pub fn retyped(&self, ty: Type) -> Self {
        Self { kind: self.kind.clone(), ty, traits: self.traits }
    }

    pub fn is_present(&self) -> Self {
        Kind::IsPresent(self.clone()).of(Type::Boolean)
    }

    /// The value of an optional that is known to be present.
    pub fn proven(&self) -> Self {
        Kind::Proven(self.clone()).of(self.ty.present().clone())
    }

    pub fn negated(&self) -> Self {
        match &*self.kind {
            Kind::Boolean(truth) => Self::boolean(!truth),
            Kind::Not(inner) => inner.clone(),
            Kind::Compare(comparison, left, right) => {
                Kind::Compare(comparison.opposite(), left.clone(), right.clone()).of(Type::Boolean)
            }
            _ => Kind::Not(self.clone()).of(Type::Boolean),
        }
    }

    /// A field of a record. That of a literal is a literal.
    pub fn field(&self, name: &str, ty: &Type) -> Self {
        if let Kind::Record(fields) = &*self.unnamed().kind
            && self.is_literal()
            && let Some((_, value)) = fields.iter().find(|(field, _)| field == name)
        {
            return value.clone();
        }
        Kind::Field(self.clone(), name.to_owned()).of(ty.clone())
    }

    /// An integer in another width, which must hold it.
    pub fn cast(&self, width: Width) -> Self {
        let number = self.ty.as_number();
        if number.width == width {
            return self.clone();
        }
        let ty = NumberType { width, ..number.clone() }.into();
        match &*self.kind {
            Kind::Number(count) if width.holds(&Range::point(count.clone())) => self.retyped(ty),
            Kind::Cast(inner) => inner.cast(width).retyped(ty),
            _ => Kind::Cast(self.clone()).of(ty),
        }
    }

    /// An integer in its own width, for an operation that takes any.
    pub fn uncast(&self) -> Self {
        match &*self.kind {
            Kind::Cast(inner) => inner.clone(),
            Kind::Number(value) => Self::integer(value.clone()),
            _ => self.clone(),
        }
    }

    /// The integer count in a number, a date or an instant.
    pub fn count(&self) -> Self {
        let number = self.ty.as_number();
        if number.unit == Unit::WHOLE {
            return self.clone();
        }
        let ty = NumberType { unit: Unit::WHOLE, ..number.clone() }.into();
        match &*self.kind {
            Kind::Number(_) => self.retyped(ty),
            _ if number.unit.is_whole() => self.retyped(ty),
            Kind::OfCount(count) => count.retyped(ty),
            _ => Kind::Count(self.clone()).of(ty),
        }
    }

    /// The number, date or instant with this integer as its count.
    pub fn in_unit(&self, unit: Unit) -> Self {
        let number = self.ty.as_number();
        let width = unit.fixed_width().unwrap_or(number.width);
        let count = self.cast(width);
        let ty = NumberType { range: number.range.clone(), width, unit }.into();
        if unit.is_whole() || matches!(*count.kind, Kind::Number(_)) {
            count.retyped(ty)
        } else {
            Kind::OfCount(count).of(ty)
        }
    }

    /// What a constant stands for, or else itself.
    pub fn unnamed(&self) -> &Self {
        if let Kind::Constant(_, value) = &*self.kind { value } else { self }
    }

    /// Whether writing it twice costs nothing.
    pub fn is_trivial(&self) -> bool {
        match &*self.kind {
            Kind::Variable(_)
            | Kind::Number(_)
            | Kind::Boolean(_)
            | Kind::Text(_)
            | Kind::Absent
            | Kind::Constant(..) => true,
            Kind::Field(inner, _) | Kind::Cast(inner) | Kind::Present(inner) => inner.is_trivial(),
            Kind::Proven(inner) => inner.is_trivial(),
            _ => false,
        }
    }

    /// Whether it only reads a value that is there already, so that leaving it out hides nothing.
    pub fn is_inert(&self) -> bool {
        match &*self.kind {
            Kind::Variable(_) => true,
            Kind::Field(inner, _) | Kind::Present(inner) => inner.is_inert(),
            _ => self.is_literal(),
        }
    }
}
