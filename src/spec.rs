//! What a tool says about itself. The compiler fills these in from the spec, and help text and schemas derive from them.

use crate::Outcome;

/// A tool's description.
#[derive(Debug)]
pub struct Spec {
    /// The id that its receipts carry.
    pub id: &'static str,
    /// Its short name.
    pub name: &'static str,
    /// Its name for agents.
    pub mcp_name: &'static str,
    /// Its version, as `x.y.z`.
    pub version: &'static str,
    /// The `mandate_type` of its receipts.
    pub mandate_type: Option<&'static str>,
    /// What it checks, in one line.
    pub summary: &'static str,
    /// `sha256:` and the digest of the spec's source and the files that it uses.
    pub digest: &'static str,
    /// The path under spec/ and the digest of each of those files, its own first.
    pub files: &'static [(&'static str, &'static str)],
    /// Whether this is the highest version of its id that is here.
    pub is_current: bool,
    /// Its inputs.
    pub inputs: &'static [InputSpec],
    /// The values that it computes.
    pub values: &'static [Described],
    /// Its checks.
    pub checks: &'static [Described],
    /// Its verdicts, worst first, and the outcome of each.
    pub verdicts: &'static [(&'static str, Outcome)],
    /// Its error codes, in the order in which they are reported.
    pub errors: &'static [Described],
    /// The cases of its values, checks and functions.
    pub cases: &'static [&'static str],
    /// Each outcome with a path in a receipt and the JSON there that shows it. The first that fits decides.
    pub outcome_signs: &'static [(Outcome, &'static str, &'static str)],
    /// What a pass does not establish.
    pub not_proven: &'static [&'static str],
    /// An input to try, as JSON.
    pub example: Option<&'static str>,
}

/// A value, check or error code.
#[derive(Debug)]
pub struct Described {
    /// Its name.
    pub name: &'static str,
    /// What it means; may be empty.
    pub doc: &'static str,
    /// The text that it implements; may be empty.
    pub source: &'static str,
}

/// An input, or a field of one.
#[derive(Debug)]
pub struct InputSpec {
    /// Its key.
    pub name: &'static str,
    /// What it means; may be empty.
    pub doc: &'static str,
    /// Its type, in words, with its limits.
    pub type_name: &'static str,
    /// The kind of JSON that it takes.
    pub kind: InputKind,
    /// Whether it must be given.
    pub required: bool,
    /// What stands in when it is absent.
    pub default: Option<&'static str>,
    /// The fields of a record, or of the records in a list or map.
    pub fields: &'static [InputSpec],
}

/// The kind of JSON that an input takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// One value.
    Scalar,
    /// An object with declared fields.
    Record,
    /// A list.
    List,
    /// An object keyed by data.
    Map,
    /// Anything.
    Json,
}
