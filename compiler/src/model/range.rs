//! Ranges of integers and of lengths, and the machine width that a range needs.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// The integers from `low` to `high`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: BigInt,
    pub high: BigInt,
}

pub fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

impl Range {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn point(value: impl Into<BigInt>) -> Self {
        let value = value.into();
        Self::new(value.clone(), value)
    }

    pub fn of_bits(bits: u64, signed: bool) -> Self {
        let limit = BigInt::one() << (bits - u64::from(signed));
        Self::new(if signed { -&limit } else { BigInt::zero() }, limit - 1)
    }

    pub fn constant(&self) -> Option<&BigInt> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn has_zero(&self) -> bool {
        !self.low.is_positive() && !self.high.is_negative()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self::new((&self.low).min(&other.low).clone(), (&self.high).max(&other.high).clone())
    }

    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let overlap =
            Self::new((&self.low).max(&other.low).clone(), (&self.high).min(&other.high).clone());
        (overlap.low <= overlap.high).then_some(overlap)
    }

    /// The results of an operation that is monotonic in each operand.
    pub fn combine(&self, other: &Self, operation: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let corner = |left, right| Self::point(operation(left, right));
        let lows = corner(&self.low, &other.low).hull(&corner(&self.low, &other.high));
        lows.hull(&corner(&self.high, &other.low)).hull(&corner(&self.high, &other.high))
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        self.combine(&Self::point(factor.clone()), |left, right| left * right)
    }

    pub fn largest_magnitude(&self) -> BigInt {
        self.low.abs().max(self.high.abs())
    }

    /// This range with each end that has moved since `earlier` pushed out to the next machine
    /// width.
    pub fn widened_from(&self, earlier: &Self) -> Self {
        let limit =
            |end: &BigInt| (BigInt::one() << (end.bits() + 1).next_power_of_two().max(64)) - 1_u8;
        let low = match &self.low {
            low if *low >= earlier.low => low.clone(),
            low if low.is_negative() => -limit(low),
            low if low.is_zero() => BigInt::zero(),
            _ => BigInt::one(),
        };
        Self::new(low, if self.high > earlier.high { limit(&self.high) } else { self.high.clone() })
    }
}

/// A machine integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width {
    pub bits: u64,
    pub signed: bool,
}

impl Width {
    pub const MAX_BITS: u64 = 32_768;
    pub const U64: Self = Self { bits: 64, signed: false };
    pub const I64: Self = Self { bits: 64, signed: true };
    pub const I128: Self = Self { bits: 128, signed: true };

    /// The narrowest that holds the range, which may be past [`Self::MAX_BITS`].
    pub fn of(range: &Range) -> Self {
        let signed = range.low.is_negative();
        let bits_of =
            |end: &BigInt| if end.is_negative() { (end + 1_u8).bits() } else { end.bits() };
        let bits = bits_of(&range.low).max(bits_of(&range.high)) + u64::from(signed);
        Self { bits: bits.next_power_of_two().max(64), signed }
    }

    /// All that it holds.
    pub fn range(self) -> Range {
        Range::of_bits(self.bits, self.signed)
    }

    pub fn holds(self, range: &Range) -> bool {
        self.range().contains(range)
    }
}

/// How many items, bytes or characters something can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    pub min: u64,
    pub max: u64,
}

impl Length {
    /// More than fits in memory, so that it bounds every length.
    pub const LIMIT: u64 = 1 << 48;
    pub const ANY: Self = Self { min: 0, max: Self::LIMIT };

    /// A range of natural numbers as lengths.
    pub fn of(range: &Range) -> Self {
        let length = |end| u64::try_from(end).unwrap_or(Self::LIMIT);
        Self::new(length(&range.low), length(&range.high))
    }

    pub fn new(min: u64, max: u64) -> Self {
        Self { min: min.min(Self::LIMIT), max: max.min(Self::LIMIT) }
    }

    pub fn exactly(length: u64) -> Self {
        Self::new(length, length)
    }

    pub fn up_to(max: u64) -> Self {
        Self::new(0, max)
    }

    pub fn range(self) -> Range {
        Range::new(self.min, self.max)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn contains(self, other: Self) -> bool {
        self.hull(other) == self
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.min + other.min, self.max + other.max)
    }

    pub fn times(self, other: Self) -> Self {
        Self::new(self.min.saturating_mul(other.min), self.max.saturating_mul(other.max))
    }

    pub fn widened_from(self, earlier: Self) -> Self {
        Self::new(
            if self.min < earlier.min { 0 } else { self.min },
            if self.max > earlier.max { Self::LIMIT } else { self.max },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_width_is_the_narrowest_that_holds_both_ends() {
        let (unsigned, signed) = (Range::new(0, u64::MAX), Range::new(i64::MIN, i64::MAX));
        assert_eq!(
            [Range::of_bits(64, false), Range::of_bits(64, true)],
            [unsigned.clone(), signed.clone()]
        );
        for (range, width) in [(unsigned, Width::U64), (signed, Width::I64)] {
            assert!(Width::of(&range) == width && width.holds(&range));
            for wider in [
                Range::new(&range.low - 1, range.high.clone()),
                Range::new(range.low.clone(), &range.high + 1),
            ] {
                assert!(Width::of(&wider).bits == 128 && !width.holds(&wider));
            }
        }
    }

    #[test]
    fn a_negative_factor_swaps_the_ends() {
        assert_eq!(Range::new(-2, 5).times(&BigInt::from(-3)), Range::new(-15, 6));
    }

    #[test]
    fn only_an_end_that_moved_is_widened() {
        let (earlier, most) = (Range::new(5, 9), i128::from(u64::MAX));
        for (moved, widened) in [
            ((5, 9), (5, 9)),
            ((6, 8), (6, 8)),
            ((4, 9), (1, 9)),
            ((0, 9), (0, 9)),
            ((-1, 10), (-most, most)),
        ] {
            assert_eq!(
                Range::new(moved.0, moved.1).widened_from(&earlier),
                Range::new(widened.0, widened.1)
            );
        }
        assert_eq!(Range::new(5, u64::MAX).widened_from(&earlier), Range::new(5, u128::MAX));
        for (moved, widened) in [((5, 9), (5, 9)), ((6, 8), (6, 8)), ((4, 10), (0, 1 << 48))] {
            let Length { min, max } = Length::new(moved.0, moved.1).widened_from(Length::new(5, 9));
            assert_eq!((min, max), widened);
        }
    }

    #[test]
    fn lengths_add_and_multiply_end_by_end() {
        let (short, long) = (Length::new(2, 5), Length::new(3, 7));
        assert_eq!([short.plus(long), short.times(long)], [Length::new(5, 12), Length::new(6, 35)]);
        assert!(short.hull(long).contains(short) && !long.contains(short));
    }
}
