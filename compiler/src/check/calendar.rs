//! Dates and instants: arithmetic on them, and the functions that make or write one.

use num_bigint::BigInt;

use super::Checker;
use super::plain::{Parameter, greatest_size};
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::model::ir::{Expr, Kind};
use crate::model::{Length, NumberType, Range, Type, Unit, calendar};
use crate::source::Span;
use crate::syntax::ast::{self, Operator};

const SECONDS: Unit = Unit::places(9);

impl Checker<'_> {
    pub(super) fn calendar_arithmetic(
        &mut self,
        operator: Operator,
        moment: &Value,
        unit: Unit,
        other: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let (step, steps) = if unit == Unit::Date {
            (Unit::WHOLE, "a whole number of days")
        } else {
            (SECONDS, "seconds, with up to 9 places")
        };
        let right = self.expression(other)?;
        if operator == Operator::Subtract && right.unit() == Some(unit) {
            return Ok(self.subtract(&moment.count(), &right.count(), span)?.in_unit(step));
        }
        if !matches!(right.unit(), Some(Unit::Decimal { places, .. }) if places <= step.scale()) {
            return Err(right.mismatch(other.span, steps));
        }
        let count =
            self.decimal_arithmetic(operator, &moment.count().in_unit(step), &right, span)?.count();
        self.moment(&count, unit, span)
    }

    /// The date or instant with this count, which may lie outside the calendar.
    pub(super) fn moment(&mut self, count: &Value, unit: Unit, span: Span) -> Checked<Value> {
        let limits = NumberType::new(calendar::limits(unit).unwrap_or_else(|| count.range()), unit);
        let doubt = Diagnostic::new(
            "may-not-fit",
            span,
            format!("this may lie outside the calendar, which runs {}", limits.span_in_words()),
        )
        .help("bound the input with `min` and `max`, or add `otherwise refuse CODE`");
        self.restrict(count, &limits, Vec::new(), Value::boolean(true), doubt)
    }

    pub(super) fn date_of(
        &mut self,
        year: &ast::Expr,
        month: &ast::Expr,
        day: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let parts = [self.whole(year)?, self.whole(month)?, self.whole(day)?];
        let is_long = parts
            .get(1)
            .and_then(Value::constant)
            .is_some_and(|month| [1, 3, 5, 7, 8, 10, 12].map(BigInt::from).contains(&month));
        let safe =
            [Range::new(1, 9999), Range::new(1, 12), Range::new(1, if is_long { 31 } else { 28 })];
        let proved = parts.iter().zip(&safe).all(|(part, safe)| safe.contains(&part.range()));
        self.calendar_result(
            "calendar::date_of",
            &parts.each_ref(),
            calendar::dates(),
            proved,
            span,
        )
    }

    pub(super) fn add_months(
        &mut self,
        date: &ast::Expr,
        months: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let (date, months) = (self.argument(Parameter::Date, date)?, self.whole(months)?);
        let days = months.range().combine(&Range::new(28, 31), |months, days| months * days);
        let reach = date
            .range()
            .combine(&days, |date, days| date + days)
            .combine(&Range::new(-3, 3), |date, slack| date + slack);
        let range = reach.overlap(&calendar::dates()).unwrap_or_else(calendar::dates);
        self.calendar_result(
            "calendar::add_months",
            &[&date, &months],
            range.clone(),
            range == reach,
            span,
        )
    }

    fn calendar_result(
        &mut self,
        path: &'static str,
        operands: &[&Value],
        range: Range,
        proved: bool,
        span: Span,
    ) -> Checked<Value> {
        let ty = Type::number(range, Unit::Date);
        let date =
            Kind::Runtime(path, operands.iter().map(|operand| operand.expr.clone()).collect())
                .of(ty.clone().optional());
        if proved {
            return Ok(self.opaque(Kind::Runtime("proven", vec![date]).of(ty)));
        }
        let date = self.derived(date, path, operands);
        Ok(self.doubted(
            date,
            Diagnostic::new("may-not-fit", span, "the calendar may have no such day")
                .help("bound the inputs with `min` and `max`, or add `otherwise refuse CODE`"),
        ))
    }

    pub(super) fn format_date(&mut self, moment: &ast::Expr, layout: &ast::Expr) -> Checked<Value> {
        let value = self.expression(moment)?;
        let (unit, path) = match value.unit() {
            Some(unit @ Unit::Date) => (unit, "calendar::format_date"),
            Some(unit @ Unit::Instant) => (unit, "calendar::format_instant"),
            _ => return Err(value.mismatch(moment.span, "a date or a timestamp")),
        };
        let layout = self.date_layout(layout, unit)?;
        let ty = Type::text(Length::up_to(greatest_size(&layout) * 255));
        Ok(self.opaque(Kind::Runtime(path, vec![Expr::arena(), value.expr, layout.expr]).of(ty)))
    }
}
