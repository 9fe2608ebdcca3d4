//! Sums of exact quotients.

use super::Integer;

/// The sum over the least common multiple of the two divisors, which are positive. `T` must hold
/// both its parts.
pub fn add_quotient<T: Integer>(
    (total, common): (T, T),
    (dividend, divisor): (impl Integer, impl Integer),
) -> (T, T) {
    let (dividend, divisor) = (T::cast(dividend), T::cast(divisor));
    let (mut factor, mut rest) = (common, divisor);
    while rest != T::ZERO {
        (factor, rest) = (rest, factor.div_rem_floor(rest).1);
    }
    let (widening, share) = (divisor.div_rem_floor(factor).0, common.div_rem_floor(factor).0);
    (total.times(widening).plus(dividend.times(share)), common.times(widening))
}
