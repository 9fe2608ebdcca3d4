//! The inputs that a formula relies on being in order: a divisor, an index, an optional that is
//! computed with. An input that the formula guards itself, or whose declaration rules the trouble
//! out, is not among them.
//!
//! It knows only the plainest guards. That it never gets cleverer is what keeps receipts the same.

mod assured;
mod magnitude;

use std::collections::{BTreeSet, HashMap};

use num_traits::{Signed, Zero};

use super::{Definitions, Mentions};
use crate::model::{Declared, DeclaredField, Presence};
use crate::source::Name;
use crate::syntax::ast::{
    Cases, Clause, Comparison, ErrorDefinition, Expr, ExprKind, Operator, Piece,
};
use crate::syntax::yaml::Node;

/// The built-in functions whose result is absent where there is none.
const OPTIONAL: [&str; 8] =
    ["first", "last", "min", "max", "find", "position", "date", "add_months"];
const MOST_NESTED_CALLS: usize = 32;

type Inputs = BTreeSet<String>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Function {
    Total,
    Partial,
    Refusing,
}

/// A local name: the inputs that it comes from, and its declaration if it is an item of one.
struct Local<'a> {
    name: &'a str,
    inputs: Inputs,
    declared: Option<&'a Declared>,
    /// The list whose items it numbers.
    index_of: Option<&'a Expr>,
}

impl<'a> Local<'a> {
    fn new(name: &'a Name, inputs: Inputs) -> Self {
        Self { name: &name.text, inputs, declared: None, index_of: None }
    }
}

/// A name with the fields that follow it.
struct Path<'a> {
    text: String,
    declared: Option<&'a Declared>,
    /// The longest part of it that may be absent.
    optional: Option<String>,
}

#[derive(PartialEq, Eq)]
enum Guard {
    Present(String),
    /// A path, or `len` of one.
    Nonzero(String),
}

pub struct Reliance<'a> {
    definitions: &'a Definitions<'a>,
    inputs: HashMap<&'a str, &'a DeclaredField>,
    constants: HashMap<&'a str, &'a Node>,
    functions: HashMap<&'a str, Function>,
    calls: usize,
    formula: Formula<'a>,
}

/// The state of the walk over one error or function.
#[derive(Default)]
struct Formula<'a> {
    locals: Vec<Local<'a>>,
    guards: Vec<Guard>,
    relied_on: Inputs,
}

impl<'a> Reliance<'a> {
    pub fn new(definitions: &'a Definitions<'a>, inputs: &'a [Option<DeclaredField>]) -> Self {
        let inputs = inputs.iter().flatten().map(|input| (input.name.as_str(), input)).collect();
        let constants = definitions.constants.iter().map(|(name, node)| (name.text.as_str(), node));
        Self {
            definitions,
            inputs,
            constants: constants.collect(),
            functions: HashMap::new(),
            calls: 0,
            formula: Formula::default(),
        }
    }

    pub fn of_error(&mut self, error: &'a ErrorDefinition) -> Inputs {
        self.clauses(&error.each);
        if let Some(when) = &error.when {
            self.condition(when, true);
        }
        self.values(&error.message);
        std::mem::take(&mut self.formula).relied_on
    }

    pub fn can_refuse(&mut self, mentions: &Mentions) -> bool {
        !mentions.codes.is_empty()
            || mentions.calls.iter().any(|name| self.function(name) == Some(Function::Refusing))
    }

    /// `None` if the spec does not define it.
    fn function(&mut self, name: &str) -> Option<Function> {
        let (name, function) = self.definitions.functions.get_key_value(name)?;
        if let Some(known) = self.functions.get(name) {
            return Some(*known);
        }
        // The checker rejects a function that calls itself or nests this deep.
        self.functions.insert(name, Function::Partial);
        if self.calls == MOST_NESTED_CALLS {
            return Some(Function::Partial);
        }

        let outer = std::mem::take(&mut self.formula);
        self.calls += 1;
        for parameter in &function.parameters {
            let inputs = Inputs::from([parameter.text.clone()]);
            self.formula.locals.push(Local::new(parameter, inputs));
        }
        self.value(&function.formula);
        let can_refuse =
            self.can_refuse(&Mentions::in_formula(&function.formula, self.definitions));
        self.calls -= 1;

        let is_total = std::mem::replace(&mut self.formula, outer).relied_on.is_empty();
        let kind = match (can_refuse, is_total) {
            (true, _) => Function::Refusing,
            (false, true) => Function::Total,
            (false, false) => Function::Partial,
        };
        self.functions.insert(name, kind);
        Some(kind)
    }

    fn values(&mut self, all: impl IntoIterator<Item = &'a Expr>) {
        for syntax in all {
            self.value(syntax);
        }
    }

