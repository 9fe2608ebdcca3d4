//! The arithmetic operators on decimals, in terms of integers.

use num_traits::Signed;

use super::Checker;
use super::integer::checked_width;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::{Range, Type, Unit};
use crate::source::Span;
use crate::syntax::ast::{self, Operator};

const MOST_PLACES: u32 = 9000;

impl Value {
    pub fn unit(&self) -> Option<Unit> {
        if let Type::Number(number) = self.ty() { Some(number.unit) } else { None }
    }

    /// A whole number, a decimal or a quotient.
    pub fn is_numeric(&self) -> bool {
        matches!(self.unit(), Some(Unit::Decimal { .. })) || self.ty().is_quotient()
    }
}

impl Checker<'_> {
    pub(super) fn numeric(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if value.is_numeric() { Ok(value) } else { Err(not_a_number(&value, syntax.span)) }
    }

    pub(super) fn whole(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if value.is_whole() {
            Ok(value.count())
        } else {
            Err(value.mismatch(syntax.span, "a whole number"))
        }
    }

    pub(super) fn natural(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.whole(syntax)?;
        never_negative(&value, syntax.span).map(|()| value)
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        left_syntax: &ast::Expr,
        right_syntax: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let left = self.expression(left_syntax)?;
        if let (Some(unit @ (Unit::Date | Unit::Instant)), Operator::Add | Operator::Subtract) =
            (left.unit(), operator)
        {
            return self.calendar_arithmetic(operator, &left, unit, right_syntax, span);
        }
        if !left.is_numeric() {
            let mistake = not_a_number(&left, left_syntax.span);
            return Err(if left.ty().length().is_some() {
                mistake.help("join with concat(a, b), or with holes: \"{a}{b}\"")
            } else {
                mistake
            });
        }
        if operator == Operator::Power {
            let exponent = self.numeric(right_syntax)?;
            if !exponent.is_whole() {
                return Err(Diagnostic::new(
                    "wrong-type",
                    right_syntax.span,
                    "an exponent is a whole number",
                )
                .help(
                    "for a fractional power take a root, as in round(root(x, 12), 6, half_even)",
                ));
            }
            return self.raise(&left, &exponent.count(), left_syntax.span, span);
        }
        let right = self.numeric(right_syntax)?;
        if operator == Operator::Modulo {
            let (left, right) =
                (left.storable(left_syntax.span)?, right.storable(right_syntax.span)?);
            if !right.range().low.is_positive() {
                return Err(divisor_mistake(&right, right_syntax.span, "zero or negative", "<= 0"));
            }
            let (unit, left, right) = self.aligned(&left, &right, span)?;
            return Ok(self.modulo(&left, &right, span)?.in_unit(unit));
        }
        if operator == Operator::Divide || left.ty().is_quotient() || right.ty().is_quotient() {
            return self.fraction_arithmetic(operator, &left, &right, right_syntax.span, span);
        }
        self.decimal_arithmetic(operator, &left, &right, span)
    }

    /// `+`, `-` or `*`.
    pub(super) fn decimal_arithmetic(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Checked<Value> {
        if operator == Operator::Multiply {
            let (units, joined) = (
                [left, right].map(|operand| operand.number_type().unit),
                left.number_type().unit.join(right.number_type().unit),
            );
            let shown = if let Some(Unit::Decimal { shown, .. }) = joined { shown } else { 0 };
            let unit = Unit::Decimal {
                places: checked_places(
                    units.iter().map(|unit| u64::from(unit.scale())).sum(),
                    span,
                )?,
                shown,
                as_number: false,
            };
            return Ok(self.multiply(&left.count(), &right.count(), span)?.in_unit(unit));
        }
        let (unit, left, right) = self.aligned(left, right, span)?;
        let result = if operator == Operator::Add {
            self.add(&left, &right, span)
        } else {
            self.subtract(&left, &right, span)
        };
        Ok(result?.in_unit(unit))
    }

    /// The counts of two decimals, dates or instants, in the finer of their units.
    pub(super) fn aligned(
        &mut self,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Checked<(Unit, Value, Value)> {
        let unit = left.unit().zip(right.unit()).and_then(|(left, right)| left.join(right));
        let unit = unit.ok_or_else(|| {
            Diagnostic::new(
                "wrong-type",
                span,
                format!("{} and {} do not go together", left.ty(), right.ty()),
            )
        })?;
        Ok((unit, self.count_in(left, unit, span)?, self.count_in(right, unit, span)?))
    }

    /// The count of a unit that is at least as fine as the value's own. It goes by the value's type
    /// alone: the facts already hold what a refusal in the other operand rules out, and that
    /// operand may not have run yet.
    fn count_in(&mut self, value: &Value, unit: Unit, span: Span) -> Checked<Value> {
        let number = value.number_type();
        if number.unit.scale() == unit.scale() {
            return Ok(value.count());
        }
        let range = number.range_in(unit);
        checked_width(&range, span)?;
        Ok(self.converted(value, &Type::number(range, unit)).count())
    }

    fn raise(
        &mut self,
        base: &Value,
        exponent: &Value,
        base_span: Span,
        span: Span,
    ) -> Checked<Value> {
        let Range { low, high } = exponent.range();
        if !low.is_negative() {
            if base.is_whole() {
                return self.power(&base.count(), exponent, span);
            }
            if let (Some(unit), Some(Ok(times))) =
                (base.unit(), exponent.constant().map(u32::try_from))
            {
                let places = checked_places(u64::from(unit.scale()) * u64::from(times), span)?;
                return Ok(self
                    .power(&base.count(), exponent, span)?
                    .in_unit(Unit::places(places)));
            }
        }
        let (mut setup, zero) = (Vec::new(), Value::integer(0));
        let (base, exponent) =
            (self.share("base", base, &mut setup), self.share("exponent", exponent, &mut setup));
        let mut result = Value::integer(1);
        if high.is_positive() || !low.is_negative() {
            let times = if low.is_negative() {
                self.extreme(false, &exponent, &zero, span)?
            } else {
                exponent.clone()
            };
            let base = self.fraction(&base, &mut setup);
            result = self.fraction_power(&base, &times, span)?;
        }
        if low.is_negative() {
            let times = self.subtract(&zero, &exponent, span)?;
            let times =
                if high.is_positive() { self.extreme(false, &times, &zero, span)? } else { times };
            let inverse = self.reciprocal(&base, &mut setup, base_span)?;
            let inverse = self.fraction_power(&inverse, &times, span)?;
            result = self.fraction_arithmetic(Operator::Multiply, &result, &inverse, span, span)?;
        }
        Ok(result.after(setup))
    }
}

fn not_a_number(value: &Value, span: Span) -> Box<Diagnostic> {
    let mistake = value.mismatch(span, "a number");
    if *value.ty() == Type::Boolean {
        mistake.help("choose a number: `(if condition then 1 else 0)`")
    } else {
        mistake
    }
}

fn checked_places(places: u64, span: Span) -> Checked<u32> {
    u32::try_from(places).ok().filter(|places| *places <= MOST_PLACES).ok_or_else(|| {
        Diagnostic::new(
            "too-wide",
            span,
            format!("this has more than the limit of {MOST_PLACES} decimal places"),
        )
        .help("round a part of it")
    })
}

pub fn never_negative(value: &Value, span: Span) -> Checked<()> {
    if !value.range().low.is_negative() {
        return Ok(());
    }
    Err(Diagnostic::new(
        "may-be-negative",
        span,
        format!("this must not be negative, and it runs {}", value.number_type().span_in_words()),
    )
    .help("guard it with `>= 0`, or add an error whose `when` says `< 0`"))
}

pub fn divisor_mistake(divisor: &Value, span: Span, fault: &str, test: &str) -> Box<Diagnostic> {
    // Of a quotient, only the ranges of the two parts are known, and those would mislead.
    if divisor.unit().is_none() {
        return Diagnostic::new("division-by-zero", span, format!("this divisor may be {fault}"))
            .help(format!(
                "test the whole divisor first, as in `if DIVISOR {test} then ... else ...`"
            ));
    }
    Diagnostic::new(
        "division-by-zero",
        span,
        format!("this divisor may be {fault}: it runs {}", divisor.number_type().span_in_words()),
    )
    .help(format!(
        "rule that out: with an earlier case or an error whose `when` says it is `{test}`, or with a `min` on the input"
    ))
}
