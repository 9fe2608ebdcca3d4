//! The kernel against `num-bigint`, at every width.

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed, Zero};
use proptest::prelude::*;
use rulemint::numeric::{self, I256, I512, Int, Integer, NumberFault, Rounding, U256, U512, Uint};

const MODES: [Rounding; 9] = [
    Rounding::Floor,
    Rounding::Ceil,
    Rounding::Down,
    Rounding::Up,
    Rounding::HalfFloor,
    Rounding::HalfCeil,
    Rounding::HalfDown,
    Rounding::HalfUp,
    Rounding::HalfEven,
];

fn bits<T: Integer>() -> usize {
    T::ZERO.limbs().as_ref().len() * 64
}

fn big<T: Integer>(value: T) -> BigInt {
    let mut bytes: Vec<u8> =
        value.limbs().as_ref().iter().flat_map(|limb| limb.to_le_bytes()).collect();
    bytes.extend((!T::SIGNED).then_some(0));
    BigInt::from_signed_bytes_le(&bytes)
}

fn holds<T: Integer>(value: &BigInt) -> bool {
    let limit = BigInt::one() << (bits::<T>() - usize::from(T::SIGNED));
    *value < limit && *value >= if T::SIGNED { -&limit } else { BigInt::zero() }
}

/// Of every length, with limbs that are often at an edge.
fn any_of<T: Integer>() -> impl Strategy<Value = T> {
    let limb = prop_oneof![3 => any::<u64>(), 1 => Just(0), 1 => Just(u64::MAX), 1 => Just(1 << 63), 1 => 0..12_u64];
    (prop::collection::vec(limb, bits::<T>() / 64), prop_oneof![Just(0), 0..bits::<T>()]).prop_map(
        |(words, shift)| {
            let mut limbs = T::ZERO.limbs();
            limbs.as_mut().copy_from_slice(&words);
            // Not by the kernel's own shift, in which a fault could make every value the same.
            let shifted = big(T::with_limbs(limbs)) >> shift;
            for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
                *limb = ((&shifted >> (64 * index)) & BigInt::from(u64::MAX)).try_into().unwrap();
            }
            T::with_limbs(limbs)
        },
    )
}

fn positive<T: Integer>() -> impl Strategy<Value = T> {
    any_of::<T>().prop_map(|value| {
        if value.below_zero() { T::ZERO - (value + T::ONE) } else { value }.max(T::ONE)
    })
}

/// Picks between the two neighbours by their distances, as the definitions say.
fn rounded(dividend: &BigInt, divisor: &BigInt, mode: Rounding) -> BigInt {
    let (low, high) =
        (dividend.div_floor(divisor), num_integer::Integer::div_ceil(dividend, divisor));
    let (inward, outward) = if dividend.is_negative() { (&high, &low) } else { (&low, &high) };
    let distance = |whole: &BigInt| (whole * divisor - dividend).abs();
    let nearest = |tie| {
        if distance(&low) == distance(&high) {
            tie
        } else {
            [&low, &high].into_iter().min_by_key(|whole| distance(whole)).unwrap()
        }
    };
    match mode {
        Rounding::Floor => &low,
        Rounding::Ceil => &high,
        Rounding::Down => inward,
        Rounding::Up => outward,
        Rounding::HalfFloor => nearest(&low),
        Rounding::HalfCeil => nearest(&high),
        Rounding::HalfDown => nearest(inward),
        Rounding::HalfUp => nearest(outward),
        Rounding::HalfEven => nearest(if low.is_even() { &low } else { &high }),
    }
    .clone()
}

/// The panic must be the kernel's own, since only a debug build has one for every overflow.
fn unless_faulted<T: Integer>(work: impl FnOnce() -> T) -> Option<BigInt> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
        Ok(result) => Some(big(result)),
        Err(cause) => {
            let text = cause.downcast_ref::<String>().map(String::as_str);
            let text = text.or(cause.downcast_ref::<&str>().copied());
            assert!(text.unwrap().contains("was proved"), "{text:?}");
            None
        }
    }
}

