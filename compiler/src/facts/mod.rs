//! The prover: what is known at one point of a spec. That is bounds on numbers, linear relations
//! between them, and conditions that hold. It may fail to prove what is true, and never proves what
//! is false.

mod bounds;
mod condition;
mod knowledge;
mod linear;
mod terms;
#[cfg(test)]
mod tests;

pub use condition::Condition;
pub use knowledge::Knowledge;
pub use linear::Linear;
pub use terms::{Operation, Reading, Symbol, Term, Terms};
