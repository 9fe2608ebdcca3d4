//! Arithmetic on integers, to which decimals, quotients and dates all come down. Each operation
//! runs in the narrowest width that holds its operands and its result.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{Builder, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Operation, Symbol};
use crate::ir::{Arithmetic, Builtin, Division, Expr, Kind, Rounding, RoundingRule};
use crate::model::{NumberType, Range, Width};

/// Which of several values is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

/// What is known of an operation's result before it is built.
struct Outcome {
    form: Linear,
    range: Range,
}

impl Builder {
    /// The width that holds a range, if there is one.
    pub fn width_for(&mut self, range: &Range) -> Checked<Width> {
        let width = Width::of(range);
        self.spend((width.bits / 64) as usize);
        if width.bits <= Width::MAX_BITS { Ok(width) } else { Err(self.too_wide()) }
    }

    fn too_wide(&self) -> Box<Diagnostic> {
        let message = format!("this can need more than the limit of {} bits", Width::MAX_BITS);
        Diagnostic::new("too-wide", self.site, message).help(
            "bound what goes into it: give an input a `max`, or write `x as TYPE otherwise refuse CODE`",
        )
    }

    /// `build` gets the operands in the operation's width. Only literals are folded, so that every
    /// other range stays open to being checked when it runs.
    fn operate<const N: usize>(
        &mut self,
        operands: [&Value; N],
        outcome: Outcome,
        build: impl FnOnce([Expr; N]) -> Kind,
    ) -> Checked<Value> {
        let range = self.knowledge.refine(&outcome.form, &outcome.range);
        let all = operands.iter().fold(range.clone(), |all, operand| all.hull(operand.range()));
        let width = self.width_for(&all)?;
        let kind = build(operands.map(|operand| operand.expr.cast(width)));
        if let Some(value) = range.constant().filter(|_| has_only_literals(&kind)) {
            return Ok(Value::integer(value.clone()));
        }

        let symbol = Symbol::Number(self.bounded_sum(outcome.form, &range));
        let own_width = Width::of(&range);
        Ok(Value::new(kind.of(NumberType::whole(range, width).into()).cast(own_width), symbol))
    }

    fn arithmetic_on(
        &mut self,
        operation: Arithmetic,
        operands: [&Value; 2],
        outcome: Outcome,
    ) -> Checked<Value> {
        self.operate(operands, outcome, |[left, right]| Kind::Arithmetic(operation, left, right))
    }

    /// A result that is not a sum of its operands, and so gets a term of its own.
    fn new_term(&mut self, operation: Operation, operands: &[&Value], range: Range) -> Outcome {
        let symbols: Vec<_> = operands.iter().map(|operand| &operand.symbol).collect();
        let term = self.terms.of(operation, &symbols);
        self.knowledge.bound(term, &range);
        Outcome { form: Linear::term(term), range }
    }

    pub(super) fn is_nonzero(&mut self, value: &Value) -> bool {
        !value.range().has_zero() || self.proves(&Condition::nonzero(value.linear()))
    }

    /// For a result that is zero only where one of `factors` is, so that it can be a divisor where
    /// they can.
    fn inherit_nonzero(&mut self, factors: &[&Value], result: &Outcome) {
        if result.range.has_zero() && factors.iter().all(|factor| self.is_nonzero(factor)) {
            self.knowledge.learn(&Condition::nonzero(&result.form));
        }
    }

    pub fn add(&mut self, left: &Value, right: &Value) -> Checked<Value> {
        let form = left.linear().plus(right.linear());
        let range = left.range().combine(right.range(), |left, right| left + right);
        self.arithmetic_on(Arithmetic::Add, [left, right], Outcome { form, range })
    }

    pub fn subtract(&mut self, left: &Value, right: &Value) -> Checked<Value> {
        let form = left.linear().minus(right.linear());
        let range = left.range().combine(right.range(), |left, right| left - right);
        self.arithmetic_on(Arithmetic::Subtract, [left, right], Outcome { form, range })
    }

    pub fn multiply(&mut self, left: &Value, right: &Value) -> Checked<Value> {
        if right.literal().is_some_and(One::is_one) {
            return Ok(left.clone());
        }
        if left.literal().is_some_and(One::is_one) {
            return Ok(right.clone());
        }
        let range = left.range().combine(right.range(), |left, right| left * right);
        let outcome = match (left.linear().as_constant(), right.linear().as_constant()) {
            (Some(factor), _) => Outcome { form: right.linear().times(factor), range },
            (_, Some(factor)) => Outcome { form: left.linear().times(factor), range },
            (None, None) => self.product_of_unknowns(left, right, range),
        };
        self.arithmetic_on(Arithmetic::Multiply, [left, right], outcome)
    }

