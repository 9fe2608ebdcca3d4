//! The operations that are run for what they do.

use super::{Expr, Step, Variable};

/// An error by its place among the tool's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorIndex(pub usize);

#[derive(Clone, Debug)]
pub enum Statement {
    Let(Variable, Expr),
    LetMutable(Variable, Expr),
    Assign(Variable, Expr),
    /// Works a value out and drops it, since that may refuse.
    Evaluate(Expr),
    /// A condition that was proved to hold, and that code was left out for. If it does not hold,
    /// the run ends in an internal error.
    Expect(Expr),
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Runs the body for each item, and counts the items from 0 in `index`.
    For {
        item: Variable,
        index: Option<Variable>,
        source: Source,
        body: Vec<Statement>,
    },
    /// Leaves the loop that has this item.
    Break(Variable),
    /// Gives an item to the nearest `Gather` around it. The keys are worked out first.
    Push {
        keys: Vec<SortKey>,
        item: Expr,
    },
    /// The same for an optional, unless it is absent.
    PushPresent(Expr),
    /// Adds to the text of the nearest `Written` around it, or else to the payload.
    Write(Piece),
    /// Reports what a check found. The message is worked out only if findings are wanted.
    Finding {
        check: String,
        verdict: String,
        message: Expr,
    },
    /// Notes an error that depends on inputs alone, and goes on.
    Raise(ErrorIndex, Expr),
    /// A step of an explanation. It changes nothing else.
    Explain(Step),
}

impl Statement {
    /// Stands where nothing was proved ever to get to.
    pub fn unreachable() -> Self {
        Self::Expect(Expr::boolean(false))
    }

    pub fn when(condition: Expr, then: Vec<Self>) -> Self {
        Self::If { condition, then, otherwise: Vec::new() }
    }

    pub fn push(item: Expr) -> Self {
        Self::Push { keys: Vec::new(), item }
    }
}

/// What a loop runs over.
#[derive(Clone, Debug)]
pub enum Source {
    /// The items of a list, or the entries of a map.
    Items(Expr),
    /// The integers from one to the other, both included. They have the same width.
    Numbers { low: Expr, high: Expr },
}

#[derive(Clone, Debug)]
pub struct SortKey {
    pub value: Expr,
    pub descends: bool,
}

/// A part of canonical JSON.
#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    /// A single value's clean spelling, which needs no escapes, or JSON as it is.
    Spelling(Expr),
    /// Text as a JSON string.
    String(Expr),
    /// A JSON number, or a string where a double would change a digit.
    Number(Expr),
    /// A closing bracket, in place of the comma after the last member.
    Close(char),
}
