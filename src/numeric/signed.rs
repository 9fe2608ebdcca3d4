//! Signed integers past 128 bits, which `ruint` lacks: two's complement over its unsigned ones.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};

use ruint::Uint;

use super::{Integer, write_integer};

/// A signed integer of `BITS` bits. Make one with [`try_cast`](super::try_cast) or `From<i128>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Int<const BITS: usize, const LIMBS: usize>(Uint<BITS, LIMBS>);

impl<const BITS: usize, const LIMBS: usize> Int<BITS, LIMBS> {
    /// The number `magnitude`, which must leave the sign bit clear.
    #[must_use]
    pub const fn positive(magnitude: Uint<BITS, LIMBS>) -> Self {
        Self(magnitude)
    }

    /// The number `-magnitude`.
    #[must_use]
    pub const fn negative(magnitude: Uint<BITS, LIMBS>) -> Self {
        Self(magnitude.wrapping_neg())
    }

    #[inline]
    fn unsigned_abs(self) -> Uint<BITS, LIMBS> {
        Uint::from_limbs(self.magnitude())
    }
}

impl<const BITS: usize, const LIMBS: usize> Integer for Int<BITS, LIMBS> {
    type Limbs = [u64; LIMBS];
    const ZERO: Self = Self(Uint::ZERO);
    const ONE: Self = Self(Uint::ONE);
    const SIGNED: bool = true;

    #[inline]
    fn limbs(self) -> [u64; LIMBS] {
        self.0.into_limbs()
    }

    #[inline]
    fn with_limbs(limbs: [u64; LIMBS]) -> Self {
        Self(Uint::from_limbs(limbs))
    }

    #[inline]
    fn checked_plus(self, other: Self) -> Option<Self> {
        let sum = self + other;
        let wrapped =
            self.below_zero() == other.below_zero() && sum.below_zero() != self.below_zero();
        (!wrapped).then_some(sum)
    }

    #[inline]
    fn checked_minus(self, other: Self) -> Option<Self> {
        let difference = self - other;
        let wrapped =
            self.below_zero() != other.below_zero() && difference.below_zero() != self.below_zero();
        (!wrapped).then_some(difference)
    }

    #[inline]
    fn checked_times(self, other: Self) -> Option<Self> {
        let size = self.unsigned_abs().checked_mul(other.unsigned_abs())?;
        Self::with_magnitude(self.below_zero() != other.below_zero(), size.into_limbs())
    }

    #[inline]
    fn div_rem_floor(self, divisor: Self) -> (Self, Self) {
        let (quotient, remainder) = self.unsigned_abs().div_rem_floor(divisor.0);
        if !self.below_zero() {
            (Self(quotient), Self(remainder))
        } else if remainder.is_zero() {
            (Self::negative(quotient), Self::ZERO)
        } else {
            (Self::negative(quotient) - Self::ONE, divisor - Self(remainder))
        }
    }
}

impl<const BITS: usize, const LIMBS: usize> Add for Int<BITS, LIMBS> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl<const BITS: usize, const LIMBS: usize> Sub for Int<BITS, LIMBS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl<const BITS: usize, const LIMBS: usize> Mul for Int<BITS, LIMBS> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        // Magnitudes, because `ruint` skips zero limbs and a small negative number has none.
        let product = self.unsigned_abs().wrapping_mul(other.unsigned_abs());
        if self.below_zero() == other.below_zero() {
            Self(product)
        } else {
            Self::negative(product)
        }
    }
}

impl<const BITS: usize, const LIMBS: usize> Ord for Int<BITS, LIMBS> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.below_zero().cmp(&self.below_zero()).then_with(|| self.0.cmp(&other.0))
    }
}

impl<const BITS: usize, const LIMBS: usize> PartialOrd for Int<BITS, LIMBS> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const BITS: usize, const LIMBS: usize> From<i128> for Int<BITS, LIMBS> {
    fn from(value: i128) -> Self {
        Self::cast(value)
    }
}

impl<const BITS: usize, const LIMBS: usize> fmt::Display for Int<BITS, LIMBS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = String::new();
        write_integer(&mut digits, *self);
        formatter.pad_integral(!self.below_zero(), "", digits.trim_start_matches('-'))
    }
}

impl<const BITS: usize, const LIMBS: usize> fmt::Debug for Int<BITS, LIMBS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
