//! The built-in functions that only need their arguments' types checked, as rows of a table.

use super::Checker;
use super::integer::Mode;
use super::value::Value;
use crate::diagnostic::Checked;
use crate::model::ir::{Expr, Kind};
use crate::model::{Length, NumberType, Range, Type, Unit, Width, calendar};
use crate::syntax::ast;

#[derive(Clone, Copy)]
pub enum Parameter {
    /// The arena, which the spec does not write.
    Arena,
    Text,
    /// Bytes, or the UTF-8 of a text.
    Bytes,
    /// A date, or the day of an instant in UTC.
    Date,
    /// A count of characters or bytes.
    Width,
}

const WIDEST_PADDING: u64 = 1_000_000;

/// A function's name, its path in the runtime, its parameters, and its type given its arguments'
/// greatest sizes.
pub type Plain = (&'static str, &'static str, &'static [Parameter], fn([u64; 3]) -> Type);

static PLAIN: [Plain; 21] = {
    use Parameter::{Arena, Bytes, Date, Text, Width};
    fn text(longest: u64) -> Type {
        Type::text(Length::up_to(longest))
    }
    fn from(low: u64, high: u64) -> Type {
        Type::integer(Range::new(low, high))
    }
    [
        ("upper", "text::upper", &[Arena, Text], |[length, ..]| text(length * 3)),
        ("lower", "text::lower", &[Arena, Text], |[length, ..]| text(length * 3)),
        ("trim", "text::trim", &[Text], |[length, ..]| text(length)),
        ("contains", "text::contains", &[Text, Text], |_| Type::Boolean),
        ("starts_with", "text::starts_with", &[Text, Text], |_| Type::Boolean),
        ("ends_with", "text::ends_with", &[Text, Text], |_| Type::Boolean),
        ("replace", "text::replace", &[Arena, Text, Text, Text], |[length, _, new]| {
            text(length.saturating_mul(new.max(1)))
        }),
        ("pad_left", "text::pad_left", &[Arena, Text, Width, Text], |[length, width, _]| {
            text(length.max(width))
        }),
        ("pad_right", "text::pad_right", &[Arena, Text, Width, Text], |[length, width, _]| {
            text(length.max(width))
        }),
        ("split", "text::split", &[Arena, Text, Text], |[length, ..]| {
            Type::list(text(length), Length::new(1, length + 1), false)
        }),
        ("characters", "text::characters", &[Arena, Text], |[length, ..]| {
            Type::list(Type::text(Length::exactly(1)), Length::up_to(length), false)
        }),
        ("sha256", "bytes::sha256", &[Arena, Bytes], |_| Type::Bytes(Length::exactly(32))),
        ("keccak256", "bytes::keccak256", &[Arena, Bytes], |_| Type::Bytes(Length::exactly(32))),
        ("hex", "bytes::hex", &[Arena, Bytes], |[length, ..]| text(length * 2)),
        ("year", "calendar::year", &[Date], |_| from(1, 9999)),
        ("month", "calendar::month", &[Date], |_| from(1, 12)),
        ("day", "calendar::day", &[Date], |_| from(1, 31)),
        ("weekday", "calendar::weekday", &[Date], |_| from(1, 7)),
        ("day_of_year", "calendar::day_of_year", &[Date], |_| from(1, 366)),
        ("days_in_month", "calendar::days_in_month", &[Date], |_| from(28, 31)),
        ("days_in_year", "calendar::days_in_year", &[Date], |_| from(365, 366)),
    ]
};

pub fn plain_function(name: &str, arguments: usize) -> Option<&'static Plain> {
    let written = |parameters: &[Parameter]| {
        parameters.iter().filter(|parameter| !matches!(parameter, Parameter::Arena)).count()
    };
    PLAIN
        .iter()
        .find(|(plain, _, parameters, _)| *plain == name && written(parameters) == arguments)
}

impl Checker<'_> {
    pub(super) fn plain(
        &mut self,
        (name, path, parameters, result): &Plain,
        syntax: &[ast::Expr],
    ) -> Checked<Value> {
        let arena =
            parameters.iter().take_while(|parameter| matches!(parameter, Parameter::Arena)).count();
        let values = parameters
            .iter()
            .skip(arena)
            .zip(syntax)
            .map(|(parameter, syntax)| self.argument(*parameter, syntax))
            .collect::<Checked<Vec<_>>>()?;
        let ty = result(std::array::from_fn(|index| values.get(index).map_or(0, greatest_size)));
        let arguments = std::iter::repeat_n(Expr::arena(), arena)
            .chain(values.iter().map(|value| value.expr.clone()));
        Ok(self.derived(
            Kind::Runtime(path, arguments.collect()).of(ty),
            name,
            &values.iter().collect::<Vec<_>>(),
        ))
    }

    pub(super) fn argument(&mut self, parameter: Parameter, syntax: &ast::Expr) -> Checked<Value> {
        let (value, span) = (self.expression(syntax)?, syntax.span);
        match (parameter, value.ty()) {
            (Parameter::Text | Parameter::Arena, _) => self.as_text(&value, span),
            (Parameter::Bytes, Type::Bytes(_)) => Ok(value),
            (Parameter::Bytes, _) => {
                let text =
                    self.as_text(&value, span).or(Err(value.mismatch(span, "bytes or text")))?;
                let ty = Type::Bytes(Length::up_to(greatest_size(&text) * 4));
                Ok(self.derived(
                    text.expr.clone().method("as_bytes", Vec::new(), ty),
                    "utf-8",
                    &[&text],
                ))
            }
            (Parameter::Date, Type::Number(NumberType { unit: Unit::Date, .. })) => Ok(value),
            (Parameter::Date, Type::Number(NumberType { unit: Unit::Instant, .. })) => Ok(self
                .divide(
                    &value.count(),
                    &Value::integer(calendar::NANOSECONDS_A_DAY),
                    &Mode::Floor,
                    span,
                )?
                .in_unit(Unit::Date)),
            (Parameter::Date, _) => Err(value.mismatch(span, "a date")),
            (Parameter::Width, _)
                if value.is_whole() && Range::new(0, WIDEST_PADDING).contains(&value.range()) =>
            {
                Ok(value.with(value.expr.count().cast(Width::U64)))
            }
            (Parameter::Width, _) => {
                Err(value.mismatch(span, &format!("a whole number from 0 to {WIDEST_PADDING}")))
            }
        }
    }
}

/// The greatest length of a sequence, or the greatest value of a count.
pub fn greatest_size(value: &Value) -> u64 {
    match value.ty() {
        Type::Number(number) => u64::try_from(&number.range.high).unwrap_or(0),
        ty => ty.length().map_or(0, |length| length.max),
    }
}
