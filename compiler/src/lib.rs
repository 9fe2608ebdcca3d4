//! The compiler of Rulemint: YAML specs in, typed Rust out. A project's build.rs is one call:
//!
//! ```no_run
//! # #[cfg(feature = "emit")]
//! rulemint_build::compile("spec");
//! ```
//!
//! `syntax` turns text into a tree. `check` walks that, with `resolve` for names and order, `lower`
//! for types and `facts` for proofs, and gives a `model` made of `ir`. `emit` prints that as Rust,
//! and the `rulemint` crate can run it as it is. Only `project`, `build_script` and `export` touch
//! files.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

#[cfg(feature = "emit")]
mod build_script;
mod canonical;
mod check;
mod diagnostic;
mod driver;
#[cfg(feature = "emit")]
mod emit;
#[cfg(feature = "emit")]
mod export;
mod facts;
#[doc(hidden)]
pub mod ir;
mod lower;
#[doc(hidden)]
pub mod model;
mod outline;
mod project;
mod resolve;
mod schema;
mod source;
mod syntax;
mod unit;

#[cfg(feature = "emit")]
pub use build_script::compile;
pub use diagnostic::Diagnostic;
pub use driver::{check, lower};
#[cfg(feature = "emit")]
#[doc(hidden)]
pub use export::export;
pub use outline::Outline;
pub use project::{
    read_directory, read_source, read_specs, source_in_memory, with_libraries, yaml_files,
};
pub use schema::schemas;
pub use source::{GeneratedFile, Source, Sources};
pub use unit::precedence;
