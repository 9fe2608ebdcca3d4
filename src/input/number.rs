//! Integer and decimal inputs.

use super::{InputType, Problems, Reader};
use crate::json::{self, Kind, Node};
use crate::numeric::{self, Decimal, Integer, NumberFault};

/// How a number is recorded in `policy_parameters`. One that a double cannot hold is always a
/// string.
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
        if self.spelling.as_given && given != Kind::Cell {
            given == Kind::Number
        } else {
            self.spelling.as_number
        }
    }

    #[inline(never)]
    fn read_any_spelling(&self, node: Node<'_>, reader: &mut Reader<'_, '_>) -> Option<T> {
        let (text, length) = node.text_and_beyond();
        let read = numeric::parse_plain(text, length, T::PLACES).map_or_else(
            || numeric::parse_units(node.text(), T::PLACES).map(|count| (count, false)),
            Ok,
        );
        let (value, is_clean) = match read
            .and_then(|(count, is_clean)| Ok((self.bounded(T::from_count(count))?, is_clean)))
        {
            Ok(read) => read,
            Err(fault) => return reader.reject(node, self.cause(fault)),
        };
        let write = |out: &mut String| {
            if is_clean {
                out.push_str(node.text())
            } else {
                numeric::write_units(out, value.count(), T::PLACES, 0)
            }
        };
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

    /// Most numbers are a few plain digits, which are their own clean spelling.
    #[inline(always)]
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<T> {
        if T::PLACES == 0
            && !self.is_recorded_as_number(node.kind())
            && let Some((window, length)) = node.window::<{ numeric::WINDOW }>()
            && let Some(count) = numeric::parse_short(window.as_bytes().first_chunk()?, length)
                .and_then(numeric::try_cast)
            && let Ok(value) = self.bounded(T::from_count(count))
        {
            // A copy of a fixed size needs no call, and no branch on the length.
            let (end, out) = (reader.recorded.len() + 1 + length, &mut *reader.recorded);
            out.push('"');
            out.push_str(window);
            out.truncate(end);
            out.push('"');
            return Some(value);
        }
        std::hint::cold_path();
        self.read_any_spelling(node, reader)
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
