//! Random formulas on dates, which count days from 0001-01-01, a Monday.

use crate::formula::{Formula, Value};
use crate::generator::{Generator, Kind};

pub const LAST_DAY: i64 = 3_652_058;

fn days_before(year: i64) -> i64 {
    (year - 1) * 365 + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400
}

fn month_length(year: i64, month: i64) -> i64 {
    let february = days_before(year + 1) - days_before(year) - 337;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize - 1]
}

fn day_of(year: i64, month: i64, day: i64) -> Option<i64> {
    let exists = (1..=9999).contains(&year)
        && (1..=12).contains(&month)
        && (1..=month_length(year, month)).contains(&day);
    exists.then(|| {
        days_before(year) + (1..month).map(|month| month_length(year, month)).sum::<i64>() + day - 1
    })
}

fn parts_of(day: i64) -> [i64; 3] {
    let year = (day / 366 + 1..).find(|year| days_before(year + 1) > day).unwrap();
    let first_of = |month| day_of(year, month, 1).unwrap();
    let month = (1..=12).rfind(|month| first_of(*month) <= day).unwrap();
    [year, month, day - first_of(month) + 1]
}

pub fn written(day: i64) -> String {
    let [year, month, day] = parts_of(day);
    format!("{year:04}-{month:02}-{day:02}")
}

/// A formula on counts, which is absent where one of them is far beyond the calendar.
fn on_counts<const N: usize>(
    template: &str,
    parts: [Formula; N],
    meaning: impl Fn([i64; N]) -> Option<i64> + 'static,
) -> Formula {
    Formula::strict(template, parts, move |values| {
        let counts =
            values.iter().map(|value| i32::try_from(&value.number().over).ok().map(i64::from));
        let result = counts
            .collect::<Option<Vec<_>>>()
            .and_then(|counts| meaning(counts.try_into().unwrap()));
        Some(result.map_or(Value::Absent, Value::whole))
    })
}

impl Generator {
    fn date(&mut self, depth: u32) -> Formula {
        let fixed = self.pick(&[0, LAST_DAY, 730_178, 719_162]);
        let fixed = Formula::constant(&written(fixed), Value::whole(fixed));
        let known = self.pick(&[Formula::name("early"), Formula::name("any_day"), fixed.clone()]);
        let known = if self.scope.in_function { fixed } else { known };
        let Some(depth) = depth.checked_sub(1) else { return known };
        let (date, count) = (self.date(depth), self.number(Kind::Whole, depth));
        let moved = match self.below(4) {
            0 => on_counts("#0 + #1", [date, count], |[day, days]| {
                Some(day + days).filter(|day| (0..=LAST_DAY).contains(day))
            }),
            1 => on_counts("add_months(#0, #1)", [date, count], |[day, months]| {
                let [year, month, day] = parts_of(day);
                let months = year * 12 + month - 1 + months;
                let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
                day_of(year, month, day.min(month_length(year.max(1), month)))
            }),
            2 => on_counts(
                "date(year(#0), 2, #1 mod 31)",
                [date, count.arithmetic("mod", Formula::whole(62))],
                |[day, of_month]| day_of(parts_of(day)[0], 2, of_month % 31),
            ),
            _ => {
                return on_counts("max(#0, #1)", [date, known], |[left, right]| {
                    Some(left.max(right))
                });
            }
        };
        moved.otherwise(known)
    }

    pub fn number_from_dates(&mut self, depth: u32) -> Formula {
        if self.one_in(4) {
            return self.date(depth).arithmetic("-", self.date(depth));
        }
        let part = self.pick(&[
            "year",
            "month",
            "day",
            "weekday",
            "day_of_year",
            "days_in_month",
            "days_in_year",
        ]);
        on_counts(&format!("{part}(#0)"), [self.date(depth)], move |[count]| {
            let [year, month, day] = parts_of(count);
            Some(match part {
                "year" => year,
                "month" => month,
                "day" => day,
                "weekday" => count % 7 + 1,
                "day_of_year" => count - days_before(year) + 1,
                "days_in_month" => month_length(year, month),
                _ => days_before(year + 1) - days_before(year),
            })
        })
    }
}
