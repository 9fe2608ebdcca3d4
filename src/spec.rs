//! What a tool says about itself. The compiler fills these in from the spec, and help text and
//! schemas derive from them.

use crate::Outcome;

/// A tool's description.
#[derive(Clone, Copy, Debug)]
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
    /// Those files, its own first.
    pub files: &'static [SpecFile],
    /// Whether this is the highest version of its id that is here.
    pub is_current: bool,
    /// Its inputs.
    pub inputs: &'static [InputSpec],
    /// The values that it computes.
    pub values: &'static [Described],
    /// Its checks.
    pub checks: &'static [Described],
    /// The inputs and values that it shows a person.
    pub figures: &'static [(&'static str, ValueKind)],
    /// The amounts that a batch adds up, each with its places.
    pub totals: &'static [(&'static str, usize)],
    /// The amount by which a record is off, with its places.
    pub at_stake: Option<(&'static str, usize)>,
    /// Its verdicts, worst first, and the outcome of each.
    pub verdicts: &'static [(&'static str, Outcome)],
    /// Its error codes, in the order in which they are reported.
    pub errors: &'static [Described],
    /// The cases of its values, checks and functions.
    pub cases: &'static [&'static str],
    /// Each outcome with a path in a receipt and the JSON there that shows it. The first that fits
    /// decides.
    pub outcome_signs: &'static [(Outcome, &'static str, &'static str)],
    /// What a pass does not establish.
    pub not_proven: &'static [&'static str],
    /// An input to try, as JSON.
    pub example: Option<&'static str>,
}

/// A spec or a library that a tool is made from.
#[derive(Debug)]
pub struct SpecFile {
    /// Its path under spec/.
    pub path: &'static str,
    /// `sha256:` and the digest of its text.
    pub digest: &'static str,
    /// Its text.
    pub text: &'static str,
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
    /// The kind of value that it takes.
    pub kind: ValueKind,
    /// Whether it must be given.
    pub required: bool,
    /// What stands in when it is absent.
    pub default: Option<&'static str>,
}

/// What kind of value an input or a figure is.
#[derive(Clone, Copy, Debug)]
pub enum ValueKind {
    /// True or false.
    Boolean,
    /// An integer or a decimal.
    Number {
        /// The most digits, with those after the point.
        digits: usize,
        /// The most digits after the point.
        places: usize,
    },
    /// Text.
    Text,
    /// One of these words.
    Word(&'static [&'static str]),
    /// Bytes or an address.
    Bytes,
    /// A day.
    Date,
    /// An instant.
    Timestamp,
    /// An object with these fields.
    Record(&'static [InputSpec]),
    /// A list of these.
    List(&'static ValueKind),
    /// An object of these, keyed by data.
    Map(&'static ValueKind),
    /// Anything.
    Json,
}

impl ValueKind {
    /// Whether it is one value, as opposed to something written as JSON.
    #[must_use]
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Record(_) | Self::List(_) | Self::Map(_) | Self::Json)
    }

    /// The fields of a record, or of the records in a list or a map.
    #[must_use]
    pub fn fields(self) -> &'static [InputSpec] {
        match self {
            Self::Record(fields) => fields,
            Self::List(item) | Self::Map(item) => item.fields(),
            _ => &[],
        }
    }

    /// The kind of the member with this key, if it can have one.
    #[must_use]
    pub fn member(self, key: &str) -> Option<Self> {
        match self {
            Self::Record(fields) => {
                fields.iter().find(|field| field.name == key).map(|field| field.kind)
            }
            Self::Map(item) => Some(*item),
            Self::Json => Some(Self::Json),
            _ => None,
        }
    }
}

impl Spec {
    /// The kind of the input at a dotted path, if there is one.
    #[must_use]
    pub fn input_at(&self, path: &str) -> Option<ValueKind> {
        path.split('.').try_fold(ValueKind::Record(self.inputs), ValueKind::member)
    }
}

impl Outcome {
    /// What it means for a run of this tool.
    #[must_use]
    pub fn meaning(self, spec: &Spec) -> &'static str {
        match self {
            Self::Pass => "every check holds",
            Self::Fail => "there is a discrepancy",
            Self::Undetermined if spec.checks.is_empty() => {
                "the values are worked out, and this tool checks no claim"
            }
            Self::Undetermined => "there is no claim to compare",
            Self::Refused => "the input is not usable",
        }
    }
}
