//! Dates and instants: arithmetic on them, and the functions that make or write one.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;

use super::naming::call;
use super::{Builder, Operator, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::{Builtin, Rounding};
use crate::model::{Length, NumberType, Range, Type, Unit, calendar};

const SECONDS: Unit = Unit::places(9);
const LONG_MONTHS: [u8; 7] = [1, 3, 5, 7, 8, 10, 12];
/// One character of a layout writes no more than this.
const WIDEST_FIELD: u64 = 255;
const LONGEST_LAYOUT: usize = 10_000;

impl Builder {
    /// A date or an instant, plus or minus a duration, or minus another.
    pub fn calendar_arithmetic(
        &mut self,
        operator: Operator,
        moment: &Value,
        other: &Value,
    ) -> Checked<Value> {
        let unit = moment.ty().as_number().unit;
        let (step, steps) = match unit {
            Unit::Date => (Unit::WHOLE, "a whole number of days"),
            _ => (SECONDS, "seconds, with up to 9 places"),
        };
        if operator == Operator::Subtract && other.unit() == Some(unit) {
            return Ok(self.subtract(&moment.count(), &other.count())?.in_unit(step));
        }
        if !other.unit().is_some_and(|unit| unit.is_decimal() && unit.scale() <= step.scale()) {
            return Err(other.mismatch(steps));
        }
        let count = self.arithmetic(operator, &moment.count().in_unit(step), other)?.count();
        self.moment(&count, unit)
    }

    /// The date or instant with this count, which may lie outside the calendar.
    fn moment(&mut self, count: &Value, unit: Unit) -> Checked<Value> {
        let range = if unit == Unit::Date { calendar::dates() } else { calendar::instants() };
        let limits = NumberType::new(range, unit);
        let message =
            format!("this may lie outside the calendar, which runs {}", limits.span_in_words());
        let obligation = Diagnostic::new("may-not-fit", self.site, message)
            .help("bound the input with `min` and `max`, or add `otherwise refuse CODE`");
        self.restrict(count, &limits, Value::boolean(true), obligation)
    }

    /// A date, or the day of an instant in UTC.
    pub fn as_date(&mut self, value: &Value) -> Checked<Value> {
        match value.unit() {
            Some(Unit::Date) => Ok(value.clone()),
            Some(Unit::Instant) => {
                let day = Value::integer(calendar::NANOSECONDS_A_DAY);
                Ok(self.divide(&value.count(), &day, Rounding::Floor)?.in_unit(Unit::Date))
            }
            _ => Err(value.mismatch("a date")),
        }
    }

    /// The instant at which a date starts in UTC.
    pub fn midnight(&mut self, date: &Value) -> Checked<Value> {
        let count = self.multiply(&date.count(), &Value::integer(calendar::NANOSECONDS_A_DAY))?;
        self.moment(&count, Unit::Instant)
    }

    pub fn date_of(&mut self, year: &Value, month: &Value, day: &Value) -> Value {
        let is_long =
            month.constant().is_some_and(|month| LONG_MONTHS.map(Into::into).contains(month));
        let always_exists = Range::new(1, 9999).contains(year.range())
            && Range::new(1, 12).contains(month.range())
            && Range::new(1, if is_long { 31 } else { 28 }).contains(day.range());
        self.date_from(Builtin::DateOf, &[year, month, day], calendar::dates(), always_exists)
    }

    pub fn add_months(&mut self, date: &Value, months: &Value) -> Value {
        let days = months.range().combine(&Range::new(28, 31), |months, days| months * days);
        let reach = date.range().combine(&days, |date, days| date + days);
        // The end of a month moves to the end of a shorter one.
        let reach = reach.combine(&Range::new(-3, 3), |date, slack| date + slack);
        let range = reach.overlap(&calendar::dates()).unwrap_or_else(calendar::dates);
        let always_exists = range == reach;
        self.date_from(Builtin::AddMonths, &[date, months], range, always_exists)
    }

    fn date_from(
        &mut self,
        builtin: Builtin,
        arguments: &[&Value],
        range: Range,
        always_exists: bool,
    ) -> Value {
        let ty = Type::number(range, Unit::Date).optional();
        if always_exists {
            return self.opaque(call(builtin, arguments, ty).proven());
        }
        let date = self.apply(builtin, arguments, ty);
        let obligation =
            Diagnostic::new("may-not-fit", self.site, "the calendar may have no such day")
                .help("bound the inputs with `min` and `max`, or add `otherwise refuse CODE`");
        self.oblige(date, obligation)
    }

    pub fn format_date(&mut self, moment: &Value, layout: &Value) -> Checked<Value> {
        let builtin = match moment.unit() {
            Some(Unit::Date) => Builtin::FormatDate,
            Some(Unit::Instant) => Builtin::FormatInstant,
            _ => return Err(moment.mismatch("a date or a timestamp")),
        };
        let layout = self.vetted(layout, "a date layout", |builder, layout| {
            builder.spend(layout.len());
            try_layout(builtin, layout)
        })?;
        let ty = Type::text(Length::up_to(layout.greatest_size() * WIDEST_FIELD));
        Ok(self.opaque(call(builtin, &[moment, &layout], ty)))
    }
}

fn try_layout(builtin: Builtin, layout: &str) -> Result<(), String> {
    if layout.len() > LONGEST_LAYOUT {
        return Err(format!("it is longer than the limit of {LONGEST_LAYOUT} bytes"));
    }
    for date in [Date::constant(1, 1, 1), Date::MAX] {
        let formatted = match builtin {
            Builtin::FormatDate => strtime::format(layout, date),
            _ => strtime::format(layout, DateTime::from(date)),
        };
        formatted.map_err(|error| error.to_string())?;
    }
    Ok(())
}
