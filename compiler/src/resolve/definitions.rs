//! What a tool defines, its libraries' definitions included, by name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use crate::diagnostic::{Checked, Diagnostic, Diagnostics};
use crate::ir::ErrorIndex;
use crate::source::Name;
use crate::syntax::ast::{Declaration, Definition, ErrorDefinition, Shared, Spec};
use crate::syntax::yaml::Node;

pub struct Definitions<'s> {
    pub spec: &'s Spec,
    /// These two are in the order in which they are written, the libraries' first.
    pub constants: Vec<&'s (Name, Node)>,
    pub types: Vec<&'s Declaration>,
    pub functions: BTreeMap<&'s str, &'s Definition>,
    /// The inputs, values and checks.
    pub tool_names: HashSet<&'s str>,
    values: HashMap<&'s str, usize>,
    errors: HashMap<&'s str, usize>,
}

impl<'s> Definitions<'s> {
    pub fn new(spec: &'s Spec, libraries: &'s [Rc<Shared>], diagnostics: &mut Diagnostics) -> Self {
        let shared = || libraries.iter().map(Rc::as_ref).chain([&spec.shared]);
        let constants: Vec<_> = shared().flat_map(|shared| &shared.constants).collect();
        let types: Vec<_> = shared().flat_map(|shared| &shared.types).collect();
        let functions: Vec<_> = shared().flat_map(|shared| &shared.functions).collect();
        let inputs = spec.inputs.iter().map(|input| &input.name);
        let computed = spec.values.iter().chain(&spec.checks).map(|named| &named.name);
        let tool_names: Vec<_> = inputs.chain(computed).collect();

        diagnostics.keep(distinct(types.iter().map(|ty| &ty.name)));
        diagnostics.keep(distinct(functions.iter().map(|function| &function.name)));
        diagnostics
            .keep(distinct(constants.iter().map(|(name, _)| name).chain(tool_names.clone())));

        Self {
            spec,
            constants,
            types,
            functions: functions
                .into_iter()
                .map(|function| (function.name.text.as_str(), function))
                .collect(),
            tool_names: tool_names.into_iter().map(|name| name.text.as_str()).collect(),
            values: spec.values.iter().map(|value| value.name.text.as_str()).zip(0..).collect(),
            errors: spec.errors.iter().map(|error| error.code.text.as_str()).zip(0..).collect(),
        }
    }

    /// The value with this name, and its place among the spec's.
    pub fn value(&self, name: &str) -> Option<(usize, &'s Definition)> {
        let place = *self.values.get(name)?;
        Some((place, self.spec.values.get(place)?))
    }

    pub fn find_error(&self, code: &str) -> Option<(ErrorIndex, &'s ErrorDefinition)> {
        let place = *self.errors.get(code)?;
        Some((ErrorIndex(place), self.spec.errors.get(place)?))
    }

    pub fn error(&self, code: &Name) -> Checked<(ErrorIndex, &'s ErrorDefinition)> {
        self.find_error(&code.text).ok_or_else(|| {
            Diagnostic::new("unknown-name", code.span, format!("`{code}` is not under `errors`"))
                .help("add it there, with its message")
                .suggest(&code.text, self.spec.errors.iter().map(|error| error.code.text.as_str()))
        })
    }
}

pub fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> Checked<()> {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(first) = seen.insert(&name.text, name.span) {
            return Err(Diagnostic::new(
                "repeated-name",
                name.span,
                format!("`{name}` is defined twice"),
            )
            .help("rename one of the two")
            .note(first, "it is also defined here"));
        }
    }
    Ok(())
}