    fn product_of_unknowns(&mut self, left: &Value, right: &Value, mut range: Range) -> Outcome {
        if left.symbol == right.symbol {
            range.low = range.low.max(BigInt::ZERO);
        }
        let term = self.terms.product(left.linear(), right.linear());
        self.knowledge.bound(term, &range);
        let product = Outcome { form: Linear::term(term), range };

        for (base, factor) in [(left, right.range()), (right, left.range())] {
            if !base.range().low.is_negative() {
                self.knowledge.define_at_least(&base.linear().times(&factor.high), &product.form);
                self.knowledge.define_at_least(&product.form, &base.linear().times(&factor.low));
            }
        }
        self.inherit_nonzero(&[left, right], &product);
        product
    }

    /// The divisor is positive.
    pub fn divide(
        &mut self,
        dividend: &Value,
        divisor: &Value,
        rounding: Rounding,
    ) -> Checked<Value> {
        self.divide_by_rule(dividend, divisor, RoundingRule::always(rounding), None)
    }

    pub(super) fn divide_by_rule(
        &mut self,
        dividend: &Value,
        divisor: &Value,
        rounding: RoundingRule,
        explained_places: Option<u32>,
    ) -> Checked<Value> {
        if divisor.literal().is_some_and(One::is_one) {
            return Ok(dividend.clone());
        }
        let floors = dividend.range().combine(divisor.range(), Integer::div_floor);
        let ceilings = dividend.range().combine(divisor.range(), Integer::div_ceil);
        let quotient = if rounding.is_always(Rounding::Floor) {
            self.new_term(Operation::Floor, &[dividend, divisor], floors)
        } else if rounding.is_always(Rounding::Ceil) {
            self.new_term(Operation::Ceil, &[dividend, divisor], ceilings)
        } else {
            let term = self.terms.fresh();
            let range = floors.hull(&ceilings);
            self.knowledge.bound(term, &range);
            Outcome { form: Linear::term(term), range }
        };
        self.relate_quotient(&quotient.form, dividend, divisor, &rounding);

        self.operate([dividend, divisor], quotient, |[dividend, divisor]| {
            Kind::Divide(Box::new(Division { dividend, divisor, rounding, explained_places }))
        })
    }

    fn relate_quotient(
        &mut self,
        quotient: &Linear,
        dividend: &Value,
        divisor: &Value,
        rounding: &RoundingRule,
    ) {
        let whole = dividend.linear();
        if let Some(divisor) = divisor.linear().as_constant() {
            let multiple = quotient.times(divisor);
            let slack_unless =
                |exact| if rounding.is_always(exact) { BigInt::ZERO } else { divisor - 1_u8 };
            self.knowledge.define_at_least(&whole.offset(slack_unless(Rounding::Floor)), &multiple);
            self.knowledge.define_at_least(&multiple.offset(slack_unless(Rounding::Ceil)), whole);
            return;
        }
        if dividend.range().low.is_negative() {
            return;
        }
        self.knowledge.define_at_least(whole, quotient);

        // A share of an amount is no more than the amount.
        let factors = whole.as_term().and_then(|product| self.terms.factors(product));
        let Some([first, second]) = factors else { return };
        for (amount, share) in [(first, second), (second, first)] {
            let rest = divisor.linear().minus(share);
            if self.knowledge.never_negative(amount) && self.knowledge.never_negative(&rest) {
                self.knowledge.define_at_least(amount, quotient);
            }
        }
    }

    /// The divisor is positive.
    pub(super) fn modulo(&mut self, dividend: &Value, divisor: &Value) -> Checked<Value> {
        let range = match (dividend.range().constant(), divisor.range().constant()) {
            (Some(dividend), Some(divisor)) => Range::point(dividend.mod_floor(divisor)),
            _ => Range::new(0, &divisor.range().high - 1),
        };
        let operation = Operation::Arithmetic(Arithmetic::Modulo);
        let remainder = self.new_term(operation, &[dividend, divisor], range);
        self.knowledge.define_at_least(&divisor.linear().offset(-1), &remainder.form);
        if !dividend.range().low.is_negative() {
            self.knowledge.define_at_least(dividend.linear(), &remainder.form);
        }
        self.arithmetic_on(Arithmetic::Modulo, [dividend, divisor], remainder)
    }

    /// The exponent is not negative.
    pub fn power(&mut self, base: &Value, exponent: &Value) -> Checked<Value> {
        let range =
            range_of_powers(base.range(), exponent.range()).ok_or_else(|| self.too_wide())?;
        self.width_for(&range)?;
        let power = self.new_term(Operation::Builtin(Builtin::Power), &[base, exponent], range);
        self.inherit_nonzero(&[base], &power);
        let exponent = exponent.expr.cast(Width::U64);
        self.operate([base], power, |[base]| Kind::Builtin(Builtin::Power, vec![base, exponent]))
    }

