//! Types as a spec declares them: what [`Type`] says, and how an input of that type is read and
//! recorded.

use std::fmt;
use std::rc::Rc;

use super::{EnumType, Length, NumberType, Range, RecordKind, Type, Unit, calendar};
use crate::ir::ErrorIndex;

#[derive(Clone, Debug)]
pub enum Declared {
    Boolean,
    Json,
    Address,
    Number { number: NumberType, as_number: bool, as_given: bool },
    Text(Length),
    Bytes(Length),
    Enum(Rc<EnumType>),
    Record(Rc<DeclaredRecord>),
    List { item: Rc<Declared>, length: Length, keyed: bool },
}

#[derive(Debug)]
pub struct DeclaredRecord {
    pub name: String,
    pub doc: String,
    pub fields: Vec<DeclaredField>,
}

#[derive(Clone, Debug)]
pub struct DeclaredField {
    pub name: String,
    pub doc: String,
    pub declared: Declared,
    pub presence: Presence,
    pub error: Option<ErrorIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// The text that stands in for it.
    Default(String),
}

/// What is read in place of an absent input.
pub enum Fallback<'f> {
    EmptyList,
    EmptyObject,
    /// Text with no type of its own.
    Cell(&'f str),
}

impl DeclaredRecord {
    /// Each field's place in the order of their keys, in which they are read and recorded.
    pub fn slots(&self) -> Vec<usize> {
        let mut keys: Vec<_> = self.fields.iter().map(|field| &field.name).collect();
        keys.sort_unstable();
        self.fields.iter().map(|field| keys.partition_point(|key| **key < field.name)).collect()
    }
}

impl DeclaredField {
    pub fn default_text(&self) -> Option<&str> {
        if let Presence::Default(text) = &self.presence { Some(text) } else { None }
    }

    pub fn fallback(&self) -> Option<Fallback<'_>> {
        self.default_text().map(|text| match self.declared {
            Declared::List { keyed: false, .. } => Fallback::EmptyList,
            Declared::List { keyed: true, .. } | Declared::Record(_) => Fallback::EmptyObject,
            _ => Fallback::Cell(text),
        })
    }

    pub fn ty(&self) -> Type {
        if self.presence == Presence::Optional {
            self.declared.ty().optional()
        } else {
            self.declared.ty()
        }
    }
}

impl Declared {
    pub fn number(range: Range, unit: Unit) -> Self {
        Self::Number { number: NumberType::new(range, unit), as_number: false, as_given: false }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Boolean => Type::Boolean,
            Self::Json => Type::Json,
            Self::Address => Type::Bytes(Length::exactly(20)),
            Self::Number { number, .. } => number.clone().into(),
            Self::Text(length) => Type::text(*length),
            Self::Bytes(length) => Type::Bytes(*length),
            Self::Enum(definition) => Type::Enum(definition.clone()),
            Self::Record(record) => {
                let fields = record.fields.iter().map(|field| (field.name.clone(), field.ty()));
                Type::record(RecordKind::Named(record.name.clone()), fields.collect())
            }
            Self::List { item, length, keyed: false } => Type::list(item.ty(), *length),
            Self::List { item, length, keyed: true } => {
                Type::map(Type::text(Length::ANY), item.ty(), *length)
            }
        }
    }
}

/// The type in words, with its limits.
impl fmt::Display for Declared {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |length: &Length| match *length {
            Length { min: 0, max } => format!("up to {max}"),
            Length { min, max } if min == max => min.to_string(),
            Length { min, max } => format!("{min} to {max}"),
        };
        match self {
            Self::Boolean => formatter.write_str("boolean"),
            Self::Json => formatter.write_str("any JSON"),
            Self::Address => formatter.write_str("address"),
            Self::Number { number, .. } => describe_number(number, formatter),
            Self::Text(length) => write!(formatter, "text of {} characters", count(length)),
            Self::Bytes(length) => write!(formatter, "{} bytes in hex", count(length)),
            Self::Enum(definition) => write!(formatter, "one of {}", definition.words.join(", ")),
            Self::Record(_) => formatter.write_str("record"),
            Self::List { item, length, keyed } => {
                write!(
                    formatter,
                    "{} of {}, each: {item}",
                    if *keyed { "map" } else { "list" },
                    count(length)
                )
            }
        }
    }
}

fn describe_number(number: &NumberType, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let signed = number.width.signed;
    let bits = number.range.high.bits() + u64::from(signed);
    let nines = number.range.high.to_string();
    match number.unit {
        Unit::Instant if number.range == calendar::instants() => formatter.write_str("timestamp"),
        Unit::Instant => write!(formatter, "timestamp {}", number.span_in_words()),
        Unit::Date if number.range == calendar::dates() => formatter.write_str("date"),
        Unit::Date => write!(formatter, "date {}", number.span_in_words()),
        Unit::Decimal { places: 0, .. }
            if bits >= 8 && number.range == Range::of_bits(bits, signed) =>
        {
            write!(formatter, "{}{bits}", if signed { 'i' } else { 'u' })
        }
        Unit::Decimal { places: 0, .. } => write!(formatter, "integer {}", number.span_in_words()),
        Unit::Decimal { places, .. }
            if nines.len() > places as usize + 3 && nines.bytes().all(|digit| digit == b'9') =>
        {
            write!(
                formatter,
                "decimal of up to {} digits and {places} places",
                nines.len() - places as usize
            )?;
            if number.range.low == -&number.range.high {
                Ok(())
            } else {
                write!(formatter, ", from {}", number.unit.show(&number.range.low))
            }
        }
        Unit::Decimal { places, .. } => {
            write!(formatter, "decimal {}, up to {places} places", number.span_in_words())
        }
    }
}
