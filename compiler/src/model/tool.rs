//! A whole tool, checked.

use std::rc::Rc;

use super::ir::{Statement, Variable};
use super::{DeclaredRecord, EnumType, Type};
use crate::syntax::ast::Identity;

/// A variable that outlives the statements that set it.
#[derive(Clone, Debug)]
pub struct Binding {
    pub variable: Variable,
    pub ty: Type,
}

/// A value or a check.
#[derive(Debug)]
pub struct Named {
    pub binding: Binding,
    pub doc: String,
    pub source: String,
}

#[derive(Debug)]
pub struct ErrorCode {
    pub code: String,
    pub doc: String,
    pub source: String,
    /// The message for a problem with an input, split where the reader's sentence goes.
    pub wording: Vec<String>,
}

/// An error that depends on inputs alone, and so can be found while others are unusable.
#[derive(Debug)]
pub struct Screen {
    pub statements: Vec<Statement>,
}

/// What a batch counts and adds up for each record.
#[derive(Debug, Default)]
pub struct Tally {
    pub statements: Vec<Statement>,
    /// Each amount's name and places.
    pub totals: Vec<(String, u32)>,
    pub at_stake: Option<(String, u32)>,
}

/// Which text of a spec a tool is made from.
#[derive(Clone, Debug)]
pub struct Edition {
    pub digest: String,
    /// The path under spec/ and the digest of each file, the spec's own first.
    pub files: Vec<(String, String)>,
    /// No spec has the same id and a higher version.
    pub is_current: bool,
}

#[derive(Debug)]
pub struct Tool {
    pub identity: Identity,
    pub edition: Edition,
    pub outcome_signs: Vec<(&'static str, String, String)>,
    pub example: Option<String>,
    pub not_proven: Vec<String>,

    pub input: Rc<DeclaredRecord>,
    /// One for each field of `input`.
    pub inputs: Vec<Variable>,
    pub errors: Vec<ErrorCode>,
    pub first_error_only: bool,
    pub screens: Vec<Screen>,

    pub compute: Vec<Statement>,
    pub values: Vec<Named>,
    pub checks: Vec<Named>,
    pub verdict: Binding,
    pub verdicts: Rc<EnumType>,
    /// The outcome of each verdict.
    pub outcomes: Vec<&'static str>,

    /// `findings` in a result and `errors` in a refusal.
    pub findings_variable: Variable,
    pub errors_variable: Variable,
    pub payload: Vec<Statement>,
    pub flags: Vec<Statement>,
    pub figures: Vec<Statement>,
    pub figure_types: Vec<(String, Type)>,
    pub tally: Tally,
    pub refusal_payload: Vec<Statement>,
    pub refusal_flags: Vec<Statement>,
}
