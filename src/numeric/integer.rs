//! One trait over every machine integer that the compiler can pick, and exact conversion between
//! them.

use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

use ruint::Uint;

use super::{Rounding, round};

/// A fixed-width integer in two's complement.
pub trait Integer:
    Copy + Ord + Debug + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// The bits as 64-bit words, lowest first.
    type Limbs: Copy + AsRef<[u64]> + AsMut<[u64]>;

    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// Whether the top bit is a sign.
    const SIGNED: bool;

    /// The bits.
    fn limbs(self) -> Self::Limbs;

    /// The integer with these bits.
    fn with_limbs(limbs: Self::Limbs) -> Self;

    /// The quotient rounded down and its remainder, for a positive divisor.
    fn div_rem_floor(self, divisor: Self) -> (Self, Self);

    /// The sum, if the type holds it.
    fn checked_plus(self, other: Self) -> Option<Self>;

    /// The difference, if the type holds it.
    fn checked_minus(self, other: Self) -> Option<Self>;

    /// The product, if the type holds it.
    fn checked_times(self, other: Self) -> Option<Self>;

    /// The sum, which the type must hold.
    #[inline(always)]
    #[must_use]
    fn plus(self, other: Self) -> Self {
        fitting(self.checked_plus(other))
    }

    /// The difference, which the type must hold.
    #[inline(always)]
    #[must_use]
    fn minus(self, other: Self) -> Self {
        fitting(self.checked_minus(other))
    }

    /// The product, which the type must hold.
    #[inline(always)]
    #[must_use]
    fn times(self, other: Self) -> Self {
        fitting(self.checked_times(other))
    }

    /// The same number in this type, which must hold it.
    #[inline(always)]
    fn cast(value: impl Integer) -> Self {
        fitting(try_cast(value))
    }

    /// `a * b`, which this type must hold.
    #[inline(always)]
    fn product(a: impl Integer, b: impl Integer) -> Self {
        product(a, b)
    }

    /// `a * b / divisor`, rounded once. This type must hold the product, and the divisor is
    /// positive.
    #[inline(always)]
    fn mul_div(
        a: impl Integer,
        b: impl Integer,
        divisor: impl Integer,
        rounding: Rounding,
    ) -> Self {
        round(Self::product(a, b), Self::cast(divisor), rounding)
    }

    /// Whether it is below zero.
    #[inline]
    fn below_zero(self) -> bool {
        Self::SIGNED && self.limbs().as_ref().last().is_some_and(|top| top >> 63 == 1)
    }

    /// The bits of the absolute value, which fit even for the lowest value of a signed type.
    #[inline]
    fn magnitude(self) -> Self::Limbs {
        let mut limbs = self.limbs();
        if self.below_zero() {
            negate(limbs.as_mut());
        }
        limbs
    }

    /// The integer with this sign and magnitude, if the type holds it.
    #[inline]
    fn with_magnitude(negative: bool, mut limbs: Self::Limbs) -> Option<Self> {
        if negative {
            negate(limbs.as_mut());
        }
        let value = Self::with_limbs(limbs);
        (value.below_zero() == negative || value == Self::ZERO).then_some(value)
    }
}

/// A result that was proved to fit its type.
#[inline(always)]
pub(crate) fn fitting<T>(result: Option<T>) -> T {
    #[cold]
    #[inline(never)]
    fn outside_its_range() -> ! {
        unreachable!("a number is outside the range that was proved for it")
    }
    result.unwrap_or_else(|| outside_its_range())
}

#[inline]
fn negate(limbs: &mut [u64]) {
    let mut carry = true;
    for limb in limbs {
        (*limb, carry) = (!*limb).overflowing_add(u64::from(carry));
    }
}

/// Multiplies in the operands' own widths, which are often far less than the product's.
#[inline(always)]
fn product<T: Integer>(a: impl Integer, b: impl Integer) -> T {
    let mut limbs = T::ZERO.limbs();
    let room = limbs.as_ref().len();
    let left = a.magnitude();
    let right = b.magnitude();
    let surely_fits = left.as_ref().len() + right.as_ref().len() <= room
        || used_limbs(left.as_ref()) + used_limbs(right.as_ref()) <= room;
    if !(3..=8).contains(&room) || !surely_fits {
        return T::cast(a).times(T::cast(b));
    }

    for (shift, factor) in left.as_ref().iter().enumerate() {
        let mut carry = 0;
        for (limb, other) in
            limbs.as_mut().iter_mut().skip(shift).zip(right.as_ref().iter().chain(&[0]))
        {
            (*limb, carry) = factor.carrying_mul_add(*other, *limb, carry);
        }
    }
    fitting(T::with_magnitude(a.below_zero() != b.below_zero(), limbs))
}

