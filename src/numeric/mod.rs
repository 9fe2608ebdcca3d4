//! The kernel: exact arithmetic from 64 bits up. The compiler proves that every result fits its
//! type and that every divisor is positive. Should such a proof be wrong, the kernel panics in any
//! build, so that no wrong number comes out.

mod bits;
mod decimal;
mod digits;
mod integer;
mod parse;
mod power;
mod quotient;
mod rounding;
mod signed;
#[cfg(test)]
mod tests;

pub use bits::{bit_and, bit_or, bit_xor, shift_right};
pub use decimal::Decimal;
pub(crate) use digits::{WINDOW, parse_short};
pub use digits::{write_integer, write_units};
pub(crate) use integer::fitting;
pub use integer::{Integer, try_cast};
pub use parse::{Float, NumberFault, parse_units, write_float};
pub(crate) use parse::{parse_plain, shift_point};
pub use power::{pow, root_in_quarters};
pub use quotient::add_quotient;
pub use rounding::{Rounding, abs, cap, ceil, floor, modulo, round};
pub use ruint::Uint;
pub use ruint::aliases::{U256, U512};
pub use signed::Int;

/// A signed 256-bit integer.
pub type I256 = Int<256, 4>;
/// A signed 512-bit integer.
pub type I512 = Int<512, 8>;

/// A wide constant from its digits, for use in `const` context.
#[must_use]
pub const fn uint<const BITS: usize, const LIMBS: usize>(digits: &str) -> Uint<BITS, LIMBS> {
    let mut limbs = [0; LIMBS];
    let mut digits = digits.as_bytes();
    while let [digit, rest @ ..] = digits {
        digits::multiply_add(&mut limbs, 10, (*digit - b'0') as u64);
        digits = rest;
    }
    Uint::from_limbs(limbs)
}
