//! The state of turning one tool's IR into closures.

use std::collections::HashMap;

use rulemint_build::ir::{ErrorIndex, Variable};

use super::constant::Constants;
use crate::input::ErrorCode;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Plain,
    /// It tells a recorder each step.
    Explaining,
    /// It holds every value to its type.
    Checking,
}

pub struct Translator {
    pub mode: Mode,
    pub constants: Constants,
    errors: &'static [ErrorCode],
    /// The place of each case among the tool's, by its words.
    cases: HashMap<&'static str, usize>,
    /// The slot of each variable, by its id.
    slots: HashMap<usize, usize>,
    slots_in_use: usize,
    /// How many slots a run needs.
    pub most_slots: usize,
    /// How many operations have been translated since the innermost loop began. Each time round,
    /// the loop takes that many steps.
    pub operations: u64,
    /// How many of all operations tell the recorder something.
    pub reports: usize,
}

impl Translator {
    pub fn new(mode: Mode, errors: &'static [ErrorCode], cases: &'static [&'static str]) -> Self {
        Self {
            mode,
            constants: Constants::default(),
            errors,
            cases: cases.iter().copied().zip(0..).collect(),
            slots: HashMap::new(),
            slots_in_use: 0,
            most_slots: 0,
            operations: 0,
            reports: 0,
        }
    }

    /// Gives a variable a slot, until the scope around it ends.
    pub fn declare(&mut self, variable: &Variable) -> usize {
        let slot = self.slots_in_use;
        self.slots_in_use += 1;
        self.most_slots = self.most_slots.max(self.slots_in_use);
        self.alias(variable, slot);
        slot
    }

    /// Lets a variable stand for what is in another's slot.
    pub fn alias(&mut self, variable: &Variable, slot: usize) {
        self.slots.insert(variable.id, slot);
    }

    pub fn slot_of(&self, variable: &Variable) -> usize {
        match self.slots.get(&variable.id) {
            Some(slot) => *slot,
            None => unreachable!("`{}` is used before it is declared", variable.name),
        }
    }

    /// Frees the slots that `inside` gives out.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let slots_in_use = self.slots_in_use;
        let result = inside(self);
        self.slots_in_use = slots_in_use;
        result
    }

    pub fn error(&self, ErrorIndex(index): ErrorIndex) -> &'static ErrorCode {
        self.errors.get(index).unwrap_or_else(|| unreachable!("there is no error {index}"))
    }

    pub fn case(&self, words: &str) -> usize {
        self.cases.get(words).copied().unwrap_or_else(|| unreachable!("there is no case {words}"))
    }
}
