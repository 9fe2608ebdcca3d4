//! The syntax tree. The YAML forms of a formula and the inline ones meet here as one kind of
//! expression.

use std::rc::Rc;

use jiff::civil::Date;
use num_bigint::BigInt;

use super::yaml::{Node, Scalar};
use crate::source::{Name, Span};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// Set where it is a whole YAML value, or what a `for` repeats.
    pub written: Option<Rc<Written>>,
}

#[derive(Debug)]
pub struct Written {
    pub scalar: Scalar,
    /// As opposed to a condition or a bound.
    pub is_formula: bool,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Stands for a formula whose mistake has been reported.
    Invalid,
    Absent,
    Boolean(bool),
    Number {
        units: BigInt,
        places: u32,
    },
    Date(Date),
    Text(Vec<Piece>),
    Name(String),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Not(Box<Expr>),
    IsPresent(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    As(Box<Expr>, Box<TypeSyntax>),
    Refuse(Name),
    Cases(Box<Cases>),
    List(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    Let(Vec<(Name, Expr)>, Box<Expr>),
    Each(Box<Each>),
    Loop(Box<Loop>),
    /// What a case of a check gives.
    Finding {
        check: String,
        verdict: Name,
        message: Box<Expr>,
    },
    /// The worst of the findings on each item.
    Worst(Box<Expr>),
}

impl Expr {
    /// An `if` with no `else`, which a list leaves out unless it holds.
    pub fn is_conditional(&self) -> bool {
        matches!(&self.kind, ExprKind::Cases(cases) if !cases.listed && cases.otherwise.is_none())
    }
}

impl ExprKind {
    pub fn at(self, span: Span) -> Expr {
        Expr { kind: self, span, written: None }
    }
}

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Hole(Expr),
}

impl Piece {
    pub fn hole(&self) -> Option<&Expr> {
        if let Self::Hole(hole) = self { Some(hole) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Otherwise,
    Or,
    And,
    Compare(Comparison),
    In,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

/// How two values are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Every comparison.
    pub const ALL: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    /// The one that holds just where this does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// As a spec and Rust both write it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// The first arm whose condition holds decides.
#[derive(Clone, Debug)]
pub struct Cases {
    pub arms: Vec<(Expr, Expr)>,
    pub otherwise: Option<Expr>,
    /// Written as a YAML list, in which every case must be reachable and none may be missing.
    /// Otherwise a missing `else` means absent.
    pub listed: bool,
}

/// `item for name in source where condition by key`.
#[derive(Clone, Debug)]
pub struct Each {
    pub item: Expr,
    pub clauses: Vec<Clause>,
    /// Each key, and whether it descends.
    pub keys: Vec<(Expr, bool)>,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For { item: Name, index: Option<Name>, source: Expr },
    Where(Expr),
    Let(Name, Expr),
}

/// Named state that each step replaces.
#[derive(Clone, Debug)]
pub struct Loop {
    pub start: Vec<(Name, Expr)>,
    pub steps: Steps,
    pub condition: Option<Expr>,
    pub locals: Vec<(Name, Expr)>,
    pub next: Vec<(Name, Expr)>,
    pub result: LoopResult,
}

#[derive(Clone, Debug)]
pub enum Steps {
    For(Vec<Clause>),
    AtMost { limit: Expr, error: Name },
}

#[derive(Clone, Debug)]
pub enum LoopResult {
    /// A formula over the last state.
    Last(Expr),
    /// A formula over the first state and the one after each step.
    Collect(Expr),
}

#[derive(Clone, Debug)]
pub struct TypeSyntax {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Invalid,
    Named(Name, Vec<Expr>),
    Range(Expr, Expr),
    Words(Vec<Name>),
    Record(Vec<Declaration>),
    List { item: Box<TypeSyntax>, keyed: bool },
}

/// An input, a field, or a named type.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub doc: String,
    pub ty: TypeSyntax,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub optional: bool,
    pub default: Option<Node>,
    pub error: Option<Name>,
    pub as_number: Option<bool>,
    pub as_given: bool,
}

/// A value, a check or a function.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub doc: String,
    pub source: String,
    pub formula: Expr,
}

#[derive(Clone, Debug)]
pub struct ErrorDefinition {
    pub code: Name,
    pub doc: String,
    pub source: String,
    pub each: Vec<Clause>,
    pub when: Option<Expr>,
    pub message: Option<Expr>,
}

/// JSON with holes.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Canonical JSON.
    Constant(String, Span),
    Value(Expr),
    Array(Vec<Shape>, Span),
    Object(Vec<(Name, Shape)>, Span),
    When {
        condition: Expr,
        then: Box<Shape>,
        otherwise: Option<Box<Shape>>,
    },
    For {
        clauses: Vec<Clause>,
        then: Box<Shape>,
    },
}

/// What a library holds, and a spec may.
#[derive(Clone, Debug, Default)]
pub struct Shared {
    pub uses: Vec<Name>,
    pub types: Vec<Declaration>,
    pub constants: Vec<(Name, Node)>,
    pub functions: Vec<Definition>,
}

/// What names a tool.
#[derive(Clone, Debug)]
pub struct Identity {
    /// The `tool_id` of its receipts.
    pub id: Name,
    /// What a command calls it.
    pub name: Name,
    /// What an MCP client calls it.
    pub mcp_name: String,
    /// The `tool_version` of its receipts.
    pub version: String,
    /// The `mandate_type` of its receipts.
    pub mandate_type: Option<String>,
    /// What it does, in a sentence.
    pub summary: String,
}

/// What a result comes to, whatever words its tool uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The record keeps the rule.
    Pass,
    /// The record breaks the rule.
    Fail,
    /// The record does not say enough to tell.
    Undetermined,
    /// The record has errors.
    Refused,
}

/// A receipt has this outcome if it has this JSON at this path.
#[derive(Clone, Debug)]
pub struct OutcomeSign {
    /// What the sign means.
    pub outcome: Outcome,
    /// Where in the payload it stands.
    pub path: String,
    /// What stands there.
    pub json: String,
}

#[derive(Clone, Debug, Default)]
pub struct NotProven {
    /// Each item as one sentence.
    pub sentences: Vec<String>,
    pub json: String,
}

/// A payload and its flags.
#[derive(Clone, Debug)]
pub struct Report {
    pub output: Shape,
    pub flags: Vec<Shape>,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub identity: Identity,
    pub shared: Shared,
    pub numbers_as_json: bool,
    pub inputs: Vec<Declaration>,
    pub values: Vec<Definition>,
    /// Worst first.
    pub verdicts: Vec<(Name, Outcome)>,
    pub checks: Vec<Definition>,
    pub errors: Vec<ErrorDefinition>,
    pub first_error_only: bool,
    pub not_proven: NotProven,
    pub figures: Vec<Name>,
    /// Whether the spec lists them itself.
    pub chose_figures: bool,
    pub totals: Vec<Name>,
    pub at_stake: Option<Name>,
    pub outcome_signs: Vec<OutcomeSign>,
    pub result: Report,
    pub refusal: Report,
    pub example: Option<String>,
}
