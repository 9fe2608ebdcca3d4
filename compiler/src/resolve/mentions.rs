//! What a formula mentions that it does not define itself.

use std::collections::{HashMap, HashSet};

use super::Definitions;
use crate::source::Name;
use crate::syntax::ast::{Clause, ErrorDefinition, Expr, ExprKind, Loop, LoopResult, Piece, Steps};

#[derive(Default)]
pub struct Mentions {
    /// Each free name with the fields that follow it, as in `schedule.epoch`.
    pub paths: Vec<Name>,
    /// The codes that it can refuse with, not counting the functions that it calls.
    pub codes: HashSet<String>,
    pub calls: HashSet<String>,
}

impl Mentions {
    pub fn in_formula(syntax: &Expr, definitions: &Definitions<'_>) -> Self {
        Self::under(&[], [syntax], definitions)
    }

    pub fn in_error(error: &ErrorDefinition, definitions: &Definitions<'_>) -> Self {
        Self::under(&error.each, error.when.iter().chain(&error.message), definitions)
    }

    /// Those of some clauses, and of the formulas that stand under them.
    pub fn under<'a>(
        clauses: &'a [Clause],
        formulas: impl IntoIterator<Item = &'a Expr>,
        definitions: &'a Definitions<'_>,
    ) -> Self {
        let mut walk = Walk {
            definitions,
            bound: Vec::new(),
            times_bound: HashMap::new(),
            found: Self::default(),
            in_message: false,
        };
        walk.clauses(clauses);
        walk.all(formulas);
        walk.found
    }

    /// The free names, without their fields.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.paths.iter().map(|path| {
            let root = path.text.split_once('.').map_or(path.text.as_str(), |(root, _)| root);
            Name::new(root, path.span)
        })
    }
}

struct Walk<'a, 's> {
    definitions: &'a Definitions<'s>,
    /// The local names in force, innermost last.
    bound: Vec<&'a str>,
    times_bound: HashMap<&'a str, usize>,
    found: Mentions,
    in_message: bool,
}

impl<'a> Walk<'a, '_> {
    fn expression(&mut self, syntax: &'a Expr) {
        let outer = self.bound.len();
        match &syntax.kind {
            ExprKind::Invalid
            | ExprKind::Absent
            | ExprKind::Boolean(_)
            | ExprKind::Number { .. }
            | ExprKind::Date(_) => {}
            ExprKind::Name(name) => {
                if self.times_bound.get(name.as_str()).is_none_or(|times| *times == 0) {
                    self.found.paths.push(Name::new(name, syntax.span));
                }
            }
            ExprKind::Text(pieces) => self.all(pieces.iter().filter_map(Piece::hole)),
            ExprKind::Field(record, field) => {
                self.expression(record);
                if let Some(path) =
                    self.found.paths.last_mut().filter(|path| path.span == record.span)
                {
                    *path = Name::new(format!("{path}.{field}"), syntax.span);
                }
            }
            ExprKind::Not(inner)
            | ExprKind::IsPresent(inner)
            | ExprKind::As(inner, _)
            | ExprKind::Worst(inner)
            | ExprKind::Finding { message: inner, .. } => self.expression(inner),
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => {
                self.all([&**left, right])
            }
            ExprKind::Call(name, arguments) => {
                self.found.calls.insert(name.text.clone());
                self.all(arguments);
            }
            ExprKind::List(items) => self.all(items),
            ExprKind::Record(fields) => self.all(fields.iter().map(|(_, field)| field)),
            ExprKind::Refuse(code) => self.refusal(code),
            ExprKind::Cases(cases) => {
                self.all(cases.arms.iter().flat_map(|(condition, result)| [condition, result]));
                self.all(&cases.otherwise);
            }
            ExprKind::Let(locals, body) => {
                self.locals(locals);
                self.expression(body);
            }
            ExprKind::Each(each) => {
                self.clauses(&each.clauses);
                self.all(each.keys.iter().map(|(key, _)| key).chain([&each.item]));
            }
            ExprKind::Loop(repeated) => self.repeated(repeated),
        }
        for name in self.bound.drain(outer..) {
            *self.times_bound.entry(name).or_default() -= 1;
        }
    }

    fn all(&mut self, parts: impl IntoIterator<Item = &'a Expr>) {
        for part in parts {
            self.expression(part);
        }
    }

    fn bind(&mut self, name: &'a Name) {
        self.bound.push(&name.text);
        *self.times_bound.entry(&name.text).or_default() += 1;
    }

    fn locals(&mut self, locals: &'a [(Name, Expr)]) {
        for (name, formula) in locals {
            self.expression(formula);
            self.bind(name);
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause]) {
        for clause in clauses {
            match clause {
                Clause::Where(condition) => self.expression(condition),
                Clause::Let(name, formula) => {
                    self.expression(formula);
                    self.bind(name);
                }
                Clause::For { item, index, source } => {
                    self.expression(source);
                    self.bind(item);
                    if let Some(index) = index {
                        self.bind(index);
                    }
                }
            }
        }
    }

    fn repeated(&mut self, repeated: &'a Loop) {
        self.locals(&repeated.start);
        if let LoopResult::Last(result) = &repeated.result {
            self.expression(result);
        }
        match &repeated.steps {
            Steps::For(clauses) => self.clauses(clauses),
            Steps::AtMost { limit, error } => {
                self.expression(limit);
                self.refusal(error);
            }
        }
        self.all(&repeated.condition);
        self.locals(&repeated.locals);
        self.all(repeated.next.iter().map(|(_, next)| next));
        if let LoopResult::Collect(result) = &repeated.result {
            self.expression(result);
        }
    }

    /// An error's message is written where the error is raised, with the names that are known
    /// there.
    fn refusal(&mut self, code: &Name) {
        /// Many refusals with one long message would multiply. The checker stops long before this.
        const MOST_PATHS: usize = 1_000_000;

        self.found.codes.insert(code.text.clone());
        if self.in_message || self.found.paths.len() > MOST_PATHS {
            return;
        }
        self.in_message = true;
        self.all(
            self.definitions.find_error(&code.text).and_then(|(_, error)| error.message.as_ref()),
        );
        self.in_message = false;
    }
}
