//! JSON as money needs it: numbers keep their source text, a repeated key is an error, and what is
//! written is the canonical form of RFC 8785. A parsed document is one flat list that is reused
//! from record to record.

mod canonical;
mod difference;
mod document;
mod edit;
mod number;
mod parse;
mod pretty;
mod skip;
mod special;

pub use canonical::{close, key_order, write_canonical, write_object, write_string};
pub use difference::{Difference, differences};
pub use document::{Children, Document, Kind, Node};
pub use number::{LongNumbers, keep_number_exact};
pub use parse::{JsonError, JsonFault};
pub use pretty::pretty;
pub(crate) use skip::end_of_value;
