//! Dates in the Gregorian calendar and instants in UTC, from the year 1 to 9999. The compiler does
//! their arithmetic on day numbers and nanoseconds, both counted from 1970.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{SignedDuration, Span, Timestamp};

use crate::Arena;
use crate::numeric::{Integer, fitting, try_cast};

const EPOCH: Date = Date::constant(1970, 1, 1);
const FIRST_INSTANT: Timestamp = Timestamp::constant(-62_135_596_800, 0);
/// The end of the year 9998, since `jiff` stops a day short of the next one.
const LAST_INSTANT: Timestamp = Timestamp::constant(253_370_764_799, 999_999_999);

/// Days since 1970-01-01.
#[inline]
#[must_use]
pub fn day_number(date: Date) -> i64 {
    date.duration_since(EPOCH).as_hours() / 24
}

/// The date with a day number that is known to be in range.
#[inline]
#[must_use]
pub fn date_at(day_number: i64) -> Date {
    let hours = i64::from(fitting(i32::try_from(day_number).ok())) * 24;
    fitting(
        EPOCH.checked_add(SignedDuration::from_hours(hours)).ok().filter(|date| date.year() >= 1),
    )
}

/// The instant at a count of nanoseconds that is known to be in range.
#[must_use]
pub fn instant_at(nanoseconds: i128) -> Timestamp {
    let instant = Timestamp::from_nanosecond(nanoseconds).ok();
    fitting(instant.filter(|instant| (FIRST_INSTANT..=LAST_INSTANT).contains(instant)))
}

/// The date, if the calendar has it.
pub fn date_of(year: impl Integer, month: impl Integer, day: impl Integer) -> Option<Date> {
    fn narrow<T: TryFrom<u64>>(part: impl Integer) -> Option<T> {
        T::try_from(try_cast(part)?).ok()
    }
    Date::new(narrow(year)?, narrow(month)?, narrow(day)?).ok().filter(|date| date.year() >= 1)
}

/// The same day some months later, or that month's last day if it is shorter.
pub fn add_months(date: Date, months: impl Integer) -> Option<Date> {
    date.checked_add(Span::new().try_months(try_cast::<i64>(months)?).ok()?)
        .ok()
        .filter(|date| date.year() >= 1)
}

macro_rules! date_parts {
    ($($(#[$doc:meta])* $name:ident: $part:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name(date: Date) -> u64 {
            $part(date).unsigned_abs().into()
        }
    )*};
}

date_parts! {
    /// The year.
    year: Date::year;
    /// The month, from 1.
    month: Date::month;
    /// The day of the month, from 1.
    day: Date::day;
    /// The day of the week: Monday is 1, Sunday 7.
    weekday: |date: Date| date.weekday().to_monday_one_offset();
    /// The day of the year, from 1.
    day_of_year: Date::day_of_year;
    /// How many days its month has.
    days_in_month: Date::days_in_month;
    /// How many days its year has.
    days_in_year: Date::days_in_year;
}

/// A date in a `strftime` layout that the compiler has checked.
pub fn format_date<'a>(arena: &'a Arena, date: Date, layout: &str) -> &'a str {
    arena.text_of(|out| out.push_str(&date.strftime(layout).to_string()))
}

/// An instant, in UTC, in a `strftime` layout that the compiler has checked.
pub fn format_instant<'a>(arena: &'a Arena, instant: Timestamp, layout: &str) -> &'a str {
    arena
        .text_of(|out| out.push_str(&Offset::UTC.to_datetime(instant).strftime(layout).to_string()))
}

/// The date in a text.
#[must_use]
pub fn date_in(text: &str) -> Option<Date> {
    parse_date(text.trim()).ok()
}

/// The instant in a text.
#[must_use]
pub fn instant_in(text: &str) -> Option<Timestamp> {
    parse_timestamp(text.trim()).ok()
}

/// Reads `YYYY-MM-DD`.
pub(crate) fn parse_date(text: &str) -> Result<Date, &'static str> {
    let number = |digits: &[u8]| {
        digits
            .iter()
            .try_fold(0, |sum, digit| Some(sum * 10 + u64::from(char::from(*digit).to_digit(10)?)))
    };
    let parts = match *text.as_bytes() {
        [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] => {
            number(&[y0, y1, y2, y3]).zip(number(&[m0, m1])).zip(number(&[d0, d1]))
        }
        _ => None,
    };
    let ((year, month), day) = parts.ok_or("is not a date written as YYYY-MM-DD")?;
    date_of(year, month, day).ok_or("is not a day of the calendar")
}

/// Reads RFC 3339.
pub(crate) fn parse_timestamp(text: &str) -> Result<Timestamp, &'static str> {
    let instant =
        text.parse().or(Err("is not a timestamp with an offset, as in 2026-01-31T09:30:00Z"))?;
    // `jiff` would read second 60 as 59.
    if text.contains(":60") {
        return Err("is a leap second, which timestamps do not count");
    }
    if (FIRST_INSTANT..=LAST_INSTANT).contains(&instant) {
        Ok(instant)
    } else {
        Err("is not within the years 1 to 9998")
    }
}
