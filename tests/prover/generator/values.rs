//! A spec's `values`, in each of the layouts that a value can have.

use super::Generator;
use super::forms::Forms;
use crate::formula::Formula;
use crate::types::Type;
use crate::yaml::{Mapping, Yaml};

pub const MESSAGES: Forms = &["Plain.", "It is {$item}.", "It is {$item}, not {$decimal}."];

/// What a value or a function is.
pub struct Definition {
    pub ty: Type,
    pub yaml: Yaml,
}

impl Definition {
    pub fn new(ty: Type, yaml: impl Into<Yaml>) -> Self {
        Self { ty, yaml: yaml.into() }
    }
}

impl Generator {
    pub fn add_value(&mut self) {
        let definition = self.definition();
        self.add_named(definition.ty, definition.yaml);
    }

    pub fn add_named(&mut self, ty: Type, yaml: impl Into<Yaml>) -> Formula {
        let name = self.new_name("v");
        self.spec.declare("values", &name, yaml);
        self.add_global(&name, ty)
    }

    /// A value whose refusal guards all that comes after it.
    pub fn add_refusing_value(&mut self) {
        let guard = self.guard(0);
        let value = match &guard.unlocked {
            Some(present) if guard.condition.template.ends_with(" is present") => {
                self.around(&present.ty, &["$0 otherwise $refuse"], &[present])
            }
            _ => {
                let then = self.relying_on(&guard, &Type::Whole, 1);
                let forms =
                    &["if $0 then $1 else $refuse", "$whole + (if not $0 then $refuse else $1)"];
                self.around(&Type::Whole, forms, &[&guard.condition, &then])
            }
        };
        self.add_named(value.ty.clone(), value);
        self.assume(&guard);
    }

    pub fn definition(&mut self) -> Definition {
        self.scoped(|generator| match generator.dice.below(100) {
            0..17 => generator.repetition(),
            17..22 => generator.cases(),
            22..27 => generator.with_locals(),
            27..30 => generator.conditional(),
            30..34 => generator.for_each(),
            34..36 => generator.bounded(),
            36..39 => generator.laid_out(),
            39..50 => Definition::new(Type::Whole, generator.probe()),
            _ => {
                let ty = generator.storable_type();
                let depth = generator.dice.pick(&[1, 1, 2, 2, 3]);
                let formula = generator.compound(&ty, depth);
                generator.remember(&formula);
                Definition::new(ty, formula)
            }
        })
    }

    fn cases(&mut self) -> Definition {
        let ty = self.scalar_type();
        let mut cases = Vec::new();
        for _ in 0..self.dice.pick(&[1, 1, 2]) {
            let guard = self.guard(0);
            let (when, then) = if self.dice.percent(60) {
                (guard.condition.clone(), self.relying_on(&guard, &ty, 1))
            } else {
                let then = self.formula(&ty, 1);
                self.assume(&guard);
                (guard.failure(), then)
            };
            cases.push(Yaml::from(Mapping::default().with("when", when).with("then", then)));
        }

        cases.push(Mapping::default().with("otherwise", self.formula(&ty, 1)).into());
        Definition::new(ty, cases)
    }

    /// The entries of a `let`, whose names stay in scope.
    pub fn local_definitions(&mut self) -> Mapping {
        let mut definitions = Mapping::default();
        for _ in 0..self.dice.pick(&[1, 1, 2]) {
            let definition = match self.dice.below(100) {
                0..10 => Definition::new(Type::Quotient, self.formula(&Type::Quotient, 1)),
                10..16 => self.scoped(Self::repetition),
                _ => {
                    let ty = self.storable_type();
                    Definition::new(ty.clone(), self.formula(&ty, 1))
                }
            };

            // A local name may hide an input or a value.
            let is_alike = |global: &&Formula| {
                global.ty == definition.ty
                    && global.needs.are_within(self.scope.provided)
                    && definitions.get(&global.template).is_none()
            };
            let hidden = self.globals.iter().find(is_alike).cloned();
            let local = match hidden {
                Some(global) if self.dice.percent(20) => global,
                _ => self.local(&definition.ty),
            };
            definitions.set(&local.template, definition.yaml);
            self.scope.enter(&local);
        }
        definitions
    }

    fn with_locals(&mut self) -> Definition {
        let locals = self.local_definitions();
        let ty = self.scalar_type();
        let body = self.compound(&ty, 2);
        Definition::new(ty, Mapping::default().with("let", locals).with("is", body))
    }

    fn conditional(&mut self) -> Definition {
        let guard = self.guard(0);
        let ty = self.scalar_type();
        let body = self.relying_on(&guard, &ty, 1);
        Definition::new(
            ty.optional(),
            Mapping::default().with("when", guard.condition).with("is", body),
        )
    }

    fn for_each(&mut self) -> Definition {
        let clauses = self.clauses(1);
        let mut mapping = Mapping::default().with("for", clauses.text);
        if self.dice.percent(40) {
            mapping.set("let", self.local_definitions());
        }
        if self.dice.percent(40) {
            let guard = self.guard(0);
            self.assume(&guard);
            mapping.set("where", guard.condition);
        }

        let ty = self.storable_type();
        mapping.set("is", self.made_of(&clauses.item, &ty, 1));
        Definition::new(ty.list(), mapping)
    }

    fn bounded(&mut self) -> Definition {
        let body = self.formula(&Type::Whole, 2);
        let range = self.dice.pick(&["u8", "i8", "u64", "i64", "-3..9", "u128"]);
        let mapping = Mapping::default().with("is", body).with("type", range);
        let mapping = mapping.with("error", self.refusal());
        Definition::new(Type::Whole, mapping)
    }

    /// A `text`, a `record` or a `list`.
    fn laid_out(&mut self) -> Definition {
        match self.dice.below(3) {
            0 => {
                let text = self.one_of(&Type::Fragment, MESSAGES, 1);
                Definition::new(Type::Text, Mapping::default().with("text", text))
            }
            1 => {
                let ty = self.record_type();
                let mut record = Mapping::default();
                if let Type::Record(fields) = &ty {
                    for field in fields.iter() {
                        record.set(field.name, self.formula(&field.ty, 1));
                    }
                }
                Definition::new(ty, Mapping::default().with("record", record))
            }
            _ => {
                let ty = self.scalar_type();
                let sure = self.formula(&ty, 1);
                let guard = self.guard(0);
                let item = self.relying_on(&guard, &ty, 1);
                let unsure = Mapping::default().with("when", guard.condition).with("is", item);
                let items = vec![Yaml::from(sure), unsure.into()];
                Definition::new(ty.list(), Mapping::default().with("list", items))
            }
        }
    }
}
