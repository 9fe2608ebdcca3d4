//! The compiler of Rulemint: YAML specs in, typed Rust out. A project's build.rs is one call:
//!
//! ```no_run
//! # #[cfg(feature = "emit")]
//! rulemint_build::compile("spec");
//! ```
//!
//! The stages are `syntax` (text to a tree), `check` (the tree to the `model`, with the help of `facts`) and `emit`
//! (the model to Rust). Only `project` and `build_script` touch files.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]
#![cfg_attr(not(feature = "emit"), allow(dead_code, reason = "only `emit` reads the model"))]

#[cfg(feature = "emit")]
mod build_script;
mod canonical;
mod check;
mod diagnostic;
mod driver;
#[cfg(feature = "emit")]
mod emit;
mod facts;
mod model;
mod project;
mod source;
mod syntax;

#[cfg(feature = "emit")]
pub use build_script::compile;
pub use diagnostic::Diagnostic;
pub use driver::check;
#[cfg(feature = "emit")]
pub use driver::{GeneratedFile, generate};
pub use project::{read_directory, read_specs};
pub use source::{Source, Sources};
