//! The type of a number, a date or an instant: an integer count of some unit, within a range.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Range, Width, calendar, power_of_ten};
use crate::canonical;

/// The range and the width can drift apart: a guard narrows a number's range, not its width.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberType {
    pub range: Range,
    pub width: Width,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// `10^-places`. It is written with at least `shown` places, and as a JSON number if
    /// `as_number`.
    Decimal { places: u32, shown: u32, as_number: bool },
    /// Days since 1970.
    Date,
    /// Nanoseconds since 1970.
    Instant,
}

impl Unit {
    pub const WHOLE: Self = Self::places(0);

    pub const fn places(places: u32) -> Self {
        Self::Decimal { places, shown: 0, as_number: false }
    }

    pub fn is_decimal(self) -> bool {
        matches!(self, Self::Decimal { .. })
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Decimal { places: 0, .. })
    }

    /// The places that it keeps; none for a date or an instant.
    pub fn scale(self) -> u32 {
        if let Self::Decimal { places, .. } = self { places } else { 0 }
    }

    /// The places that it is written with at the least.
    pub fn shown(self) -> u32 {
        if let Self::Decimal { shown, .. } = self { shown } else { 0 }
    }

    /// The width of every count of a date or an instant.
    pub fn fixed_width(self) -> Option<Width> {
        match self {
            Self::Decimal { .. } => None,
            Self::Date => Some(Width::I64),
            Self::Instant => Some(Width::I128),
        }
    }

    /// A unit in which counts of both are exact.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Decimal { as_number: left, .. }, Self::Decimal { as_number: right, .. }) => {
                Some(Self::Decimal {
                    places: self.scale().max(other.scale()),
                    shown: self.shown().max(other.shown()),
                    as_number: left || right,
                })
            }
            _ => (self == other).then_some(self),
        }
    }

    /// A count of this unit with all its digits, unless a power of two says it shorter.
    pub fn exactly(self, count: &BigInt) -> String {
        let shown = self.show(count);
        if shown.starts_with("about") { count.to_string() } else { shown }
    }

    /// A count of this unit, for a message.
    pub fn show(self, count: &BigInt) -> String {
        let moment = match self {
            Self::Decimal { places: 0, .. } if count.bits() > 40 => return show_large(count),
            Self::Decimal { places, .. } => return canonical::decimal(count, places, 0),
            Self::Date => calendar::date(count).map(|date| date.to_string()),
            Self::Instant => calendar::instant(count).map(|instant| instant.to_string()),
        };
        moment.unwrap_or_else(|| "beyond the calendar".to_owned())
    }
}

fn show_large(count: &BigInt) -> String {
    let sign = if count.is_negative() { "-" } else { "" };
    let size = count.abs();
    let bits = size.bits();
    let is_all_ones = (&size + 1_u8).bits() > bits;

    if size.trailing_zeros() == Some(bits - 1) {
        format!("{sign}2^{}", bits - 1)
    } else if is_all_ones && count.is_negative() {
        format!("1 - 2^{bits}")
    } else if is_all_ones {
        format!("2^{bits} - 1")
    } else if bits > 80 {
        format!("about {sign}2^{bits}")
    } else {
        count.to_string()
    }
}

impl NumberType {
    pub fn new(range: Range, unit: Unit) -> Self {
        let width = unit.fixed_width().unwrap_or_else(|| Width::of(&range));
        Self { range, width, unit }
    }

    /// A whole number that is kept in this width.
    pub fn whole(range: Range, width: Width) -> Self {
        Self { range, width, unit: Unit::WHOLE }
    }

    /// The range as counts of a unit that is at least as fine.
    pub fn range_in(&self, unit: Unit) -> Range {
        match unit.scale().saturating_sub(self.unit.scale()) {
            0 => self.range.clone(),
            finer => self.range.times(&power_of_ten(finer)),
        }
    }

    /// The most digits that it has, with those after the point.
    pub fn digits(&self) -> usize {
        self.range.largest_magnitude().to_string().len().max(self.unit.scale() as usize)
    }

    pub fn span_in_words(&self) -> String {
        format!("from {} to {}", self.unit.show(&self.range.low), self.unit.show(&self.range.high))
    }
}
