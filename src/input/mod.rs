//! The one reader behind every interface: a record in, typed values out. On the way it writes
//! `policy_parameters`, so that the same facts give the same hash, and notes each problem with its
//! field, value and cause.

mod arguments;
mod collection;
mod near_miss;
mod number;
mod problem;
mod record;
mod scalar;
mod unused;

pub(crate) use arguments::is_within;
#[cfg(feature = "tables")]
pub(crate) use arguments::read_cell;
pub use arguments::{ArgumentError, Arguments};
pub use collection::{ListType, MapType};
pub use near_miss::closest;
#[cfg(feature = "tables")]
pub(crate) use near_miss::letters;
#[cfg(feature = "load")]
pub(crate) use number::{NumberReader, count_in};
pub use number::{NumberType, Spelling, number_in};
pub(crate) use problem::Shortened;
pub use problem::{ErrorCode, InputError, Problems, Refusal};
pub use record::{Field, Fields};
#[cfg(feature = "load")]
pub(crate) use scalar::read_word;
pub use scalar::{
    AddressType, BooleanType, BytesType, DateType, EnumType, JsonType, TextType, TimestampType,
};
pub use unused::unused_keys;

use crate::json::{self, Document, JsonError, JsonFault, Kind, LongNumbers, Node};
use crate::{Arena, limits};

/// Why a record gets no receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It is not usable JSON.
    Json(JsonError),
    /// It is JSON, but not an object.
    NotAnObject,
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Json(error) => match error.fault {
                JsonFault::TooLong(_) => {
                    write!(formatter, "it is longer than {}", limits::RECORD_BYTES)
                }
                JsonFault::TooDeep(_) => {
                    write!(formatter, "the JSON nests deeper than {}", limits::NESTING)
                }
                _ => error.fmt(formatter),
            },
            Self::NotAnObject => {
                formatter.write_str("a record is one JSON object, as in {\"name\": \"value\"}")
            }
        }
    }
}

impl std::error::Error for Unreadable {}

/// Parses a record into `document`.
///
/// # Errors
/// If it is not one JSON object within the limits.
pub fn parse_record(document: &mut Document, source: &[u8]) -> Result<(), Unreadable> {
    if source.len() > limits::RECORD_BYTES.get() {
        return Err(Unreadable::Json(JsonError::whole(JsonFault::TooLong(
            limits::RECORD_BYTES.get(),
        ))));
    }
    as_record(document.reparse(source, limits::NESTING.get()), document)
}

#[inline]
pub(crate) fn as_record(
    parsed: Result<(), JsonError>,
    document: &Document,
) -> Result<(), Unreadable> {
    parsed.map_err(Unreadable::Json)?;
    if document.root().kind() == Kind::Object { Ok(()) } else { Err(Unreadable::NotAnObject) }
}

/// A type that a spec can declare for an input.
pub trait InputType<'a> {
    /// What it reads to.
    type Value: Copy;

    /// Reads a value that is not absent and records it. `None` means that a problem was noted.
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Self::Value>;

    /// Notes what is wrong with a value that came through the typed API.
    fn check(&self, _value: &Self::Value, _problems: &mut Problems) {}
}

/// What reading one record writes to.
pub struct Reader<'a, 'run> {
    /// Holds the lists and bytes that are read.
    pub arena: &'a Arena,
    /// `policy_parameters`, in canonical form.
    pub recorded: &'run mut String,
    /// What is wrong so far.
    pub problems: &'run mut Problems,
}

impl Reader<'_, '_> {
    /// Notes a problem, and records the value so that a replay refuses it in the same words.
    #[cold]
    fn reject<T>(&mut self, node: Node<'_>, cause: impl std::fmt::Display) -> Option<T> {
        let start = self.recorded.len();
        let value = if node.is_container() {
            json::write_canonical(self.recorded, node, LongNumbers::KeepDigits);
            self.recorded.get(start..).unwrap_or_default()
        } else {
            json::write_string(self.recorded, node.text());
            node.text().trim()
        };
        self.problems.note_value(value, cause);
        None
    }

    /// Records a value whose spelling needs no escapes.
    #[inline(always)]
    fn record_quoted(&mut self, write: impl FnOnce(&mut String)) {
        self.recorded.push('"');
        write(self.recorded);
        self.recorded.push('"');
    }
}

/// Null, blank and missing all mean absent.
#[inline(always)]
fn is_absent(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Null => true,
        Kind::String | Kind::Cell => {
            let (text, length) = node.text_and_beyond();
            (length == 0 || !text.first().is_some_and(u8::is_ascii_graphic))
                && is_blank(node.text())
        }
        _ => false,
    }
}

#[cold]
fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
