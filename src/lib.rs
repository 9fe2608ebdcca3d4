//! Exact checks of money, compiled from YAML specs, with receipts that anyone can verify.
//!
#![cfg_attr(feature = "tools", doc = include_str!("../docs/rust.md"))]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

// Generated code says `rulemint::`, here as in a user's crate.
extern crate self as rulemint;

mod arena;
#[cfg(feature = "tables")]
pub mod audit;
pub mod batch;
mod builtin;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "tables")]
pub mod description;
#[cfg(feature = "tables")]
pub mod export;
mod fault;
mod findings;
pub mod fixtures;
pub mod history;
pub mod input;
#[cfg(feature = "load")]
#[doc(hidden)]
pub mod interpreter;
pub mod json;
pub mod limits;
#[cfg(feature = "load")]
pub mod load;
pub mod numeric;
mod outcome;
#[cfg(feature = "python")]
pub mod python;
pub mod receipt;
#[cfg(feature = "tables")]
pub mod report;
#[doc(hidden)]
pub mod runtime;
#[cfg(feature = "serve")]
pub mod serve;
pub mod source;
mod spec;
mod stages;
mod tally;
mod tool;
mod trace;

/// The tools that this crate ships, each a module with a typed API.
#[cfg(feature = "tools")]
pub mod tools {
    crate::include_tools!();
}

/// Includes what `rulemint_build::compile` generated: a module for each tool, and `ALL`, which
/// lists them.
#[macro_export]
macro_rules! include_tools {
    () => {
        include!(concat!(env!("OUT_DIR"), "/rulemint/tools.rs"));
    };
}

pub use arena::Arena;
pub use builtin::{Entry, Json, Word};
pub use fault::Fault;
pub use findings::{Detail, Finding};
pub use input::{InputError, Refusal};
pub use jiff::Timestamp;
pub use jiff::civil::Date;
#[cfg(feature = "load")]
pub use load::{LoadError, load, load_text};
pub use numeric::{Decimal, U256};
pub use outcome::Outcome;
pub use spec::{Described, InputSpec, Spec, SpecFile, ValueKind};
pub use tool::{Run, Tool, find_edition, find_tool};
pub use trace::{Explanation, Filled, Part, Step, Tone};
