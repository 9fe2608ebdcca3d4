//! What the built-in functions take and give.

use crate::ir::Builtin;
use crate::model::{Length, Range, Type};

/// How each is called, for messages. The language reference has the same list.
pub const SIGNATURES: [&str; 68] = [
    "floor(number, places?)",
    "ceil(number, places?)",
    "round(number, places, mode)",
    "sqrt(number)",
    "root(number, degree)",
    "abs(number)",
    "cap(number, limit)",
    "min(a, b, ...)",
    "max(a, b, ...)",
    "bit_and(a, b)",
    "bit_or(a, b)",
    "bit_xor(a, b)",
    "shift_left(number, bits)",
    "shift_right(number, bits)",
    "places(number, places)",
    "json_number(number)",
    "grouped(number)",
    "signed(number)",
    "text(value)",
    "len(value)",
    "concat(a, b, ...)",
    "slice(value, start, end?)",
    "position(value, part)",
    "reverse(list)",
    "list(each)",
    "sum(each)",
    "count(each)",
    "any(each)",
    "all(each)",
    "first(each)",
    "last(each)",
    "sort(each)",
    "distinct(each)",
    "group(each by key)",
    "object(each by key)",
    "upper(text)",
    "lower(text)",
    "trim(text)",
    "contains(text, part)",
    "starts_with(text, part)",
    "ends_with(text, part)",
    "replace(text, old, new)",
    "pad_left(text, width, filler)",
    "pad_right(text, width, filler)",
    "split(text, separator)",
    "characters(text)",
    "join(texts, separator)",
    "matches(text, pattern)",
    "find(text, pattern)",
    "find_all(text, pattern)",
    "substitute(text, pattern, new)",
    "sha256(bytes)",
    "keccak256(bytes)",
    "hex(bytes)",
    "to_bytes(number, length)",
    "to_integer(bytes)",
    "canonical_json(value)",
    "date(year, month, day)",
    "timestamp(date)",
    "year(date)",
    "month(date)",
    "day(date)",
    "weekday(date)",
    "day_of_year(date)",
    "days_in_month(date)",
    "days_in_year(date)",
    "add_months(date, months)",
    "format_date(date, layout)",
];

pub fn name_in(signature: &str) -> &str {
    signature.split_once('(').map_or(signature, |(name, _)| name)
}

#[derive(Clone, Copy)]
pub enum Parameter {
    Text,
    /// Bytes, or the UTF-8 of a text.
    Bytes,
    /// A date, or the day of an instant in UTC.
    Date,
    /// A count of characters.
    Width,
}

/// A function that only needs its arguments' types checked.
pub struct Plain {
    name: &'static str,
    pub builtin: Builtin,
    pub parameters: &'static [Parameter],
    /// Its type, given the greatest size of each argument.
    pub result: fn([u64; 3]) -> Type,
}

impl Plain {
    pub fn find(name: &str, arguments: usize) -> Option<&'static Self> {
        PLAIN.iter().find(|plain| plain.name == name && plain.parameters.len() == arguments)
    }
}

const fn plain(
    name: &'static str,
    builtin: Builtin,
    parameters: &'static [Parameter],
    result: fn([u64; 3]) -> Type,
) -> Plain {
    Plain { name, builtin, parameters, result }
}

fn text(longest: u64) -> Type {
    Type::text(Length::up_to(longest))
}

fn between(low: u64, high: u64) -> Type {
    Type::integer(Range::new(low, high))
}

fn padded([length, width, _]: [u64; 3]) -> Type {
    text(length.max(width))
}

fn digest(_: [u64; 3]) -> Type {
    Type::Bytes(Length::exactly(32))
}

static PLAIN: [Plain; 21] = {
    use Parameter::{Bytes, Date, Text, Width};
    [
        // A letter can become three in another case.
        plain("upper", Builtin::Upper, &[Text], |[length, ..]| text(length * 3)),
        plain("lower", Builtin::Lower, &[Text], |[length, ..]| text(length * 3)),
        plain("trim", Builtin::Trim, &[Text], |[length, ..]| text(length)),
        plain("contains", Builtin::Contains, &[Text, Text], |_| Type::Boolean),
        plain("starts_with", Builtin::StartsWith, &[Text, Text], |_| Type::Boolean),
        plain("ends_with", Builtin::EndsWith, &[Text, Text], |_| Type::Boolean),
        plain("replace", Builtin::Replace, &[Text, Text, Text], |[length, _, new]| {
            text(length.saturating_mul(new.max(1)))
        }),
        plain("pad_left", Builtin::PadLeft, &[Text, Width, Text], padded),
        plain("pad_right", Builtin::PadRight, &[Text, Width, Text], padded),
        plain("split", Builtin::Split, &[Text, Text], |[length, ..]| {
            Type::list(text(length), Length::new(1, length + 1))
        }),
        plain("characters", Builtin::Characters, &[Text], |[length, ..]| {
            Type::list(Type::text(Length::exactly(1)), Length::up_to(length))
        }),
        plain("sha256", Builtin::Sha256, &[Bytes], digest),
        plain("keccak256", Builtin::Keccak256, &[Bytes], digest),
        plain("hex", Builtin::Hex, &[Bytes], |[length, ..]| text(length * 2)),
        plain("year", Builtin::Year, &[Date], |_| between(1, 9999)),
        plain("month", Builtin::Month, &[Date], |_| between(1, 12)),
        plain("day", Builtin::Day, &[Date], |_| between(1, 31)),
        plain("weekday", Builtin::Weekday, &[Date], |_| between(1, 7)),
        plain("day_of_year", Builtin::DayOfYear, &[Date], |_| between(1, 366)),
        plain("days_in_month", Builtin::DaysInMonth, &[Date], |_| between(28, 31)),
        plain("days_in_year", Builtin::DaysInYear, &[Date], |_| between(365, 366)),
    ]
};
