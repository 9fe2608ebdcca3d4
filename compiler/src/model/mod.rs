//! The checked model: types with their ranges, and a tool whose parts are made of `ir`. Whatever
//! reaches this stage is sound, so neither back end can fail on it.

pub mod calendar;
mod declared;
mod description;
mod lattice;
mod number;
mod range;
mod tool;
mod types;

pub use declared::{Declared, DeclaredField, DeclaredRecord, Fallback, Presence};
pub use description::ValueKind;
pub use number::{NumberType, Unit};
pub use range::{Length, Range, Width, power_of_ten};
pub use tool::{
    Amount, Binding, Edition, EditionFile, ErrorCode, Figures, Named, Report, Screen, Tally, Tool,
    variables_in,
};
pub use types::{EnumType, Extent, ListType, RecordKind, RecordType, Type};

pub use crate::syntax::ast::{Identity, Outcome, OutcomeSign};
