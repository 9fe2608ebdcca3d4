//! Exact quotients, each an integer over a positive integer: their arithmetic and their powers.

use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::decimal::divisor_mistake;
use super::{Builder, Case, Operator, Value};
use crate::diagnostic::Checked;
use crate::facts::{Condition, Linear};
use crate::ir::{Comparison, Kind, Statement};
use crate::model::{RecordKind, Type, power_of_ten};

/// An integer over a positive integer.
pub struct Fraction {
    pub over: Value,
    pub under: Value,
}

impl Fraction {
    pub fn value(self) -> Value {
        let parts = vec![("0".to_owned(), self.over), ("1".to_owned(), self.under)];
        Value::record(RecordKind::Quotient, parts)
    }

    /// The same in lowest terms, if both parts are constants.
    pub(super) fn reduced(self) -> Self {
        match (self.over.constant(), self.under.constant()) {
            (Some(over), Some(under)) if !under.is_zero() => {
                let common = over.gcd(under);
                Self {
                    over: Value::integer(over / &common),
                    under: Value::integer(under / &common),
                }
            }
            _ => self,
        }
    }
}

/// Two numerators over one denominator, which is the product of `under` and `factor`.
pub(super) struct Common {
    pub left: Value,
    pub right: Value,
    under: Value,
    factor: Value,
}

impl Builder {
    /// Takes a numeric value apart. What must run first goes to `setup`, so that the parts can be
    /// used in any order.
    pub(super) fn fraction(&mut self, value: &Value, setup: &mut Vec<Statement>) -> Fraction {
        if let Type::Number(number) = value.ty() {
            let over = if value.expr.can_refuse() {
                self.bind("number", value, setup)
            } else {
                value.clone()
            };
            let under = Value::integer(power_of_ten(number.unit.scale()));
            return Fraction { over: literal_if_constant(over.count(), setup), under };
        }
        let whole = match &*value.expr.kind {
            Kind::Block(before, result) => {
                setup.extend(before.iter().cloned());
                return self.fraction(&value.with(result.retyped(value.ty().clone())), setup);
            }
            Kind::Record(_) if !value.expr.can_refuse() => value.clone(),
            _ => self.share("quotient", value, setup),
        };
        Fraction { over: self.part_of(&whole, "0", setup), under: self.part_of(&whole, "1", setup) }
    }

    fn part_of(&mut self, quotient: &Value, name: &str, setup: &mut Vec<Statement>) -> Value {
        let Some(ty) = quotient.ty().as_record().field(name) else {
            unreachable!("a quotient has two parts")
        };
        let expr = match &*quotient.expr.kind {
            Kind::Record(parts)
                if let Some((_, part)) = parts.iter().find(|(part, _)| part == name) =>
            {
                part.retyped(ty.clone())
            }
            _ => quotient.expr.field(name, ty),
        };
        let part = Value::new(expr, self.field_symbol(&quotient.symbol, name, ty));
        literal_if_constant(self.refine_type(part), setup)
    }

    /// A numeric value as a quotient.
    pub(super) fn as_quotient(&mut self, value: &Value) -> Value {
        let mut setup = Vec::new();
        self.fraction(value, &mut setup).value().after(setup).at(value.span())
    }

    /// Both operands worked out, where the right can refuse. The facts already hold what that rules
    /// out, so until it has run the left may not be taken apart by them.
    fn past_refusals(
        &mut self,
        left: &Value,
        right: &Value,
        setup: &mut Vec<Statement>,
    ) -> [Value; 2] {
        if !right.expr.can_refuse() {
            return [left.clone(), right.clone()];
        }
        [self.share("left", left, setup), self.share("right", right, setup).at(right.span())]
    }

    pub(super) fn over_one_denominator(
        &mut self,
        left: &Value,
        right: &Value,
        setup: &mut Vec<Statement>,
    ) -> Checked<Common> {
        let [left, right] = self.past_refusals(left, right, setup);
        let left = self.fraction(&left, setup);
        let right = self.fraction(&right, setup);
        let left_under = self.share("divisor", &left.under, setup);
        let right_under = self.share("divisor", &right.under, setup);
        let ratio = Fraction { over: left_under.clone(), under: right_under }.reduced();
        Ok(Common {
            left: self.multiply(&left.over, &ratio.under)?,
            right: self.multiply(&right.over, &ratio.over)?,
            under: left_under,
            factor: ratio.under,
        })
    }

