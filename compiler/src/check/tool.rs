//! A whole spec, in the order in which a tool runs: inputs, the errors that need only those, the
//! other errors with the values that they use, the remaining values, the checks, and what is
//! written.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Checker;
use super::dependencies::{free_names, free_names_of_error};
use super::trace;
use super::unused::{warn_of_dead_branches, warn_of_unused};
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic, Diagnostics};
use crate::model::ir::{Expr, Kind, Statement, Variable};
use crate::model::{
    Binding, DeclaredField, DeclaredRecord, EnumType, ErrorCode, Length, Named, RecordKind, Screen,
    Tool, Type,
};
use crate::source::Name;
use crate::syntax::ast::{Definition, ErrorDefinition, ExprKind, Piece, Spec};
use crate::unit::Unit;

/// The tool is whole only if nothing was added to `diagnostics`.
pub fn check_tool(Unit { spec, libraries, edition }: &Unit, diagnostics: &mut Diagnostics) -> Tool {
    let found_before = diagnostics.count();
    let mut checker = Checker::new(spec, libraries, diagnostics);
    let fields: Vec<_> =
        spec.inputs.iter().map(|input| diagnostics.keep(checker.declared_field(input))).collect();
    let inputs: Vec<_> =
        spec.inputs.iter().map(|input| checker.variable(&input.name.text)).collect();
    let not_proven = checker.opaque(Kind::Json(spec.not_proven.1.clone()).of(Type::Json));
    checker.locals.push(("$not_proven".to_owned(), Some(not_proven)));

    let errors_variable = checker.variable("errors");
    let (refusal_payload, refusal_flags) = checker.scoped(|checker| {
        checker.enter_inputs(&inputs, &fields, Type::optional);
        let text = Type::text(Length::up_to(Length::LIMIT));
        let entry = runtime_record(
            "ErrorEntry",
            [("code", text.clone()), ("input", text.clone().optional()), ("message", text)],
        );
        checker.enter(
            "$errors",
            errors_variable.of(Type::list(entry, Length::new(1, Length::LIMIT), false)),
        );
        (
            diagnostics.keep(checker.payload(&spec.refusal.output)),
            diagnostics.keep(checker.flags(&spec.refusal.flags)),
        )
    });

    checker.enter_inputs(&inputs, &fields, |ty| ty);
    let mut body = Body {
        checker,
        spec,
        diagnostics,
        compute: Vec::new(),
        values: BTreeMap::new(),
        pending: Vec::new(),
    };
    let screens = body.errors();
    (0..spec.values.len()).for_each(|index| body.value(index));
    let checks: Vec<_> = spec.checks.iter().filter_map(|check| body.named(check)).collect();
    let verdict = body.verdict(&checks);
    let Body { mut checker, compute, values, diagnostics, .. } = body;

    let findings_variable = checker.variable("findings");
    let names = Type::words(spec.checks.iter().map(|check| check.name.text.clone()));
    let verdicts = checker.definitions.verdicts.clone();
    let parts = [
        ("check", names),
        ("verdict", Type::words(verdicts.words.clone())),
        ("message", Type::text(Length::up_to(Length::LIMIT))),
    ];
    checker.enter(
        "$findings",
        findings_variable.of(Type::list(
            runtime_record("Finding", parts),
            Length::up_to(Length::LIMIT),
            false,
        )),
    );
    let (payload, flags) =
        (checker.payload(&spec.result.output), checker.flags(&spec.result.flags));
    let (tally, mut figure_types) = (diagnostics.keep(checker.tally(spec, &checks)), Vec::new());
    let (used_without_figures, figures) =
        (checker.used_names.clone(), checker.figures(&spec.figures, &mut figure_types));
    let [payload, flags, figures] = [payload, flags, figures]
        .map(|statements| diagnostics.keep(statements).unwrap_or_default());
    // After a mistake, these would only repeat it or miss what it hid.
    if diagnostics.count() == found_before && !diagnostics.has_mistakes() {
        let used =
            if spec.chose_figures { checker.used_names.clone() } else { used_without_figures };
        spec.shared
            .functions
            .iter()
            .for_each(|function| _ = diagnostics.keep(checker.check_names_in(function)));
        warn_of_unused(spec, &used, &checker.definitions.named_errors.borrow(), diagnostics);
        warn_of_dead_branches(&checker.dead_branches, diagnostics);
    }
    Tool {
        identity: spec.identity.clone(),
        edition: edition.clone(),
        outcome_signs: spec.outcome_signs.clone(),
        example: spec.example.clone(),
        not_proven: spec.not_proven.0.clone(),
        input: Rc::new(DeclaredRecord {
            name: "Input".to_owned(),
            doc: String::new(),
            fields: fields.into_iter().flatten().collect(),
        }),
        inputs,
        errors: spec.errors.iter().map(error_code).collect(),
        first_error_only: spec.first_error_only,
        screens,
        compute,
        values: values.into_values().flatten().collect(),
        checks,
        verdict,
        verdicts,
        outcomes: spec.verdicts.iter().map(|(_, outcome)| *outcome).collect(),
        findings_variable,
        errors_variable,
        payload,
        flags,
        figures,
        figure_types,
        tally: tally.unwrap_or_default(),
        refusal_payload: refusal_payload.unwrap_or_default(),
        refusal_flags: refusal_flags.unwrap_or_default(),
    }
}

