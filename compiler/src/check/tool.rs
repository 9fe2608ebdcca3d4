//! A whole spec, in the order in which a tool runs: inputs, errors, values, checks, and what is
//! written.

use std::rc::Rc;

use super::Checker;
use super::body::Body;
use crate::diagnostic::Diagnostics;
use crate::ir::{Expr, Kind, Variable};
use crate::lower::Lowering;
use crate::model::{
    DeclaredField, DeclaredRecord, ErrorCode, Figures, Length, RecordKind, Report, Tool, Type,
};
use crate::resolve::{Definitions, timings};
use crate::syntax::ast::{self, ErrorDefinition, ExprKind, Piece};
use crate::unit::Unit;

/// The inputs, as far as they could be declared.
struct Inputs {
    variables: Vec<Variable>,
    fields: Vec<Option<DeclaredField>>,
}

/// The tool, unless the spec has a mistake.
pub fn check_tool(unit: &Unit, all_diagnostics: &mut Diagnostics) -> Option<Tool> {
    let mut diagnostics = Diagnostics::default();
    let definitions = Definitions::new(&unit.spec, &unit.libraries, &mut diagnostics);
    let mut checker = Checker::new(unit, &definitions, &mut diagnostics);
    let tool = checker.tool(unit, &mut diagnostics);

    // After a mistake, warnings would only repeat it or miss what it hid.
    if !diagnostics.has_mistakes() && !all_diagnostics.has_mistakes() {
        for function in &unit.spec.shared.functions {
            diagnostics.keep(checker.check_names_in_function(function));
        }
        checker.usage.warn(&unit.spec, &mut diagnostics);
    }
    let is_sound = !diagnostics.has_mistakes();
    all_diagnostics.absorb(diagnostics);
    tool.filter(|_| is_sound)
}

impl Checker<'_> {
    fn tool(&mut self, unit: &Unit, diagnostics: &mut Diagnostics) -> Option<Tool> {
        let spec = &unit.spec;
        let inputs = Inputs {
            fields: spec
                .inputs
                .iter()
                .map(|input| diagnostics.keep(self.declared_field(input)))
                .collect(),
            variables: spec
                .inputs
                .iter()
                .map(|input| self.builder.variable(&input.name.text))
                .collect(),
        };
        self.enter("$not_proven", Kind::Json(spec.not_proven.json.clone()).of(Type::Json));

        let refusal = self.scoped(|checker| {
            checker.enter_inputs(&inputs, Type::optional);
            checker.report(&spec.refusal, "$errors", errors_type(), diagnostics)
        });

        self.enter_inputs(&inputs, |ty| ty);
        let timings = timings(self.definitions, &inputs.fields);
        let body = Body::check(self, &timings, diagnostics);
        let result = self.report(&spec.result, "$findings", self.findings_type(), diagnostics);
        let tally = diagnostics.keep(self.tally(&body.checks));
        let figures = self.chosen_figures(diagnostics);

        let fields = inputs.fields.into_iter().collect::<Option<_>>()?;
        Some(Tool {
            identity: spec.identity.clone(),
            edition: unit.edition.clone(),
            outcome_signs: spec.outcome_signs.clone(),
            example: spec.example.clone(),
            not_proven: spec.not_proven.sentences.clone(),
            input: Rc::new(DeclaredRecord { name: "Input".to_owned(), doc: String::new(), fields }),
            inputs: inputs.variables,
            errors: spec
                .errors
                .iter()
                .zip(1..)
                .map(|(error, rank)| error_code(error, rank))
                .collect(),
            first_error_only: spec.first_error_only,
            screens: body.screens,
            compute: body.compute,
            values: body.values,
            checks: body.checks,
            verdict: body.verdict,
            verdicts: self.verdicts.clone(),
            outcomes: spec.verdicts.iter().map(|(_, outcome)| *outcome).collect(),
            result: result?,
            figures: figures?,
            tally: tally?,
            refusal: refusal?,
        })
    }

    fn enter(&mut self, name: &str, expr: Expr) {
        let value = self.builder.opaque(expr);
        self.scope.define(name, value);
    }

    fn enter_inputs(&mut self, inputs: &Inputs, seen_as: fn(Type) -> Type) {
        for (variable, field) in inputs.variables.iter().zip(&inputs.fields) {
            match field {
                Some(field) => self.enter(&field.name, variable.of(seen_as(field.ty()))),
                None => self.scope.define_as_broken(&variable.name),
            }
        }
    }

    /// A payload and its flags, which see the reasons for them under `name`.
    fn report(
        &mut self,
        syntax: &ast::Report,
        name: &str,
        ty: Type,
        diagnostics: &mut Diagnostics,
    ) -> Option<Report> {
        let reasons = self.builder.variable(name);
        self.enter(name, reasons.of(ty));
        let payload = diagnostics.keep(self.payload(&syntax.output));
        let flags = diagnostics.keep(self.flags(&syntax.flags));
        Some(Report { reasons, payload: payload?, flags: flags? })
    }

    /// A value counts as used by being a figure only if the spec lists the figures itself.
    fn chosen_figures(&mut self, diagnostics: &mut Diagnostics) -> Option<Figures> {
        let spec = self.definitions.spec;
        let used_before = self.usage.names.clone();
        let figures = diagnostics.keep(self.figures(&spec.figures));
        if !spec.chose_figures {
            self.usage.names = used_before;
        }
        figures
    }

    fn findings_type(&self) -> Type {
        let checks = self.definitions.spec.checks.iter().map(|check| check.name.text.clone());
        let fields = vec![
            ("check".to_owned(), Type::words(checks)),
            ("verdict".to_owned(), Type::words(self.verdicts.words.clone())),
            ("message".to_owned(), Type::text(Length::ANY)),
        ];
        Type::list(Type::record(RecordKind::Finding, fields), Length::ANY)
    }
}

fn errors_type() -> Type {
    let text = Type::text(Length::ANY);
    let fields = vec![
        ("code".to_owned(), text.clone()),
        ("input".to_owned(), text.clone().optional()),
        ("message".to_owned(), text),
    ];
    Type::list(Type::record(RecordKind::Error, fields), Length::new(1, Length::LIMIT))
}

fn error_code(error: &ErrorDefinition, rank: usize) -> ErrorCode {
    ErrorCode {
        code: error.code.text.clone(),
        doc: error.doc.clone(),
        source: error.source.clone(),
        rank,
        wording: wording(error).unwrap_or_else(|| vec![String::new(); 2]),
    }
}

/// A message that has no hole but `{problem}` also words the problems of the inputs that name the
/// code.
fn wording(error: &ErrorDefinition) -> Option<Vec<String>> {
    let (None, ExprKind::Text(pieces)) = (&error.when, &error.message.as_ref()?.kind) else {
        return None;
    };
    let mut parts = vec![String::new()];
    for piece in pieces {
        match piece {
            Piece::Literal(text) => parts.last_mut()?.push_str(text),
            Piece::Hole(hole) if matches!(&hole.kind, ExprKind::Name(name) if name == "problem") => {
                parts.push(String::new());
            }
            Piece::Hole(_) => return None,
        }
    }
    Some(parts)
}
