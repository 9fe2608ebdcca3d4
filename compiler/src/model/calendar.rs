//! Dates and instants as counts from 1970.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use num_bigint::BigInt;

use super::{Range, Unit};

const EPOCH: Date = Date::constant(1970, 1, 1);
pub const NANOSECONDS_A_DAY: i128 = 86_400_000_000_000;

pub fn day_number(date: Date) -> i64 {
    date.duration_since(EPOCH).as_hours() / 24
}

pub fn date(day_number: &BigInt) -> Option<Date> {
    EPOCH
        .checked_add(SignedDuration::from_hours(i64::from(i32::try_from(day_number).ok()?) * 24))
        .ok()
}

pub fn instant(nanoseconds: &BigInt) -> Option<Timestamp> {
    Timestamp::from_nanosecond(i128::try_from(nanoseconds).ok()?).ok()
}

pub fn dates() -> Range {
    Range::new(day_number(Date::constant(1, 1, 1)), day_number(Date::MAX))
}

pub fn instants() -> Range {
    let end = i128::from(day_number(Date::constant(9999, 1, 1))) * NANOSECONDS_A_DAY;
    Range::new(dates().low * NANOSECONDS_A_DAY, end - 1)
}

/// The counts that a date or an instant can have.
pub fn limits(unit: Unit) -> Option<Range> {
    match unit {
        Unit::Decimal { .. } => None,
        Unit::Date => Some(dates()),
        Unit::Instant => Some(instants()),
    }
}
