//! What generated code tells its trace: each formula and case with the values put in, and each
//! quotient before it is rounded. With no trace listening, all of it compiles to nothing.

use std::ops::Range;

use super::Checker;
use super::definitions::Definitions;
use super::dependencies::free_paths;
use super::text::{MOST_PARTS, showable};
use super::value::Value;
use crate::diagnostic::Checked;
use crate::model::Type;
use crate::model::ir::{Expr, Kind, Statement, TRACE, Variable};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Written};

fn report(method: &'static str, arguments: Vec<Expr>, ty: Type) -> Expr {
    Kind::Path(TRACE).internal().method(method, arguments, ty)
}

fn statement(method: &'static str, arguments: Vec<Expr>) -> Vec<Statement> {
    vec![Statement::Evaluate(report(method, arguments, Type::Internal))]
}

fn lazily(expr: Expr) -> Expr {
    Kind::Prefix("|| ", expr).internal()
}

/// On one line, however the spec folds it.
fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

pub fn begin(name: &str) -> Vec<Statement> {
    statement("begin", vec![Expr::text(name)])
}

pub fn result(value: &Expr) -> Vec<Statement> {
    shown(value).map(|shown| statement("result", vec![lazily(shown)])).unwrap_or_default()
}

pub fn has_steps(statements: &[Statement]) -> bool {
    Statement::any(statements, &mut |kind| matches!(kind, Kind::Path(TRACE)))
}

pub fn item(item: &Variable, index: &Variable) -> Vec<Statement> {
    statement("item", vec![Expr::text(&item.name), index.of(Type::Internal)])
}

/// Whether a reader of the formula around it could not tell its value from the names in it.
fn is_opaque_part(syntax: &ast::Expr, definitions: &Definitions<'_>) -> bool {
    match &syntax.kind {
        ast::ExprKind::Index(..) => true,
        ast::ExprKind::Field(record, _) => is_opaque_part(record, definitions),
        ast::ExprKind::Call(name, arguments) => {
            let of_a_list = ["len", "sum", "count", "any", "all", "first", "last", "min", "max"];
            definitions.functions.contains_key(name.text.as_str())
                || arguments.len() == 1 && of_a_list.contains(&name.text.as_str())
        }
        _ => false,
    }
}

/// A scalar, or one that may be absent, as something that the runtime can `Show`.
fn shown(expr: &Expr) -> Option<Expr> {
    if let Type::Record(parts) = &expr.ty
        && expr.ty.is_quotient()
    {
        let mut parts = parts.fields.iter().map(|(name, ty)| expr.project(name, ty));
        return Some(
            Kind::Tuple(vec![
                Expr::text("("),
                parts.next()?,
                Expr::text("/"),
                parts.next()?,
                Expr::text(")"),
            ])
            .internal(),
        );
    }
    let inner = expr.ty.present();
    if matches!(inner, Type::Never | Type::Internal | Type::Json | Type::Record(_) | Type::List(_))
    {
        return None;
    }
    let showable = |expr: &Expr| match inner {
        Type::Text { words: None, .. } => {
            Kind::Tuple(vec![Expr::text("'"), expr.clone(), Expr::text("'")]).internal()
        }
        _ => showable(expr),
    };
    let present = showable(&Kind::Runtime("proven", vec![expr.clone()]).of(inner.clone()));
    Some(match &expr.ty {
        Type::Optional(_) if present.ty == Type::Internal => {
            let is_present = expr.clone().method("is_some", Vec::new(), Type::Boolean);
            is_present.method("then", vec![lazily(present)], Type::Internal)
        }
        Type::Optional(_) => expr.clone(),
        _ => showable(expr),
    })
}

/// A condition, ready to be reported: the case that it is, if coverage counts it, and its text and
/// values.
pub struct TracedCase(Option<(Option<Expr>, [Expr; 2])>);

impl TracedCase {
    pub fn tested(&self, condition: Value) -> Value {
        let Some((case, [text, values])) = self.0.clone() else { return condition };
        let method = if case.is_some() { "case" } else { "condition" };
        condition.with(report(
            method,
            case.into_iter().chain([condition.expr.clone(), text, values]).collect(),
            Type::Boolean,
        ))
    }

    /// For the last possible case, whose condition is not tested.
    pub fn taken(&self) -> Vec<Statement> {
        let reported = self.tested(Value::boolean(true)).expr;
        self.0.iter().map(|_| Statement::Evaluate(reported.retyped(Type::Internal))).collect()
    }
}

