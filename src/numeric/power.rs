//! Whole powers and roots.

use ruint::Uint;

use super::{Integer, fitting};

/// `base` to the power `exponent`. `T` must hold the result.
pub fn pow<T: Integer>(base: T, exponent: u64) -> T {
    // From the top bit down, so that no step is larger than the result.
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(T::ONE, |power, bit| {
        let square = power.times(power);
        if exponent >> bit & 1 == 1 { square.times(base) } else { square }
    })
}

/// A count of quarters that rounds to the same whole number as the root of `dividend / divisor`
/// does, in every mode: the root's whole halves, and one quarter more if anything is left. The type
/// must hold `dividend * 2^degree`.
#[must_use]
pub fn root_in_quarters<const BITS: usize, const LIMBS: usize>(
    dividend: Uint<BITS, LIMBS>,
    divisor: Uint<BITS, LIMBS>,
    degree: u64,
) -> Uint<BITS, LIMBS> {
    let (radicand, remainder) = fitting(dividend.checked_shl(degree as usize)).div_rem(divisor);
    let halves = floor_root(radicand, degree);
    let exact = remainder.is_zero() && pow(halves, degree) == radicand;
    (halves << 1) + Uint::cast(u64::from(!exact))
}

/// Newton's method from above, in integers. `ruint`'s own root starts from a floating-point guess.
fn floor_root<const BITS: usize, const LIMBS: usize>(
    radicand: Uint<BITS, LIMBS>,
    degree: u64,
) -> Uint<BITS, LIMBS> {
    if radicand.is_zero() {
        return radicand;
    }
    let mut root = Uint::ONE << (radicand.bit_len() as u64).div_ceil(degree);
    loop {
        let share =
            root.checked_pow(Uint::cast(degree - 1)).map_or(Uint::ZERO, |power| radicand / power);
        let next = root.times(Uint::cast(degree - 1)).plus(share) / Uint::cast(degree);
        if next >= root {
            return root;
        }
        root = next;
    }
}
