//! Building text: holes in a message, how each type is written there, patterns and date layouts.

use jiff::civil::{Date, DateTime};

use super::Checker;
use super::value::Value;
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, Type, Unit};
use crate::source::Span;
use crate::syntax::ast::{self, Piece};

/// The longest tuple that the runtime can show.
pub const MOST_PARTS: usize = 12;

/// Statements that append to a string. Constant text that meets is merged.
pub struct Writer {
    pub out: Expr,
    pub statements: Vec<Statement>,
}

impl Writer {
    pub fn new(out: Expr) -> Self {
        Self { out, statements: Vec::new() }
    }

    pub fn nested(&self) -> Self {
        Self::new(self.out.clone())
    }

    pub fn text(&mut self, text: &str) {
        match self.statements.last_mut() {
            Some(Statement::Append(_, earlier)) => earlier.push_str(text),
            _ => self.statements.push(Statement::Append(self.out.clone(), text.to_owned())),
        }
    }

    /// Calls a runtime function with the string first.
    pub fn call(&mut self, path: &'static str, arguments: Vec<Expr>) {
        self.statements.push(Statement::Evaluate(
            Kind::Runtime(path, [vec![self.out.clone()], arguments].concat()).internal(),
        ));
    }

    /// Appends a scalar's clean spelling.
    pub fn show(&mut self, expr: &Expr) {
        if let Some(text) = literal_text(expr) {
            return self.text(&text);
        }
        self.statements.push(Statement::Evaluate(showable(expr).method(
            "show",
            vec![self.out.clone()],
            Type::Internal,
        )));
    }
}

/// A scalar as something that the runtime can `Show`.
pub fn showable(expr: &Expr) -> Expr {
    match &expr.ty {
        Type::Number(number)
            if let Unit::Decimal { places, shown, .. } = number.unit
                && places + shown > 0 =>
        {
            let sizes = [places, shown].map(|size| Kind::Size(size.into()).internal());
            Kind::Runtime("Places", [vec![expr.count()], sizes.into()].concat()).internal()
        }
        Type::Enum(_) => expr.clone().method("word", Vec::new(), Type::Internal),
        _ => expr.clone(),
    }
}

pub fn literal_text(expr: &Expr) -> Option<String> {
    match (&*expr.kind, &expr.ty) {
        (Kind::Text(text), _) => Some(text.clone()),
        (Kind::Boolean(truth), _) => Some(truth.to_string()),
        (Kind::Bytes(bytes), _) => Some(const_hex::encode_prefixed(bytes)),
        (Kind::Number(count), Type::Number(number)) => Some(match number.unit {
            Unit::Decimal { places, shown, .. } => canonical::decimal(count, places, shown),
            unit => unit.show(count),
        }),
        _ => None,
    }
}

