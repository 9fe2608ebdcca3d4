//! From operations on values to `ir`. Each operation works out the type and the range of its
//! result, tells the prover what it did, and asks it what it needs to know. Nothing here knows
//! names or syntax.

mod access;
mod calendar;
mod choice;
mod coerce;
mod compare;
mod convert;
mod decimal;
mod integer;
mod json;
mod naming;
mod pattern;
mod quotient;
mod quotient_sum;
mod refine;
mod rounding;
mod sequence;
mod table;
mod text;
mod value;

use std::collections::{HashMap, HashSet};

pub use access::Wanted;
pub use choice::Case;
pub use decimal::Operator;
pub use integer::Extreme;
pub use json::Writer;
pub use quotient::Fraction;
pub use quotient_sum::Summand;
pub use rounding::{MODES, MOST_PLACES};
pub use table::Keys;
pub use text::literal_text;
pub use value::{Origin, Value};

use crate::diagnostic::Checked;
use crate::facts::{Condition, Knowledge, Terms};
use crate::ir::{Statement, Variable};
use crate::source::Span;

#[derive(Default)]
pub struct Builder {
    pub terms: Terms,
    pub knowledge: Knowledge,
    /// The formula being lowered, for the mistakes that belong to no one operand.
    pub site: Span,
    /// Set in code that is never reached. It is lowered only for its type, so every proof succeeds.
    pub is_unreached: bool,
    /// Whether a payload writes every number as a JSON number.
    numbers_as_json: bool,
    variables: usize,
    effort: usize,
    most_effort: usize,
    /// The constants that have been used as maps.
    tables: HashMap<(String, Keys), Value>,
    valid_patterns: HashSet<String>,
}

impl Builder {
    pub fn new(numbers_as_json: bool, most_effort: usize) -> Self {
        Self { numbers_as_json, most_effort, ..Self::default() }
    }

    /// A variable whose value may depend on the inputs.
    pub fn variable(&mut self, name: &str) -> Variable {
        self.variables += 1;
        Variable { id: self.variables, name: name.trim_start_matches('$').into(), is_fixed: false }
    }

    /// Counts work that does not follow the size of a formula. A unit is a step of a proof, a part
    /// of a type, or some bytes of a wide range.
    pub fn spend(&mut self, effort: usize) {
        self.effort += effort;
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort + self.knowledge.effort() > self.most_effort
    }

    fn proves(&mut self, condition: &Condition) -> bool {
        self.is_unreached || self.knowledge.proves(condition)
    }
}

/// Whatever lowers formulas with a [`Builder`].
pub trait Lowering: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Forgets what `inside` learns.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T;

    /// Runs `inside` with a condition taken as true, unless it cannot be.
    fn supposing<T>(
        &mut self,
        condition: &Condition,
        inside: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.scoped(|this| {
            if this.builder().knowledge.assume(condition) {
                inside(this).map(Some)
            } else {
                Ok(None)
            }
        })
    }

    /// Applies `step` where the value is present. The result is absent where the value is.
    fn through_optional(
        &mut self,
        value: &Value,
        step: impl FnOnce(&mut Self, &Value) -> Checked<Value>,
    ) -> Checked<Value> {
        if !value.ty().is_optional() {
            return step(self, value);
        }
        let mut setup = Vec::new();
        let optional = self.builder().share("found", value, &mut setup);
        let test = optional.is_present();
        let stepped = self.supposing(test.condition(), |this| {
            let content = this.builder().content(&optional);
            step(this, &content)
        })?;

        let mut result = match stepped {
            Some(stepped) => {
                let result = self.builder().only_if(&test, &stepped);
                Value { obligation: stepped.obligation, ..result }
            }
            None => {
                setup.push(Statement::Expect(test.not().expr));
                self.builder().absent()
            }
        };
        if value.obligation.is_some() {
            result.obligation.clone_from(&value.obligation);
        }
        Ok(result.after(setup))
    }
}

impl Lowering for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.knowledge.mark();
        let result = inside(self);
        self.knowledge.restore(mark);
        result
    }
}
