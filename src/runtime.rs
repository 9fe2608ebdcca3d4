//! Everything that generated code names. It changes with the compiler and is no API for programs.

pub use std::cmp::Reverse;
pub use std::marker::PhantomData;

pub use jiff::Timestamp;
pub use jiff::civil::Date;

pub use crate::builtin::{
    Entry, ErrorEntry, Json, Pattern, Places, Show, Word, bytes, calendar, expect, list, proven,
    ruled_out, text, word, worst,
};
pub use crate::findings::{Findings, KeptFindings, NoFindings};
pub use crate::input::{
    AddressType, BooleanType, BytesType, DateType, EnumType, ErrorCode, Field, Fields, InputType,
    JsonType, ListType, MapType, NumberType, Problems, Reader, Spelling, TextType, TimestampType,
    number_in,
};
pub use crate::json::{self, Node};
pub use crate::numeric::{self, Decimal, I256, I512, Int, Integer, Rounding, U256, U512, Uint};
pub use crate::stages::{Computed, Stages, run};
pub use crate::tally::Tally;
pub use crate::tool::Written;
pub use crate::{
    Arena, Described, Finding, InputSpec, Outcome, Refusal, Spec, SpecFile, Tool, ValueKind,
    rulemint_spec_text as spec_text,
};

/// The text of a spec or a library, which the build keeps under this name.
#[doc(hidden)]
#[macro_export]
macro_rules! rulemint_spec_text {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/rulemint-specs/", $name))
    };
}
