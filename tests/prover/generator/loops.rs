//! Loops with state, where the prover has to find types that hold after any number of steps.

use super::Generator;
use super::forms::Forms;
use super::twists::Latitude;
use super::values::Definition;
use crate::formula::Formula;
use crate::types::Type;
use crate::yaml::Mapping;

/// `$0` is the state, and `$item` has its type.
const GROWING_NUMBER: Forms = &[
    "$0 `+|-` `$item|1`",
    "if $boolean then $0 + $item else `$0|$0 - 1|0`",
    "`min|max`($0`| + 1| * 2`, $item)",
    "`floor|ceil`($0 / `2|3`)",
    "$item - $0",
];
const GROWING_TEXT: Forms = &["concat($0, `$item|'a'`)", "if $boolean then $0 else $item"];
const GROWING_LIST: Forms = &["concat($0, [$item])", "slice(concat([$item], $0), 0, 3)"];
const REPLACED: Forms = &["if $boolean then `$0|$item` else $item"];
const FILLED: Forms = &["$0 otherwise $optional", "if $boolean then $item else $0"];

const BOUNDED_WHOLE: Forms = &[
    "$0 mod `5|256`",
    "min(max($0, -9), `9|2 ^ 64`)",
    "$0 as `i8|i64|-3..9` otherwise `0|$refuse`",
];
const BOUNDED_DECIMAL: Forms = &[
    "round(min(max($0, -99), 99), `1|2`, half_even)",
    "floor($0, 2) as decimal(4, 2) otherwise `0|$refuse`",
];
const BOUNDED_SEQUENCE: Forms = &["slice($0, 0, `2|4|30`)"];

impl Generator {
    /// It leaves its names in scope.
    pub fn repetition(&mut self) -> Definition {
        let mut start = Mapping::default();
        let mut state = Vec::new();
        self.scoped(|generator| {
            for _ in 0..generator.dice.pick(&[1, 2, 2, 2, 3]) {
                let ty = if generator.dice.percent(55) {
                    Type::Whole
                } else {
                    generator.storable_type()
                };
                let first = if generator.dice.percent(60) {
                    generator.literal(&ty)
                } else {
                    generator.formula(&ty, 0)
                };
                let part = generator.local(&ty);
                generator.scope.enter(&part);
                start.set(&part.template, first);
                state.push(part);
            }
        });

        let mut mapping = Mapping::default().with("start", start);
        let collected = self.scoped(|generator| generator.steps(&state, &mut mapping));
        if let Some(item) = collected {
            return Definition::new(item.list(), mapping);
        }

        for part in &state {
            self.scope.enter(part);
        }
        let part = self.dice.pick(&state);
        let ty = if self.dice.percent(50) { Type::Whole } else { part.ty.clone() };
        if self.dice.percent(15) {
            // The result is then a record of the state, which nothing else here has the type of.
            let whole = Mapping::default().with("state", mapping);
            let field = Formula::leaf(part.ty.clone(), &format!("state.{part}"));
            return Definition::new(
                part.ty,
                Mapping::default().with("let", whole).with("is", field),
            );
        }
        mapping.set("is", self.made_of(&part, &ty, 1));
        Definition::new(ty, mapping)
    }

    /// Adds the keys that say what a step does. Gives the type of what it collects, if it does.
    fn steps(&mut self, state: &[Formula], mapping: &mut Mapping) -> Option<Type> {
        let is_counted = self.scope.may_refuse() && self.dice.percent(18);
        let mut clauses = None;
        if !is_counted {
            clauses = Some(self.source_of_steps(state));
        }
        for part in state {
            self.scope.enter(part);
        }

        let mut next = Mapping::default();
        if let Some(clauses) = clauses {
            let has_filter = clauses.template.contains("where");
            let clauses = if !has_filter && self.dice.percent(15) {
                self.filtered(clauses, 1)
            } else {
                clauses
            };
            mapping.set("for", clauses);
            if self.dice.percent(20) {
                let guard = self.guard(0);
                self.assume(&guard);
                mapping.set("while", guard.condition);
            }
        } else {
            self.count_steps(mapping, &mut next);
        }

        if self.dice.percent(15) {
            mapping.set("let", self.local_definitions());
        }
        for part in state {
            if next.entries.is_empty() || self.dice.percent(95) {
                next.set(&part.template, self.next_of(part, state));
            }
        }
        mapping.set("next", next);

        if self.dice.percent(20) {
            let part = self.dice.pick(state);
            mapping.set("collect", part.clone());
            return Some(part.ty);
        }
        None
    }

    /// The clauses cannot use the state, and their names must differ from its names.
    fn source_of_steps(&mut self, state: &[Formula]) -> Formula {
        let pool = std::mem::take(&mut self.pool);
        for part in state {
            self.scope.provided = self.scope.provided.with(part.needs);
        }
        let clauses = if self.dice.percent(85) { self.clause(0) } else { self.clauses(0) };
        self.pool.splice(..0, pool);
        clauses.text
    }

    /// The keys of a loop with no `for`. A counter makes most of them end in time.
    fn count_steps(&mut self, mapping: &mut Mapping, next: &mut Mapping) {
        let counter = self.local(&Type::Whole);
        mapping.declare("start", &counter.template, "0");
        next.set(&counter.template, format!("{counter} + 1"));

        let forms = &["$0 < `2|3|$small`", "$0 < `3|5` and $boolean", "$0 < 2 or $rare"];
        mapping.set("while", self.around(&Type::Boolean, forms, &[&counter]));
        mapping.set("at_most", self.dice.pick(&["3", "5", "8"]));
        mapping.set("error", self.refusal());
        self.scope.enter(&counter);
    }

    fn next_of(&mut self, part: &Formula, state: &[Formula]) -> Formula {
        let ty = &part.ty;
        let next = match self.dice.below(100) {
            0..18 => return self.wrapped(part, Latitude::SameType),
            18..45 => {
                let other = self.dice.pick(state);
                match ty {
                    Type::Whole if other.ty.is_scalar() && self.dice.percent(30) => {
                        return self.around(ty, &["len(text($0))"], &[&other]);
                    }
                    _ => self.made_of(&other, ty, 1),
                }
            }
            45..80 => self.grown(part),
            _ => self.formula(ty, 2),
        };
        self.remember(&next);

        let bounds = match ty {
            _ if self.dice.percent(55) => return next,
            Type::Whole => BOUNDED_WHOLE,
            Type::Decimal => BOUNDED_DECIMAL,
            Type::Text | Type::Bytes | Type::List(_) => BOUNDED_SEQUENCE,
            _ => return next,
        };
        self.around(ty, bounds, &[&next])
    }

    fn grown(&mut self, part: &Formula) -> Formula {
        let (forms, item) = match &part.ty {
            Type::Whole | Type::Decimal => (GROWING_NUMBER, &part.ty),
            Type::Text => (GROWING_TEXT, &part.ty),
            Type::List(item) => (GROWING_LIST, &**item),
            Type::Optional(inner) => (FILLED, &**inner),
            other => (REPLACED, other),
        };
        let mut filling = self.filling(0).about(item).given(&[part]);
        self.fill_one_of(&part.ty, forms, &mut filling)
    }
}
