//! From the inputs to the verdict: the errors that need only inputs, the other errors with the
//! values that they use, the remaining values, and the checks.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Checker;
use crate::diagnostic::{Checked, Diagnostic, Diagnostics};
use crate::ir::{Builtin, Expr, Kind, Statement, Step};
use crate::lower::{Lowering, Value};
use crate::model::{Binding, EnumType, Named, Outcome, Screen, Type};
use crate::resolve::{Mentions, Order, Timing};
use crate::source::Name;
use crate::syntax::ast::{Definition, ErrorDefinition};

/// The longest word that gets a variant in an enum of its value's own.
const LONGEST_WORD: usize = 48;

pub struct Body {
    pub screens: Vec<Screen>,
    pub compute: Vec<Statement>,
    pub values: Vec<Named>,
    pub checks: Vec<Named>,
    pub verdict: Binding,
}

/// What an error does when its condition holds.
#[derive(Clone, Copy)]
enum Effect {
    /// It is noted, and the other errors that need only inputs are tested too.
    Noted,
    Refuses,
}

struct Sequence<'c, 's> {
    checker: &'c mut Checker<'s>,
    diagnostics: &'c mut Diagnostics,
    order: Order<'s>,
    compute: Vec<Statement>,
    /// By their place in the spec.
    values: BTreeMap<usize, Named>,
}

impl Body {
    pub(super) fn check(
        checker: &mut Checker<'_>,
        timings: &[Timing],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let spec = checker.definitions.spec;
        let order = Order::new(checker.definitions);
        let mut sequence =
            Sequence { checker, diagnostics, order, compute: Vec::new(), values: BTreeMap::new() };

        let screens = sequence.early_errors(timings);
        for (error, timing) in spec.errors.iter().zip(timings) {
            if let Timing::AfterErrors | Timing::AfterValues = timing {
                sequence.late_error(error, timing);
            }
        }
        sequence.values_for(spec.values.iter().map(|value| value.name.clone()));
        let checks: Vec<_> = spec.checks.iter().filter_map(|check| sequence.named(check)).collect();
        let verdict = sequence.verdict(&checks);
        Self {
            screens,
            compute: sequence.compute,
            values: sequence.values.into_values().collect(),
            checks,
            verdict,
        }
    }
}

impl Sequence<'_, '_> {
    fn early_errors(&mut self, timings: &[Timing]) -> Vec<Screen> {
        let mut screens = Vec::new();
        let mut tested = Vec::new();
        for (error, timing) in self.checker.definitions.spec.errors.iter().zip(timings) {
            let Timing::WithInputs(inputs) = timing else { continue };
            let test = self.checker.within(
                |place| place.is_reporting = true,
                |checker| checker.error_test(error, Effect::Noted),
            );
            match self.diagnostics.keep(test) {
                Some(test) if test.can_be_raised => {
                    screens.push(Screen { inputs: inputs.clone(), statements: test.statements });
                    tested.push(error);
                }
                Some(_) => self.diagnostics.add(*never_raised(error)),
                None => {}
            }
        }
        // They are all tested together, so none may assume another.
        for error in tested {
            self.diagnostics.keep(self.checker.rule_out(error));
        }
        screens
    }

    fn late_error(&mut self, error: &ErrorDefinition, timing: &Timing) {
        self.values_for(Mentions::in_error(error, self.checker.definitions).names());
        let test =
            self.explained(&error.code, |checker| checker.error_test(error, Effect::Refuses));
        let Some(test) = self.diagnostics.keep(test) else { return };
        self.compute.extend(test.statements);
        match timing {
            _ if test.can_be_raised => drop(self.diagnostics.keep(self.checker.rule_out(error))),
            // Were it tested with the inputs, it could be raised beside the error that covers it.
            Timing::AfterErrors => self.diagnostics.add(*never_raised(error).warning()),
            _ => self.diagnostics.add(*never_raised(error)),
        }
    }

