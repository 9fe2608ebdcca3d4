//! Exact quotients, each an integer over a positive integer: arithmetic, powers, and sums over a
//! list.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::Checker;
use super::arithmetic::divisor_mistake;
use super::integer::{Mode, checked_width};
use super::iteration::Iteration;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Term};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{NumberType, Range, RecordKind, Type, Unit, Width, power_of_ten};
use crate::source::Span;
use crate::syntax::ast::{Comparison, Operator};

/// An integer over a positive integer.
pub struct Fraction {
    pub over: Value,
    pub under: Value,
}

impl Fraction {
    pub fn value(self) -> Value {
        Value::record(
            RecordKind::Quotient,
            &[("0".to_owned(), self.over), ("1".to_owned(), self.under)],
        )
    }
}

/// What bounds a sum of quotients.
pub struct Summand {
    /// The whole numbers around each item.
    range: Range,
    /// No least common multiple of the items' divisors is greater.
    common_divisor: BigInt,
}

impl Checker<'_> {
    /// Takes a number apart. What must run first goes to `setup`, so that the parts can be used in
    /// any order.
    pub(super) fn fraction(&mut self, value: &Value, setup: &mut Vec<Statement>) -> Fraction {
        let Type::Record(record) = value.ty() else {
            let over = if value.expr.can_refuse() {
                self.bind("number", value, setup)
            } else {
                value.clone()
            };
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
                Kind::Record(parts)
                    if let Some((_, part)) = parts.iter().find(|(part, _)| part == name) =>
                {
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

    pub(super) fn fraction_arithmetic(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        right_span: Span,
        span: Span,
    ) -> Checked<Value> {
        let mut setup = Vec::new();
        let result = if let Operator::Add | Operator::Subtract = operator {
            let [left, right, under, factor] =
                self.over_one_denominator(left, right, &mut setup, span)?;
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

    pub(super) fn reciprocal(
        &mut self,
        value: &Value,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Checked<Fraction> {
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
        let sign =
            self.choose(vec![(negative, Value::integer(-1), span)], (Value::integer(1), span))?;
        let size = self.absolute(&divisor, span)?;
        let nonzero = NumberType {
            range: Range::new(1, size.range().high.max(1.into())),
            ..size.number_type()
        };
        Ok(Fraction {
            over: self.multiply(&under, &sign, span)?,
            under: self.opaque(size.expr.retyped(Type::Number(nonzero))),
        })
    }

    /// The exponent is not negative, and can be written twice.
    pub(super) fn fraction_power(
        &mut self,
        base: &Fraction,
        exponent: &Value,
        span: Span,
    ) -> Checked<Value> {
        let [base_over, base_under] = without_common_factor(&base.over, &base.under);
        let (over, under) =
            (self.power(&base_over, exponent, span)?, self.power(&base_under, exponent, span)?);
        // A power stays on its base's side of one, which is what lets an annuity divide by `(1 +
        // rate) ^ n - 1`.
        let at_least =
            |form: &Linear, least: u8| Condition::at_least(form, &Linear::constant(least));
        let (rise, risen) =
            (base_over.linear().minus(base_under.linear()), over.linear().minus(under.linear()));
        for (side, result) in [(rise.clone(), risen.clone()), (rise.negated(), risen.negated())] {
            if self.knowledge.never_negative(&side)
                && self.knowledge.never_negative(base_over.linear())
            {
                self.knowledge.define(result.clone());
            }
            let is_strict = at_least(&side, 1)
                .and(at_least(exponent.linear(), 1))
                .and(at_least(base_over.linear(), 0));
            let _reached = self.knowledge.assume(&is_strict.negated().or(at_least(&result, 1)));
        }
        Ok(Fraction { over, under }.value())
    }

    /// Call it where the item is worked out. Terms up to `before` were made outside that loop.
    pub(super) fn summand(
        &mut self,
        item: &Value,
        count: u64,
        before: Term,
        span: Span,
    ) -> Checked<Summand> {
        let Fraction { over, under } = self.fraction(item, &mut Vec::new());
        let range = self.divide(&over, &under, &Mode::Floor, span)?.range();
        let range = range.hull(&self.divide(&over, &under, &Mode::Ceil, span)?.range());
        let common_divisor = self.common_multiple(under.linear(), count, before);
        let common_divisor =
            common_divisor.or_else(|| any_common_multiple(&under.range().high, count));
        let common_divisor = common_divisor.ok_or_else(|| {
            let limit = Width::MAX_BITS;
            Diagnostic::new(
                "too-wide",
                span,
                format!("this sum's divisor can need more than the limit of {limit} bits"),
            )
            .help("give the list a `max`, or round each item")
        })?;
        Ok(Summand { range, common_divisor })
    }

    /// A bound on the least common multiple of the values that `form` takes over `count` items.
    fn common_multiple(&self, form: &Linear, count: u64, before: Term) -> Option<BigInt> {
        let largest =
            |form: &Linear| self.knowledge.range(form).map(|range| range.largest_magnitude());
        if self.terms.is_fixed(form, before) {
            return largest(form);
        }
        let by_its_parts = || {
            let (term, factor) = form.as_multiple()?;
            let multiple = match (self.terms.factors(term), self.terms.power(term)) {
                (Some([left, right]), _) => {
                    self.common_multiple(left, count, before)?
                        * self.common_multiple(right, count, before)?
                }
                (_, Some([base, exponent])) if self.terms.is_fixed(base, before) => {
                    bounded_power(&largest(base)?.max(BigInt::one()), &largest(exponent)?)?
                }
                _ => any_common_multiple(&largest(&Linear::term(term))?, count)?,
            };
            Some(multiple * factor.abs())
        };
        by_its_parts()
            .into_iter()
            .chain(largest(form).and_then(|most| any_common_multiple(&most, count)))
            .min()
    }

    pub(super) fn sum_of_quotients(
        &mut self,
        iteration: Iteration,
        item: &Value,
        Summand { range, common_divisor }: Summand,
        span: Span,
    ) -> Checked<Value> {
        let most = range.hull(&Range::point(0)).times(&iteration.count.max.into());
        let (overs, unders) = (most.times(&common_divisor), Range::new(1, common_divisor));
        let width = checked_width(&overs.hull(&unders), span)?;
        let parts = [("0", overs), ("1", unders)].map(|(name, range)| {
            (name.to_owned(), Type::Number(NumberType { range, width, unit: Unit::WHOLE }))
        });
        let (total, ty) =
            (self.variable("total"), Type::record(RecordKind::Quotient, parts.into()));
        let zero = Fraction { over: Value::integer(0), under: Value::integer(1) }.value();
        let added =
            Kind::Runtime("numeric::add_quotient", vec![total.of(ty.clone()), item.expr.clone()])
                .of(ty.clone());
        let mut statements =
            vec![Statement::LetMutable(total.clone(), self.convert(&zero.expr, &ty))];
        statements.extend(iteration.around(vec![Statement::Assign(total.clone(), added)]));
        Ok(self.opaque(Expr::block(statements, total.of(ty))))
    }
}

/// For `count` numbers up to `largest`. That of all of them is below `3^largest` (Hanson, 1972).
fn any_common_multiple(largest: &BigInt, count: u64) -> Option<BigInt> {
    bounded_power(largest, &count.max(1).into())
        .into_iter()
        .chain(bounded_power(&3.into(), largest))
        .min()
}

fn bounded_power(base: &BigInt, exponent: &BigInt) -> Option<BigInt> {
    let fits =
        |exponent: &u32| u64::from(*exponent) * base.bits().saturating_sub(1) <= Width::MAX_BITS;
    u32::try_from(exponent).ok().filter(fits).map(|exponent| base.pow(exponent))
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
