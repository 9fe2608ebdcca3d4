//! What a tool says about its inputs and figures, for help texts and schemas.

use super::{Declared, DeclaredField, Type, Unit};

/// What kind of value an input or a figure is.
pub enum ValueKind<'t> {
    Boolean,
    Number { digits: usize, places: usize },
    Text,
    Word(&'t [String]),
    Bytes,
    Date,
    Timestamp,
    Record(&'t [DeclaredField]),
    List(&'t Declared),
    Map(&'t Declared),
    Json,
}

impl<'t> ValueKind<'t> {
    pub fn of_input(declared: &'t Declared) -> Self {
        match declared {
            Declared::Boolean => Self::Boolean,
            Declared::Json => Self::Json,
            Declared::Address | Declared::Bytes(_) => Self::Bytes,
            Declared::Number { number, .. } => Self::of_number(number.unit, number.digits()),
            Declared::Text(_) => Self::Text,
            Declared::Enum(definition) => Self::Word(&definition.words),
            Declared::Record(record) => Self::Record(&record.fields),
            Declared::List { item, keyed: false, .. } => Self::List(item),
            Declared::List { item, keyed: true, .. } => Self::Map(item),
        }
    }

    /// A list or a record is just JSON in a table of figures.
    pub fn of_figure(ty: &'t Type) -> Self {
        match ty.present() {
            Type::Boolean => Self::Boolean,
            Type::Number(number) => Self::of_number(number.unit, number.digits()),
            Type::Text { .. } => Self::Text,
            Type::Bytes(_) => Self::Bytes,
            Type::Enum(definition) => Self::Word(&definition.words),
            _ => Self::Json,
        }
    }

    fn of_number(unit: Unit, digits: usize) -> Self {
        match unit {
            Unit::Decimal { places, .. } => Self::Number { digits, places: places as usize },
            Unit::Date => Self::Date,
            Unit::Instant => Self::Timestamp,
        }
    }
}
