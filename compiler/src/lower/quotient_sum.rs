//! The sum of exact quotients over a list. Its divisor is the least common multiple of theirs, so
//! the work is to bound that.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::{Builder, Fraction, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Linear, Term};
use crate::ir::{Expr, Rounding};
use crate::model::{NumberType, Range, RecordKind, Type, Width};

/// What bounds the items of a sum of quotients.
pub struct Summand {
    /// The whole numbers around each item.
    range: Range,
    /// No least common multiple of the items' divisors is greater.
    common_divisor: BigInt,
}

/// The items that a sum runs over.
#[derive(Clone, Copy)]
struct Items {
    most: u64,
    /// Terms up to this one were made outside the loop.
    before: Term,
}

impl Builder {
    /// Call it where the item is worked out. `before` is a term made just outside that loop.
    pub fn summand(&mut self, item: &Value, most_items: u64, before: Term) -> Checked<Summand> {
        let Fraction { over, under } = self.fraction(item, &mut Vec::new());
        let floor = self.divide(&over, &under, Rounding::Floor)?;
        let ceiling = self.divide(&over, &under, Rounding::Ceil)?;

        let common_divisor = self
            .common_multiple(under.linear(), Items { most: most_items, before }, 0)
            .or_else(|| any_common_multiple(&under.range().high, most_items));
        let Some(common_divisor) = common_divisor else {
            let message = format!(
                "this sum's divisor can need more than the limit of {} bits",
                Width::MAX_BITS
            );
            return Err(Diagnostic::new("too-wide", self.site, message)
                .help("give the list a `max`, or round each item"));
        };
        Ok(Summand { range: floor.range().hull(ceiling.range()), common_divisor })
    }

    /// Zero, in a type that holds the sum of any of the items.
    pub fn empty_quotient_sum(&mut self, summand: Summand, most_items: u64) -> Checked<Expr> {
        let sums = summand.range.hull(&Range::point(0)).times(&most_items.into());
        let overs = sums.times(&summand.common_divisor);
        let unders = Range::new(1, summand.common_divisor.max(BigInt::one()));
        let width = self.width_for(&overs.hull(&unders))?;
        let parts = vec![
            ("0".to_owned(), NumberType::whole(overs, width).into()),
            ("1".to_owned(), NumberType::whole(unders, width).into()),
        ];
        let zero = Fraction { over: Value::integer(0), under: Value::integer(1) }.value();
        Ok(self.convert(&zero.expr, &Type::record(RecordKind::Quotient, parts)))
    }

    /// A bound on the least common multiple of the values that `form` takes over the items.
    fn common_multiple(&self, form: &Linear, items: Items, depth: usize) -> Option<BigInt> {
        /// Each level can double the work, and no real divisor has more.
        const MOST_LEVELS: usize = 10;

        if self.terms.is_fixed(form, items.before) {
            return self.largest(form);
        }
        let as_a_whole = self.largest(form).and_then(|most| any_common_multiple(&most, items.most));
        let by_its_parts =
            if depth < MOST_LEVELS { self.multiple_of_parts(form, items, depth) } else { None };
        by_its_parts.into_iter().chain(as_a_whole).min()
    }

    fn multiple_of_parts(&self, form: &Linear, items: Items, depth: usize) -> Option<BigInt> {
        let (term, factor) = form.as_multiple()?;
        let multiple = if let Some([left, right]) = self.terms.factors(term) {
            self.common_multiple(left, items, depth + 1)?
                * self.common_multiple(right, items, depth + 1)?
        } else if let Some([base, exponent]) = self.terms.power(term)
            && self.terms.is_fixed(base, items.before)
        {
            bounded_power(&self.largest(base)?.max(BigInt::one()), &self.largest(exponent)?)?
        } else {
            any_common_multiple(&self.largest(&Linear::term(term))?, items.most)?
        };
        Some(multiple * factor.abs())
    }

    fn largest(&self, form: &Linear) -> Option<BigInt> {
        self.knowledge.range(form).map(|range| range.largest_magnitude())
    }
}

/// For `count` numbers up to `largest`. That of all of them is below `3^largest` (Hanson, 1972).
fn any_common_multiple(largest: &BigInt, count: u64) -> Option<BigInt> {
    let product = bounded_power(largest, &count.max(1).into());
    product.into_iter().chain(bounded_power(&3.into(), largest)).min()
}

fn bounded_power(base: &BigInt, exponent: &BigInt) -> Option<BigInt> {
    let exponent = u32::try_from(exponent).ok()?;
    let least_bits = u64::from(exponent) * base.bits().saturating_sub(1);
    (least_bits <= Width::MAX_BITS).then(|| base.pow(exponent))
}
