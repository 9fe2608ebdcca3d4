//! Which names a formula uses, from its syntax alone. This orders the values.

use super::definitions::Definitions;
use crate::source::Name;
use crate::syntax::ast::{Clause, ErrorDefinition, Expr, ExprKind, LoopResult, Piece, Steps};

pub fn free_names(syntax: &Expr, definitions: &Definitions<'_>) -> Vec<Name> {
    free_names_under(&[], [syntax], definitions)
}

/// As `free_names`, with the fields that follow each: `schedule.epoch`.
pub fn free_paths(syntax: &Expr, definitions: &Definitions<'_>) -> Vec<Name> {
    walk(&[], [syntax], definitions)
}

pub fn free_names_of_error(error: &ErrorDefinition, definitions: &Definitions<'_>) -> Vec<Name> {
    free_names_under(&error.each, error.when.iter().chain(&error.message), definitions)
}

/// The names in some clauses and in the formulas that stand under them.
pub fn free_names_under<'a>(
    clauses: &'a [Clause],
    formulas: impl IntoIterator<Item = &'a Expr>,
    definitions: &'a Definitions<'_>,
) -> Vec<Name> {
    let root = |path: Name| Name::new(path.text.split('.').next().unwrap_or_default(), path.span);
    walk(clauses, formulas, definitions).into_iter().map(root).collect()
}

fn walk<'a>(
    clauses: &'a [Clause],
    formulas: impl IntoIterator<Item = &'a Expr>,
    definitions: &'a Definitions<'_>,
) -> Vec<Name> {
    let mut walk = Walk { definitions, bound: Vec::new(), free: Vec::new(), in_message: false };
    walk.clauses(clauses);
    walk.all(formulas);
    walk.free
}

struct Walk<'a, 's> {
    definitions: &'a Definitions<'s>,
    bound: Vec<&'a str>,
    free: Vec<Name>,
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
            ExprKind::Name(name) if self.bound.contains(&name.as_str()) => {}
            ExprKind::Name(name) => self.free.push(Name::new(name, syntax.span)),
            ExprKind::Text(pieces) => {
                self.all(pieces.iter().filter_map(|piece| {
                    if let Piece::Hole(hole) = piece { Some(hole) } else { None }
                }))
            }
            ExprKind::Field(record, field) => {
                self.expression(record);
                if let Some(path) = self.free.last_mut().filter(|path| path.span == record.span) {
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
            ExprKind::Call(_, items) | ExprKind::List(items) => self.all(items),
            ExprKind::Record(fields) => self.all(fields.iter().map(|(_, field)| field)),
            ExprKind::Refuse(code) => self.message_of(code),
            ExprKind::Cases(cases) => self.all(
                cases
                    .arms
                    .iter()
                    .flat_map(|(condition, result)| [condition, result])
                    .chain(&cases.otherwise),
            ),
            ExprKind::Let(locals, body) => {
                self.locals(locals);
                self.expression(body);
            }
            ExprKind::Each(each) => {
                self.clauses(&each.clauses);
                self.all(each.keys.iter().map(|(key, _)| key).chain([&each.item]));
            }
            ExprKind::Loop(repeated) => {
                self.locals(&repeated.start);
                if let LoopResult::Last(result) = &repeated.result {
                    self.expression(result);
                }
                match &repeated.steps {
                    Steps::For(clauses) => self.clauses(clauses),
                    Steps::AtMost { limit, error } => {
                        self.expression(limit);
                        self.message_of(error);
                    }
                }
                self.all(&repeated.condition);
                self.locals(&repeated.locals);
                self.all(repeated.next.iter().map(|(_, next)| next));
                if let LoopResult::Collect(result) = &repeated.result {
                    self.expression(result);
                }
            }
        }
        self.bound.truncate(outer);
    }

    fn all(&mut self, parts: impl IntoIterator<Item = &'a Expr>) {
        parts.into_iter().for_each(|part| self.expression(part));
    }

    fn locals(&mut self, locals: &'a [(Name, Expr)]) {
        for (name, formula) in locals {
            self.expression(formula);
            self.bound.push(&name.text);
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause]) {
        for clause in clauses {
            match clause {
                Clause::Where(condition) => self.expression(condition),
                Clause::Let(item, source) | Clause::For { item, source, .. } => {
                    self.expression(source);
                    self.bound.push(&item.text);
                }
            }
            if let Clause::For { index: Some(index), .. } = clause {
                self.bound.push(&index.text);
            }
        }
    }

    /// An error's message is written where the error is raised, with the names that are known
    /// there.
    fn message_of(&mut self, code: &Name) {
        if !std::mem::replace(&mut self.in_message, true) {
            self.all(self.definitions.error(code).ok().and_then(|error| error.message.as_ref()));
            self.in_message = false;
        }
    }
}
