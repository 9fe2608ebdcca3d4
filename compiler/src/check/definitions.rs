//! What every formula of a tool can see: constants, types, functions, error codes and words, its
//! libraries' included.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::value::Value;
use super::{Checker, rounding};
use crate::diagnostic::{Checked, Diagnostic, Diagnostics};
use crate::model::ir::Kind;
use crate::model::{Declared, EnumType, Type, Unit, calendar};
use crate::source::Name;
use crate::syntax::ast::{Declaration, Definition, ErrorDefinition, Shared, Spec};
use crate::syntax::yaml::{Node, NodeKind, Scalar};
use crate::syntax::{parse_date, parse_number};

pub struct Definitions<'s> {
    pub constants: BTreeMap<String, Option<Value>>,
    pub types: BTreeMap<&'s str, NamedType<'s>>,
    pub functions: BTreeMap<&'s str, &'s Definition>,
    pub errors: &'s [ErrorDefinition],
    /// The codes that an input or a formula has named.
    pub named_errors: RefCell<BTreeSet<String>>,
    pub verdicts: Rc<EnumType>,
    /// The words that a formula may write without quotes.
    pub words: BTreeSet<String>,
    /// The inputs, values and checks.
    pub tool_names: BTreeSet<&'s str>,
    pub numbers_as_json: bool,
}

#[derive(Clone)]
pub enum NamedType<'s> {
    Unchecked(&'s Declaration),
    BeingChecked,
    Checked(Option<Declared>),
}

impl<'s> Definitions<'s> {
    pub fn error(&self, code: &Name) -> Checked<&'s ErrorDefinition> {
        self.named_errors.borrow_mut().insert(code.text.clone());
        self.errors.iter().find(|error| error.code.text == code.text).ok_or_else(|| {
            Diagnostic::new("unknown-name", code.span, format!("`{code}` is not under `errors`"))
                .help("add it there, with its message")
                .suggest(&code.text, self.errors.iter().map(|error| error.code.text.as_str()))
        })
    }
}

pub fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> Checked<()> {
    let mut seen = HashMap::new();
    names.into_iter().try_for_each(|name| match seen.insert(&name.text, name.span) {
        Some(first) => {
            Err(Diagnostic::new("repeated-name", name.span, format!("`{name}` is defined twice"))
                .help("rename one of the two")
                .note(first, "it is also defined here"))
        }
        None => Ok(()),
    })
}

impl<'s> Checker<'s> {
    pub(super) fn new(
        spec: &'s Spec,
        libraries: &'s [Rc<Shared>],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let shared = || libraries.iter().map(Rc::as_ref).chain([&spec.shared]);
        let types = || shared().flat_map(|shared| &shared.types);
        let functions = || shared().flat_map(|shared| &shared.functions);
        let constants = || shared().flat_map(|shared| &shared.constants);
        let tool_names = || {
            spec.inputs
                .iter()
                .map(|input| &input.name)
                .chain(spec.values.iter().chain(&spec.checks).map(|named| &named.name))
        };
        diagnostics.keep(distinct(types().map(|ty| &ty.name)));
        diagnostics.keep(distinct(functions().map(|function| &function.name)));
        diagnostics.keep(distinct(constants().map(|(name, _)| name).chain(tool_names())));

        let verdicts: Vec<_> = spec.verdicts.iter().map(|(word, _)| word.text.clone()).collect();
        let definitions = Definitions {
            constants: BTreeMap::new(),
            types: types().map(|ty| (ty.name.text.as_str(), NamedType::Unchecked(ty))).collect(),
            functions: functions()
                .map(|function| (function.name.text.as_str(), function))
                .collect(),
            errors: &spec.errors,
            named_errors: RefCell::default(),
            words: verdicts
                .iter()
                .cloned()
                .chain(rounding::MODES.map(|(word, _)| word.to_owned()))
                .collect(),
            verdicts: Rc::new(EnumType {
                name: "Verdict".to_owned(),
                doc: "A check's verdict. The worst comes first.".to_owned(),
                words: verdicts,
            }),
            tool_names: tool_names().map(|name| name.text.as_str()).collect(),
            numbers_as_json: spec.numbers_as_json,
        };
        let (terms, knowledge, locals, place, valid_patterns, used_names, cases) =
            Default::default();
        let mut checker = Self {
            definitions,
            terms,
            knowledge,
            locals,
            place,
            variables: 0,
            work: 0,
            valid_patterns,
            used_names,
            dead_branches: Vec::new(),
            cases,
        };
        for (name, node) in constants() {
            let constant = diagnostics.keep(checker.constant(name, node));
            checker.definitions.constants.insert(name.text.clone(), constant);
        }
        for ty in types() {
            diagnostics.keep(checker.named_type(&ty.name));
        }
        checker
    }

    /// A function that nothing calls is never checked, so at least its names are.
    pub(super) fn check_names_in(&mut self, function: &Definition) -> Checked<()> {
        distinct(&function.parameters)?;
        let parameters =
            function.parameters.iter().map(|name| (name.text.clone(), Some(Value::boolean(true))));
        let outer = std::mem::replace(&mut self.locals, parameters.collect());
        let result = self.within(
            |place| place.calls.push(function.name.text.clone()),
            |checker| checker.skip(&function.formula),
        );
        self.locals = outer;
        result
    }

    fn constant(&mut self, name: &Name, node: &Node) -> Checked<Value> {
        let value = self.owned_by(name, |checker| checker.data(node))?;
        let is_large = matches!(value.ty(), Type::Record(_) | Type::List(_));
        Ok(if is_large {
            value.with(Kind::Constant(name.text.clone(), value.expr.clone()).of(value.ty().clone()))
        } else {
            value
        })
    }

    fn data(&mut self, node: &Node) -> Checked<Value> {
        match &node.kind {
            NodeKind::Scalar(scalar) => Ok(self.scalar(scalar)),
            NodeKind::Sequence(items) => {
                let items = items
                    .iter()
                    .map(|item| Ok((self.data(item)?, item.span)))
                    .collect::<Checked<_>>()?;
                self.list_of(items)
            }
            NodeKind::Mapping(entries) => {
                let fields = entries
                    .iter()
                    .map(|(key, node)| Ok((key.clone(), self.data(node)?)))
                    .collect::<Checked<_>>()?;
                self.record(fields, node.span)
            }
        }
    }

    pub(super) fn scalar(&mut self, scalar: &Scalar) -> Value {
        if scalar.is_null() {
            self.absent()
        } else if let Some(truth) = scalar.boolean() {
            Value::boolean(truth)
        } else if let Some((units, places)) = parse_number(&scalar.text).filter(|_| scalar.plain) {
            Value::number(units, Unit::places(places))
        } else if let Some(date) = parse_date(&scalar.text).filter(|_| scalar.plain) {
            Value::number(calendar::day_number(date), Unit::Date)
        } else {
            self.word(&scalar.text)
        }
    }
}
