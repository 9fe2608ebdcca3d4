//! Exact rationals, with rounding and roots by their definitions. Nothing here shares code with the
//! product.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

pub const MODES: [&str; 9] =
    ["half_even", "half_up", "half_down", "half_ceil", "half_floor", "up", "down", "ceil", "floor"];

/// In lowest terms, with a positive `under`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exact {
    pub over: BigInt,
    under: BigInt,
}

fn ten_to(places: u32) -> BigInt {
    BigInt::from(10).pow(places)
}

impl Exact {
    fn new(over: BigInt, under: BigInt) -> Self {
        let common = over.gcd(&under) * under.signum();
        Self { over: over / &common, under: under / common }
    }

    pub fn whole(number: impl Into<BigInt>) -> Self {
        Self::decimal(number.into(), 0)
    }

    pub fn decimal(units: BigInt, places: u32) -> Self {
        Self::new(units, ten_to(places))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(&self.over * &other.under + &other.over * &self.under, &self.under * &other.under)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::whole(-1)))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::new(&self.over * &other.over, &self.under * &other.under)
    }

    pub fn divided(&self, other: &Self) -> Option<Self> {
        (!other.over.is_zero())
            .then(|| Self::new(&self.over * &other.under, &self.under * &other.over))
    }

    pub fn modulo(&self, other: &Self) -> Option<Self> {
        Some(self.minus(&self.divided(other)?.round(0, "floor").times(other)))
    }

    pub fn power(&self, exponent: &Self) -> Option<Self> {
        let times = u32::try_from(exponent.over.abs()).ok()?;
        let power = Self::new(self.over.pow(times), self.under.pow(times));
        if exponent.over.is_negative() { Self::whole(1).divided(&power) } else { Some(power) }
    }

    pub fn abs(&self) -> Self {
        Self::new(self.over.abs(), self.under.clone())
    }

    /// Its count of the last place, rounded down.
    pub fn units(&self, places: u32) -> BigInt {
        (&self.over * ten_to(places)).div_floor(&self.under)
    }

    pub fn round(&self, places: u32, mode: &str) -> Self {
        choose_neighbour(self.units(places), places, mode, |other| self.cmp(other))
    }

    pub fn root(&self, degree: u32, places: u32, mode: &str) -> Option<Self> {
        let lower =
            (!self.over.is_negative()).then(|| self.units(places * degree).nth_root(degree))?;
        Some(choose_neighbour(lower, places, mode, |other| {
            self.cmp(&other.power(&Self::whole(degree)).unwrap())
        }))
    }

    /// Its digits, with no trailing zeros. It must be a decimal.
    pub fn text(&self) -> String {
        let places = (0..).find(|places| ten_to(*places).is_multiple_of(&self.under)).unwrap();
        self.with_places(places)
    }

    pub fn with_places(&self, places: u32) -> String {
        let (whole, fraction) = self.units(places).abs().div_rem(&ten_to(places));
        let sign = if self.over.is_negative() { "-" } else { "" };
        match places as usize {
            0 => format!("{sign}{whole}"),
            width => format!("{sign}{whole}.{:0>width$}", fraction.to_string()),
        }
    }
}

/// Rounds a number from `lower` to just below `lower + 1` units, of which only comparisons are
/// known.
fn choose_neighbour(
    lower: BigInt,
    places: u32,
    mode: &str,
    compared: impl Fn(&Exact) -> Ordering,
) -> Exact {
    let (below, above) =
        (Exact::decimal(lower.clone(), places), Exact::decimal(&lower + BigInt::one(), places));
    let middle = below.plus(&above).times(&Exact::decimal(5.into(), 1));
    let rises = match (mode.strip_prefix("half_"), compared(&middle)) {
        _ if compared(&below).is_eq() => false,
        (Some(_), side) if side.is_ne() => side.is_gt(),
        (tie, _) => match tie.unwrap_or(mode) {
            "even" => lower.is_odd(),
            "up" => above.abs() > below.abs(),
            "down" => above.abs() < below.abs(),
            direction => direction == "ceil",
        },
    };
    if rises { above } else { below }
}

impl Ord for Exact {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.over * &other.under).cmp(&(&other.over * &self.under))
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
