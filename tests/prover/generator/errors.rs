//! A spec's `errors`. Each one that is not raised is a guard on all that follows.

use super::Generator;
use super::forms::Forms;
use super::values::MESSAGES;
use crate::formula::{Formula, Needs};
use crate::types::Type;
use crate::yaml::Mapping;

/// Conditions on an item, `$0`.
const BAD_ITEMS: Forms = &["$0 `== 0|< 0|<= 0|> 2|== 1`"];

impl Generator {
    pub fn add_error(&mut self) {
        let error = if self.scope.has(|ty| ty.item().is_some()) && self.dice.percent(40) {
            self.scoped(Self::error_for_each)
        } else {
            let guard = self.guard(0);
            let when = if guard.unlocked.is_some() {
                guard.failure()
            } else {
                self.one_of(&Type::Boolean, &["$rare"], 1)
            };
            let error = Mapping::default().with("when", when).with("message", self.message());
            self.assume(&guard);
            error
        };

        let code = self.new_name("ERROR_");
        self.spec.declare("errors", &code, error);
    }

    fn error_for_each(&mut self) -> Mapping {
        let clauses = self.clauses(0);
        let when = if self.dice.percent(70) {
            let measured = self.measure(&clauses.item);
            self.around(&Type::Boolean, BAD_ITEMS, &[&measured])
        } else {
            self.guard(0).failure()
        };
        self.remember(&when);
        Mapping::default()
            .with("for", clauses.text)
            .with("when", when)
            .with("message", self.message())
    }

    pub fn message(&mut self) -> Formula {
        self.scoped(|generator| {
            generator.scope.forbid_refusals();
            generator.one_of(&Type::Fragment, MESSAGES, 0)
        })
    }

    /// A code for a formula to refuse with. There are two, so that the order of refusals shows.
    pub fn refusal(&mut self) -> Formula {
        let code = self.dice.pick(&["STOP", "HALT"]);
        self.spec.declare("errors", code, "{message: Refused.}");
        Formula::leaf(Type::Fragment, code).needing(Needs::REFUSAL)
    }
}