/// How long a scalar's spelling can be.
fn shown_length(ty: &Type) -> Option<Length> {
    Some(match ty {
        Type::Text { length, .. } => *length,
        Type::Enum(definition) => Type::words(definition.words.clone()).length()?,
        Type::Boolean => Length::new(4, 5),
        Type::Bytes(length) => length.times(Length::exactly(2)).plus(Length::exactly(2)),
        Type::Number(number) => match number.unit {
            Unit::Decimal { places, shown, .. } => Length::new(
                1,
                number.range.largest_magnitude().bits() / 3 + u64::from(places + shown) + 4,
            ),
            Unit::Date | Unit::Instant => Length::new(10, 30),
        },
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn template(&mut self, pieces: &[Piece]) -> Checked<Value> {
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => Ok((self.word(text), Span::default())),
            Piece::Hole(hole) => Ok((self.expression(hole)?, hole.span)),
        });
        let parts = parts.collect::<Checked<Vec<_>>>()?;
        self.text_of(&parts)
    }

    /// The spellings of some scalars, one after another.
    pub(super) fn text_of(&mut self, parts: &[(Value, Span)]) -> Checked<Value> {
        let text = joined(parts)?;
        Ok(if let Kind::Text(text) = &*text.kind { self.word(text) } else { self.opaque(text) })
    }

    /// Any scalar as text.
    pub(super) fn shown(&mut self, value: &Value, span: Span) -> Checked<Value> {
        if let Type::Text { .. } | Type::Enum(_) = value.ty() {
            return self.as_text(value, span);
        }
        let text = joined(&[(value.clone(), span)])?;
        Ok(self.derived(text, "text", &[value]))
    }

    pub(super) fn as_text(&mut self, value: &Value, span: Span) -> Checked<Value> {
        match value.ty() {
            Type::Text { .. } => Ok(value.clone()),
            Type::Enum(definition) => {
                Ok(self.converted(value, &Type::words(definition.words.clone())))
            }
            _ => Err(value.mismatch(span, "text")),
        }
    }

    /// Text from the spec itself, each of whose values passes `validate`.
    fn vetted(
        &mut self,
        syntax: &ast::Expr,
        what: &str,
        mut validate: impl FnMut(&mut Self, &str) -> Result<(), String>,
    ) -> Checked<Value> {
        let value = self.expression(syntax)?;
        let text = self.as_text(&value, syntax.span)?;
        let words = text.ty().known_words().ok_or_else(|| {
            Diagnostic::new(
                "wrong-type",
                syntax.span,
                format!("{what} must be written in the spec"),
            )
            .help("write it in single quotes, or take it from a constant table")
        })?;
        for word in words {
            validate(self, word).map_err(|cause| {
                Diagnostic::new("bad-pattern", syntax.span, format!("`{word}` is not {what}"))
                    .help(cause)
            })?;
        }
        Ok(text)
    }

    pub(super) fn pattern(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let text = self.vetted(syntax, "a pattern", |checker, pattern| {
            if !checker.valid_patterns.contains(pattern) {
                // The runtime builds the second form to match a whole text.
                regex::Regex::new(pattern)
                    .and_then(|_| regex::Regex::new(&format!("^(?:{pattern})$")))
                    .map_err(|error| error.to_string())?;
                checker.valid_patterns.insert(pattern.to_owned());
            }
            Ok(())
        })?;
        Ok(text.with(Kind::Pattern(text.expr.clone()).internal()))
    }

    pub(super) fn date_layout(&mut self, syntax: &ast::Expr, unit: Unit) -> Checked<Value> {
        self.vetted(syntax, "a date layout", |_, layout| {
            let format = |date: Date| match unit {
                Unit::Date => jiff::fmt::strtime::format(layout, date),
                _ => jiff::fmt::strtime::format(layout, DateTime::from(date)),
            };
            format(Date::constant(1, 1, 1))
                .and(format(Date::MAX))
                .map(drop)
                .map_err(|error| error.to_string())
        })
    }
}

/// The spellings of some scalars as one text.
fn joined(values: &[(Value, Span)]) -> Checked<Expr> {
    let mut length = Length::exactly(0);
    for (value, span) in values {
        length = length.plus(shown_length(value.ty()).ok_or_else(|| {
            match value.ty() {
                Type::List(_) => value
                    .mismatch(*span, "a single value")
                    .help("write its items with join(list, ', ')"),
                _ => value.mismatch(*span, "a single value"),
            }
        })?);
    }
    let parts = values.iter().map(|(value, _)| {
        literal_text(&value.expr).map_or_else(|| showable(&value.expr), |text| Expr::text(&text))
    });
    let all = in_turn(parts.collect());
    Ok(if let Type::Text { .. } = all.ty {
        all
    } else {
        Expr::arena().method("join", vec![all], Type::text(length))
    })
}

/// Parts that the runtime can `Show`, as one. Constant texts that meet are merged.
fn in_turn(each: Vec<Expr>) -> Expr {
    let mut parts = Vec::<Expr>::new();
    for part in each {
        let Kind::Text(text) = &*part.kind else {
            parts.push(part);
            continue;
        };
        let earlier = parts
            .pop_if(|last| matches!(*last.kind, Kind::Text(_)))
            .and_then(|last| literal_text(&last));
        parts.extend(
            Some(earlier.unwrap_or_default() + text)
                .filter(|text| !text.is_empty())
                .map(|text| Expr::text(&text)),
        );
    }
    while parts.len() > 1 {
        parts =
            parts.chunks(MOST_PARTS).map(|chunk| Kind::Tuple(chunk.to_vec()).internal()).collect();
    }
    parts.pop().unwrap_or_else(|| Expr::text(""))
}
