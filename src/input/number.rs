//! Integer and decimal inputs.

use super::{InputType, Problems, Reader};
use crate::json::{self, Kind, Node};
use crate::numeric::{self, Decimal, Integer, NumberFault};

/// How a number is recorded in `policy_parameters`. One that a double cannot hold is always a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    as_number: bool,
    as_given: bool,
}

impl Spelling {
    /// As a string.
    pub const TEXT: Self = Self { as_number: false, as_given: false };
    /// As a JSON number.
    pub const NUMBER: Self = Self { as_number: true, as_given: false };

    /// This, except that what came as JSON keeps its kind.
    #[must_use]
    pub const fn or_as_given(self) -> Self {
        Self { as_given: true, ..self }
    }
}

/// A number between two bounds, which are its own.
pub struct NumberType<T> {
    /// The lowest value.
    pub min: T,
    /// The highest value.
    pub max: T,
    /// How it is recorded.
    pub spelling: Spelling,
}

/// An integer, or a decimal as a count of its last place.
pub trait Units: Copy + Ord {
    type Count: Integer;
    const PLACES: usize;

    fn from_count(count: Self::Count) -> Self;
    fn count(self) -> Self::Count;
}

impl<T: Integer> Units for T {
    type Count = T;
    const PLACES: usize = 0;

    fn from_count(count: T) -> Self {
        count
    }

    fn count(self) -> T {
        self
    }
}

impl<T: Integer, const PLACES: usize> Units for Decimal<T, PLACES> {
    type Count = T;
    const PLACES: usize = PLACES;

    fn from_count(count: T) -> Self {
        Self::from_units(count)
    }

    fn count(self) -> T {
        self.units
    }
}

impl<T: Units> NumberType<T> {
    #[inline(always)]
    fn bounded(&self, value: T) -> Result<T, NumberFault> {
        if value < self.min {
            Err(NumberFault::TooSmall)
        } else if value > self.max {
            Err(NumberFault::TooLarge)
        } else {
            Ok(value)
        }
    }

    #[inline(always)]
    fn is_recorded_as_number(&self, given: Kind) -> bool {
        if self.spelling.as_given && given != Kind::Cell { given == Kind::Number } else { self.spelling.as_number }
    }

    #[inline(never)]
    fn read_any_spelling(&self, node: Node<'_>, known: Option<T>, reader: &mut Reader<'_, '_>) -> Option<T> {
        let parse =
            || numeric::parse_units(node.text(), T::PLACES).and_then(|count| self.bounded(T::from_count(count)));
        let value = match known.map_or_else(parse, Ok) {
            Ok(value) => value,
            Err(fault) => return reader.reject(node, self.cause(fault)),
        };
        let write = |out: &mut String| numeric::write_units(out, value.count(), T::PLACES, 0);
        if self.is_recorded_as_number(node.kind()) {
            let start = reader.recorded.len();
            write(reader.recorded);
            json::keep_number_exact(reader.recorded, start);
        } else {
            reader.record_quoted(write);
        }
        Some(value)
    }

    #[cold]
    fn cause(&self, fault: NumberFault) -> String {
        match fault {
            NumberFault::TooSmall if self.min.count() == T::Count::ZERO => "is negative".to_owned(),
            NumberFault::TooSmall => format!("is below the minimum, {}", clean_spelling(self.min)),
            NumberFault::TooLarge => format!("is above the maximum, {}", clean_spelling(self.max)),
            fault => fault.to_string(),
        }
    }
}

impl<'a, T: Units> InputType<'a> for NumberType<T> {
    type Value = T;

    #[inline(never)]
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<T> {
        let (text, length) = node.text_and_beyond();
        let plain = numeric::parse_plain(text, length, T::PLACES);
        let value = plain.and_then(|(count, _)| self.bounded(T::from_count(count)).ok());
        if !matches!((plain, value), (Some((_, true)), Some(_))) || self.is_recorded_as_number(node.kind()) {
            return self.read_any_spelling(node, value, reader);
        }
        match node.in_quotes() {
            Some(quoted) => reader.recorded.push_str(quoted),
            None => reader.record_quoted(|out| out.push_str(node.text())),
        }
        value
    }

    #[inline(always)]
    fn check(&self, value: &T, problems: &mut Problems) {
        if let Err(fault) = self.bounded(*value) {
            problems.note_value(&clean_spelling(*value), self.cause(fault));
        }
    }
}

/// The number in a text, read as an input is, if the type holds it.
#[must_use]
pub fn number_in<T: Units>(text: &str) -> Option<T> {
    numeric::parse_plain(text.as_bytes(), text.len(), T::PLACES)
        .map(|(count, _)| count)
        .or_else(|| numeric::parse_units(text, T::PLACES).ok())
        .map(T::from_count)
}

fn clean_spelling<T: Units>(value: T) -> String {
    let mut text = String::new();
    numeric::write_units(&mut text, value.count(), T::PLACES, 0);
    text
}
