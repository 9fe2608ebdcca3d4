//! The walk over an expression, which hands each kind to its own file, and names, local definitions
//! and calls.

use std::rc::Rc;

use super::Checker;
use super::dependencies::free_names;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic, closest};
use crate::facts::Symbol;
use crate::model::ir::{Expr, Function, Kind, Statement};
use crate::model::{RecordKind, Type, Unit, calendar};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Definition, ExprKind, Operator};

const MOST_WORK: usize = 300_000;
const MOST_NESTED_CALLS: usize = 32;
const LARGEST_TYPE: usize = 20_000;

impl Checker<'_> {
    /// An expression that gives a value.
    pub(super) fn expression(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.fallible(syntax)?;
        self.undoubted(value, syntax)
    }

    fn undoubted(&mut self, value: Value, syntax: &ast::Expr) -> Checked<Value> {
        value.doubt.clone().map_or(Ok(value), |doubt| Err(self.with_unfit_witness(doubt, syntax)))
    }

    /// An expression whose failure the caller handles.
    pub(super) fn fallible(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.any_kind(syntax)?;
        if *value.ty() == Type::Never {
            return Err(Diagnostic::new(
                "always-refuses",
                syntax.span,
                "this always refuses, so it has no value",
            )
            .help("`refuse` goes after `then`, `else` or `otherwise`"));
        }
        Ok(value)
    }

    /// One side of a choice, which may refuse.
    pub(super) fn branch(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.any_kind(syntax)?;
        self.undoubted(value, syntax).map(|value| self.narrowed(value))
    }

    /// An expression that can go into a list, a record or a payload.
    pub(super) fn stored(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?.storable(syntax.span)?;
        Ok(self.narrowed(value))
    }

    pub(super) fn condition(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if *value.ty() == Type::Boolean {
            Ok(value)
        } else {
            Err(value.mismatch(syntax.span, "true or false"))
        }
    }

    pub(super) fn any_kind(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        self.traced(syntax, |checker| checker.by_kind(syntax))
    }

    fn by_kind(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let span = syntax.span;
        self.work += 1;
        if self.work > MOST_WORK {
            return Err(Diagnostic::new(
                "too-large",
                span,
                "the calls and loops around this multiply past what can be checked",
            )
            .help("compute what repeats once, as a value"));
        }
        match &syntax.kind {
            ExprKind::Invalid => Err(Diagnostic::echo()),
            ExprKind::Absent => Ok(self.absent()),
            ExprKind::Boolean(truth) => Ok(Value::boolean(*truth)),
            ExprKind::Number { units, places } => {
                Ok(Value::number(units.clone(), Unit::places(*places)))
            }
            ExprKind::Date(date) => Ok(Value::number(calendar::day_number(*date), Unit::Date)),
            ExprKind::Text(pieces) => self.template(pieces),
            ExprKind::Name(name) => self.name(name, span).map(|value| self.sharpen(value)),
            ExprKind::Field(record, name) => self.field(record, name),
            ExprKind::Index(collection, key) => self.index(collection, key, span),
            ExprKind::Call(name, arguments) => {
                match self.definitions.functions.get(name.text.as_str()) {
                    Some(function) => self.call(function, arguments, span),
                    None => self.builtin(name, arguments, span),
                }
            }
            ExprKind::Not(inner) => self.condition(inner).map(|inner| inner.not()),
            ExprKind::IsPresent(inner) => self.fallible(inner).map(|inner| inner.is_present()),
            ExprKind::Binary(operator, left, right) => match operator {
                Operator::Otherwise => self.otherwise(left, right),
                Operator::And | Operator::Or => {
                    self.logical(*operator == Operator::And, left, right)
                }
                Operator::Compare(comparison) => self.comparison(*comparison, left, right),
                Operator::In => self.membership(left, right),
                Operator::Range => {
                    Err(Diagnostic::new("wrong-type", span, "a range goes after `in` or `as`")
                        .help("for its numbers as a list, write `list(n for n in low..high)`"))
                }
                _ => self.arithmetic(*operator, left, right, span).map_err(|mistake| match mistake
                    .code
                {
                    "division-by-zero" if mistake.concerns(right.span) => {
                        self.with_zero_witness(mistake, right)
                    }
                    _ => mistake,
                }),
            },
            ExprKind::As(inner, ty) => self.cast(inner, ty),
            ExprKind::Refuse(code) => self.refuse(code),
            ExprKind::Cases(cases) => self.cases(cases, span),
            ExprKind::List(items) => self.list_literal(items, span),
            ExprKind::Record(fields) => {
                let fields = fields.iter().map(|(name, field)| {
                    Ok((name.clone(), self.owned_by(name, |checker| checker.stored(field))?))
                });
                let fields = fields.collect::<Checked<_>>()?;
                self.record(fields, span)
            }
            ExprKind::Let(locals, body) => {
                let (outer, mut setup) = (self.locals.len(), Vec::new());
                let result = self.define_all(locals, &mut setup).and_then(|()| self.any_kind(body));
                self.locals.truncate(outer);
                Ok(result?.after(setup))
            }
            ExprKind::Each(each) => self.collect(each),
            ExprKind::Loop(repeated) => self.repeat(repeated, span),
            ExprKind::Finding { check, verdict, message } => self.finding(check, verdict, message),
            ExprKind::Worst(each) => self.worst(each),
        }
    }

    pub(super) fn owned_by<T>(&mut self, name: &Name, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|place| place.owner.clone_from(&name.text), inside)
    }

    pub(super) fn define_all(
        &mut self,
        locals: &[(Name, ast::Expr)],
        setup: &mut Vec<Statement>,
    ) -> Checked<()> {
        locals.iter().try_for_each(|(name, formula)| self.define(name, formula, setup))
    }

    pub(super) fn define(
        &mut self,
        name: &Name,
        formula: &ast::Expr,
        setup: &mut Vec<Statement>,
    ) -> Checked<()> {
        let value = self.expression(formula)?;
        let local = self.bind(&name.text, &value, setup);
        setup.extend(self.traced_name(&name.text, &local));
        self.locals.push((name.text.clone(), Some(local)));
        Ok(())
    }

    pub(super) fn record(&mut self, fields: Vec<(Name, Value)>, span: Span) -> Checked<Value> {
        super::definitions::distinct(fields.iter().map(|(name, _)| name))?;
        let fields: Vec<_> = fields.into_iter().map(|(name, value)| (name.text, value)).collect();
        let record = Value::record(RecordKind::Struct(self.place.owner.clone()), &fields);
        if record.ty().size(LARGEST_TYPE) > LARGEST_TYPE {
            return Err(Diagnostic::new(
                "too-large",
                span,
                format!("this record has more than {LARGEST_TYPE} parts"),
            ));
        }
        Ok(record)
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.locals.iter().any(|(local, _)| local == name)
            || self.definitions.constants.contains_key(name)
    }

    fn name(&mut self, name: &str, span: Span) -> Checked<Value> {
        let is_the_tools =
            self.place.calls.is_empty() || self.definitions.constants.contains_key(name);
        if is_the_tools && !self.used_names.contains(name) {
            self.used_names.insert(name.to_owned());
        }
        let local = |wanted: &str| {
            self.locals.iter().rev().find(|(local, _)| local == wanted).map(|(_, value)| value)
        };
        let defined = local(name)
            .or_else(|| self.definitions.constants.get(name))
            .or_else(|| local(&format!("${name}")));
        if let Some(value) = defined {
            return value.clone().ok_or_else(Diagnostic::echo);
        }
        let in_scope = self.locals.iter().map(|(local, _)| local.trim_start_matches('$'));
        let known: Vec<_> =
            in_scope.chain(self.definitions.constants.keys().map(String::as_str)).collect();
        let in_capitals =
            name.len() > 1 && !name.contains(|letter: char| letter.is_ascii_lowercase());
        let constants_in_capitals =
            known.iter().copied().filter(|known| known.to_ascii_uppercase() == *known);
        let is_word = self.definitions.words.contains(name)
            || in_capitals && closest(name, constants_in_capitals).is_none();
        if is_word && !self.definitions.tool_names.contains(name) {
            return Ok(self.word(name));
        }
        let unknown =
            Diagnostic::new("unknown-name", span, format!("`{name}` is not defined here"));
        Err(match closest(name, known.into_iter().chain(self.definitions.words.iter().map(String::as_str))) {
            _ if self.definitions.tool_names.contains(name) => unknown.help(if self.place.calls.is_empty() {
                "values, errors and a refusal cannot use what is worked out after them"
            } else {
                "a function sees only its parameters and the constants: pass this as an argument"
            }),
            _ if name == "null" => unknown.help("to test an optional, write `x is absent` or `x is present`"),
            Some(meant) => unknown.help(format!("did you mean `{meant}`?")),
            None => unknown.help(format!("if it is text, write '{name}' inside a formula, or `text: {name}`")),
        })
    }

    /// Looks for unknown names in what is never reached, and so never checked.
    pub(super) fn skip(&mut self, syntax: &ast::Expr) -> Checked<()> {
        free_names(syntax, &self.definitions)
            .iter()
            .try_for_each(|name| self.name(&name.text, name.span).map(drop))
    }

    fn call(
        &mut self,
        function: &Definition,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Value> {
        let Definition { name, parameters, .. } = function;
        if arguments.len() != parameters.len() {
            let names: Vec<_> =
                parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            return Err(Diagnostic::new(
                "wrong-arguments",
                span,
                format!("`{name}` takes {} arguments, not {}", names.len(), arguments.len()),
            )
            .help(format!("write {name}({})", names.join(", "))));
        }
        if self.place.calls.contains(&name.text) {
            return Err(Diagnostic::new("cycle", span, format!("`{name}` calls itself"))
                .help("repeat with a loop, which has a bound"));
        }
        if self.place.calls.len() == MOST_NESTED_CALLS {
            return Err(Diagnostic::new(
                "too-large",
                span,
                format!("calls nest deeper than the limit of {MOST_NESTED_CALLS}"),
            ));
        }
        let arguments = arguments
            .iter()
            .map(|argument| self.expression(argument))
            .collect::<Checked<Vec<_>>>()?;
        let parameters: Vec<_> = parameters
            .iter()
            .zip(&arguments)
            .map(|(name, value)| (self.variable(&name.text), value.ty().clone()))
            .collect();
        let bound = parameters.iter().zip(&arguments).map(|((variable, ty), value)| {
            (variable.name.to_string(), Some(value.with(variable.of(ty.clone()))))
        });
        let outer = std::mem::replace(&mut self.locals, bound.collect());
        let enter = |place: &mut super::Place| {
            place.calls.push(name.text.clone());
            place.owner.clone_from(&name.text);
            place.reused = true;
            place.definition.iter_mut().for_each(|definition| definition.clone_from(&name.text));
        };
        let body = self.within(enter, |checker| checker.expression(&function.formula));
        self.locals = outer;
        let body =
            body.map_err(|mistake| mistake.note(span, format!("in this call of `{name}`")))?;
        let function = Function {
            name: name.text.clone(),
            doc: function.doc.clone(),
            parameters,
            body: body.expr.clone(),
        };
        Ok(body.with(
            Kind::Call(Rc::new(function), arguments.into_iter().map(|value| value.expr).collect())
                .of(body.ty().clone()),
        ))
    }

    pub(super) fn message(&mut self, syntax: &ast::Expr) -> Checked<Expr> {
        Ok(self.within(|place| place.reporting = true, |checker| checker.expression(syntax))?.expr)
    }

    pub(super) fn refuse(&mut self, code: &Name) -> Checked<Value> {
        if self.place.reporting {
            return Err(Diagnostic::new(
                "late-refusal",
                code.span,
                "a message or a payload cannot refuse",
            )
            .help("work this out under `values`"));
        }
        let error = self.definitions.error(code)?;
        let message = error.message.as_ref().ok_or_else(|| {
            Diagnostic::new("missing-key", error.code.span, format!("`{code}` needs a `message`"))
                .note(code.span, "it is raised here")
        })?;
        let message = self.message(message).map_err(|mistake| {
            mistake.note(code.span, "the message is written where the error is raised")
        })?;
        Ok(self.opaque(
            Kind::Refuse(Kind::ErrorCode(code.text.clone()).internal(), message).of(Type::Never),
        ))
    }

    fn finding(&mut self, check: &str, verdict: &Name, message: &ast::Expr) -> Checked<Value> {
        let verdicts = self.definitions.verdicts.clone();
        if !verdicts.words.contains(&verdict.text) {
            return Err(Diagnostic::new(
                "unknown-word",
                verdict.span,
                format!("`{verdict}` is not one of this tool's verdicts"),
            )
            .suggest(&verdict.text, verdicts.words.iter().map(String::as_str)));
        }
        let findings = Kind::Path("findings").internal();
        let (message, mut add) =
            (self.message(message).map(|message| self.opaque(message))?, Vec::new());
        let arguments = vec![
            self.word(check).expr,
            self.word(&verdict.text).expr,
            self.share("message", &message, &mut add).expr,
        ];
        add.push(Statement::Evaluate(findings.clone().method("add", arguments, Type::Internal)));
        let report =
            Statement::If(findings.method("wanted", Vec::new(), Type::Boolean), add, Vec::new());
        Ok(self.opaque(Expr::block(
            vec![report],
            Kind::Text(verdict.text.clone()).of(Type::Enum(verdicts)),
        )))
    }
}

impl Value {
    pub fn record(kind: RecordKind, fields: &[(String, Self)]) -> Self {
        let ty = Type::record(
            kind,
            fields.iter().map(|(name, value)| (name.clone(), value.ty().clone())).collect(),
        );
        let expr = Kind::Record(
            fields.iter().map(|(name, value)| (name.clone(), value.expr.clone())).collect(),
        )
        .of(ty);
        Self::new(
            expr,
            Symbol::Record(
                fields.iter().map(|(name, value)| (name.clone(), value.symbol.clone())).collect(),
            ),
        )
    }
}