impl Checker<'_> {
    fn is_traced(&self) -> bool {
        self.place.definition.is_some() && !self.place.reporting
    }

    /// Checks a formula, and reports it first if it stands on its own in the spec and computes
    /// something.
    pub(super) fn traced(
        &mut self,
        syntax: &ast::Expr,
        check: impl FnOnce(&mut Self) -> Checked<Value>,
    ) -> Checked<Value> {
        let written = syntax.written.as_ref().filter(|written| {
            written.is_formula
                && self.is_traced()
                && !matches!(syntax.kind, ast::ExprKind::Name(_) | ast::ExprKind::Field(..))
        });
        let arguments = written.map(|written| self.filled(syntax, written));
        let value = match &syntax.written {
            Some(written) => self.within(|place| place.written = Some(written.clone()), check)?,
            None => return check(self).map(|value| self.traced_part(syntax, value)),
        };
        Ok(match arguments {
            Some(arguments) if !value.expr.is_literal() && *value.ty() != Type::Never => {
                value.after(statement("formula", arguments.into()))
            }
            _ => value,
        })
    }

    /// Reports a lookup, a call or a function of a list that stands inside a larger formula.
    fn traced_part(&mut self, syntax: &ast::Expr, value: Value) -> Value {
        let text =
            self.place.written.as_ref().and_then(|written| written.scalar.text_at(syntax.span));
        let is_told = self.is_traced() && !value.expr.is_literal() && shown(&value.expr).is_some();
        let Some(text) =
            text.filter(|_| is_told && is_opaque_part(syntax, &self.definitions)).map(one_line)
        else {
            return value;
        };
        let mut setup = Vec::new();
        let part = self.bind("part", &value, &mut setup);
        setup.extend(self.traced_name(&text, &part));
        Value { doubt: value.doubt, ..part.after(setup) }
    }

    /// Reports what a local name or a part of a formula came to. The value has a variable.
    pub(super) fn traced_name(&self, name: &str, value: &Value) -> Vec<Statement> {
        let shown = shown(&value.expr).filter(|_| self.is_traced());
        shown
            .map(|shown| statement("named", vec![Expr::text(name), lazily(shown)]))
            .unwrap_or_default()
    }

    /// `counts` says whether coverage asks for it to be reached.
    pub(super) fn traced_case(&mut self, condition: &ast::Expr, counts: bool) -> TracedCase {
        let written = condition.written.as_ref().filter(|_| self.is_traced());
        TracedCase(written.map(|written| {
            let case = counts.then(|| {
                self.case(condition.span, &format!("when {}", one_line(written.scalar.text.trim())))
            });
            (case, self.filled(condition, written))
        }))
    }

    pub(super) fn traced_otherwise(&mut self, span: Span) -> Vec<Statement> {
        if self.is_traced() {
            statement("otherwise", vec![self.case(span, "otherwise")])
        } else {
            Vec::new()
        }
    }

    /// Reports `over / under`, a count of `10^-places`. A part that reports steps of its own gets a
    /// variable.
    pub(super) fn traced_quotient(
        &mut self,
        parts: [Value; 2],
        places: u32,
        setup: &mut Vec<Statement>,
    ) -> [Value; 2] {
        if !self.is_traced() || parts.iter().all(|part| part.expr.is_literal()) {
            return parts;
        }
        let is_plain = |part: &Value| {
            !part.expr.any(&mut |kind| {
                matches!(kind, Kind::Block(..) | Kind::Call(..) | Kind::Path(TRACE))
            })
        };
        let parts = parts
            .map(|part| if is_plain(&part) { part } else { self.bind("unrounded", &part, setup) });
        let pair = Kind::Tuple(parts.iter().map(|part| part.expr.clone()).collect()).internal();
        setup.extend(statement(
            "quotient",
            vec![Kind::Size(places.into()).internal(), lazily(pair)],
        ));
        parts
    }

    /// A case by its words, which unlike its line do not change when something else in the spec
    /// does.
    fn case(&mut self, span: Span, words: &str) -> Expr {
        let id = format!("{}: {words}", self.place.definition.as_deref().unwrap_or_default());
        let alike = self.cases.entry(id.clone()).or_default();
        if !alike.contains(&span) {
            alike.push(span);
        }
        Kind::Case(match alike.iter().position(|known| *known == span) {
            Some(index @ 1..) => format!("{id} ({})", index + 1),
            _ => id,
        })
        .internal()
    }

    /// The formula's text with braces around each name that has a value here, and a closure that
    /// gives those values.
    fn filled(&mut self, syntax: &ast::Expr, written: &Written) -> [Expr; 2] {
        let text = written.scalar.text.trim_end();
        let escaped = |part: Option<&str>| {
            one_line(part.unwrap_or_default()).replace('{', "{{").replace('}', "}}")
        };
        let (mut template, mut values, mut done) = (String::new(), Vec::new(), 0);
        for (place, value) in self.named_parts(syntax, written) {
            let Some(shown) =
                shown(&value.expr).filter(|_| place.start >= done && values.len() < MOST_PARTS)
            else {
                continue;
            };
            template.push_str(&format!(
                "{}{{{}}}",
                escaped(text.get(done..place.start)),
                escaped(text.get(place.clone()))
            ));
            values.push(shown);
            done = place.end;
        }
        [
            Expr::text(&(template + &escaped(text.get(done..)))),
            lazily(Kind::Tuple(values).internal()),
        ]
    }

    /// Each `name` or `name.field` in a formula that has a value here, in the order in which they
    /// stand.
    fn named_parts(&mut self, syntax: &ast::Expr, written: &Written) -> Vec<(Range<usize>, Value)> {
        let mut names = free_paths(syntax, &self.definitions);
        names.sort_by_key(|name| name.span);
        let parts = names.iter().filter_map(|name| {
            let start = written.scalar.index_of(name.span)?;
            let place = start..start + name.text.len();
            written.scalar.text.get(place.clone()).filter(|text| *text == name.text)?;
            Some((place, self.at_path(&name.text, name.span)?))
        });
        parts.collect()
    }

    /// The value of `name.field.field`, if the name is an input, a value, a local or a constant.
    pub(super) fn at_path(&mut self, path: &str, span: Span) -> Option<Value> {
        let mut steps = path.split('.');
        let name = steps.next().filter(|name| self.is_defined(name))?;
        let name = ast::ExprKind::Name(name.to_owned()).at(span);
        let path = steps.fold(name, |record, field| {
            ast::ExprKind::Field(Box::new(record), Name::new(field, span)).at(span)
        });
        self.expression(&path).ok()
    }
}
