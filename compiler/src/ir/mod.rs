//! What a spec means, as typed operations. Both back ends start from here: one prints it as Rust,
//! and the other runs it.
//!
//! Every conversion is spelt out, operands are worked out from left to right, and a variable is
//! known from its `Let` to the end of the statements around it.

mod builtin;
mod expression;
mod statement;
mod trace;
mod walk;

pub use builtin::{Builtin, KeyMatch};
pub use expression::{
    Arithmetic, Arm, Arrangement, Connective, Division, Expr, Function, Kind, Rounding,
    RoundingRule, Variable,
};
pub use statement::{ErrorIndex, Piece, SortKey, Source, Statement};
pub use trace::{Filled, Observation, Step};
pub use walk::{Node, walk};

pub use crate::syntax::ast::Comparison;
