//! An exact decimal: an integer, with the place of the point in its type.

use std::fmt;
use std::str::FromStr;

use super::{Integer, NumberFault, parse_units, try_cast, write_units};

/// The number `units / 10^PLACES`. Parse one from text: `"19.99".parse()`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal<T, const PLACES: usize> {
    /// The digits, without the point.
    pub units: T,
}

impl<T, const PLACES: usize> Decimal<T, PLACES> {
    /// The number `units / 10^PLACES`.
    pub const fn from_units(units: T) -> Self {
        Self { units }
    }
}

impl<T: Integer, const PLACES: usize> Decimal<T, PLACES> {
    /// The same number in another integer type, if that holds it.
    pub fn cast<U: Integer>(self) -> Option<Decimal<U, PLACES>> {
        try_cast(self.units).map(Decimal::from_units)
    }
}

impl<T: Integer, const PLACES: usize> FromStr for Decimal<T, PLACES> {
    type Err = NumberFault;

    fn from_str(text: &str) -> Result<Self, NumberFault> {
        parse_units(text, PLACES).map(Self::from_units)
    }
}

impl<T: Integer, const PLACES: usize> fmt::Display for Decimal<T, PLACES> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = String::new();
        write_units(&mut digits, self.units, PLACES, formatter.precision().unwrap_or(0));
        formatter.pad_integral(!self.units.below_zero(), "", digits.trim_start_matches('-'))
    }
}

impl<T: Integer, const PLACES: usize> fmt::Debug for Decimal<T, PLACES> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