macro_rules! at_each_width {
    ($($name:ident: $type:ty => $wide:ty;)*) => {$(
        mod $name {
            use super::*;
            type T = $type;

            proptest! {
                #![proptest_config(crate::seeded(600))]

                #[test]
                fn rounds_in_every_mode(dividend in any_of::<T>(), divisor in positive::<T>()) {
                    for mode in MODES {
                        prop_assert_eq!(big(numeric::round(dividend, divisor, mode)), rounded(&big(dividend), &big(divisor), mode), "{:?}", mode);
                    }
                    prop_assert_eq!(big(numeric::floor(dividend, divisor)), rounded(&big(dividend), &big(divisor), Rounding::Floor));
                    prop_assert_eq!(big(numeric::ceil(dividend, divisor)), rounded(&big(dividend), &big(divisor), Rounding::Ceil));
                    prop_assert_eq!(big(numeric::modulo(dividend, divisor)), big(dividend).mod_floor(&big(divisor)));
                }

                #[test]
                fn breaks_ties_by_the_mode(dividend in any_of::<T>()) {
                    for mode in MODES {
                        prop_assert_eq!(big(numeric::round(dividend, T::cast(2_u64), mode)), rounded(&big(dividend), &2.into(), mode), "{:?}", mode);
                    }
                }

                #[test]
                fn multiplies_and_divides_past_its_width(a in any_of::<T>(), b in any_of::<T>(), divisor in positive::<T>()) {
                    for mode in MODES {
                        prop_assert_eq!(big(<$wide>::mul_div(a, b, divisor, mode)), rounded(&(big(a) * big(b)), &big(divisor), mode), "{:?}", mode);
                    }
                }

                #[test]
                fn caps_adds_and_shifts(a in any_of::<T>(), b in any_of::<T>(), shift in 0..bits::<T>() + 70) {
                    prop_assert_eq!(big(numeric::cap(a, b)), big(a).min(big(b)));
                    prop_assert_eq!(big(<$wide>::cast(a) + <$wide>::cast(b)), big(a) + big(b));
                    prop_assert_eq!(big(numeric::abs(<$wide>::cast(a))), big(a).abs());
                    prop_assert_eq!(big(numeric::shift_right(a, shift)), big(a) >> shift);
                }

                #[test]
                fn gives_the_exact_result_or_none(a in any_of::<T>(), b in any_of::<T>(), wide in any_of::<$wide>()) {
                    let exact = |number: BigInt| Some(number).filter(holds::<T>);
                    prop_assert_eq!(unless_faulted(|| a.plus(b)), exact(big(a) + big(b)));
                    prop_assert_eq!(unless_faulted(|| a.minus(b)), exact(big(a) - big(b)));
                    prop_assert_eq!(unless_faulted(|| a.times(b)), exact(big(a) * big(b)));
                    prop_assert_eq!(unless_faulted(|| <T as Integer>::product(a, b)), exact(big(a) * big(b)));
                    prop_assert_eq!(unless_faulted(|| numeric::abs(a)), exact(big(a).abs()));
                    prop_assert_eq!(unless_faulted(|| T::cast(wide)), exact(big(wide)));
                    let quotient = big(b).is_positive().then(|| big(a).div_floor(&big(b)));
                    prop_assert_eq!(unless_faulted(|| numeric::floor(a, b)), quotient);
                }

                #[test]
                fn narrows_only_what_fits(wide in any_of::<$wide>(), signed in any_of::<I512>()) {
                    prop_assert_eq!(numeric::try_cast::<T>(wide).map(big), Some(big(wide)).filter(holds::<T>));
                    prop_assert_eq!(numeric::try_cast::<T>(signed).map(big), Some(big(signed)).filter(holds::<T>));
                }

                #[test]
                fn writes_and_reads_digits(wide in any_of::<$wide>(), places in 0..30_usize) {
                    let (mut digits, mut decimal) = (String::new(), String::new());
                    numeric::write_integer(&mut digits, wide);
                    prop_assert_eq!(&digits, &big(wide).to_string());
                    let beyond = if wide.below_zero() { NumberFault::TooSmall } else { NumberFault::TooLarge };
                    let expected = Some(big(wide)).filter(holds::<T>).ok_or(beyond);
                    prop_assert_eq!(&numeric::parse_units::<T>(&digits, 0).map(big), &expected);
                    prop_assert_eq!(&numeric::parse_units::<T>(&format!("{:#x}", big(wide)), 0).map(big), &expected);
                    numeric::write_units(&mut decimal, wide, places, 2);
                    prop_assert_eq!(&numeric::parse_units::<T>(&decimal, places).map(big), &expected, "{}", decimal);
                }
            }
        }
    )*};
}

at_each_width! {
    unsigned_64: u64 => u128;
    signed_64: i64 => i128;
    unsigned_128: u128 => U256;
    signed_128: i128 => I256;
    unsigned_256: U256 => U512;
    signed_256: I256 => I512;
    unsigned_512: U512 => Uint<1024, 16>;
    signed_512: I512 => Int<1024, 16>;
    unsigned_1024: Uint<1024, 16> => Uint<2048, 32>;
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn raises_to_a_power(base in any_of::<i64>(), exponent in 0..16_u32) {
        prop_assert_eq!(big(numeric::pow(Int::<1024, 16>::cast(base), exponent.into())), big(base).pow(exponent));
    }

    #[test]
    fn adds_quotients_over_their_least_common_multiple(a in any::<i32>(), b in 1..1000_i64, c in any::<i32>(), d in 1..1000_i64) {
        let (total, common) = numeric::add_quotient((i64::from(a), b), (i64::from(c), d));
        prop_assert_eq!((total * (b * d / common), common), (i64::from(a) * d + i64::from(c) * b, b.lcm(&d)));
    }

    #[test]
    fn finds_the_root_of_a_small_power_and_of_its_neighbours(root in 0..40_u64, degree in 2..6_u32, step in 0..3_u64) {
        let radicand = (root.pow(degree) + step).saturating_sub(1);
        let halves = (BigInt::from(radicand) << degree).nth_root(degree);
        let is_exact = halves.pow(degree) == BigInt::from(radicand) << degree;
        let quarters = numeric::root_in_quarters(U256::cast(radicand), U256::ONE, degree.into());
        prop_assert_eq!(big(quarters), halves * 2 + u8::from(!is_exact));
    }

    #[test]
    fn a_root_in_quarters_is_its_halves_and_a_sticky_bit(over in any_of::<U256>(), under in positive::<u64>(), degree in 2..9_u32) {
        let halves = ((big(over) << degree) / big(under)).nth_root(degree);
        let exact = halves.pow(degree) * big(under) == big(over) << degree;
        let quarters = numeric::root_in_quarters(U512::cast(over), U512::cast(under), degree.into());
        prop_assert_eq!(big(quarters), halves * 2 + u8::from(!exact));
    }
}

#[test]
fn decimals_show_at_least_the_places_asked_for() {
    for (units, places, shown, text) in [
        (0, 2, 0, "0"),
        (0, 2, 2, "0.00"),
        (-5, 3, 0, "-0.005"),
        (250, 2, 0, "2.5"),
        (8875, 3, 2, "8.875"),
        (1200, 0, 2, "1200.00"),
        (-100, 2, 1, "-1.0"),
    ] {
        let mut out = String::from("-0");
        numeric::write_units::<i64>(&mut out, units, places, shown);
        assert_eq!(out, format!("-0{text}"));
    }
}
