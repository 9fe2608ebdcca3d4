//! The order in which values are worked out: each after those that it uses, and otherwise as they
//! are written.

use std::collections::HashMap;
use std::vec;

use super::{Definitions, Mentions};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;
use crate::syntax::ast::Definition;

/// How many of the values in a cycle its message names.
const MOST_NAMED: usize = 20;

pub struct Order<'s> {
    definitions: &'s Definitions<'s>,
    states: HashMap<usize, State>,
}

#[derive(Clone, Copy)]
enum State {
    /// It waits at this depth for the values that it uses.
    Waiting(usize),
    Placed,
}

/// A value whose uses are being placed. A stack of these stands in for recursion, since a chain of
/// values can be as long as a spec.
struct Waiting<'s> {
    place: usize,
    value: &'s Definition,
    uses: vec::IntoIter<Name>,
}

/// The values that are due next.
#[derive(Default)]
pub struct Due<'s> {
    /// Each with its place in the spec.
    pub values: Vec<(usize, &'s Definition)>,
    /// The names that depend on themselves.
    pub cyclic: Vec<Name>,
}

impl<'s> Order<'s> {
    pub fn new(definitions: &'s Definitions<'s>) -> Self {
        Self { definitions, states: HashMap::new() }
    }

    /// The values among `names`, after all that they use. None is given twice.
    pub fn due_for(
        &mut self,
        mut names: impl Iterator<Item = Name>,
        diagnostics: &mut Diagnostics,
    ) -> Due<'s> {
        let mut due = Due::default();
        let mut stack = Vec::<Waiting<'s>>::new();
        loop {
            let next = match stack.last_mut() {
                Some(waiting) => waiting.uses.next(),
                None => names.next(),
            };
            let Some(name) = next else {
                let Some(Waiting { place, value, .. }) = stack.pop() else { return due };
                self.states.insert(place, State::Placed);
                due.values.push((place, value));
                continue;
            };

            let Some((place, value)) = self.definitions.value(&name.text) else { continue };
            match self.states.get(&place) {
                Some(State::Placed) => {}
                Some(State::Waiting(depth)) => {
                    diagnostics.add(*cycle(&name, stack.iter().skip(*depth)));
                    due.cyclic.push(name);
                }
                None => {
                    self.states.insert(place, State::Waiting(stack.len()));
                    let uses: Vec<_> =
                        Mentions::in_formula(&value.formula, self.definitions).names().collect();
                    stack.push(Waiting { place, value, uses: uses.into_iter() });
                }
            }
        }
    }
}

fn cycle<'a>(
    name: &Name,
    waiting: impl ExactSizeIterator<Item = &'a Waiting<'a>>,
) -> Box<Diagnostic> {
    let is_cut = waiting.len() > MOST_NAMED;
    let mut names: Vec<_> =
        waiting.take(MOST_NAMED).map(|waiting| waiting.value.name.text.as_str()).collect();
    names.extend(is_cut.then_some("..."));
    names.push(&name.text);
    Diagnostic::new(
        "cycle",
        name.span,
        format!("`{name}` depends on itself: {}", names.join(" -> ")),
    )
    .help("work one of them out from the inputs alone, or use a loop")
}
