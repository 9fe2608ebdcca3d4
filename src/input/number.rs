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

/// What reading a number needs to know of its type. A compiled tool has these as constants, and a
/// loaded one as data.
pub(crate) trait NumberReader {
    type Count: Integer;

    fn min(&self) -> Self::Count;
    fn max(&self) -> Self::Count;
    fn places(&self) -> usize;
    fn spelling(&self) -> Spelling;

    /// Most numbers are a few plain digits, which are their own clean spelling.
    #[inline(always)]
    fn read_count(&self, node: Node<'_>, reader: &mut Reader<'_, '_>) -> Option<Self::Count> {
        if self.places() == 0
            && !self.is_recorded_as_number(node.kind())
            && let Some((window, length)) = node.window::<{ numeric::WINDOW }>()
            && let Some(count) = numeric::parse_short(window.as_bytes().first_chunk()?, length)
                .and_then(numeric::try_cast)
            && let Ok(count) = self.bounded(count)
        {
            // A copy of a fixed size needs no call, and no branch on the length.
            let out = &mut *reader.recorded;
            let end = out.len() + 1 + length;
            out.push('"');
            out.push_str(window);
            out.truncate(end);
            out.push('"');
            return Some(count);
        }
        std::hint::cold_path();
        self.read_any_spelling(node, reader)
    }

    #[inline(never)]
    fn read_any_spelling(
        &self,
        node: Node<'_>,
        reader: &mut Reader<'_, '_>,
    ) -> Option<Self::Count> {
        let (text, length) = node.text_and_beyond();
        let (count, is_clean) = match numeric::parse_plain(text, length, self.places()) {
            Some((count, is_clean)) => (Ok(count), is_clean),
            None => (numeric::parse_units(node.text(), self.places()), false),
        };
        let count = match count.and_then(|count| self.bounded(count)) {
            Ok(count) => count,
            Err(fault) => return reader.reject(node, self.cause(fault)),
        };

        let write = |out: &mut String| {
            if is_clean {
                out.push_str(node.text())
            } else {
                numeric::write_units(out, count, self.places(), 0)
            }
        };
        if self.is_recorded_as_number(node.kind()) {
            let start = reader.recorded.len();
            write(reader.recorded);
            json::keep_number_exact(reader.recorded, start);
        } else {
            reader.record_quoted(write);
        }
        Some(count)
    }

    #[inline(always)]
    fn bounded(&self, count: Self::Count) -> Result<Self::Count, NumberFault> {
        if count < self.min() {
            Err(NumberFault::TooSmall)
        } else if count > self.max() {
            Err(NumberFault::TooLarge)
        } else {
            Ok(count)
        }
    }

    #[inline(always)]
    fn is_recorded_as_number(&self, given: Kind) -> bool {
        let Spelling { as_number, as_given } = self.spelling();
        if as_given && given != Kind::Cell { given == Kind::Number } else { as_number }
    }

    #[cold]
    fn cause(&self, fault: NumberFault) -> String {
        match fault {
            NumberFault::TooSmall if self.min() == Self::Count::ZERO => "is negative".to_owned(),
            NumberFault::TooSmall => {
                format!("is below the minimum, {}", self.clean_spelling(self.min()))
            }
            NumberFault::TooLarge => {
                format!("is above the maximum, {}", self.clean_spelling(self.max()))
            }
            fault => fault.to_string(),
        }
    }

    fn clean_spelling(&self, count: Self::Count) -> String {
        let mut text = String::new();
        numeric::write_units(&mut text, count, self.places(), 0);
        text
    }
}

impl<T: Units> NumberReader for NumberType<T> {
    type Count = T::Count;

    #[inline(always)]
    fn min(&self) -> T::Count {
        self.min.count()
    }

    #[inline(always)]
    fn max(&self) -> T::Count {
        self.max.count()
    }

    #[inline(always)]
    fn places(&self) -> usize {
        T::PLACES
    }

    #[inline(always)]
    fn spelling(&self) -> Spelling {
        self.spelling
    }
}

impl<'a, T: Units> InputType<'a> for NumberType<T> {
    type Value = T;

    #[inline(always)]
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<T> {
        self.read_count(node, reader).map(T::from_count)
    }

    #[inline(always)]
    fn check(&self, value: &T, problems: &mut Problems) {
        if let Err(fault) = self.bounded(value.count()) {
            problems.note_value(&self.clean_spelling(value.count()), self.cause(fault));
        }
    }
}

/// The number in a text, read as an input is, if the type holds it.
#[must_use]
pub fn number_in<T: Units>(text: &str) -> Option<T> {
    count_in(text, T::PLACES).map(T::from_count)
}

/// The same, as a count of its last place.
#[inline]
pub(crate) fn count_in<T: Integer>(text: &str, places: usize) -> Option<T> {
    match numeric::parse_plain(text.as_bytes(), text.len(), places) {
        Some((count, _)) => Some(count),
        None => numeric::parse_units(text, places).ok(),
    }
}
