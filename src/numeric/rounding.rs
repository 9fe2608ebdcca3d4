//! Division with a named rounding, and the cap. Every divisor here is positive.

use std::cmp::Ordering;

use super::{Integer, fitting};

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
    let (lower, remainder) = dividend.div_rem_floor(positive(divisor));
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
    // It is rounded up only where the divisor is above one, so there is room.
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
    dividend.div_rem_floor(positive(divisor)).1
}

/// `value`, but no more than `limit`.
#[inline(always)]
pub fn cap<T: Ord>(value: T, limit: T) -> T {
    value.min(limit)
}

/// The distance from zero, which `T` must hold.
#[inline(always)]
pub fn abs<T: Integer>(value: T) -> T {
    fitting(T::with_magnitude(false, value.magnitude()))
}

#[inline(always)]
fn positive<T: Integer>(divisor: T) -> T {
    let has_bits = divisor.limbs().as_ref().iter().fold(0, |bits, limb| bits | limb) != 0;
    assert!(has_bits && !divisor.below_zero(), "a divisor that was proved positive is not");
    divisor
}
