//! From syntax to the checked model. One pass resolves names, infers types and ranges, proves that
//! nothing can go wrong, and picks machine types. A function is checked anew at each call, with
//! what is known of its arguments.

mod access;
mod aggregate;
mod arithmetic;
mod branch;
mod builtin;
mod calendar;
mod cast;
mod comparison;
mod convert;
mod declared;
mod definitions;
mod dependencies;
mod expression;
mod integer;
mod iteration;
mod payload;
mod plain;
mod quotient;
mod repeat;
mod rounding;
mod sequence;
mod tally;
mod text;
mod tool;
mod trace;
mod unused;
mod value;
mod witness;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

pub use tool::check_tool;

use self::definitions::Definitions;
use self::value::Value;
use crate::diagnostic::Checked;
use crate::facts::{Condition, Knowledge, Linear, Terms};
use crate::model::ir::Variable;
use crate::source::Span;
use crate::syntax::ast::Written;

struct Checker<'s> {
    definitions: Definitions<'s>,
    terms: Terms,
    knowledge: Knowledge,
    /// Innermost last. `None` is a name whose definition has a mistake.
    locals: Vec<(String, Option<Value>)>,
    place: Place,
    variables: usize,
    /// How many expressions have been checked, to stop a spec whose calls and loops multiply
    /// without end.
    work: usize,
    valid_patterns: HashSet<String>,
    used_names: BTreeSet<String>,
    /// The sides of an `if` that are never taken.
    dead_branches: Vec<Span>,
    /// Where the cases with each wording stand.
    cases: HashMap<String, Vec<Span>>,
}

/// What surrounds the expression being checked.
#[derive(Clone, Default)]
struct Place {
    /// The definition that it is part of, which names the types that it makes.
    owner: String,
    /// In a message or a payload, where it is too late to refuse.
    reporting: bool,
    /// In a function or a loop, where a case may be dead for these arguments and live for others.
    reused: bool,
    calls: Vec<String>,
    /// The value, check, error or function whose steps go to the trace.
    definition: Option<String>,
    /// The YAML value that it stands in, which has its text for the trace.
    written: Option<Rc<Written>>,
    seeks_witness: bool,
    /// How many lists are being run over around it.
    nesting: usize,
    /// How many steps the ranges around it take at the least.
    counted: u64,
    /// The numbers in the state of the loops around it. A choice between numbers keeps its distance
    /// from these.
    anchors: Vec<Linear>,
}

impl Checker<'_> {
    fn variable(&mut self, name: &str) -> Variable {
        self.variables += 1;
        Variable { id: self.variables, name: name.trim_start_matches('$').into() }
    }

    /// Forgets the names and facts that `inside` adds.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, locals) = (self.knowledge.mark(), self.locals.len());
        let result = inside(self);
        self.knowledge.restore(mark);
        self.locals.truncate(locals);
        result
    }

    /// Runs `inside` with a condition taken as true, unless it cannot be.
    fn supposing<T>(
        &mut self,
        condition: &Condition,
        inside: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.scoped(|checker| {
            if checker.knowledge.assume(condition) { inside(checker).map(Some) } else { Ok(None) }
        })
    }

    fn within<T>(
        &mut self,
        change: impl FnOnce(&mut Place),
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outside = self.place.clone();
        change(&mut self.place);
        let result = inside(self);
        self.place = outside;
        result
    }
}
