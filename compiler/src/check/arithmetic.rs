//! The arithmetic operators on decimals, exact quotients, dates and instants, in terms of integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::Checker;
use super::integer::checked_width;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Kind, Statement};
use crate::model::{NumberType, Range, RecordKind, Type, Unit, calendar, power_of_ten};
use crate::source::Span;
use crate::syntax::ast::{self, Comparison, Operator};

const SECONDS: Unit = Unit::places(9);
const MOST_PLACES: u32 = 9000;

/// An integer over a positive integer.
pub struct Fraction {
    pub over: Value,
    pub under: Value,
}

impl Fraction {
    pub fn value(self) -> Value {
        Value::record(RecordKind::Quotient, &[("0".to_owned(), self.over), ("1".to_owned(), self.under)])
    }
}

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
        if value.is_numeric() { Ok(value) } else { Err(value.mismatch(syntax.span, "a number")) }
    }

    pub(super) fn whole(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        if value.is_whole() { Ok(value.count()) } else { Err(value.mismatch(syntax.span, "a whole number")) }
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
        if let (Some(unit @ (Unit::Date | Unit::Instant)), Operator::Add | Operator::Subtract) = (left.unit(), operator)
        {
            return self.calendar_arithmetic(operator, &left, unit, right_syntax, span);
        }
        if !left.is_numeric() {
            let mistake = left.mismatch(left_syntax.span, "a number");
            return Err(if left.ty().length().is_some() {
                mistake.help("join with concat(a, b), or with holes: \"{a}{b}\"")
            } else {
                mistake
            });
        }
        if operator == Operator::Power {
            let exponent = self.numeric(right_syntax)?;
            if !exponent.is_whole() {
                return Err(exponent
                    .mismatch(right_syntax.span, "a whole number")
                    .help("for a fractional power take a root, as in round(root(x, 12), 6, half_even)"));
            }
            return self.raise(&left, &exponent.count(), [left_syntax.span, right_syntax.span], span);
        }
        let right = self.numeric(right_syntax)?;
        if operator == Operator::Modulo {
            let (left, right) = (left.storable(left_syntax.span)?, right.storable(right_syntax.span)?);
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
                places: checked_places(units.iter().map(|unit| u64::from(unit.scale())).sum(), span)?,
                shown,
                as_number: false,
            };
            return Ok(self.multiply(&left.count(), &right.count(), span)?.in_unit(unit));
        }
        let (unit, left, right) = self.aligned(left, right, span)?;
        let result =
            if operator == Operator::Add { self.add(&left, &right, span) } else { self.subtract(&left, &right, span) };
        Ok(result?.in_unit(unit))
    }

    /// The counts of two decimals, dates or instants, in the finer of their units.
    pub(super) fn aligned(&mut self, left: &Value, right: &Value, span: Span) -> Checked<(Unit, Value, Value)> {
        let unit = left.unit().zip(right.unit()).and_then(|(left, right)| left.join(right));
        let unit = unit.ok_or_else(|| {
            Diagnostic::new("wrong-type", span, format!("{} and {} do not go together", left.ty(), right.ty()))
        })?;
        Ok((unit, self.count_in(left, unit, span)?, self.count_in(right, unit, span)?))
    }

    /// The count of a unit that is at least as fine as the value's own. It goes by the value's type alone: the facts
    /// already hold what a refusal in the other operand rules out, and that operand may not have run yet.
    fn count_in(&mut self, value: &Value, unit: Unit, span: Span) -> Checked<Value> {
        let number = value.number_type();
        if number.unit.scale() == unit.scale() {
            return Ok(value.count());
        }
        let range = number.range_in(unit);
        checked_width(&range, span)?;
        Ok(self.converted(value, &Type::number(range, unit)).count())
    }

    fn calendar_arithmetic(
        &mut self,
        operator: Operator,
        moment: &Value,
        unit: Unit,
        other: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let (step, steps) = if unit == Unit::Date {
            (Unit::WHOLE, "a whole number of days")
        } else {
            (SECONDS, "seconds, with up to 9 places")
        };
        let right = self.expression(other)?;
        if operator == Operator::Subtract && right.unit() == Some(unit) {
            return Ok(self.subtract(&moment.count(), &right.count(), span)?.in_unit(step));
        }
        if !matches!(right.unit(), Some(Unit::Decimal { places, .. }) if places <= step.scale()) {
            return Err(right.mismatch(other.span, steps));
        }
        let count = self.decimal_arithmetic(operator, &moment.count().in_unit(step), &right, span)?.count();
        self.moment(&count, unit, span)
    }

    /// The date or instant with this count, which may lie outside the calendar.
    pub(super) fn moment(&mut self, count: &Value, unit: Unit, span: Span) -> Checked<Value> {
        let limits = NumberType::new(calendar::limits(unit).unwrap_or_else(|| count.range()), unit);
        let doubt = Diagnostic::new(
            "may-not-fit",
            span,
            format!("this may lie outside the calendar, which runs {}", limits.span_in_words()),
        )
        .help(if unit == Unit::Date {
            "bound the input with `min` and `max`, or add `otherwise refuse CODE`"
        } else {
            "add `otherwise refuse CODE`"
        });
        self.restrict(count, &limits, Vec::new(), Value::boolean(true), doubt)
    }

    /// Takes a number apart. What must run first goes to `setup`, so that the parts can be used in any order.
    pub(super) fn fraction(&mut self, value: &Value, setup: &mut Vec<Statement>) -> Fraction {
        let Type::Record(record) = value.ty() else {
            let over = if value.expr.can_refuse() { self.bind("number", value, setup) } else { value.clone() };
            return Fraction {
                over: over.count(),
                under: Value::integer(power_of_ten(value.number_type().unit.scale())),
            };
        };
        let whole = match &*value.expr.kind {
            Kind::Block(before, result) => {
                setup.extend(before.iter().cloned());
                return self.fraction(&value.with(result.retyped(value.ty().clone())), setup);
            }
            Kind::Record(_) if !value.expr.can_refuse() => value.clone(),
            _ => self.share("quotient", value, setup),
        };
        let [over, under] = ["0", "1"].map(|name| {
            let ty = record.field(name).unwrap_or(&Type::Never);
            let expr = match &*whole.expr.kind {
                Kind::Record(parts) if let Some((_, part)) = parts.iter().find(|(part, _)| part == name) => {
                    part.retyped(ty.clone())
                }
                _ => whole.expr.project(name, ty),
            };
            let part = Value::new(expr, self.field_symbol(&value.symbol, name, ty));
            part.constant().map_or_else(|| self.narrowed(part), Value::integer)
        });
        Fraction { over, under }
    }

    pub(super) fn quotient_of(&mut self, value: &Value) -> Value {
        let mut setup = Vec::new();
        self.fraction(value, &mut setup).value().after(setup)
    }

    /// Two numerators over one denominator, and two factors of that denominator.
    pub(super) fn over_one_denominator(
        &mut self,
        left: &Value,
        right: &Value,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Checked<[Value; 4]> {
        let (left, right) = (self.fraction(left, setup), self.fraction(right, setup));
        let (left_under, right_under) =
            (self.share("divisor", &left.under, setup), self.share("divisor", &right.under, setup));
        let [to_right, to_left] = without_common_factor(&left_under, &right_under);
        Ok([
            self.multiply(&left.over, &to_left, span)?,
            self.multiply(&right.over, &to_right, span)?,
            left_under,
            to_left,
        ])
    }

    fn fraction_arithmetic(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        right_span: Span,
        span: Span,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let result = if let Operator::Add | Operator::Subtract = operator {
            let [left, right, under, factor] = self.over_one_denominator(left, right, &mut setup, span)?;
            Fraction {
                over: self.decimal_arithmetic(operator, &left, &right, span)?,
                under: self.multiply(&under, &factor, span)?,
            }
        } else {
            let left = self.fraction(left, &mut setup);
            let right = if operator == Operator::Divide {
                self.reciprocal(right, &mut setup, right_span)?
            } else {
                self.fraction(right, &mut setup)
            };
            let [factor, under] = without_common_factor(&right.over, &left.under);
            Fraction {
                over: self.multiply(&left.over, &factor, span)?,
                under: self.multiply(&under, &right.under, span)?,
            }
        };
        Ok(result.value().after(setup))
    }

    fn reciprocal(&mut self, value: &Value, setup: &mut Vec<Statement>, span: Span) -> Checked<Fraction> {
        let Fraction { over, under } = self.fraction(value, setup);
        if over.range().low.is_positive() {
            return Ok(Fraction { over: under, under: over });
        }
        if !self.is_nonzero(&over) {
            return Err(divisor_mistake(value, span, "zero", "== 0"));
        }
        // The sign moves to the top, so that the kernel only ever divides by a positive number.
        let divisor = self.share("divisor", &over, setup);
        let negative = self.compare_counts(Comparison::Less, &divisor, &Value::integer(0), span)?;
        let sign = self.choose(vec![(negative, Value::integer(-1), span)], (Value::integer(1), span))?;
        let size = self.absolute(&divisor, span)?;
        let nonzero = NumberType { range: Range::new(1, size.range().high.max(1.into())), ..size.number_type() };
        Ok(Fraction {
            over: self.multiply(&under, &sign, span)?,
            under: self.opaque(size.expr.retyped(Type::Number(nonzero))),
        })
    }

    fn raise(
        &mut self,
        base: &Value,
        exponent: &Value,
        [base_span, exponent_span]: [Span; 2],
        span: Span,
    ) -> Checked<Value> {
        let negative = exponent.constant().filter(Signed::is_negative);
        if negative.is_none() {
            never_negative(exponent, exponent_span).map_err(|mistake| {
                mistake.help("for a negative power write `1 / x ^ n`; otherwise guard it with `>= 0`")
            })?;
            if base.is_whole() {
                return self.power(&base.count(), exponent, span);
            }
            if let (Some(unit), Some(Ok(times))) = (base.unit(), exponent.constant().map(u32::try_from)) {
                let places = checked_places(u64::from(unit.scale()) * u64::from(times), span)?;
                return Ok(self.power(&base.count(), exponent, span)?.in_unit(Unit::places(places)));
            }
        }
        let mut setup = Vec::new();
        let (base, exponent) = match negative {
            Some(negative) => (self.reciprocal(base, &mut setup, base_span)?, Value::integer(-negative)),
            None => (self.fraction(base, &mut setup), self.share("exponent", exponent, &mut setup)),
        };
        Ok(Fraction {
            over: self.power(&base.over, &exponent, span)?,
            under: self.power(&base.under, &exponent, span)?,
        }
        .value()
        .after(setup))
    }
}

/// Two integers with their common factor taken out, if both are constants.
pub fn without_common_factor(left: &Value, right: &Value) -> [Value; 2] {
    match left.constant().zip(right.constant()) {
        Some((left, right)) if right != BigInt::ZERO => {
            let common = left.gcd(&right);
            [left, right].map(|constant| Value::integer(constant / &common))
        }
        _ => [left.clone(), right.clone()],
    }
}

fn checked_places(places: u64, span: Span) -> Checked<u32> {
    u32::try_from(places).ok().filter(|places| *places <= MOST_PLACES).ok_or_else(|| {
        Diagnostic::new("too-wide", span, format!("this has more than the limit of {MOST_PLACES} decimal places"))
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

fn divisor_mistake(divisor: &Value, span: Span, fault: &str, test: &str) -> Box<Diagnostic> {
    // Of a quotient, only the ranges of the two parts are known, and those would mislead.
    if divisor.unit().is_none() {
        return Diagnostic::new("division-by-zero", span, format!("this divisor may be {fault}"))
            .help(format!("test the whole divisor first, as in `if DIVISOR {test} then ... else ...`"));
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
