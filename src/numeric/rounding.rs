//! Division with a named rounding, and the cap. Every divisor here is positive.

use std::cmp::Ordering;

use super::Integer;

/// Which whole number stands for a quotient that falls between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// The lower.
    Floor,
    /// The higher.
    Ceil,
    /// The one toward zero.
    Down,
    /// The one away from zero.
    Up,
    /// The nearer; on a tie, the lower.
    HalfFloor,
    /// The nearer; on a tie, the higher.
    HalfCeil,
    /// The nearer; on a tie, toward zero.
    HalfDown,
    /// The nearer; on a tie, away from zero.
    HalfUp,
    /// The nearer; on a tie, the even one.
    HalfEven,
}

/// `dividend / divisor`, rounded as named.
#[inline(always)]
pub fn round<T: Integer>(dividend: T, divisor: T, rounding: Rounding) -> T {
    let (lower, remainder) = dividend.div_rem_floor(divisor);
    let is_between = remainder.limbs().as_ref().iter().fold(0, |bits, limb| bits | limb) != 0;
    let negative = dividend.below_zero();
    let nearer = |higher_on_a_tie: bool| match remainder.cmp(&(divisor - remainder)) {
        Ordering::Less => false,
        Ordering::Equal => higher_on_a_tie,
        Ordering::Greater => true,
    };
    let higher = match rounding {
        Rounding::Floor => false,
        Rounding::Ceil => true,
        Rounding::Down => negative,
        Rounding::Up => !negative,
        Rounding::HalfFloor => nearer(false),
        Rounding::HalfCeil => nearer(true),
        Rounding::HalfDown => nearer(negative),
        Rounding::HalfUp => nearer(!negative),
        Rounding::HalfEven => {
            nearer(lower.limbs().as_ref().first().is_some_and(|limb| limb & 1 == 1))
        }
    };
    lower + T::cast(u64::from(is_between & higher))
}

/// `dividend / divisor`, rounded down.
#[inline(always)]
pub fn floor<T: Integer>(dividend: T, divisor: T) -> T {
    round(dividend, divisor, Rounding::Floor)
}

/// `dividend / divisor`, rounded up.
#[inline(always)]
pub fn ceil<T: Integer>(dividend: T, divisor: T) -> T {
    round(dividend, divisor, Rounding::Ceil)
}

/// What [`floor`] leaves over: from zero to one less than the divisor.
#[inline(always)]
pub fn modulo<T: Integer>(dividend: T, divisor: T) -> T {
    dividend.div_rem_floor(divisor).1
}

/// `value`, but no more than `limit`.
#[inline(always)]
pub fn cap<T: Ord>(value: T, limit: T) -> T {
    value.min(limit)
}

/// The distance from zero, which `T` must hold.
#[inline(always)]
pub fn abs<T: Integer>(value: T) -> T {
    T::with_limbs(value.magnitude())
}

/// `value / 2^bits`, rounded down.
#[inline(always)]
pub fn shift_right<T: Integer>(value: T, bits: usize) -> T {
    let source = value.limbs();
    let sign = if value.below_zero() { u64::MAX } else { 0 };
    let limb_at =
        |index: usize| u128::from(source.as_ref().get(index + bits / 64).copied().unwrap_or(sign));
    let mut limbs = source;
    for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
        *limb = ((limb_at(index + 1) << 64 | limb_at(index)) >> (bits % 64)) as u64;
    }
    T::with_limbs(limbs)
}
