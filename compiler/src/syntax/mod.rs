//! From text to a syntax tree, with a position on every part. This stage knows the grammar and
//! nothing of types.

pub mod ast;
mod declaration;
mod expression;
mod formula;
pub mod grammar;
mod lexer;
mod mapping;
mod shape;
mod slips;
mod spec;
pub mod yaml;

pub use lexer::{parse_date, parse_number};
pub use spec::{parse_library, parse_spec};
pub use yaml::require_few_tokens;
