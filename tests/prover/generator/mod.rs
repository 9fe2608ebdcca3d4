//! Whole specs, made at random by type.
//!
//! A prover goes wrong by taking two things for the same value, or by keeping a fact where it no
//! longer holds. So a spec here has few inputs, and says much the same things about them again and
//! again: each formula goes into a pool, and comes out as it was or with a twist.

mod checks;
mod constants;
mod declarations;
mod errors;
mod expressions;
mod forms;
mod functions;
mod guards;
mod laws;
mod lists;
mod literals;
mod loops;
mod operands;
mod payload;
mod probes;
mod samples;
mod scope;
mod twists;
mod values;

use serde_json::Value;

use self::constants::Table;
use self::functions::Function;
pub use self::laws::LAW_PREFIX;
use self::operands::Filling;
use self::scope::Scope;
use crate::dice::Dice;
use crate::formula::{Formula, Needs};
use crate::inputs::{self, Member};
use crate::yaml::Mapping;

const RECORDS_PER_SPEC: usize = 24;

/// A spec, and what is needed to make records for it.
pub struct Generated {
    pub spec: Mapping,
    inputs: Vec<Member>,
    dice: Dice,
}

impl Generated {
    /// It depends on nothing but the two numbers, so any one spec of a long run can be made again.
    pub fn new(seed: u64, number: u64) -> Self {
        let mut generator = Generator::new(Dice::new(seed).fork().keyed(number.to_le_bytes()));
        generator.spec.set("id", format!("spec-{seed}-{number}"));
        generator.spec.set("version", "1.0.0");
        generator.spec.set("not_proven", "[Anything.]");

        let inputs = generator.add_inputs();
        generator.add_body();
        Self { spec: generator.spec, inputs, dice: generator.dice }
    }

    pub fn records(&self) -> Vec<Value> {
        let mut dice = self.dice;
        (0..RECORDS_PER_SPEC).map(|_| inputs::record(&self.inputs, &mut dice)).collect()
    }
}

struct Generator {
    dice: Dice,
    /// Gives the choices that this spec makes again and again.
    habits: Dice,
    spec: Mapping,
    scope: Scope,
    /// The formulas made so far, in any scope.
    pool: Vec<Formula>,
    /// The inputs and the values, by name.
    globals: Vec<Formula>,
    /// The local names so far. Each keeps its type, so that a formula can move between scopes.
    locals: Vec<Formula>,
    /// Numbers that the inputs take, for guards to hit exactly.
    edges: Vec<String>,
    /// The operands of the guards so far, for others to say more about.
    guarded: Vec<Filling>,
    tables: Vec<Table>,
    functions: Vec<Function>,
    /// Which needs stand for guards.
    guards: Needs,
    needs_made: u32,
    names_made: u32,
}

impl Generator {
    fn new(mut dice: Dice) -> Self {
        Self {
            habits: dice.fork(),
            dice,
            spec: Mapping::default(),
            scope: Scope::of_values(),
            pool: Vec::new(),
            globals: Vec::new(),
            locals: Vec::new(),
            edges: Vec::new(),
            guarded: Vec::new(),
            tables: Vec::new(),
            functions: Vec::new(),
            guards: Needs::NONE,
            needs_made: 0,
            names_made: 0,
        }
    }

    fn add_body(&mut self) {
        if self.dice.percent(20) {
            self.add_constant();
        }
        for _ in 0..self.dice.between(1, 3) {
            match self.dice.below(100) {
                0..12 => self.add_error(),
                12..20 => self.add_function(),
                20..28 => self.add_refusing_value(),
                _ => self.add_value(),
            }
        }

        self.add_probe();
        if self.dice.percent(45) {
            self.add_law();
        }
        if self.dice.percent(12) {
            self.add_checks();
        }
        self.add_reports();
    }

    fn new_name(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made)
    }

    fn new_need(&mut self) -> Needs {
        self.needs_made += 1;
        Needs::nth(self.needs_made)
    }
}