    pub(super) fn extreme_count(
        &mut self,
        extreme: Extreme,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        let (operation, pick): (_, fn(BigInt, BigInt) -> BigInt) = match extreme {
            Extreme::Least => (Arithmetic::Least, Ord::min),
            Extreme::Greatest => (Arithmetic::Greatest, Ord::max),
        };
        let range =
            left.range().combine(right.range(), |left, right| pick(left.clone(), right.clone()));
        let result = self.new_term(Operation::Arithmetic(operation), &[left, right], range);
        for operand in [left.linear(), right.linear()] {
            // Assumed and not only defined, so that a guard on the result also bounds the operands.
            self.knowledge.learn(&match extreme {
                Extreme::Least => Condition::at_least(operand, &result.form),
                Extreme::Greatest => Condition::at_least(&result.form, operand),
            });
        }
        self.arithmetic_on(operation, [left, right], result)
    }

    pub(super) fn absolute_count(&mut self, value: &Value) -> Checked<Value> {
        let range = value.range();
        if !range.low.is_negative() {
            return Ok(value.clone());
        }
        let range = Range::new((-&range.high).max(BigInt::ZERO), range.largest_magnitude());
        let size = self.new_term(Operation::Builtin(Builtin::Absolute), &[value], range);
        self.knowledge.define_at_least(&size.form, value.linear());
        self.knowledge.define_at_least(&size.form, &value.linear().negated());
        self.inherit_nonzero(&[value], &size);
        self.operate([value], size, |[value]| Kind::Builtin(Builtin::Absolute, vec![value]))
    }

    /// One of the three operations on bits. Neither operand is negative.
    pub fn bitwise(
        &mut self,
        operation: Arithmetic,
        left: &Value,
        right: &Value,
    ) -> Checked<Value> {
        let left_high = &left.range().high;
        let right_high = &right.range().high;
        let range = match (operation, left.range().constant().zip(right.range().constant())) {
            (Arithmetic::BitAnd, Some((left, right))) => Range::point(left & right),
            (Arithmetic::BitOr, Some((left, right))) => Range::point(left | right),
            (_, Some((left, right))) => Range::point(left ^ right),
            (Arithmetic::BitAnd, None) => Range::new(0, left_high.min(right_high).clone()),
            (_, None) => Range::new(0, (BigInt::one() << left_high.max(right_high).bits()) - 1),
        };
        let result = self.new_term(Operation::Arithmetic(operation), &[left, right], range);
        self.arithmetic_on(operation, [left, right], result)
    }

    /// The value, which must not be negative.
    pub fn require_natural(&mut self, value: &Value) -> Checked<Value> {
        self.at_least(value, 0).ok_or_else(|| {
            let span = value.ty().as_number().span_in_words();
            let message = format!("this must not be negative, and it runs {span}");
            Diagnostic::new("may-be-negative", value.span(), message)
                .help("guard it with `>= 0`, or add an error whose `when` says `< 0`")
        })
    }

    /// The value, if its count is at least `least`.
    pub(super) fn at_least(&mut self, value: &Value, least: u8) -> Option<Value> {
        let least = BigInt::from(least);
        if value.range().low >= least {
            return Some(value.clone());
        }
        self.is_unreached.then(|| self.raised_to(value, least))
    }

    /// A number that is known to be at least `least`, though its range does not show it.
    pub(super) fn raised_to(&mut self, value: &Value, least: BigInt) -> Value {
        let number = value.ty().as_number();
        let range = Range::new(least.clone(), number.range.high.clone().max(least));
        self.opaque(value.expr.retyped(NumberType { range, ..*number }.into()))
    }
}

fn has_only_literals(kind: &Kind) -> bool {
    match kind {
        Kind::Arithmetic(_, left, right) => left.is_literal() && right.is_literal(),
        Kind::Divide(division) => division.dividend.is_literal() && division.divisor.is_literal(),
        Kind::Builtin(_, arguments) => arguments.iter().all(Expr::is_literal),
        _ => false,
    }
}

/// `None` if a power could be too wide even to work out.
fn range_of_powers(bases: &Range, exponents: &Range) -> Option<Range> {
    let least = u32::try_from(&exponents.low).ok()?;
    let most = u32::try_from(&exponents.high).ok()?;
    let bits_a_step = bases.largest_magnitude().bits().saturating_sub(1);
    if u64::from(most) * bits_a_step > Width::MAX_BITS {
        return None;
    }

    let largest = bases.largest_magnitude().pow(most);
    let is_fixed = least == most;
    if is_fixed && (most % 2 == 1 || bases.constant().is_some()) {
        return Some(Range::new(bases.low.pow(most), bases.high.pow(most)));
    }
    if bases.low.is_positive() {
        return Some(Range::new(bases.low.pow(least), largest));
    }
    let largest = largest.max(BigInt::one());
    let lowest = if bases.low.is_zero() || is_fixed { BigInt::ZERO } else { -&largest };
    Some(Range::new(lowest, largest))
}