    pub(super) fn fraction_arithmetic(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let result = if let Operator::Add | Operator::Subtract = operator {
            let common = self.over_one_denominator(left, right, &mut setup)?;
            Fraction {
                over: self.arithmetic(operator, &common.left, &common.right)?,
                under: self.multiply(&common.under, &common.factor)?,
            }
        } else {
            let [left, right] = &self.past_refusals(left, right, &mut setup);
            let left = self.fraction(left, &mut setup);
            let right = match operator {
                Operator::Divide => self.reciprocal(right, &mut setup)?,
                _ => self.fraction(right, &mut setup),
            };
            let across = Fraction { over: right.over, under: left.under }.reduced();
            Fraction {
                over: self.multiply(&left.over, &across.over)?,
                under: self.multiply(&across.under, &right.under)?,
            }
        };
        Ok(result.value().after(setup))
    }

    pub(super) fn reciprocal(
        &mut self,
        value: &Value,
        setup: &mut Vec<Statement>,
    ) -> Checked<Fraction> {
        let Fraction { over, under } = self.fraction(value, setup);
        if over.range().low.is_positive() {
            return Ok(Fraction { over: under, under: over });
        }
        if !self.is_nonzero(&over) {
            return Err(divisor_mistake(value, "zero", "== 0"));
        }

        // The sign moves to the top, so that the kernel only ever divides by a positive number.
        let divisor = self.share("divisor", &over, setup);
        let condition = self.compare_counts(Comparison::Less, &divisor, &Value::integer(0))?;
        let sign =
            self.choose(vec![Case { condition, result: Value::integer(-1) }], Value::integer(1))?;
        let size = self.absolute_count(&divisor)?;
        Ok(Fraction { over: self.multiply(&under, &sign)?, under: self.raised_to(&size, 1.into()) })
    }

    /// The exponent is not negative, and can be written twice.
    pub(super) fn fraction_power(&mut self, base: &Fraction, exponent: &Value) -> Checked<Value> {
        let base = Fraction { over: base.over.clone(), under: base.under.clone() }.reduced();
        let over = self.power(&base.over, exponent)?;
        let under = self.power(&base.under, exponent)?;

        // A power stays on its base's side of one, which is what lets an annuity divide by
        // `(1 + rate) ^ n - 1`.
        let at_least =
            |form: &Linear, least: u8| Condition::at_least(form, &Linear::constant(least));
        let base_rise = base.over.linear().minus(base.under.linear());
        let power_rise = over.linear().minus(under.linear());
        let sides =
            [(base_rise.clone(), power_rise.clone()), (base_rise.negated(), power_rise.negated())];
        for (base_gap, power_gap) in sides {
            if self.knowledge.never_negative(&base_gap)
                && self.knowledge.never_negative(base.over.linear())
            {
                self.knowledge.define_at_least(&power_gap, &Linear::constant(0));
            }
            let is_strict = at_least(&base_gap, 1)
                .and(at_least(exponent.linear(), 1))
                .and(at_least(base.over.linear(), 0));
            self.knowledge.learn(&is_strict.negated().or(at_least(&power_gap, 1)));
        }
        Ok(Fraction { over, under }.value())
    }
}

/// A constant part may cancel against another, so the proof that it is constant is watched here.
fn literal_if_constant(part: Value, setup: &mut Vec<Statement>) -> Value {
    let Some(constant) = part.constant().filter(|_| part.literal().is_none()) else { return part };
    let literal = Value::integer(constant.clone());
    if !part.expr.is_fixed() {
        let same_width = literal.expr.cast(part.ty().as_number().width);
        let is_equal = Kind::Compare(Comparison::Equal, part.expr.clone(), same_width);
        setup.push(Statement::Expect(is_equal.of(Type::Boolean)));
    }
    literal
}
