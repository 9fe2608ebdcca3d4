//! A whole tool, checked.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{DeclaredRecord, EnumType, Type};
use crate::ir::{self, Expr, Kind, Node, Observation, Statement, Step, Variable};
use crate::syntax::ast::{Identity, Outcome, OutcomeSign};

/// A tool runs its parts in the order in which they stand here.
#[derive(Debug)]
pub struct Tool {
    pub identity: Identity,
    pub edition: Edition,
    pub outcome_signs: Vec<OutcomeSign>,
    pub example: Option<String>,
    pub not_proven: Vec<String>,

    pub input: Rc<DeclaredRecord>,
    /// One for each field of `input`.
    pub inputs: Vec<Variable>,
    pub errors: Vec<ErrorCode>,
    pub first_error_only: bool,
    pub screens: Vec<Screen>,

    /// Sets the variables of the values, the checks and the verdict.
    pub compute: Vec<Statement>,
    pub values: Vec<Named>,
    pub checks: Vec<Named>,
    pub verdict: Binding,
    pub verdicts: Rc<EnumType>,
    /// The outcome of each verdict.
    pub outcomes: Vec<Outcome>,

    /// It can use the inputs and all that `compute` sets, and its variable holds the findings.
    pub result: Report,
    pub figures: Figures,
    pub tally: Tally,
    /// It can use the inputs, each absent if it is unusable, and its variable holds the errors.
    pub refusal: Report,
}

/// Which text of a spec a tool is made from.
#[derive(Clone, Debug)]
pub struct Edition {
    pub digest: String,
    /// The spec's own file, and then the libraries that it uses.
    pub files: Vec<EditionFile>,
    /// No spec has the same id and a higher version.
    pub is_current: bool,
}

#[derive(Clone, Debug)]
pub struct EditionFile {
    /// Its path under spec/.
    pub path: String,
    pub digest: String,
    pub text: String,
}

#[derive(Debug)]
pub struct ErrorCode {
    pub code: String,
    pub doc: String,
    pub source: String,
    /// Errors that are reported together come in this order. Rank 0 is for inputs with no code.
    pub rank: usize,
    /// The message for a problem with an input, split where the reader's sentence goes.
    pub wording: Vec<String>,
}

/// An error that depends on inputs alone, and so can be found while others are unusable.
#[derive(Debug)]
pub struct Screen {
    /// It is tested if the inputs at these places are usable.
    pub inputs: BTreeSet<usize>,
    pub statements: Vec<Statement>,
}

/// A variable that outlives the statements that set it.
#[derive(Clone, Debug)]
pub struct Binding {
    pub variable: Variable,
    pub ty: Type,
}

impl Binding {
    pub fn expr(&self) -> Expr {
        self.variable.of(self.ty.clone())
    }
}

/// A value or a check.
#[derive(Debug)]
pub struct Named {
    pub binding: Binding,
    pub doc: String,
    pub source: String,
}

/// What a receipt says.
#[derive(Debug)]
pub struct Report {
    /// The findings of a result, or the errors of a refusal.
    pub reasons: Variable,
    pub payload: Vec<Statement>,
    pub flags: Vec<Statement>,
}

/// The values that a person is shown.
#[derive(Debug, Default)]
pub struct Figures {
    pub types: Vec<(String, Type)>,
    /// They write them as one object.
    pub statements: Vec<Statement>,
}

/// What a batch counts and adds up for each record.
#[derive(Debug, Default)]
pub struct Tally {
    /// The worst verdict of each check, or absent.
    pub verdicts: Vec<Expr>,
    pub totals: Vec<Amount>,
    pub at_stake: Option<Amount>,
}

#[derive(Debug)]
pub struct Amount {
    pub name: String,
    pub places: u32,
    /// Whether the record has it.
    pub is_present: Expr,
    /// Its count of the last place, where it is present.
    pub count: Expr,
}

impl Tool {
    /// Whether anything that is written shows the findings.
    pub fn shows_findings(&self) -> bool {
        let written = [&self.result.payload, &self.result.flags, &self.figures.statements];
        variables_in(written.into_iter().flatten().map(Node::Statement))
            .contains(&self.result.reasons.id)
    }

    /// The words of each case that a vector can reach, in the order in which they first occur.
    pub fn cases(&self) -> Vec<String> {
        let mut cases = Vec::new();
        let mut seen = BTreeSet::new();
        let mut visit = |node| {
            if let Some(case) = case_of(node)
                && seen.insert(case)
            {
                cases.push(case.clone());
            }
        };
        for statement in &self.compute {
            ir::walk(Node::Statement(statement), &mut visit);
        }
        cases
    }
}

fn case_of(node: Node<'_>) -> Option<&String> {
    match node {
        Node::Statement(Statement::Explain(Step::Otherwise(case))) => Some(case),
        Node::Expr(expr)
            if let Kind::Observed(observation, _) = &*expr.kind
                && let Observation::Condition { case, .. } = &**observation =>
        {
            case.as_ref()
        }
        _ => None,
    }
}

/// The ids of the variables that some nodes read.
pub fn variables_in<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> BTreeSet<usize> {
    let mut ids = BTreeSet::new();
    for node in nodes {
        ir::walk(node, &mut |node| {
            if let Node::Expr(expr) = node
                && let Kind::Variable(variable) = &*expr.kind
            {
                ids.insert(variable.id);
            }
        });
    }
    ids
}
