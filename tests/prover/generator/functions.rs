//! A spec's `functions`, and calls of them.

use super::Generator;
use super::scope::Scope;
use super::twists::Latitude;
use crate::formula::{Formula, Needs};
use crate::types::Type;

/// What forms may name, to be declared in the specs that do.
struct Stock {
    mention: &'static str,
    section: &'static str,
    key: &'static str,
    definition: &'static str,
}

const STOCK: [Stock; 4] = [
    Stock { mention: "same(", section: "functions", key: "same(x)", definition: "x" },
    Stock {
        mention: "either(",
        section: "functions",
        key: "either(c, x, y)",
        definition: "if c then x else y",
    },
    Stock {
        mention: "or_else(",
        section: "functions",
        key: "or_else(x, y)",
        definition: "x otherwise y",
    },
    Stock {
        mention: "short_text",
        section: "types",
        key: "short_text",
        definition: "{type: text, min: 1, max: 3}",
    },
];

#[derive(Clone)]
pub struct Function {
    name: String,
    parameters: Vec<Formula>,
    result: Type,
    /// Leave to refuse, if its body may.
    needs: Needs,
}

impl Generator {
    /// Its parameters have the names of inputs and values, so its body can repeat their formulas.
    pub fn add_function(&mut self) {
        let mut parameters = self.globals.clone();
        while parameters.len() > 2 {
            parameters.remove(self.dice.below(parameters.len()));
        }

        let mut inside = Scope::of_values();
        inside.atoms.extend(self.scope.atoms.iter().filter(|atom| atom.is_constant()).cloned());
        for parameter in &parameters {
            inside.enter(parameter);
        }

        let outside = std::mem::replace(&mut self.scope, inside);
        let (result, body) = if self.dice.percent(8) {
            (Type::Quotient, self.compound(&Type::Quotient, 2).into())
        } else {
            let definition = self.definition();
            (definition.ty, definition.yaml)
        };
        self.scope = outside;

        let name = self.new_name("own_");
        let names: Vec<_> = parameters.iter().map(Formula::to_string).collect();
        let may_refuse = Needs::REFUSAL.are_within(body.needs());
        let needs = if may_refuse { Needs::REFUSAL } else { Needs::NONE };
        self.spec.declare("functions", &format!("{name}({})", names.join(", ")), body);

        let function = Function { name, parameters, result, needs };
        for _ in 0..2 {
            let call = self.call_of(&function, 0);
            self.remember(&call);
            let call = if call.ty.is_storable() { call } else { self.measure(&call) };
            self.add_named(call.ty.clone(), call);
        }
        self.functions.push(function);
    }

    pub fn call(&mut self, ty: &Type, depth: i32) -> Option<Formula> {
        let is_callable = |function: &&Function| {
            function.result.fits(ty) && function.needs.are_within(self.scope.provided)
        };
        let function = self.dice.pick_any(self.functions.iter().filter(is_callable))?.clone();
        Some(self.call_of(&function, depth))
    }

    fn call_of(&mut self, function: &Function, depth: i32) -> Formula {
        let mut arguments = Vec::new();
        for parameter in &function.parameters {
            let is_visible = parameter.needs.are_within(self.scope.provided);
            arguments.push(match self.dice.below(100) {
                0..35 if is_visible => parameter.clone(),
                35..60 if is_visible => self.wrapped(parameter, Latitude::SameType),
                60..70 => self.literal(&parameter.ty),
                _ => self.formula(&parameter.ty, depth),
            });
        }

        let holes = if arguments.len() == 1 { "$0" } else { "$0, $1" };
        let template = format!("{}({holes})", function.name);
        Formula::new(function.result.clone(), &template, arguments).needing(function.needs)
    }

    pub fn declare_what_is_named(&mut self, template: &str) {
        for stock in STOCK.iter().filter(|stock| template.contains(stock.mention)) {
            self.spec.declare(stock.section, stock.key, stock.definition);
        }
    }
}
