//! `name=value` arguments, laid over a record. A dotted name reaches into a nested one.

use std::fmt;

use crate::json::{self, Document, JsonError, Kind, Node};
use crate::{InputKind, InputSpec};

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
                write!(formatter, "{name} nests deeper than the limit of {}", json::MAX_RECORD_DEPTH)
            }
            Self::Json(name, error) => write!(formatter, "{name} takes JSON, and {error}"),
        }
    }
}

impl std::error::Error for ArgumentError {}

/// A record with the members of `base`, and each argument in place of the member that it names.
///
/// # Errors
/// If the arguments contradict each other, or one that must be JSON is not.
pub fn with_arguments(
    base: Node<'_>,
    arguments: &[(&str, &str)],
    inputs: &[InputSpec],
) -> Result<Document, ArgumentError> {
    let mut document = Document::default();
    let arguments: Vec<_> = arguments.iter().map(|&(name, value)| Argument { name, rest: Some(name), value }).collect();
    push_object(&mut document, "", base, &arguments, inputs, 1).map(|()| document)
}

#[derive(Clone, Copy)]
struct Argument<'a> {
    name: &'a str,
    /// What is left of the name below the object being built.
    rest: Option<&'a str>,
    value: &'a str,
}

fn push_object(
    document: &mut Document,
    key: &str,
    base: Node<'_>,
    arguments: &[Argument<'_>],
    inputs: &[InputSpec],
    depth: usize,
) -> Result<(), ArgumentError> {
    let mut groups = std::collections::BTreeMap::<&str, Vec<Argument<'_>>>::new();
    for argument in arguments {
        let path = argument.rest.ok_or_else(|| ArgumentError::Repeated(argument.name.to_owned()))?;
        if depth > json::MAX_RECORD_DEPTH {
            return Err(ArgumentError::TooDeep(argument.name.to_owned()));
        }
        let (head, rest) = path.split_once('.').map_or((path, None), |(head, rest)| (head, Some(rest)));
        groups.entry(head).or_default().push(Argument { rest, ..*argument });
    }
    let mut result = Ok(());
    document.push_container(key, Kind::Object, |document| {
        let untouched = base.children().filter(|(key, _)| base.kind() == Kind::Object && !groups.contains_key(key));
        untouched.for_each(|(key, member)| document.push_copy(key, member));
        result = groups.iter().try_for_each(|(key, group)| {
            let input = inputs.iter().find(|input| input.name == *key);
            if let [argument @ Argument { rest: None, .. }] = group.as_slice() {
                return push_value(document, key, argument, input, depth);
            }
            let fields = input.map(|input| input.fields).unwrap_or_default();
            push_object(document, key, base.get(key).unwrap_or(Node::NULL), group, fields, depth + 1)
        });
    });
    result
}

fn push_value(
    document: &mut Document,
    key: &str,
    argument: &Argument<'_>,
    input: Option<&InputSpec>,
    depth: usize,
) -> Result<(), ArgumentError> {
    let takes_json = input.is_some_and(|input| input.kind != InputKind::Scalar);
    if takes_json && !argument.value.trim().is_empty() {
        let parsed = Document::parse(argument.value.as_bytes(), json::MAX_RECORD_DEPTH - depth);
        document.push_copy(key, parsed.map_err(|error| ArgumentError::Json(argument.name.to_owned(), error))?.root());
    } else {
        document.push(key, Kind::Cell, argument.value);
    }
    Ok(())
}
