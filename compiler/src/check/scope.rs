//! What a name stands for at one point of a spec.

use std::collections::{BTreeSet, HashMap};

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic, closest};
use crate::lower::Value;
use crate::resolve::Mentions;
use crate::source::Span;
use crate::syntax::ast;

/// `None` is a name whose definition has a mistake.
type Meaning = Option<Value>;

/// The names that come and go: inputs, values, checks, parameters and local names. The engine's
/// own start with `$`, so that a spec's can hide them.
#[derive(Default)]
pub struct Locals {
    /// In the order in which they were added.
    names: Vec<String>,
    /// Each name's meanings, innermost last.
    meanings: HashMap<String, Vec<Meaning>>,
    /// The places in `names` of those in capitals.
    capitals: Vec<usize>,
}

#[derive(Default)]
pub struct Scope {
    locals: Locals,
    constants: HashMap<String, Meaning>,
    constants_in_capitals: Vec<String>,
    /// The words that a formula may write without quotes.
    words: BTreeSet<String>,
}

impl Scope {
    pub fn add_words(&mut self, words: impl IntoIterator<Item = String>) {
        self.words.extend(words);
    }

    pub fn add_constant(&mut self, name: &str, meaning: Meaning) {
        if is_in_capitals(name) {
            self.constants_in_capitals.push(name.to_owned());
        }
        self.constants.insert(name.to_owned(), meaning);
    }

    pub fn define(&mut self, name: &str, value: Value) {
        self.add(name, Some(value));
    }

    /// Keeps a name with a mistake from causing others.
    pub fn define_as_broken(&mut self, name: &str) {
        self.add(name, None);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.local(name).is_some() || self.constants.contains_key(name)
    }

    fn add(&mut self, name: &str, meaning: Meaning) {
        let locals = &mut self.locals;
        if is_in_capitals(name) {
            locals.capitals.push(locals.names.len());
        }
        locals.names.push(name.to_owned());
        locals.meanings.entry(name.to_owned()).or_default().push(meaning);
    }

    fn keep_first(&mut self, count: usize) {
        let locals = &mut self.locals;
        for name in locals.names.drain(count..) {
            locals.meanings.entry(name).or_default().pop();
        }
        while locals.capitals.pop_if(|place| *place >= count).is_some() {}
    }

    fn local(&self, name: &str) -> Option<&Meaning> {
        self.locals.meanings.get(name)?.last()
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.local(name)
            .or_else(|| self.constants.get(name))
            .or_else(|| self.local(&format!("${name}")))
    }

    fn names_in_capitals(&self) -> impl Iterator<Item = &str> {
        let locals = self.locals.capitals.iter().filter_map(|place| self.locals.names.get(*place));
        locals.chain(&self.constants_in_capitals).map(String::as_str)
    }

    /// All that a misspelt name may have meant.
    fn everything(&self) -> impl Iterator<Item = &str> {
        let locals = self.locals.names.iter().map(|name| name.trim_start_matches('$'));
        locals.chain(self.constants.keys().chain(&self.words).map(String::as_str))
    }
}

fn is_in_capitals(name: &str) -> bool {
    !name.contains(|letter: char| letter.is_ascii_lowercase())
}

impl Checker<'_> {
    /// Forgets the names that `inside` adds, and keeps its facts.
    pub(super) fn with_own_names<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.scope.locals.names.len();
        let result = inside(self);
        self.scope.keep_first(count);
        result
    }

    /// Runs `inside` where only the constants are known.
    pub(super) fn with_no_names<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.scope.locals);
        let result = inside(self);
        self.scope.locals = outer;
        result
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Checked<Value> {
        let is_the_tools = self.place.calls.is_empty() || self.scope.constants.contains_key(name);
        if is_the_tools && !self.usage.names.contains(name) {
            self.usage.names.insert(name.to_owned());
        }
        match self.scope.meaning(name).cloned() {
            Some(Some(value)) => Ok(value),
            Some(None) => Err(Diagnostic::echo()),
            None if self.is_word(name) => Ok(self.builder.word(name)),
            None => Err(self.unknown_name(name, span)),
        }
    }

    /// A name in capitals is a word too, unless it looks like a slip for one that is defined.
    fn is_word(&mut self, name: &str) -> bool {
        if self.definitions.tool_names.contains(name) {
            return false;
        }
        if self.scope.words.contains(name) {
            return true;
        }
        self.builder.spend(self.scope.names_in_capitals().count());
        name.len() > 1
            && is_in_capitals(name)
            && closest(name, self.scope.names_in_capitals()).is_none()
    }

    fn unknown_name(&mut self, name: &str, span: Span) -> Box<Diagnostic> {
        let unknown =
            Diagnostic::new("unknown-name", span, format!("`{name}` is not defined here"));
        if self.definitions.tool_names.contains(name) {
            return unknown.help(if self.place.calls.is_empty() {
                "values, errors and a refusal cannot use what is worked out after them"
            } else {
                "a function sees only its parameters and the constants: pass this as an argument"
            });
        }
        if name == "null" {
            return unknown.help("to test an optional, write `x is absent` or `x is present`");
        }
        self.builder.spend(4 * self.scope.everything().count());
        match closest(name, self.scope.everything()) {
            Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
            None => unknown
                .help(format!("if it is text, write '{name}' inside a formula, or `text: {name}`")),
        }
    }

    /// Looks for unknown names in what is never reached, and so never checked.
    pub(super) fn check_names(&mut self, syntax: &ast::Expr) -> Checked<()> {
        let mentions = Mentions::in_formula(syntax, self.definitions);
        self.builder.spend(4 * mentions.paths.len() + syntax.span.range().len() / 8);
        for name in mentions.names() {
            self.name(&name.text, name.span)?;
        }
        self.usage.codes.extend(mentions.codes);
        Ok(())
    }
}
