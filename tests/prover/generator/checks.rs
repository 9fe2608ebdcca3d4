//! A spec's `checks` and `verdicts`.

use super::Generator;
use crate::types::{Enumeration, Type};
use crate::yaml::{Mapping, Yaml};

const USUAL: Enumeration = Enumeration { name: "usual", words: &["fail", "undetermined", "pass"] };
const OWN: Enumeration =
    Enumeration { name: "own", words: &["REVIEW", "BLOCK", "UNKNOWN", "CLEAR"] };
const OWN_OUTCOMES: &str = "{REVIEW: fail, BLOCK: fail, UNKNOWN: undetermined, CLEAR: pass}";

impl Generator {
    pub fn add_checks(&mut self) {
        let verdicts = if self.dice.percent(25) {
            self.spec.set("verdicts", OWN_OUTCOMES);
            &OWN
        } else {
            &USUAL
        };

        for _ in 0..self.dice.pick(&[1, 1, 1, 2]) {
            let name = self.new_name("check");
            let check = self.scoped(|generator| generator.check(verdicts));
            let always_finds = matches!(check, Yaml::Sequence(_));
            self.spec.declare("checks", &name, check);

            let ty = Type::Word(verdicts);
            let verdict = self.new_atom(&name, if always_finds { ty } else { ty.optional() });
            self.scope.enter(&verdict);
        }
    }

    fn check(&mut self, verdicts: &Enumeration) -> Yaml {
        let mut check = Mapping::default();
        if self.dice.percent(25) {
            let guard = self.guard(0);
            self.assume(&guard);
            check.set("when", guard.condition);
        }
        if self.dice.percent(30) {
            check.set("for", self.clauses(0).text);
        }
        if self.dice.percent(15) {
            check.set("let", self.local_definitions());
        }

        let guard = self.guard(0);
        let first = Mapping::default().with("when", guard.failure());
        let first = self.finding(first, verdicts);
        self.assume(&guard);
        let cases = vec![first, self.finding(Mapping::default(), verdicts)];

        if check.entries.is_empty() { cases.into() } else { check.with("cases", cases).into() }
    }

    fn finding(&mut self, case: Mapping, verdicts: &Enumeration) -> Yaml {
        case.with("verdict", self.dice.pick(verdicts.words)).with("message", self.message()).into()
    }
}
