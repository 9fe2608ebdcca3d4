//! Arithmetic on integers, to which decimals, quotients and dates all come down. Each operation
//! works out the range of its result, runs in the narrowest width that holds the operands and the
//! result, and tells the facts what it did.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Checker;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol, Term};
use crate::model::ir::{Expr, Kind};
use crate::model::{NumberType, Range, Type, Unit, Width};
use crate::source::Span;

pub fn checked_width(range: &Range, span: Span) -> Checked<Width> {
    Some(Width::of(range))
        .filter(|width| width.bits <= Width::MAX_BITS)
        .ok_or_else(|| too_wide(span))
}

fn too_wide(span: Span) -> Box<Diagnostic> {
    Diagnostic::new("too-wide", span, format!("this can need more than the limit of {} bits", Width::MAX_BITS))
        .help("bound what goes into it: give an input a `max`, or write `x as TYPE otherwise refuse CODE`")
}

/// How a quotient is rounded, as far as its range depends on that.
#[derive(Clone)]
pub enum Mode {
    Floor,
    Ceil,
    /// Any other, as a `Rounding` of the kernel's. It cannot refuse, so it may be dropped.
    Either(Expr),
}

impl Value {
    pub fn count(&self) -> Self {
        self.with(self.expr.count())
    }

    pub fn in_unit(&self, unit: Unit) -> Self {
        self.with(self.expr.in_unit(unit))
    }

    fn literal(&self) -> Option<&BigInt> {
        if let Kind::Number(value) = &*self.expr.kind { Some(value) } else { None }
    }
}

