//! Everything that generated code names. It changes with the compiler and is no API for programs.

pub use std::cmp::Reverse;
pub use std::marker::PhantomData;

pub use jiff::Timestamp;
pub use jiff::civil::Date;

pub use crate::builtin::{
    Entry, ErrorEntry, Json, Pattern, Places, Show, Word, bytes, calendar, list, proven, text,
    word, worst,
};
pub use crate::findings::{Findings, KeptFindings, NoFindings};
pub use crate::input::{
    AddressType, BooleanType, BytesType, DateType, EnumType, ErrorCode, Field, Fields, InputType,
    JsonType, ListType, MapType, NumberType, Problems, Reader, Spelling, TextType, TimestampType,
    number_in,
};
pub use crate::json::{self, Node};
pub use crate::numeric::{self, Decimal, I256, I512, Int, Integer, Rounding, U256, U512, Uint};
pub use crate::tally::Tally;
pub use crate::tool::Written;
pub use crate::trace::{NoTrace, Recorder, Trace};
pub use crate::{Arena, Described, Finding, InputSpec, Outcome, Refusal, Spec, Tool, ValueKind};