#[inline(always)]
fn used_limbs(limbs: &[u64]) -> usize {
    limbs.iter().rposition(|limb| *limb != 0).map_or(0, |top| top + 1)
}

#[inline]
fn resize<To: Integer, From: Integer>(value: From) -> To {
    let source = value.limbs();
    let sign = if value.below_zero() { u64::MAX } else { 0 };
    let mut limbs = To::ZERO.limbs();
    for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
        *limb = source.as_ref().get(index).copied().unwrap_or(sign);
    }
    To::with_limbs(limbs)
}

/// The same number in another type, if that type holds it.
#[inline]
pub fn try_cast<To: Integer>(value: impl Integer) -> Option<To> {
    let (resized, negative) = (resize::<To, _>(value), value.below_zero());
    let (limbs, sign) = (value.limbs(), if negative { u64::MAX } else { 0 });
    let lost = limbs
        .as_ref()
        .iter()
        .skip(resized.limbs().as_ref().len())
        .fold(0, |lost, limb| lost | (limb ^ sign));
    (lost == 0 && resized.below_zero() == negative).then_some(resized)
}

/// The three checked operations, for a type that has them under their usual names.
macro_rules! checked_operations {
    () => {
        #[inline(always)]
        fn checked_plus(self, other: Self) -> Option<Self> {
            self.checked_add(other)
        }

        #[inline(always)]
        fn checked_minus(self, other: Self) -> Option<Self> {
            self.checked_sub(other)
        }

        #[inline(always)]
        fn checked_times(self, other: Self) -> Option<Self> {
            self.checked_mul(other)
        }
    };
}

macro_rules! one_limb {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            type Limbs = [u64; 1];
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const SIGNED: bool = <$type>::MIN != 0;

            checked_operations!();

            #[inline]
            fn limbs(self) -> [u64; 1] {
                [self as u64]
            }

            #[inline]
            fn with_limbs([limb]: [u64; 1]) -> Self {
                limb as Self
            }

            #[inline]
            fn div_rem_floor(self, divisor: Self) -> (Self, Self) {
                (self.div_euclid(divisor), self.rem_euclid(divisor))
            }
        }
    )*};
}
one_limb!(u64, i64);

macro_rules! two_limbs {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            type Limbs = [u64; 2];
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const SIGNED: bool = <$type>::MIN != 0;

            checked_operations!();

            #[inline]
            fn limbs(self) -> [u64; 2] {
                [self as u64, (self >> 64) as u64]
            }

            #[inline]
            fn with_limbs([low, high]: [u64; 2]) -> Self {
                (Self::from(high) << 64) | Self::from(low)
            }

            #[inline]
            fn div_rem_floor(self, divisor: Self) -> (Self, Self) {
                // Dividing 128 bits is a library call, and most real amounts do not need it.
                if let (Ok(dividend), Ok(divisor)) = (u64::try_from(self), u64::try_from(divisor)) {
                    return ((dividend / divisor).into(), (dividend % divisor).into());
                }
                let quotient = self.div_euclid(divisor);
                (quotient, self.wrapping_sub(quotient.wrapping_mul(divisor)))
            }
        }
    )*};
}
two_limbs!(u128, i128);

impl<const BITS: usize, const LIMBS: usize> Integer for Uint<BITS, LIMBS> {
    type Limbs = [u64; LIMBS];
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;
    const SIGNED: bool = false;

    checked_operations!();

    #[inline]
    fn limbs(self) -> [u64; LIMBS] {
        self.into_limbs()
    }

    #[inline]
    fn with_limbs(limbs: [u64; LIMBS]) -> Self {
        Self::from_limbs(limbs)
    }

    #[inline]
    fn div_rem_floor(self, divisor: Self) -> (Self, Self) {
        // A range is for the worst case, and most real numbers are short enough for the processor's
        // own division.
        match (try_cast::<u128>(self), try_cast::<u128>(divisor)) {
            (Some(dividend), Some(divisor)) => {
                let (quotient, remainder) = dividend.div_rem_floor(divisor);
                (Self::cast(quotient), Self::cast(remainder))
            }
            _ if divisor.is_power_of_two() => {
                (self >> divisor.trailing_zeros(), self & (divisor - Self::ONE))
            }
            _ => self.div_rem(divisor),
        }
    }
}
