//! Marking what an explanation shows: each formula and case with the values put in, and each part
//! whose value a reader could not tell from those.

use std::collections::HashMap;
use std::ops::Range;

use super::Checker;
use crate::diagnostic::Checked;
use crate::ir::{Expr, Filled, Kind, Observation, Statement, Step};
use crate::lower::Value;
use crate::model::Type;
use crate::resolve::{Definitions, Mentions};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ExprKind, Written};

/// How many of a formula's names get their values put in.
const MOST_FILLED: usize = 32;
/// A longer formula is explained without its values and parts, since nobody would read them.
const LONGEST_FILLED: usize = 4000;

/// Names each case by its words, which unlike its line do not change when something else in the
/// spec does.
#[derive(Default)]
pub struct CaseNames(HashMap<String, HashMap<Span, usize>>);

impl CaseNames {
    fn name(&mut self, words: String, span: Span) -> String {
        let alike = self.0.entry(words.clone()).or_default();
        let next = alike.len() + 1;
        match *alike.entry(span).or_insert(next) {
            1 => words,
            number => format!("{words} ({number})"),
        }
    }
}

/// What is to be told of a condition, taken down before the condition is checked.
pub struct ConditionObservation(Option<Observation>);

impl ConditionObservation {
    pub fn of(self, condition: Value) -> Value {
        match self.0 {
            Some(observation) => observed(observation, condition),
            None => condition,
        }
    }
}

fn observed(observation: Observation, value: Value) -> Value {
    let expr = Kind::Observed(Box::new(observation), value.expr.clone()).of(value.ty().clone());
    Value { expr, ..value }
}

/// Lists and records are too long for a step.
pub fn can_show(ty: &Type) -> bool {
    ty.is_quotient() || ty.present().is_single()
}

/// On one line, however the spec folds it.
fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

/// Whether a reader of the formula around it could not tell its value from the names in it.
fn is_opaque_part(syntax: &ast::Expr, definitions: &Definitions<'_>) -> bool {
    const OF_A_LIST: [&str; 9] =
        ["len", "sum", "count", "any", "all", "first", "last", "min", "max"];
    match &syntax.kind {
        ExprKind::Index(..) => true,
        ExprKind::Field(record, _) => is_opaque_part(record, definitions),
        ExprKind::Call(name, arguments) => {
            definitions.functions.contains_key(name.text.as_str())
                || arguments.len() == 1 && OF_A_LIST.contains(&name.text.as_str())
        }
        _ => false,
    }
}

impl Checker<'_> {
    pub(super) fn is_explained(&self) -> bool {
        self.place.explained.is_some() && !self.place.is_reporting
    }

    /// Checks a formula, and has it shown first if it stands on its own in the spec and computes
    /// something.
    pub(super) fn explained(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let Some(written) = &syntax.written else {
            return self.by_kind(syntax).map(|value| self.explain_part(syntax, value));
        };
        let computes =
            written.is_formula && !matches!(syntax.kind, ExprKind::Name(_) | ExprKind::Field(..));
        let filled = (computes && self.is_explained()).then(|| self.filled(syntax, written));
        let value = self.within(
            |place| place.written = Some(written.clone()),
            |checker| checker.by_kind(syntax),
        )?;
        Ok(match filled {
            Some(filled) if !value.expr.is_literal() && !value.ty().is_never() => {
                value.after(vec![Statement::Explain(Step::Formula(filled))])
            }
            _ => value,
        })
    }

    /// A lookup, a call or a function of a list that stands inside a larger formula.
    fn explain_part(&mut self, syntax: &ast::Expr, value: Value) -> Value {
        let is_told = self.is_explained()
            && !value.expr.is_literal()
            && can_show(value.ty())
            && is_opaque_part(syntax, self.definitions);
        let written = self
            .place
            .written
            .as_ref()
            .filter(|written| is_told && written.scalar.text.len() <= LONGEST_FILLED);
        let Some(text) =
            written.and_then(|written| written.scalar.text_at(syntax.span)).map(one_line)
        else {
            return value;
        };
        self.builder.spend(text.len() / 8);
        observed(Observation::Part(text), value)
    }

    /// Shows what a local name came to. The value has a variable.
    pub(super) fn explain_name(&self, name: &str, value: &Value) -> Option<Statement> {
        let step = || Statement::Explain(Step::Named(name.to_owned(), value.expr.clone()));
        (self.is_explained() && can_show(value.ty())).then(step)
    }

    /// `is_case` says whether coverage asks for it to be reached.
    pub(super) fn observe_condition(
        &mut self,
        condition: &ast::Expr,
        is_case: bool,
    ) -> ConditionObservation {
        let Some(written) = condition.written.as_ref().filter(|_| self.is_explained()) else {
            return ConditionObservation(None);
        };
        let words = format!("when {}", one_line(written.scalar.text.trim()));
        let case = is_case.then(|| self.case_name(&words, condition.span));
        ConditionObservation(Some(Observation::Condition {
            case,
            formula: self.filled(condition, written),
        }))
    }

    pub(super) fn explain_otherwise(&mut self, span: Span) -> Option<Statement> {
        self.is_explained()
            .then(|| Statement::Explain(Step::Otherwise(self.case_name("otherwise", span))))
    }

    fn case_name(&mut self, words: &str, span: Span) -> String {
        let owner = self.place.explained.as_deref().unwrap_or(&self.place.owner);
        self.case_names.name(format!("{owner}: {words}"), span)
    }

    /// The formula's text, cut around each name that has a value here.
    fn filled(&mut self, syntax: &ast::Expr, written: &Written) -> Filled {
        let text = written.scalar.text.trim_end();
        self.builder.spend(text.len() / 8);
        let mut pieces = Vec::new();
        let mut done = 0;
        for (place, value) in self.named_parts(syntax, written) {
            if let (Some(before), Some(name)) =
                (text.get(done..place.start), text.get(place.clone()))
            {
                pieces.push((one_line(before), None));
                pieces.push((name.to_owned(), Some(value)));
                done = place.end;
            }
        }
        pieces.extend(text.get(done..).map(|rest| (one_line(rest), None)));
        Filled(pieces)
    }

    /// Each `name` or `name.field` in a formula that has a value here, in the order in which they
    /// stand.
    fn named_parts(&mut self, syntax: &ast::Expr, written: &Written) -> Vec<(Range<usize>, Expr)> {
        let mut parts = Vec::new();
        if written.scalar.text.len() > LONGEST_FILLED {
            return parts;
        }
        let mut paths = Mentions::in_formula(syntax, self.definitions).paths;
        self.builder.spend(paths.len());
        paths.sort_by_key(|path| path.span);
        for path in paths {
            let Some(start) = written.scalar.index_of(path.span) else { continue };
            let place = start..start + path.text.len();
            if parts.len() < MOST_FILLED
                && written.scalar.text.get(place.clone()) == Some(&path.text)
                && let Some(value) = self.at_path(&path).filter(|value| can_show(value.ty()))
            {
                parts.push((place, value.expr));
            }
        }
        parts
    }

    /// The value of `name.field.field`, if the name is an input, a value, a local or a constant.
    pub(super) fn at_path(&mut self, path: &Name) -> Option<Value> {
        let mut steps = path.text.split('.');
        let name = steps.next().filter(|name| self.scope.is_defined(name))?;
        let mut syntax = ExprKind::Name(name.to_owned()).at(path.span);
        for field in steps {
            syntax = ExprKind::Field(Box::new(syntax), Name::new(field, path.span)).at(path.span);
        }
        self.expression(&syntax).ok()
    }
}
