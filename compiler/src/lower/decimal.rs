//! The arithmetic of the language, on decimals and quotients, in terms of integers.

use num_traits::Signed;

use super::quotient::Fraction;
use super::{Builder, Case, Extreme, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::Comparison;
use crate::model::{NumberType, Type, Unit};

const MOST_KEPT_PLACES: u32 = 9000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// The counts of two numbers in one unit.
pub(super) struct Aligned {
    pub unit: Unit,
    pub left: Value,
    pub right: Value,
}

impl Builder {
    /// Both operands are numeric.
    pub fn arithmetic(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        let has_quotient = left.ty().is_quotient() || right.ty().is_quotient();
        match operator {
            Operator::Divide => self.fraction_arithmetic(operator, left, right),
            _ if has_quotient => self.fraction_arithmetic(operator, left, right),
            Operator::Multiply => self.decimal_product(left, right),
            Operator::Add => {
                let Aligned { unit, left, right } = self.align(left, right)?;
                Ok(self.add(&left, &right)?.in_unit(unit))
            }
            Operator::Subtract => {
                let Aligned { unit, left, right } = self.align(left, right)?;
                Ok(self.subtract(&left, &right)?.in_unit(unit))
            }
        }
    }

    fn decimal_product(&mut self, left: &Value, right: &Value) -> Checked<Value> {
        let left_unit = left.ty().as_number().unit;
        let right_unit = right.ty().as_number().unit;
        let unit = Unit::Decimal {
            places: self.allowed_places(u64::from(left_unit.scale() + right_unit.scale()))?,
            shown: left_unit.shown().max(right_unit.shown()),
            as_number: false,
        };
        Ok(self.multiply(&left.count(), &right.count())?.in_unit(unit))
    }

    /// `left mod right`. Both are numeric.
    pub fn remainder(&mut self, left: &Value, right: &Value) -> Checked<Value> {
        left.require_rounded()?;
        right.require_rounded()?;
        let Some(right) = self.at_least(right, 1) else {
            return Err(divisor_mistake(right, "zero or negative", "<= 0"));
        };
        let Aligned { unit, left, right } = self.align(left, &right)?;
        Ok(self.modulo(&left, &right)?.in_unit(unit))
    }

    /// The counts of two decimals, dates or instants, in the finer of their units.
    pub(super) fn align(&mut self, left: &Value, right: &Value) -> Checked<Aligned> {
        let unit = left.unit().zip(right.unit()).and_then(|(left, right)| left.join(right));
        let Some(unit) = unit else {
            let message = format!("{} and {} do not go together", left.ty(), right.ty());
            return Err(Diagnostic::new("wrong-type", self.site, message));
        };
        Ok(Aligned { unit, left: self.count_in(left, unit)?, right: self.count_in(right, unit)? })
    }

    /// The count of a unit that is at least as fine as the value's own. It goes by the value's type
    /// alone: the facts already hold what a refusal in the other operand rules out, and that
    /// operand may not have run yet.
    pub(super) fn count_in(&mut self, value: &Value, unit: Unit) -> Checked<Value> {
        let number = value.ty().as_number();
        if number.unit.scale() == unit.scale() {
            return Ok(value.count());
        }
        let range = number.range_in(unit);
        self.width_for(&range)?;
        Ok(self.convert_value(value, &Type::number(range, unit)).count())
    }

    /// A numeric base to a whole power.
    pub fn raise(&mut self, base: &Value, exponent: &Value) -> Checked<Value> {
        let may_be_negative = exponent.range().low.is_negative();
        let may_be_positive = exponent.range().high.is_positive();
        if !may_be_negative && base.is_whole() {
            return self.power(&base.count(), exponent);
        }
        if let Some(unit) = base.unit()
            && let Some(Ok(times)) = exponent.constant().map(u32::try_from)
        {
            let places = self.allowed_places(u64::from(unit.scale()) * u64::from(times))?;
            return Ok(self.power(&base.count(), exponent)?.in_unit(Unit::places(places)));
        }

        let mut setup = Vec::new();
        let base = self.share("base", base, &mut setup);
        let exponent = self.share("exponent", exponent, &mut setup);
        let zero = Value::integer(0);
        let mut result = Value::integer(1);
        if may_be_positive || !may_be_negative {
            let mut times = exponent.clone();
            if may_be_negative {
                times = self.extreme_count(Extreme::Greatest, &times, &zero)?;
            }
            let base = self.fraction(&base, &mut setup);
            result = self.fraction_power(&base, &times)?;
        }
        if may_be_negative {
            let mut times = self.subtract(&zero, &exponent)?;
            if may_be_positive {
                times = self.extreme_count(Extreme::Greatest, &times, &zero)?;
            }
            let inverse = self.reciprocal(&base, &mut setup)?;
            let inverse = self.fraction_power(&inverse, &times)?;
            result = self.fraction_arithmetic(Operator::Multiply, &result, &inverse)?;
        }
        Ok(result.after(setup))
    }

    /// The size of a numeric value.
    pub fn absolute(&mut self, number: &Value) -> Checked<Value> {
        if let Some(unit) = number.unit() {
            return Ok(self.absolute_count(&number.count())?.in_unit(unit));
        }
        let mut setup = Vec::new();
        let Fraction { over, under } = self.fraction(number, &mut setup);
        Ok(Fraction { over: self.absolute_count(&over)?, under }.value().after(setup))
    }

    /// The lesser or the greater of two values that have an order.
    pub fn extreme(&mut self, extreme: Extreme, left: &Value, right: &Value) -> Checked<Value> {
        if left.unit().is_some() && right.unit().is_some() {
            let Aligned { unit, left, right } = self.align(left, right)?;
            return Ok(self.extreme_count(extreme, &left, &right)?.in_unit(unit));
        }
        let mut setup = Vec::new();
        let left = self.share("left", left, &mut setup);
        let right = self.share("right", right, &mut setup);
        let comparison = match extreme {
            Extreme::Least => Comparison::AtMost,
            Extreme::Greatest => Comparison::AtLeast,
        };
        let condition = self.compare(comparison, &left, &right)?;
        Ok(self.choose(vec![Case { condition, result: left }], right)?.after(setup))
    }

    fn allowed_places(&self, places: u64) -> Checked<u32> {
        u32::try_from(places).ok().filter(|places| *places <= MOST_KEPT_PLACES).ok_or_else(|| {
            let message =
                format!("this has more than the limit of {MOST_KEPT_PLACES} decimal places");
            Diagnostic::new("too-wide", self.site, message).help("round a part of it")
        })
    }
}

impl Value {
    /// The same number, written as its unit says after `change`.
    pub fn respelt(&self, change: impl FnOnce(&mut u32, &mut bool)) -> Checked<Self> {
        let Some(Unit::Decimal { places, mut shown, mut as_number }) = self.unit() else {
            return Err(self.mismatch("a number"));
        };
        change(&mut shown, &mut as_number);
        let unit = Unit::Decimal { places, shown, as_number };
        Ok(self.retyped(NumberType { unit, ..self.ty().as_number().clone() }.into()))
    }
}

pub(super) fn divisor_mistake(divisor: &Value, fault: &str, test: &str) -> Box<Diagnostic> {
    let mistake = |message| Diagnostic::new("division-by-zero", divisor.span(), message);
    match divisor.ty() {
        Type::Number(number) => mistake(format!(
            "this divisor may be {fault}: it runs {}",
            number.span_in_words()
        ))
        .help(format!(
            "rule that out: with an earlier case or an error whose `when` says it is `{test}`, or \
                 with a `min` on the input"
        )),
        // Of a quotient, only the ranges of the two parts are known, and those would mislead.
        _ => mistake(format!("this divisor may be {fault}")).help(format!(
            "test the whole divisor first, as in `if DIVISOR {test} then ... else ...`"
        )),
    }
}
