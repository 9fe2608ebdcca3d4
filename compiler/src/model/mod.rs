//! The checked model: types with their ranges, and a tool as typed statements. Whatever reaches
//! this stage is sound, so rendering it cannot fail.

pub mod calendar;
mod declared;
pub mod ir;
mod range;
mod tool;
mod types;

pub use declared::{Declared, DeclaredField, DeclaredRecord, Presence};
pub use range::{Length, Range, Width, power_of_ten};
pub use tool::{Binding, Edition, ErrorCode, Named, Screen, Tally, Tool};
pub use types::{EnumType, ListType, NumberType, RecordKind, RecordType, Type, Unit};