    /// Checks one value, check or late error, whose steps go to the explanation under its name.
    fn explained<T>(&mut self, name: &Name, check: impl FnOnce(&mut Checker<'_>) -> T) -> T {
        self.compute.push(Statement::Explain(Step::Begin(name.text.clone())));
        self.checker.within(
            |place| place.explained = Some(name.text.clone()),
            |checker| checker.owned_by(&name.text, check),
        )
    }

    /// Works out those of the names that are values, unless that has been done.
    fn values_for(&mut self, names: impl Iterator<Item = Name>) {
        let due = self.order.due_for(names, self.diagnostics);
        for name in due.cyclic {
            self.checker.scope.define_as_broken(&name.text);
        }
        for (place, definition) in due.values {
            if let Some(value) = self.named(definition) {
                self.values.insert(place, value);
            }
        }
    }

    fn named(&mut self, definition: &Definition) -> Option<Named> {
        let Definition { name, doc, source, formula, .. } = definition;
        let value = self.explained(name, |checker| checker.stored(formula));
        let Some(value) = self.diagnostics.keep(value) else {
            self.checker.scope.define_as_broken(&name.text);
            return None;
        };
        let value = self.with_own_enum(value, definition);
        let binding = self.bind(&name.text, &value);
        if super::trace::can_show(&binding.ty) {
            self.compute.push(Statement::Explain(Step::Result(binding.expr())));
        }
        Some(Named { binding, doc: doc.clone(), source: source.clone() })
    }

    fn bind(&mut self, name: &str, value: &Value) -> Binding {
        let variable = self.checker.builder.variable_for(name, value);
        let binding = Binding { variable: variable.clone(), ty: value.ty().clone() };
        self.compute.push(Statement::Let(variable, value.expr.clone()));
        self.checker.scope.define(name, value.with(binding.expr()));
        binding
    }

    /// A value that is worked out to be one of a few words gets an enum, so that a program can
    /// match on it.
    fn with_own_enum(&mut self, value: Value, definition: &Definition) -> Value {
        let is_word = |word: &String| {
            (1..=LONGEST_WORD).contains(&word.len())
                && word
                    .chars()
                    .all(|character| character.is_ascii_alphanumeric() || "_-/".contains(character))
        };
        let Type::Text { words: Some(words), .. } = value.ty().present() else { return value };
        let is_worked_out = matches!(*value.expr.kind, Kind::Choice(..) | Kind::Block(..));
        if !is_worked_out || words.len() < 2 || !words.iter().all(is_word) {
            return value;
        }

        self.checker.builder.spend(16 * words.len());
        self.checker.scope.add_words(words.iter().cloned());
        let own = EnumType {
            name: definition.name.text.clone(),
            doc: definition.doc.clone(),
            words: words.to_vec(),
        };
        let ty = Type::Enum(Rc::new(own));
        let ty = if value.ty().is_optional() { ty.optional() } else { ty };
        self.checker.builder.convert_value(&value, &ty)
    }

    /// The worst of the checks' verdicts. With no finding at all, there was nothing to compare.
    fn verdict(&mut self, checks: &[Named]) -> Binding {
        let spec = self.checker.definitions.spec;
        let ty = Type::Enum(self.checker.verdicts.clone());
        let worst = Kind::Builtin(Builtin::Worst, self.checker.verdicts_of(checks))
            .of(ty.clone().optional());
        let undetermined =
            spec.verdicts.iter().find(|(_, outcome)| *outcome == Outcome::Undetermined);

        let verdict = match undetermined {
            _ if checks.iter().any(|check| check.binding.ty == ty) => worst.proven(),
            Some((word, _)) => {
                let found = self.checker.builder.variable("found");
                let optional = found.of(worst.ty.clone());
                let word = Kind::Text(word.text.clone()).of(ty.clone());
                let either = Expr::either(optional.is_present(), optional.proven(), word, ty);
                Expr::block(vec![Statement::Let(found, worst)], either)
            }
            None => {
                if let Some((first, _)) =
                    spec.verdicts.first().filter(|_| checks.len() == spec.checks.len())
                {
                    let message =
                        "it is possible that no check gives a finding, and no verdict says so";
                    let mistake = Diagnostic::new("missing-case", first.span, message);
                    self.diagnostics
                        .add(*mistake.help("add a verdict whose outcome is `undetermined`"));
                }
                worst.proven()
            }
        };
        let verdict = self.checker.builder.opaque(verdict);
        self.bind("$verdict", &verdict)
    }
}

struct ErrorTest {
    statements: Vec<Statement>,
    can_be_raised: bool,
}

impl Checker<'_> {
    fn error_test(&mut self, error: &ErrorDefinition, effect: Effect) -> Checked<ErrorTest> {
        let (Some(when), Some(message)) = (&error.when, &error.message) else {
            return Err(Diagnostic::echo());
        };
        let (index, _) = self.definitions.error(&error.code)?;
        self.builder.site = when.span;
        let (iteration, test) = self.iterate(&error.each, |checker, _| {
            let observation = checker.observe_condition(when, false);
            let condition = observation.of(checker.condition(when)?);
            let message =
                checker.supposing(condition.condition(), |checker| checker.message(message))?;
            Ok((condition.expr, message))
        })?;

        let can_be_raised = !iteration.is_unreached && matches!(test, Some((_, Some(_))));
        let body = test.map(|(condition, message)| {
            let raise = match (message, effect) {
                (Some(message), Effect::Noted) => Statement::Raise(index, message),
                (Some(message), Effect::Refuses) => {
                    Statement::Evaluate(Kind::Refuse(index, message).of(Type::Never))
                }
                (None, _) => Statement::unreachable(),
            };
            Statement::when(condition, vec![raise])
        });
        Ok(ErrorTest { statements: iteration.around(body.into_iter().collect()), can_be_raised })
    }

    /// From here on, the error's condition is false.
    fn rule_out(&mut self, error: &ErrorDefinition) -> Checked<()> {
        let Some(when) = &error.when else { return Ok(()) };
        if error.each.is_empty() {
            let condition = self.condition(when)?;
            if self.builder.knowledge.assume(&condition.condition().negated()) {
                return Ok(());
            }
            let message = format!("`{}` is raised for every input", error.code);
            return Err(Diagnostic::new("always-refuses", when.span, message));
        }

        let (_, learnt) = self.iterate(&error.each, |checker, iteration| {
            let condition = checker.condition(when)?;
            Ok(checker.items_where(&condition.condition().negated(), iteration))
        })?;
        if let Some((list, item)) = learnt.flatten() {
            self.builder.knowledge.set_items(list, item);
        }
        Ok(())
    }
}

fn never_raised(error: &ErrorDefinition) -> Box<Diagnostic> {
    let span = error.when.as_ref().map_or(error.code.span, |when| when.span);
    Diagnostic::new("unreachable-case", span, format!("`{}` can never be raised", error.code))
        .help("the types or the errors before it rule this out already")
}
