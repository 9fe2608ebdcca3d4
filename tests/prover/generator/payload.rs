//! What a spec writes: `output`, `flags`, `refusal`, and what a person sees.

use super::scope::Scope;
use super::{Generator, LAW_PREFIX};
use crate::types::Type;
use crate::yaml::{Mapping, Yaml};

const RESULT_HOLES: [&str; 4] =
    ["\"{verdict}\"", "\"{findings}\"", "\"{len(findings)}\"", "\"{not_proven}\""];
const REFUSAL_HOLES: [&str; 3] = [
    "\"{errors}\"",
    "\"{lower(errors[0].code)}\"",
    "\"{join(error.message for error in errors, '; ')}\"",
];

impl Generator {
    pub fn add_reports(&mut self) {
        self.scope.forbid_refusals();
        match self.dice.below(100) {
            0..8 => self.add_output_shape(),
            8..10 => {
                let names = self.spec.keys_under("values").join(", ");
                self.spec.set("output", format!("[{names}]"));
            }
            _ => {}
        }
        if self.dice.percent(5) {
            let flags = self.flags();
            self.spec.set("flags", flags);
        }

        if self.dice.percent(8) {
            self.add_figures();
        }
        if self.dice.percent(3) {
            self.spec.set("numbers_written_as", "number");
        }
        if self.dice.percent(3) {
            self.spec.set("report_errors", "first");
        }
        if self.dice.percent(5) {
            self.add_refusal_shape();
        }
    }

    fn add_output_shape(&mut self) {
        let mut output = Mapping::default();
        output.set("fixed", self.dice.pick(&RESULT_HOLES));
        output.set("made", self.shape(2));

        let values = self.spec.keys_under("values");
        for name in values.into_iter().filter(|name| name.starts_with(LAW_PREFIX)) {
            output.set(name, format!("\"{{{name}}}\""));
        }
        self.spec.set("output", output);
    }

    fn shape(&mut self, depth: usize) -> Yaml {
        self.scoped(|generator| match generator.dice.below(if depth == 0 { 3 } else { 8 }) {
            0 => generator.message().into(),
            1 | 2 => generator.one_of(&Type::Fragment, &["{$any}"], 1).into(),
            3 => vec![generator.shape(depth - 1), Yaml::from("2.50")].into(),
            4 => Mapping::default().with("inner", generator.shape(depth - 1)).into(),
            5 => {
                let each = Mapping::default().with("for", generator.clauses(0).text);
                each.with("then", generator.shape(depth - 1)).into()
            }
            _ => {
                let guard = generator.guard(0);
                let mut choice = Mapping::default().with("when", guard.condition.clone());
                if generator.dice.percent(50) {
                    choice.set("otherwise", generator.shape(0));
                }
                generator.assume(&guard);
                choice.with("then", generator.shape(depth - 1)).into()
            }
        })
    }

    fn flags(&mut self) -> Vec<Yaml> {
        let flag = self.scoped(|generator| {
            let mut flag = Mapping::default();
            if generator.dice.percent(30) {
                flag.set("for", generator.clauses(0).text);
            }
            flag.set("when", generator.formula(&Type::Boolean, 1));
            flag.with("then", generator.one_of(&Type::Fragment, &["RAISED", "AT_{$item}"], 0))
        });
        vec![flag.into(), "ALWAYS".into()]
    }

    fn add_figures(&mut self) {
        let shown = self.dice.pick(&self.globals);
        self.spec.set("figures", format!("[{shown}]"));

        let amounts = self.globals.iter().filter(|global| global.ty.present().is_number());
        if let Some(amount) = self.dice.pick_any(amounts) {
            self.spec.set("totals", format!("[{amount}]"));
            self.spec.set("at_stake", amount.to_string());
        }
    }

    /// It sees only the inputs, each of which may be absent.
    fn add_refusal_shape(&mut self) {
        self.scope = Scope::default();
        for input in self.inputs() {
            let optional = self.new_atom(&input.template, input.ty.optional());
            self.scope.enter(&optional);
        }

        let output = Mapping::default().with("fixed", self.dice.pick(&REFUSAL_HOLES));
        let output = output.with("made", self.shape(1));
        let refusal = Mapping::default().with("output", output).with("flags", self.flags());
        self.spec.set("refusal", refusal);
    }
}
