//! The compiler, held to things other than itself: an evaluator on big integers, published values,
//! and rustc.
//!
//! `RULEMINT_SEED=7 RULEMINT_SPECS=200 cargo test --test random_specs` runs other and more specs.

mod calendar;
mod conditions;
mod exact;
mod examples;
mod formula;
mod generator;
mod harness;
mod hostile;
mod inputs;
mod lists;
mod numbers;
#[path = "../scratch/mod.rs"]
mod scratch;
mod specs;
mod untyped;