    /// A formula that must have a value.
    fn value(&mut self, syntax: &'a Expr) {
        let locals = self.formula.locals.len();
        let guards = self.formula.guards.len();
        if !self.has_value(syntax) {
            self.formula.relied_on.extend(self.inputs_in(syntax));
        }
        self.formula.locals.truncate(locals);
        self.formula.guards.truncate(guards);
    }

    /// Goes through the parts of a formula, and says whether it has a value wherever they do.
    fn has_value(&mut self, syntax: &'a Expr) -> bool {
        match &syntax.kind {
            ExprKind::Invalid
            | ExprKind::Absent
            | ExprKind::Boolean(_)
            | ExprKind::Number { .. }
            | ExprKind::Date(_) => {}
            ExprKind::Name(_) | ExprKind::Field(..) if let Some(path) = self.path(syntax) => {
                return path.optional.is_none_or(|optional| {
                    self.formula.guards.contains(&Guard::Present(optional))
                });
            }
            ExprKind::Field(inner, _) | ExprKind::Not(inner) => self.value(inner),
            ExprKind::IsPresent(inner) => self.handled(inner),
            ExprKind::Text(pieces) => self.values(pieces.iter().filter_map(Piece::hole)),
            ExprKind::List(items) => self.values(items),
            ExprKind::Record(fields) => self.values(fields.iter().map(|(_, field)| field)),
            ExprKind::Index(collection, key) => {
                self.values([&**collection, key]);
                return self.is_in_bounds(collection, key);
            }
            ExprKind::Binary(operator, left, right) => {
                return self.operation(*operator, left, right);
            }
            ExprKind::Call(name, arguments) => {
                self.values(arguments);
                return self.is_total(name, arguments);
            }
            ExprKind::As(number, ty) => {
                self.value(number);
                return self.fits(number, ty);
            }
            ExprKind::Cases(cases) => return self.cases(cases),
            ExprKind::Let(locals, body) => {
                for (name, formula) in locals {
                    self.define(name, formula);
                }
                self.value(body);
            }
            ExprKind::Each(each) => {
                self.clauses(&each.clauses);
                self.values(each.keys.iter().map(|(key, _)| key).chain([&each.item]));
            }
            _ => return false,
        }
        true
    }

    fn operation(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> bool {
        match operator {
            Operator::Otherwise => self.handled(left),
            Operator::And => self.condition(left, true),
            Operator::Or => self.condition(left, false),
            _ => self.value(left),
        }
        self.value(right);
        match operator {
            Operator::Divide | Operator::Modulo => {
                if !self.is_nonzero(right) {
                    self.formula.relied_on.extend(self.inputs_in(right));
                }
                true
            }
            Operator::Power => self.is_plain_exponent(right),
            Operator::Add => !self.is_moment(left),
            Operator::Subtract => !self.is_moment(left) || self.is_moment(right),
            _ => true,
        }
    }

    /// A formula whose absence or failure is handled where it stands.
    fn handled(&mut self, syntax: &'a Expr) {
        match &syntax.kind {
            ExprKind::Name(_) => {}
            ExprKind::Field(inner, _) => self.handled(inner),
            ExprKind::Index(collection, key) => {
                self.handled(collection);
                self.value(key);
            }
            ExprKind::As(inner, _) => match self.path(inner) {
                Some(Path { declared: Some(Declared::Json), .. }) => {}
                _ => self.value(inner),
            },
            ExprKind::Binary(Operator::Add | Operator::Subtract, left, right) => {
                self.values([&**left, right])
            }
            ExprKind::Call(name, arguments)
                if OPTIONAL.contains(&name.text.as_str()) && !self.is_own_function(name) =>
            {
                self.values(arguments);
            }
            _ => self.value(syntax),
        }
    }

    fn cases(&mut self, cases: &'a Cases) -> bool {
        for (condition, result) in &cases.arms {
            let guards = self.formula.guards.len();
            self.condition(condition, true);
            self.value(result);
            self.formula.guards.truncate(guards);
            self.assume(condition, false);
        }
        self.values(&cases.otherwise);
        cases.otherwise.is_some()
    }

    fn clauses(&mut self, clauses: &'a [Clause]) {
        for clause in clauses {
            match clause {
                Clause::Where(condition) => self.condition(condition, true),
                Clause::Let(name, formula) => self.define(name, formula),
                Clause::For { item, index, source } => {
                    self.for_clause(item, index.as_ref(), source)
                }
            }
        }
    }

    fn for_clause(&mut self, item: &'a Name, index: Option<&'a Name>, source: &'a Expr) {
        self.value(source);
        let inputs = self.inputs_in(source);
        if let ExprKind::Binary(Operator::Range, low, high) = &source.kind
            && !self.is_short_range(low, high)
        {
            self.formula.relied_on.extend(inputs.clone());
        }
        let declared = match self.path(source).and_then(|path| path.declared) {
            Some(Declared::List { item, keyed: false, .. }) => Some(&**item),
            _ => None,
        };
        if let Some(index) = index {
            let local = Local { index_of: Some(source), ..Local::new(index, inputs.clone()) };
            self.formula.locals.push(local);
        }
        self.formula.locals.push(Local { declared, ..Local::new(item, inputs) });
    }

    fn define(&mut self, name: &'a Name, formula: &'a Expr) {
        self.value(formula);
        let inputs = self.inputs_in(formula);
        self.formula.locals.push(Local::new(name, inputs));
    }

    /// A condition, which from here on has this truth.
    fn condition(&mut self, syntax: &'a Expr, truth: bool) {
        self.value(syntax);
        self.assume(syntax, truth);
    }

    fn assume(&mut self, syntax: &Expr, truth: bool) {
        match &syntax.kind {
            ExprKind::Not(inner) => self.assume(inner, !truth),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right)
                if truth == (*operator == Operator::And) =>
            {
                self.assume(left, truth);
                self.assume(right, truth);
            }
            ExprKind::IsPresent(inner) if truth => {
                let mut part = &**inner;
                while let Some(path) = self.path(part) {
                    self.formula.guards.push(Guard::Present(path.text));
                    let ExprKind::Field(record, _) = &part.kind else { break };
                    part = record;
                }
            }
            ExprKind::Binary(Operator::Compare(comparison), left, right) => {
                let ExprKind::Number { units, .. } = &right.kind else { return };
                let rules_out_zero = match if truth { *comparison } else { comparison.opposite() } {
                    Comparison::NotEqual => units.is_zero(),
                    Comparison::Greater => true,
                    Comparison::AtLeast | Comparison::Equal => units.is_positive(),
                    Comparison::Less | Comparison::AtMost => false,
                };
                let subject = self.subject(left).filter(|_| rules_out_zero);
                self.formula.guards.extend(subject.map(Guard::Nonzero));
            }
            _ => {}
        }
    }

