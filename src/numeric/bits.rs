//! Operations on an integer's bits.

use super::Integer;

/// The bits that both have.
#[inline(always)]
pub fn bit_and<T: Integer>(left: T, right: T) -> T {
    limb_by_limb(left, right, |left, right| left & right)
}

/// The bits that either has.
#[inline(always)]
pub fn bit_or<T: Integer>(left: T, right: T) -> T {
    limb_by_limb(left, right, |left, right| left | right)
}

/// The bits that just one has.
#[inline(always)]
pub fn bit_xor<T: Integer>(left: T, right: T) -> T {
    limb_by_limb(left, right, |left, right| left ^ right)
}

#[inline(always)]
fn limb_by_limb<T: Integer>(left: T, right: T, combine: impl Fn(u64, u64) -> u64) -> T {
    let mut limbs = left.limbs();
    for (limb, other) in limbs.as_mut().iter_mut().zip(right.limbs().as_ref()) {
        *limb = combine(*limb, *other);
    }
    T::with_limbs(limbs)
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