fn runtime_record(name: &'static str, fields: [(&str, Type); 3]) -> Type {
    Type::record(RecordKind::Runtime(name), fields.map(|(name, ty)| (name.to_owned(), ty)).into())
}

/// A message that has no hole but `{problem}` also words the problems of the inputs that name the
/// code.
fn error_code(error: &ErrorDefinition) -> ErrorCode {
    let pieces = match (&error.when, &error.message) {
        (None, Some(crate::syntax::ast::Expr { kind: ExprKind::Text(pieces), .. })) => Some(pieces),
        _ => None,
    };
    let wording = pieces.and_then(|pieces| {
        pieces.iter().try_fold(vec![String::new()], |mut parts, piece| {
            match piece {
                Piece::Literal(text) => parts.last_mut()?.push_str(text),
                Piece::Hole(hole) if matches!(&hole.kind, ExprKind::Name(name) if name == "problem") => {
                    parts.push(String::new())
                }
                Piece::Hole(_) => return None,
            }
            Some(parts)
        })
    });
    let wording = wording.unwrap_or_else(|| vec![String::new(); 2]);
    ErrorCode {
        code: error.code.text.clone(),
        doc: error.doc.clone(),
        source: error.source.clone(),
        wording,
    }
}

impl Checker<'_> {
    fn enter(&mut self, name: &str, expr: Expr) {
        let value = self.opaque(expr);
        self.locals.push((name.to_owned(), Some(value)));
    }

    fn enter_inputs(
        &mut self,
        inputs: &[Variable],
        fields: &[Option<DeclaredField>],
        seen_as: fn(Type) -> Type,
    ) {
        for (variable, field) in inputs.iter().zip(fields) {
            match field {
                Some(field) => self.enter(&field.name, variable.of(seen_as(field.ty()))),
                None => self.locals.push((variable.name.to_string(), None)),
            }
        }
    }

    /// The test of an error with a `when`. `raise` makes the statement from its code and message.
    fn error_test(
        &mut self,
        error: &ErrorDefinition,
        raise: fn(Expr, Expr) -> Expr,
    ) -> Checked<Vec<Statement>> {
        let (Some(when), Some(message)) = (&error.when, &error.message) else {
            return Ok(Vec::new());
        };
        let (iteration, test) = self.iterate(&error.each, |checker, _| {
            let traced = checker.traced_case(when, false);
            let condition = traced.tested(checker.condition(when)?);
            let message =
                checker.supposing(condition.condition(), |checker| checker.message(message))?;
            let raised = |message| {
                vec![Statement::Evaluate(raise(
                    Kind::ErrorCode(error.code.text.clone()).internal(),
                    message,
                ))]
            };
            Ok(message.map(|message| Statement::If(condition.expr, raised(message), Vec::new())))
        })?;
        let test = test.flatten().ok_or_else(|| {
            Diagnostic::new(
                "unreachable-case",
                when.span,
                format!("`{}` can never be raised", error.code),
            )
            .help("the types or the errors before it rule this out already")
        })?;
        Ok(iteration.around(vec![test]))
    }

    /// From here on, the error's condition is false.
    fn rule_out(&mut self, error: &ErrorDefinition) -> Checked<()> {
        let Some(when) = &error.when else { return Ok(()) };
        let always = || {
            Diagnostic::new(
                "always-refuses",
                when.span,
                format!("`{}` is raised for every input", error.code),
            )
        };
        if error.each.is_empty() {
            let condition = self.condition(when)?;
            return if self.knowledge.assume(&condition.condition().negated()) {
                Ok(())
            } else {
                Err(always())
            };
        }
        let (_, learnt) = self.iterate(&error.each, |checker, iteration| {
            let condition = checker.condition(when)?;
            Ok(checker.items_where(&condition.condition().negated(), iteration))
        })?;
        if let Some((list, item)) = learnt.flatten() {
            self.knowledge.set_items(list, item);
        }
        Ok(())
    }
}

