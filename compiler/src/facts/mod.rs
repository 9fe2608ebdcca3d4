//! What is known at one point of a spec: bounds on numbers, linear relations between them, and
//! conditions that hold. It may fail to prove what is true, and never proves what is false.

mod knowledge;
mod linear;
mod symbol;
#[cfg(test)]
mod tests;

pub use knowledge::Knowledge;
pub use linear::Linear;
pub use symbol::{Condition, ITEM, Symbol, Term, Terms};
