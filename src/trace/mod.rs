//! How a tool came to its result, for `--explain` and `--coverage`. The interpreter fills this in.

mod lines;

use std::collections::BTreeSet;

pub use lines::Tone;

/// How a tool came to its result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// Each value, check and late error, in the order in which they were worked out.
    pub parts: Vec<Part>,
    /// The cases that decided, by their place in [`Spec::cases`](crate::Spec::cases).
    pub cases: BTreeSet<usize>,
}

/// One value, check or error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its name.
    pub name: &'static str,
    /// Its first steps.
    pub steps: Vec<Step>,
    /// How many more there were.
    pub omitted: usize,
    /// What it came to, unless that is a list or a record, or the input was refused first.
    pub result: Option<String>,
}

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A formula.
    Formula(Filled),
    /// A local name or a part of a formula, and its value.
    Named(&'static str, String),
    /// A loop comes to the item with this name and index.
    Item(&'static str, u64),
    /// A condition, and whether it held.
    Condition(Filled, bool),
    /// The case with no condition.
    Otherwise,
    /// A quotient before rounding.
    Quotient {
        /// In lowest terms.
        fraction: String,
        /// It ends in `...` if it goes on.
        decimal: String,
    },
}

/// A formula or a condition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filled {
    /// As the spec has it.
    pub text: String,
    /// With the values put in.
    pub filled: String,
}