/// The statements from a usable input to the verdict.
struct Body<'s, 'd> {
    checker: Checker<'s>,
    spec: &'s Spec,
    diagnostics: &'d mut Diagnostics,
    compute: Vec<Statement>,
    /// By their place in the spec.
    values: BTreeMap<usize, Option<Named>>,
    /// The values that wait for the one being ordered.
    pending: Vec<usize>,
}

impl Body<'_, '_> {
    fn errors(&mut self) -> Vec<Screen> {
        let spec = self.spec;
        let (mut screens, mut screened, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for error in spec.errors.iter().filter(|error| error.when.is_some()) {
            let raise = |code, message| {
                Kind::Path("problems").internal().method(
                    "raise",
                    vec![code, message],
                    Type::Internal,
                )
            };
            // It can be tested early if it is sound with no value and no other error ruled out.
            match self
                .checker
                .within(|place| place.reporting = true, |checker| checker.error_test(error, raise))
            {
                Ok(statements) => {
                    screens.push(Screen { statements });
                    screened.push(error);
                }
                Err(_) => later.push(error),
            }
        }
        for error in screened {
            self.diagnostics.keep(self.checker.rule_out(error));
        }
        for error in later {
            self.values_for(&free_names_of_error(error, &self.checker.definitions));
            let refuse = |code, message| Kind::Refuse(code, message).of(Type::Never);
            let test = self.step(&error.code, |checker| checker.error_test(error, refuse));
            let test = test.and_then(|test| self.checker.rule_out(error).map(|()| test));
            self.compute.extend(self.diagnostics.keep(test).unwrap_or_default());
        }
        screens
    }

    /// Checks one value, check or late error, whose steps go to the trace under its name.
    fn step<T>(&mut self, name: &Name, check: impl FnOnce(&mut Checker<'_>) -> T) -> T {
        self.compute.extend(trace::begin(&name.text));
        self.checker.within(
            |place| place.definition = Some(name.text.clone()),
            |checker| checker.owned_by(name, check),
        )
    }

    fn values_for(&mut self, names: &[Name]) {
        for name in names {
            let Some(index) =
                self.spec.values.iter().position(|value| value.name.text == name.text)
            else {
                continue;
            };
            let Some(start) = self.pending.iter().position(|pending| *pending == index) else {
                self.value(index);
                continue;
            };
            let cycle = self
                .pending
                .iter()
                .skip(start)
                .chain([&index])
                .filter_map(|index| self.spec.values.get(*index));
            let cycle: Vec<_> = cycle.map(|value| value.name.text.as_str()).collect();
            let mistake = Diagnostic::new(
                "cycle",
                name.span,
                format!("`{name}` depends on itself: {}", cycle.join(" -> ")),
            );
            self.diagnostics
                .add(*mistake.help("work one of them out from the inputs alone, or use a loop"));
            self.checker.locals.push((name.text.clone(), None));
        }
    }

    fn value(&mut self, index: usize) {
        let Some(definition) =
            self.spec.values.get(index).filter(|_| !self.values.contains_key(&index))
        else {
            return;
        };
        self.pending.push(index);
        self.values_for(&free_names(&definition.formula, &self.checker.definitions));
        self.pending.pop();
        let named = self.named(definition);
        self.values.insert(index, named);
    }

    fn named(&mut self, definition: &Definition) -> Option<Named> {
        let Definition { name, doc, source, formula, .. } = definition;
        let value = self.step(name, |checker| checker.stored(formula));
        let value = self.diagnostics.keep(value);
        let Some(value) = value.map(|value| self.with_own_enum(value, definition)) else {
            self.checker.locals.push((name.text.clone(), None));
            return None;
        };
        let binding = self.bind(&name.text, &value);
        self.compute.extend(trace::result(&binding.variable.of(binding.ty.clone())));
        Some(Named { binding, doc: doc.clone(), source: source.clone() })
    }

    fn bind(&mut self, name: &str, value: &Value) -> Binding {
        let binding = Binding { variable: self.checker.variable(name), ty: value.ty().clone() };
        self.compute.push(Statement::Let(binding.variable.clone(), value.expr.clone()));
        self.checker
            .locals
            .push((name.to_owned(), Some(value.with(binding.variable.of(binding.ty.clone())))));
        binding
    }

    /// A value that is one of a few words gets an enum, so that a program can match on it.
    fn with_own_enum(&mut self, value: Value, definition: &Definition) -> Value {
        let is_word = |word: &String| {
            (1..=48).contains(&word.len())
                && word
                    .chars()
                    .all(|character| character.is_ascii_alphanumeric() || "_-/".contains(character))
        };
        let Type::Text { words: Some(words), .. } = value.ty().present() else { return value };
        if words.len() < 2
            || !words.iter().all(is_word)
            || !matches!(*value.expr.kind, Kind::If(..) | Kind::Block(..))
        {
            return value;
        }
        self.checker.definitions.words.extend(words.iter().cloned());
        let ty = Type::Enum(Rc::new(EnumType {
            name: definition.name.text.clone(),
            doc: definition.doc.clone(),
            words: words.to_vec(),
        }));
        self.checker
            .converted(&value, &if value.ty().present() == value.ty() { ty } else { ty.optional() })
    }

    /// The worst of the checks' verdicts. With no finding at all, there was nothing to compare.
    fn verdict(&mut self, checks: &[Named]) -> Binding {
        let ty = Type::Enum(self.checker.definitions.verdicts.clone());
        let each = checks.iter().map(|Named { binding, .. }| {
            self.checker.convert(&binding.variable.of(binding.ty.clone()), &ty.clone().optional())
        });
        let worst = Kind::Runtime(
            "worst::<>",
            vec![Kind::Prefix("&", Kind::Array(each.collect()).internal()).internal()],
        )
        .of(ty.clone().optional());
        let undetermined =
            self.spec.verdicts.iter().find(|(_, outcome)| *outcome == "Undetermined");
        let expr = match undetermined {
            _ if checks.iter().any(|check| check.binding.ty == ty) => {
                Kind::Runtime("proven", vec![worst]).of(ty)
            }
            Some((word, _)) => {
                worst.method("unwrap_or", vec![Kind::Text(word.text.clone()).of(ty.clone())], ty)
            }
            None => {
                if let Some((first, _)) =
                    self.spec.verdicts.first().filter(|_| checks.len() == self.spec.checks.len())
                {
                    let mistake = Diagnostic::new(
                        "missing-case",
                        first.span,
                        "it is possible that no check gives a finding, and no verdict says so",
                    );
                    self.diagnostics
                        .add(*mistake.help("add a verdict whose outcome is `undetermined`"));
                }
                worst.retyped(ty)
            }
        };
        let value = self.checker.opaque(expr);
        self.bind("$verdict", &value)
    }
}
