//! Dates and times in a table, where the day may stand before the month or after it.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::super::Mapping;
use super::Respelt;
use crate::ValueKind;
use crate::builtin::calendar;

const CLEAR: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"];
const TIMES: [&str; 6] =
    ["", " %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p"];

pub struct DateSpelling {
    is_timestamp: bool,
    format: Option<String>,
    offset: Option<Offset>,
    /// Whether any cell can be read only with the day first, and whether any only with the month
    /// first.
    seen: [bool; 2],
}

fn parse(layout: &str, text: &str) -> Option<DateTime> {
    TIMES.iter().find_map(|time| {
        let parsed = jiff::fmt::strtime::parse(format!("{layout}{time}"), text).ok()?;
        Some(parsed.to_date().ok()?.to_datetime(parsed.to_time().unwrap_or_default()))
    })
}

/// The first layout that fits with a year of four digits, since `%Y` takes fewer too.
fn first_fit(layouts: &[&'static str], text: &str) -> Option<(&'static str, DateTime)> {
    let fits = layouts.iter().filter_map(|layout| Some((*layout, parse(layout, text)?)));
    fits.into_iter().find(|(layout, moment)| {
        if *layout == "%Y%m%d" {
            (1900..2200).contains(&moment.year()) && text.len() == 8
        } else {
            moment.year() >= 1000
        }
    })
}

impl DateSpelling {
    pub fn new(kind: ValueKind, cells: &[&str], mapping: &Mapping) -> Self {
        let mut seen = [false; 2];
        for cell in
            cells.iter().filter(|cell| !cell.is_empty() && calendar::parse_date(cell).is_err())
        {
            let [day, month] =
                [DAY_FIRST, MONTH_FIRST].map(|layouts| first_fit(&layouts, cell).is_some());
            seen = [seen[0] || day && !month, seen[1] || month && !day];
        }
        let is_timestamp = matches!(kind, ValueKind::Timestamp);
        Self {
            is_timestamp,
            format: mapping.options.date_format.clone(),
            offset: mapping.utc_offset,
            seen,
        }
    }

    pub fn respell(&self, text: &str) -> Respelt {
        let is_clean = if self.is_timestamp {
            calendar::parse_timestamp(text).is_ok()
        } else {
            self.format.is_none() && calendar::parse_date(text).is_ok()
        };
        if is_clean || text.is_empty() {
            return Respelt::Unchanged;
        }
        let given = self
            .format
            .as_deref()
            .and_then(|layout| parse(layout, text).filter(|moment| moment.year() >= 1000));
        let moment = match given.or_else(|| {
            first_fit(&CLEAR, text.strip_suffix('Z').unwrap_or(text)).map(|(_, moment)| moment)
        }) {
            Some(moment) => moment,
            None if self.format.is_some() => {
                return Respelt::Remark("it does not fit --date-format either".to_owned());
            }
            None => match (self.seen, first_fit(&DAY_FIRST, text), first_fit(&MONTH_FIRST, text)) {
                (_, None, None) => {
                    return Respelt::Remark(
                        "give its layout as in --date-format %d/%m/%y".to_owned(),
                    );
                }
                ([true, false], Some((_, moment)), _) | ([false, true], _, Some((_, moment))) => {
                    moment
                }
                (_, Some((_, one)), Some((_, other))) if one == other => one,
                (_, Some((day_first, one)), Some((month_first, other))) => {
                    return Respelt::Unclear(format!(
                        "could be {} or {}: say which with --date-format {day_first} or --date-format {month_first}",
                        one.date(),
                        other.date()
                    ));
                }
                ([false, true], Some((layout, _)), _) | ([true, false], _, Some((layout, _))) => {
                    return Respelt::Unclear(format!(
                        "has its day and month the other way round than its column: correct it, or give --date-format {layout}"
                    ));
                }
                (_, Some((_, moment)), None) | (_, None, Some((_, moment))) => moment,
            },
        };
        self.spelt(moment)
    }

    fn spelt(&self, moment: DateTime) -> Respelt {
        match self.offset.map(|offset| offset.to_timestamp(moment)) {
            _ if !self.is_timestamp && moment.time() == Time::midnight() => {
                Respelt::Changed(Date::from(moment).to_string())
            }
            _ if !self.is_timestamp => Respelt::Remark("it has a time of day".to_owned()),
            Some(Ok(instant)) => Respelt::Changed(instant.to_string()),
            _ => Respelt::Remark("give the table's offset as in --utc-offset +01:00".to_owned()),
        }
    }
}
