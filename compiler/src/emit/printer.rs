//! The state of printing one Rust function: which names are in use, and what they stand for.

use std::collections::HashMap;

use super::module::{Module, RESERVED_VALUES};
use super::names::{Case, Names};
use crate::ir::Variable;

/// What the templates call their own parameters and locals.
const RESERVED_LOCALS: [&str; 10] =
    ["arena", "draft", "errors", "fields", "input", "node", "out", "output", "problems", "reader"];

pub struct Printer<'m> {
    pub module: &'m mut Module,
    pub(super) names: Names,
    variables: HashMap<usize, String>,
    /// The optionals whose names stand for their content here, by the ids of their variables.
    pub(super) unwrapped: Vec<usize>,
    /// Inside a constant, where nothing needs `const { }` around it.
    pub(super) in_constant: bool,
    /// Whether a loop here may run many times for one record, so that its steps must be counted.
    pub(super) is_repeated: bool,
    /// The name of what `Push` adds to.
    pub(super) gathering: String,
    /// The name of the text that `Write` adds to, if that is not the payload.
    pub(super) writing: Option<String>,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Self {
            module,
            names: Names::reserving(&[RESERVED_LOCALS.as_slice(), &RESERVED_VALUES].concat()),
            variables: HashMap::new(),
            unwrapped: Vec::new(),
            in_constant: false,
            is_repeated: false,
            gathering: String::new(),
            writing: None,
        }
    }

    pub fn declare(&mut self, variable: &Variable) -> String {
        let name = self.names.claim(&variable.name, Case::Snake);
        self.alias(variable, &name);
        name
    }

    /// Gives a variable a name that the template has declared.
    pub fn alias(&mut self, variable: &Variable, name: &str) {
        self.variables.insert(variable.id, name.to_owned());
    }

    pub fn name_of(&self, variable: &Variable) -> String {
        match self.variables.get(&variable.id) {
            Some(name) => name.clone(),
            None => unreachable!("`{}` is used before it is declared", variable.name),
        }
    }

    /// Frees the names that `inside` declares.
    pub(super) fn scoped(&mut self, inside: impl FnOnce(&mut Self) -> String) -> String {
        let names = self.names.count();
        let unwrapped = self.unwrapped.len();
        let code = inside(self);
        self.names.release(names);
        self.unwrapped.truncate(unwrapped);
        code
    }
}

/// A field of a struct expression or pattern.
pub fn pair(field: &str, value: &str) -> String {
    if field == value { field.to_owned() } else { format!("{field}: {value}") }
}
