//! Inputs for `accrued-interest`: every day count and rounding, periods of up to thirty years,
//! rates below 20% and sometimes negative, and many month ends, where the day counts differ.

use serde_json::Value;

use super::random::Random;
use super::record::Record;

const DAY_COUNTS: [&str; 6] =
    ["act/360", "act/365f", "act/act-isda", "30/360-us", "30/360-bond", "30e/360"];
/// Keeps the interest, and so a claim, within twenty digits.
const MOST_DIGITS: usize = 19;

pub fn record(random: &mut Random) -> Value {
    let first_year = random.within(1990..=2030);
    let last_year = first_year + random.amount_u64(30);
    let mut dates = [date(random, first_year), date(random, last_year)];
    dates.sort();
    let [start_date, end_date] = dates;
    Record::default()
        .text("principal", random.decimal(MOST_DIGITS, 2..=2))
        .text(
            "annual_rate",
            format!("{}0.{:05}", random.minus_one_in(10), random.within(1..=19_999)),
        )
        .text("start_date", start_date)
        .text("end_date", end_date)
        .text("day_count", random.pick(&DAY_COUNTS))
        .optional(
            "rounding",
            random.half_the_time(|random| random.pick(&["half_even", "half_up", "down"])),
        )
        .into()
}

fn date(random: &mut Random, year: u64) -> String {
    let month = random.within(1..=12);
    let last_day = match month {
        // Enough for the years drawn here, which stop before 2100.
        2 => 28 + u64::from(year.is_multiple_of(4)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let day = if random.one_in(4) { last_day } else { random.within(1..=last_day) };
    format!("{year}-{month:02}-{day:02}")
}
