//! Counts past 128 bits. A type is as wide as its worst case, but each operation here runs in a
//! kernel type that is only as wide as the numbers at hand need.

use std::cmp::Ordering;

use super::value::Value;
use crate::Arena;
use crate::numeric::{Int, Integer, U256, Uint, fitting, try_cast};

/// Something that the kernel can do in any of its wide types.
pub trait InAnyWidth {
    type Output;

    fn run<const BITS: usize, const LIMBS: usize>(self) -> Self::Output;
}

/// Does it in the narrowest type with this many limbs. The last holds any product of two counts
/// that the compiler allows.
#[inline]
pub fn in_width<T: InAnyWidth>(limbs: usize, job: T) -> T::Output {
    /// Not inlined, so that a narrow number never pays for the stack of the widest.
    #[inline(never)]
    fn run<const BITS: usize, const LIMBS: usize, T: InAnyWidth>(job: T) -> T::Output {
        job.run::<BITS, LIMBS>()
    }
    match limbs {
        ..=4 => run::<256, 4, T>(job),
        5..=8 => run::<512, 8, T>(job),
        9..=32 => run::<2048, 32, T>(job),
        33..=128 => run::<8192, 128, T>(job),
        _ => run::<65_664, 1026, T>(job),
    }
}

impl<'a> Value<'a> {
    /// How many limbs hold a count with its sign.
    #[inline]
    pub fn limbs(self) -> usize {
        if let Self::Wide(limbs) = self { limbs.len() } else { 2 }
    }

    /// A count in a kernel type that holds it.
    #[inline]
    pub fn to_int<const BITS: usize, const LIMBS: usize>(self) -> Int<BITS, LIMBS> {
        let Self::Wide(source) = self else { return Int::cast(self.small()) };
        let mut limbs = [sign_of(source); LIMBS];
        fitting(limbs.get_mut(..source.len())).copy_from_slice(source);
        Int::with_limbs(limbs)
    }

    /// The commonest wide type, if it holds the count.
    #[inline(always)]
    pub fn to_u256(self) -> Option<U256> {
        let limbs = match self {
            Self::Narrow(count) => return try_cast(count.get()),
            Self::Wide(&[a, b, c]) if c >> 63 == 0 => [a, b, c, 0],
            Self::Wide(&[a, b, c, d]) if d >> 63 == 0 => [a, b, c, d],
            Self::Wide(&[a, b, c, d, 0]) => [a, b, c, d],
            _ => return None,
        };
        Some(U256::from_limbs(limbs))
    }

    /// A count that is not negative, in a kernel type that holds it.
    pub fn to_uint<const BITS: usize, const LIMBS: usize>(self) -> Uint<BITS, LIMBS> {
        Uint::cast(self.to_int::<BITS, LIMBS>())
    }

    #[inline(always)]
    pub fn of_integer<T: Integer>(count: T, arena: &'a Arena) -> Self {
        if let Some(narrow) = try_cast::<i128>(count) {
            return Self::narrow(narrow);
        }
        let sign = if count.below_zero() { u64::MAX } else { 0 };
        Self::Wide(trimmed(count.limbs().as_ref(), sign, arena))
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        match self {
            Self::Wide(limbs) => sign_of(limbs) != 0,
            _ => self.small() < 0,
        }
    }
}

/// The fewest limbs that hold these, above which all are `sign`.
#[inline]
fn trimmed<'a>(limbs: &[u64], sign: u64, arena: &'a Arena) -> &'a [u64] {
    let top = limbs.iter().rposition(|limb| *limb != sign);
    // One limb more is needed where the top one would give the wrong sign.
    let length = top.map_or(0, |top| {
        top + 1 + usize::from(limbs.get(top).is_some_and(|top| (top ^ sign) >> 63 == 1))
    });
    arena.filled(length, |place| limbs.get(place).copied().unwrap_or(sign))
}

#[inline]
fn sign_of(limbs: &[u64]) -> u64 {
    limbs.last().map_or(0, |top| (top.cast_signed() >> 63).cast_unsigned())
}

/// The order of two counts.
#[inline(always)]
pub fn compare(left: Value<'_>, right: Value<'_>) -> Ordering {
    let against_any_narrow =
        |limbs| if sign_of(limbs) == 0 { Ordering::Greater } else { Ordering::Less };
    match (left, right) {
        (Value::Narrow(left), Value::Narrow(right)) => left.get().cmp(&right.get()),
        (Value::Wide(left), Value::Narrow(_)) => against_any_narrow(left),
        (Value::Narrow(_), Value::Wide(right)) => against_any_narrow(right).reverse(),
        (Value::Wide(left), Value::Wide(right)) => compare_limbs(left, right),
        (Value::Narrow(_) | Value::Wide(_), _) => right.is_not("a number"),
        _ => left.is_not("a number"),
    }
}

#[inline(never)]
fn compare_limbs(left: &[u64], right: &[u64]) -> Ordering {
    let by_length = left.len().cmp(&right.len());
    let by_length = if sign_of(left) == 0 { by_length } else { by_length.reverse() };
    let by_sign = sign_of(right).cmp(&sign_of(left));
    by_sign.then(by_length).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Something that is done with one count, in whichever kernel type holds it.
pub trait WithCount {
    type Output;

    fn with(self, count: impl Integer) -> Self::Output;
}

#[inline(always)]
pub fn with_count<T: WithCount>(count: Value<'_>, job: T) -> T::Output {
    struct Job<'a, T>(Value<'a>, T);

    impl<T: WithCount> InAnyWidth for Job<'_, T> {
        type Output = T::Output;

        #[inline(always)]
        fn run<const BITS: usize, const LIMBS: usize>(self) -> T::Output {
            self.1.with(self.0.to_int::<BITS, LIMBS>())
        }
    }

    match count {
        Value::Narrow(count) => job.with(count.get()),
        _ => in_width(count.limbs(), Job(count, job)),
    }
}
