//! `name=value` arguments, laid over a record. A dotted name reaches into a nested one.

use std::fmt;

use crate::json::{Document, JsonError, JsonFault, Node};
use crate::{Spec, ValueKind, limits};

/// Why the arguments do not make a record.
#[derive(Debug, PartialEq, Eq)]
pub enum ArgumentError {
    /// A name is given twice, or both whole and by its parts.
    Repeated(String),
    /// A name has more parts than a record may nest.
    TooDeep(String),
    /// A list or record is not usable JSON.
    Json(String, JsonError),
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Repeated(name) => write!(formatter, "{name} is given more than once"),
            Self::TooDeep(name) => {
                write!(formatter, "{name} nests deeper than {}", limits::NESTING)
            }
            Self::Json(name, JsonError { fault: JsonFault::TooDeep(_), .. }) => {
                Self::TooDeep(name.clone()).fmt(formatter)
            }
            Self::Json(name, error) => write!(formatter, "{name} takes JSON, and {error}"),
        }
    }
}

impl std::error::Error for ArgumentError {}

/// Values for some of a tool's inputs, by dotted name.
#[derive(Clone, Debug, Default)]
pub struct Arguments(Vec<(String, Document)>);

impl Arguments {
    /// Reads each value as a cell, or as JSON where its input is a list or a record.
    ///
    /// # Errors
    /// If the arguments contradict each other, or one that must be JSON is not.
    pub fn new(
        spec: &Spec,
        arguments: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Self, ArgumentError> {
        let mut all = Self::default();
        for (name, text) in arguments.iter().map(|(name, text)| (name.as_ref(), text.as_ref())) {
            if all.names().any(|earlier| is_within(name, earlier) || is_within(earlier, name)) {
                return Err(ArgumentError::Repeated(name.to_owned()));
            }
            let mut value = Document::default();
            read_cell(&mut value, name, spec.input_at(name).unwrap_or(ValueKind::Text), text)?;
            all.0.push((name.to_owned(), value));
        }
        Ok(all)
    }

    /// The names, as they were given.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Puts each in place of the member that it names.
    pub fn lay_over(&self, record: &mut Document) {
        self.0.iter().for_each(|(name, value)| record.set(name, value.root()));
    }
}

/// Whether `path` is `outer`, or leads into it.
pub(crate) fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Reads text with no type of its own, which is JSON if the input at `path` takes more than one
/// value.
pub(crate) fn read_cell(
    value: &mut Document,
    path: &str,
    kind: ValueKind,
    text: &str,
) -> Result<(), ArgumentError> {
    let room = limits::NESTING.get().checked_sub(path.split('.').count());
    let room = room.ok_or_else(|| ArgumentError::TooDeep(path.to_owned()))?;
    if kind.is_scalar() || text.trim().is_empty() {
        value.clear();
        value.push_copy("", Node::cell(text));
        return Ok(());
    }
    value
        .reparse(text.as_bytes(), room)
        .map_err(|error| ArgumentError::Json(path.to_owned(), error))
}
