//! What `--explain` and `--coverage` are told. Only the interpreter listens.

use super::Expr;

#[derive(Clone, Debug)]
pub enum Step {
    /// A value, a check or an error starts.
    Begin(String),
    /// A formula is about to be worked out.
    Formula(Filled),
    /// A local name has this value.
    Named(String, Expr),
    /// The case with no condition decides. It has these words among the tool's cases.
    Otherwise(String),
    /// What began last has this result.
    Result(Expr),
}

/// What is told of a value on its way through a formula.
#[derive(Clone, Debug)]
pub enum Observation {
    /// The part of a formula with this text.
    Part(String),
    /// A condition, with its words among the tool's cases if it is one of them.
    Condition { case: Option<String>, formula: Filled },
}

/// A formula's text in pieces. A piece that is a name comes with its value.
#[derive(Clone, Debug)]
pub struct Filled(pub Vec<(String, Option<Expr>)>);
