//! Typed expressions and statements, close to the Rust that they become. Every value is `Copy`, and
//! every conversion is spelt out.

use std::rc::Rc;

use num_bigint::BigInt;

use super::Type;

/// A local name. Two with the same id are the same.
#[derive(Clone, Debug)]
pub struct Variable {
    pub id: usize,
    pub name: Rc<str>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Rc<Kind>,
    pub ty: Type,
}

#[derive(Debug)]
pub enum Kind {
    /// A count of the type's unit.
    Number(BigInt),
    Boolean(bool),
    /// Text, or the enum value with this word.
    Text(String),
    Bytes(Vec<u8>),
    Json(String),
    Absent,
    Present(Expr),
    List(Vec<Expr>),
    /// The fields in the order in which they are evaluated.
    Record(Vec<(String, Expr)>),
    /// A literal with a name from the spec.
    Constant(String, Expr),

    Variable(Variable),
    Field(Expr, String),
    /// The same integer in this type's width.
    Cast(Expr),
    /// The count in a decimal, a date or an instant.
    Count(Expr),
    /// The decimal, date or instant with this count.
    OfCount(Expr),
    Prefix(&'static str, Expr),
    Infix(&'static str, Expr, Expr),
    /// A runtime function. The result's type goes in place of `Self` at the start of its path, or
    /// into `<>` at its end.
    Runtime(&'static str, Vec<Expr>),
    Method(&'static str, Expr, Vec<Expr>),
    /// Something that the generated module or the runtime defines, such as `arena`.
    Path(&'static str),
    /// A `usize`.
    Size(u64),
    ErrorCode(String),
    /// A case's place in the tool's list of them, by its words.
    Case(String),
    /// The compiled form of a text, which is one of its type's words.
    Pattern(Expr),
    Array(Vec<Expr>),
    Tuple(Vec<Expr>),
    Call(Rc<Function>, Vec<Expr>),
    If(Expr, Expr, Expr),
    Block(Vec<Statement>, Expr),
    /// Leaves with a refusal: its code and its message.
    Refuse(Expr, Expr),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Let(Variable, Expr),
    LetMutable(Variable, Expr),
    Assign(Variable, Expr),
    Evaluate(Expr),
    /// Appends constant text to a string.
    Append(Expr, String),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// Runs the body on each value of an iterator. The item also labels the loop.
    For {
        item: Variable,
        index: Option<Variable>,
        source: Expr,
        body: Vec<Statement>,
    },
    /// Leaves the loop with this item.
    Break(Variable),
}

/// A spec's function, as checked for the arguments of one call.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub parameters: Vec<(Variable, Type)>,
    pub body: Expr,
}

pub const ARENA: &str = "arena";
pub const TRACE: &str = "trace";

impl Kind {
    pub fn of(self, ty: Type) -> Expr {
        Expr { kind: Rc::new(self), ty }
    }

    pub fn internal(self) -> Expr {
        self.of(Type::Internal)
    }
}

impl Variable {
    pub fn of(&self, ty: Type) -> Expr {
        Kind::Variable(self.clone()).of(ty)
    }
}

impl Expr {
    pub fn arena() -> Self {
        Kind::Path(ARENA).internal()
    }

    pub fn text(text: &str) -> Self {
        Kind::Text(text.to_owned()).of(Type::words([text.to_owned()]))
    }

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

    pub fn method(self, name: &'static str, arguments: Vec<Self>, ty: Type) -> Self {
        Kind::Method(name, self, arguments).of(ty)
    }

    /// The same expression, known to have a type that is held the same way.
    pub fn retyped(&self, ty: Type) -> Self {
        Self { kind: self.kind.clone(), ty }
    }

    /// An integer in its own width, for an operation that takes any.
    pub fn uncast(&self) -> Self {
        match &*self.kind {
            Kind::Cast(inner) => inner.clone(),
            Kind::Number(value) => self.retyped(Type::integer(super::Range::point(value.clone()))),
            _ => self.clone(),
        }
    }

    /// An iterator over a list's items.
    pub fn items(&self) -> Self {
        self.clone().method("iter", Vec::new(), Type::Internal).method(
            "copied",
            Vec::new(),
            Type::Internal,
        )
    }

    /// What a constant stands for, or else itself.
    pub fn unnamed(&self) -> &Self {
        if let Kind::Constant(_, value) = &*self.kind { value } else { self }
    }

    pub fn is_literal(&self) -> bool {
        match &*self.kind {
            Kind::Number(_)
            | Kind::Boolean(_)
            | Kind::Text(_)
            | Kind::Bytes(_)
            | Kind::Json(_)
            | Kind::Absent
            | Kind::Constant(..) => true,
            Kind::Present(inner) => inner.is_literal(),
            Kind::List(items) => items.iter().all(Self::is_literal),
            Kind::Record(fields) => fields.iter().all(|(_, field)| field.is_literal()),
            _ => false,
        }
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
            Kind::Runtime("proven", arguments) => arguments.iter().all(Self::is_trivial),
            _ => false,
        }
    }

    pub fn can_refuse(&self) -> bool {
        self.any(&mut |kind| matches!(kind, Kind::Refuse(..)))
    }

    pub fn uses_trace(&self) -> bool {
        self.any(&mut |kind| matches!(kind, Kind::Path(TRACE)))
    }

    pub fn uses_arena(&self) -> bool {
        self.any(&mut |kind| match kind {
            Kind::Path(path) => *path == ARENA,
            Kind::List(items) => !items.iter().all(Self::is_literal),
            _ => false,
        })
    }

    /// Whether any part passes the test, the bodies of the functions that it calls included.
    pub fn any(&self, test: &mut dyn FnMut(&Kind) -> bool) -> bool {
        test(&self.kind)
            || match &*self.kind {
                Kind::Present(one)
                | Kind::Field(one, _)
                | Kind::Cast(one)
                | Kind::Count(one)
                | Kind::OfCount(one)
                | Kind::Prefix(_, one)
                | Kind::Pattern(one) => one.any(test),
                Kind::Infix(_, left, right) | Kind::Refuse(left, right) => {
                    left.any(test) || right.any(test)
                }
                Kind::List(many)
                | Kind::Runtime(_, many)
                | Kind::Array(many)
                | Kind::Tuple(many) => many.iter().any(|one| one.any(test)),
                Kind::Record(fields) => fields.iter().any(|(_, field)| field.any(test)),
                Kind::Method(_, receiver, many) => {
                    receiver.any(test) || many.iter().any(|one| one.any(test))
                }
                Kind::Call(function, many) => {
                    function.body.any(test) || many.iter().any(|one| one.any(test))
                }
                Kind::If(condition, then, otherwise) => {
                    condition.any(test) || then.any(test) || otherwise.any(test)
                }
                Kind::Block(statements, result) => {
                    Statement::any(statements, test) || result.any(test)
                }
                _ => false,
            }
    }
}

impl Statement {
    pub fn any(statements: &[Self], test: &mut dyn FnMut(&Kind) -> bool) -> bool {
        statements.iter().any(|statement| match statement {
            Self::Let(_, value)
            | Self::LetMutable(_, value)
            | Self::Assign(_, value)
            | Self::Evaluate(value)
            | Self::Append(value, _) => value.any(test),
            Self::If(condition, then, otherwise) => {
                condition.any(test) || Self::any(then, test) || Self::any(otherwise, test)
            }
            Self::For { source, body, .. } => source.any(test) || Self::any(body, test),
            Self::Break(_) => false,
        })
    }

    pub fn mention(statements: &[Self], variable: &Variable) -> bool {
        Self::any(
            statements,
            &mut |kind| matches!(kind, Kind::Variable(used) if used.id == variable.id),
        )
    }
}