    /// Whether it may be a date or a timestamp.
    fn is_moment(&self, syntax: &Expr) -> bool {
        match &syntax.kind {
            ExprKind::Date(_) => true,
            ExprKind::Call(name, _) => {
                ["date", "timestamp", "add_months"].contains(&name.text.as_str())
            }
            _ => matches!(
                self.path(syntax).and_then(|path| path.declared),
                Some(Declared::Number { number, .. }) if !number.unit.is_decimal()
            ),
        }
    }

    /// What a comparison with a number can guard.
    fn subject(&self, syntax: &Expr) -> Option<String> {
        match measured(syntax) {
            Some(list) => Some(format!("len({})", self.path(list)?.text)),
            None => Some(self.path(syntax)?.text),
        }
    }

    fn path(&self, syntax: &Expr) -> Option<Path<'a>> {
        let (text, field, outer) = match &syntax.kind {
            ExprKind::Name(name) if let Some(local) = self.local(name) => {
                return Some(Path { text: name.clone(), declared: local.declared, optional: None });
            }
            ExprKind::Name(name) => (name.clone(), self.inputs.get(name.as_str()).copied(), None),
            ExprKind::Field(record, name) => {
                let record = self.path(record)?;
                let text = format!("{}.{name}", record.text);
                let field = match record.declared {
                    Some(Declared::Record(declared)) => {
                        declared.fields.iter().find(|field| field.name == name.text)
                    }
                    Some(Declared::Json) => {
                        return Some(Path { optional: Some(text.clone()), text, ..record });
                    }
                    _ => None,
                };
                (text, field, record.optional)
            }
            _ => return None,
        };
        let is_optional = field.is_some_and(|field| field.presence == Presence::Optional);
        let optional = if is_optional { Some(text.clone()) } else { outer };
        Some(Path { text, declared: field.map(|field| &field.declared), optional })
    }

    fn is_own_function(&self, name: &Name) -> bool {
        self.definitions.functions.contains_key(name.text.as_str())
    }

    fn is_index(&self, name: &str) -> bool {
        self.local(name).is_some_and(|local| local.index_of.is_some())
    }

    fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.formula.locals.iter().rev().find(|local| local.name == name)
    }

    fn inputs_in(&self, syntax: &Expr) -> Inputs {
        let mut inputs = Inputs::new();
        for name in Mentions::in_formula(syntax, self.definitions).names() {
            match self.local(&name.text) {
                Some(local) => inputs.extend(local.inputs.iter().cloned()),
                None if self.inputs.contains_key(name.text.as_str()) => {
                    inputs.insert(name.text);
                }
                None => {}
            }
        }
        inputs
    }
}

/// The `x` of `len(x)`.
fn measured(syntax: &Expr) -> Option<&Expr> {
    match &syntax.kind {
        ExprKind::Call(name, arguments) if name.text == "len" => arguments.first(),
        _ => None,
    }
}