impl Checker<'_> {
    /// `apply` gets the operands in the operation's width.
    fn operate(
        &mut self,
        operands: &[&Value],
        form: Linear,
        range: &Range,
        span: Span,
        apply: impl FnOnce(Vec<Expr>) -> Kind,
    ) -> Checked<Value> {
        let range = self.knowledge.narrow(&form, range);
        let width = checked_width(
            &operands.iter().fold(range.clone(), |all, operand| all.hull(&operand.range())),
            span,
        )?;
        let operation = apply(operands.iter().map(|operand| operand.expr.cast(width)).collect());
        let expr = operation
            .of(Type::Number(NumberType { range: range.clone(), width, unit: Unit::WHOLE }))
            .cast(Width::of(&range));
        if let Some(value) = range.constant().filter(|_| !expr.can_refuse()) {
            return Ok(Value::integer(value.clone()));
        }
        Ok(Value::new(expr, Symbol::Number(self.bounded_sum(form, &range))))
    }

    fn infix(
        &mut self,
        operator: &'static str,
        [left, right]: [&Value; 2],
        form: Linear,
        range: &Range,
        span: Span,
    ) -> Checked<Value> {
        self.operate(&[left, right], form, range, span, |operands| {
            match <[Expr; 2]>::try_from(operands) {
                Ok([left, right]) => Kind::Infix(operator, left, right),
                Err(_) => unreachable!("an operator has two operands"),
            }
        })
    }

    fn result_term(&mut self, operation: &str, operands: [&Value; 2], range: &Range) -> Term {
        let term = self.terms.of(operation, &operands.map(|operand| &operand.symbol));
        self.knowledge.bound(term, range);
        term
    }

    fn at_least(&mut self, greater: &Linear, lesser: &Linear) {
        self.knowledge.define(greater.minus(lesser));
    }

    pub(super) fn is_nonzero(&mut self, value: &Value) -> bool {
        !value.range().contains(&Range::point(0))
            || self.knowledge.proves(&Condition::nonzero(value.linear()))
    }

    /// For a result that is zero only where one of `factors` is, so that it can be a divisor where
    /// they can.
    fn nonzero_with(&mut self, factors: &[&Value], result: &Linear, range: &Range) {
        if range.contains(&Range::point(0)) && factors.iter().all(|factor| self.is_nonzero(factor))
        {
            let _reached = self.knowledge.assume(&Condition::nonzero(result));
        }
    }

    pub(super) fn add(&mut self, left: &Value, right: &Value, span: Span) -> Checked<Value> {
        self.infix(
            "+",
            [left, right],
            left.linear().plus(right.linear()),
            &left.range().combine(&right.range(), |a, b| a + b),
            span,
        )
    }

    pub(super) fn subtract(&mut self, left: &Value, right: &Value, span: Span) -> Checked<Value> {
        self.infix(
            "-",
            [left, right],
            left.linear().minus(right.linear()),
            &left.range().combine(&right.range(), |a, b| a - b),
            span,
        )
    }

    pub(super) fn times(&mut self, value: &Value, factor: BigInt, span: Span) -> Checked<Value> {
        self.multiply(value, &Value::integer(factor), span)
    }

    pub(super) fn multiply(&mut self, left: &Value, right: &Value, span: Span) -> Checked<Value> {
        let mut range = left.range().combine(&right.range(), |a, b| a * b);
        let form = match (left.linear().as_constant(), right.linear().as_constant()) {
            _ if right.literal().is_some_and(One::is_one) => return Ok(left.clone()),
            _ if left.literal().is_some_and(One::is_one) => return Ok(right.clone()),
            (Some(factor), _) => right.linear().times(factor),
            (_, Some(factor)) => left.linear().times(factor),
            (None, None) => {
                if left.symbol == right.symbol {
                    range.low = range.low.max(BigInt::zero());
                }
                let term = self.terms.product(left.linear(), right.linear());
                self.knowledge.bound(term, &range);
                let product = Linear::term(term);
                for (base, factor) in [(left, right.range()), (right, left.range())] {
                    if !base.range().low.is_negative() {
                        self.at_least(&base.linear().times(&factor.high), &product);
                        self.at_least(&product, &base.linear().times(&factor.low));
                    }
                }
                self.nonzero_with(&[left, right], &product, &range);
                product
            }
        };
        self.infix("*", [left, right], form, &range, span)
    }

    /// The divisor is positive.
    pub(super) fn divide(
        &mut self,
        dividend: &Value,
        divisor: &Value,
        mode: &Mode,
        span: Span,
    ) -> Checked<Value> {
        if divisor.literal().is_some_and(One::is_one) {
            return Ok(dividend.clone());
        }
        let floors = dividend.range().combine(&divisor.range(), Integer::div_floor);
        let ceilings = dividend.range().combine(&divisor.range(), Integer::div_ceil);
        let operands = [&dividend.symbol, &divisor.symbol];
        let (range, term) = match mode {
            Mode::Floor => (floors, self.terms.of("floor", &operands)),
            Mode::Ceil => (ceilings, self.terms.of("ceil", &operands)),
            Mode::Either(_) => (floors.hull(&ceilings), self.terms.fresh()),
        };
        self.knowledge.bound(term, &range);
        self.relate_quotient(term, dividend, divisor, mode);

        let shift = divisor
            .literal()
            .filter(|divisor| divisor.magnitude().count_ones() == 1 && divisor.bits() > 32)
            .map(|divisor| divisor.bits() - 1);
        if let (Mode::Floor, Some(bits), None) = (mode, shift, dividend.literal()) {
            return self.operate(&[dividend], Linear::term(term), &range, span, |mut operands| {
                operands.push(Kind::Size(bits).internal());
                Kind::Runtime("numeric::shift_right", operands)
            });
        }
        let rounding = match mode {
            Mode::Floor => Kind::Path("Rounding::Floor").internal(),
            Mode::Ceil => Kind::Path("Rounding::Ceil").internal(),
            Mode::Either(rounding) => rounding.clone(),
        };
        self.operate(&[dividend, divisor], Linear::term(term), &range, span, |operands| {
            match (operands.as_slice(), mode) {
                ([product, divisor], _) if let Kind::Infix("*", left, right) = &*product.kind => {
                    Kind::Runtime(
                        "Self::mul_div",
                        vec![left.uncast(), right.uncast(), divisor.uncast(), rounding],
                    )
                }
                (_, Mode::Floor) => Kind::Runtime("numeric::floor", operands),
                (_, Mode::Ceil) => Kind::Runtime("numeric::ceil", operands),
                (_, Mode::Either(_)) => {
                    Kind::Runtime("numeric::round", [operands, vec![rounding]].concat())
                }
            }
        })
    }

    fn relate_quotient(&mut self, term: Term, dividend: &Value, divisor: &Value, mode: &Mode) {
        let (quotient, whole) = (Linear::term(term), dividend.linear());
        if let Some(divisor) = divisor.linear().as_constant() {
            let (multiple, slack) = (quotient.times(divisor), divisor - 1_u8);
            let slack_unless = |exact: bool| if exact { BigInt::zero() } else { slack.clone() };
            self.at_least(&whole.offset(slack_unless(matches!(mode, Mode::Floor))), &multiple);
            self.at_least(&multiple.offset(slack_unless(matches!(mode, Mode::Ceil))), whole);
            return;
        }
        if dividend.range().low.is_negative() {
            return;
        }
        self.at_least(whole, &quotient);
        // A share of an amount is no more than the amount.
        let Some([first, second]) =
            whole.as_term().and_then(|product| self.terms.factors(product)).cloned()
        else {
            return;
        };
        for (amount, share) in [(&first, &second), (&second, &first)] {
            if self.knowledge.never_negative(amount)
                && self.knowledge.never_negative(&divisor.linear().minus(share))
            {
                self.at_least(amount, &quotient);
            }
        }
    }

    /// The divisor is positive.
    pub(super) fn modulo(
        &mut self,
        dividend: &Value,
        divisor: &Value,
        span: Span,
    ) -> Checked<Value> {
        if let (Some(dividend), Some(divisor)) = (dividend.literal(), divisor.literal()) {
            return Ok(Value::integer(dividend.mod_floor(divisor)));
        }
        let range = Range::new(0, divisor.range().high - 1);
        let remainder = Linear::term(self.result_term("mod", [dividend, divisor], &range));
        self.at_least(&divisor.linear().offset(-1), &remainder);
        if !dividend.range().low.is_negative() {
            self.at_least(dividend.linear(), &remainder);
        }
        self.operate(&[dividend, divisor], remainder, &range, span, |operands| {
            Kind::Runtime("numeric::modulo", operands)
        })
    }

    /// The exponent is not negative.
    pub(super) fn power(&mut self, base: &Value, exponent: &Value, span: Span) -> Checked<Value> {
        let (bases, exponents) = (base.range(), exponent.range());
        let bits_a_step = bases.largest_magnitude().bits().saturating_sub(1);
        let most = u32::try_from(&exponents.high)
            .ok()
            .filter(|most| u64::from(*most) * bits_a_step <= Width::MAX_BITS);
        let (least, most) =
            u32::try_from(&exponents.low).ok().zip(most).ok_or_else(|| too_wide(span))?;
        let largest = bases.largest_magnitude().pow(most);
        let range = if least == most && (most % 2 == 1 || bases.constant().is_some()) {
            Range::new(bases.low.pow(most), bases.high.pow(most))
        } else if bases.low.is_positive() {
            Range::new(bases.low.pow(least), largest)
        } else {
            let largest = largest.max(BigInt::one());
            Range::new(
                if bases.low.is_zero() || least == most { BigInt::zero() } else { -&largest },
                largest,
            )
        };
        checked_width(&range, span)?;
        if base.literal().is_some() && exponent.literal().is_some() {
            return Ok(Value::integer(range.low));
        }
        let term = self.result_term("^", [base, exponent], &range);
        self.nonzero_with(&[base], &Linear::term(term), &range);
        let exponent = exponent.expr.cast(Width::U64);
        let power = |operands| Kind::Runtime("numeric::pow", [operands, vec![exponent]].concat());
        self.operate(&[base], Linear::term(term), &range, span, power)
    }

    /// The lesser of two, by the kernel's cap, or else the greater.
    pub(super) fn extreme(
        &mut self,
        least: bool,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Checked<Value> {
        let range = left
            .range()
            .combine(&right.range(), |a, b| if least { a.min(b) } else { a.max(b) }.clone());
        let result = Linear::term(self.result_term(
            if least { "min" } else { "max" },
            [left, right],
            &range,
        ));
        for operand in [left.linear(), right.linear()] {
            // Assumed and not only defined, so that a guard on the result also bounds the operands.
            let (greater, lesser) = if least { (operand, &result) } else { (&result, operand) };
            let _reached = self.knowledge.assume(&Condition::at_least(greater, lesser));
        }
        self.operate(&[left, right], result, &range, span, |operands| {
            Kind::Runtime(if least { "numeric::cap" } else { "Ord::max" }, operands)
        })
    }

    pub(super) fn absolute(&mut self, value: &Value, span: Span) -> Checked<Value> {
        let range = value.range();
        if !range.low.is_negative() {
            return Ok(value.clone());
        }
        let range = Range::new((-&range.high).max(BigInt::zero()), range.largest_magnitude());
        let size = Linear::term(self.result_term("abs", [value, value], &range));
        self.at_least(&size, value.linear());
        self.at_least(&size, &value.linear().negated());
        self.nonzero_with(&[value], &size, &range);
        self.operate(&[value], size, &range, span, |operands| {
            Kind::Runtime("numeric::abs", operands)
        })
    }

    /// Neither operand is negative.
    pub(super) fn bitwise(
        &mut self,
        operator: &'static str,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Checked<Value> {
        let highs = [left.range().high, right.range().high];
        let range = match (operator, left.literal().zip(right.literal())) {
            ("&", Some((left, right))) => Range::point(left & right),
            ("|", Some((left, right))) => Range::point(left | right),
            (_, Some((left, right))) => Range::point(left ^ right),
            ("&", None) => Range::new(0, highs.into_iter().min().unwrap_or_default()),
            (_, None) => Range::new(
                0,
                (BigInt::one() << highs.iter().map(BigInt::bits).max().unwrap_or(0)) - 1,
            ),
        };
        let term = self.result_term(&format!("bit {operator}"), [left, right], &range);
        self.infix(operator, [left, right], Linear::term(term), &range, span)
    }
}
