//! Types as the generator sees them. They have no ranges: those are the prover's to work out.

use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Boolean,
    Whole,
    Decimal,
    Quotient,
    Date,
    Timestamp,
    Text,
    Bytes,
    Word(&'static Enumeration),
    Json,
    Optional(Rc<Type>),
    /// What may fail, such as an index. Unlike an optional, it cannot be stored.
    Fallible(Rc<Type>),
    List(Rc<Type>),
    Map(Rc<Entry>),
    Record(Rc<[Field]>),
    /// A piece of syntax that is no value, such as the clauses of a `for`.
    Fragment,
}

#[derive(PartialEq)]
pub struct Enumeration {
    pub name: &'static str,
    pub words: &'static [&'static str],
}

#[derive(PartialEq)]
pub struct Entry {
    pub key: Type,
    pub value: Type,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: &'static str,
    pub ty: Type,
}

pub const FIELD_NAMES: [&str; 3] = ["p", "q", "r"];

/// They share words, and none is in the order of its text.
pub const ENUMERATIONS: &[Enumeration] = &[
    Enumeration { name: "size", words: &["small", "medium", "big"] },
    Enumeration { name: "grade", words: &["tiny", "big", "small", "ab"] },
    Enumeration { name: "side", words: &["small", "ab"] },
    Enumeration { name: "rounding", words: &["up", "floor", "half_even", "down"] },
];

impl Type {
    pub fn optional(&self) -> Self {
        Self::Optional(Rc::new(self.present().clone()))
    }

    pub fn fallible(&self) -> Self {
        Self::Fallible(Rc::new(self.present().clone()))
    }

    pub fn list(&self) -> Self {
        Self::List(Rc::new(self.clone()))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Rc::new(Entry { key, value }))
    }

    pub fn present(&self) -> &Self {
        match self {
            Self::Optional(inner) | Self::Fallible(inner) => inner,
            _ => self,
        }
    }

    /// What a `for` over it gives.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) => Some((**item).clone()),
            Self::Map(entry) => Some(Self::Record(Rc::new([
                Field { name: "key", ty: entry.key.clone() },
                Field { name: "value", ty: entry.value.clone() },
            ]))),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Decimal)
    }

    /// Whether `<` takes it.
    pub fn is_ordered(&self) -> bool {
        self.is_number() || matches!(self, Self::Date | Self::Timestamp | Self::Text | Self::Bytes)
    }

    pub fn is_scalar(&self) -> bool {
        self.is_ordered() || matches!(self, Self::Boolean | Self::Word(_))
    }

    pub fn is_storable(&self) -> bool {
        !matches!(self, Self::Quotient | Self::Fallible(_) | Self::Fragment)
    }

    /// Whether it can stand where `wanted` is asked for.
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Whole, Self::Decimal) | (Self::Whole | Self::Decimal, Self::Quotient) => true,
            (Self::Optional(own), Self::Optional(other) | Self::Fallible(other))
            | (Self::List(own), Self::List(other)) => own.fits(other),
            (Self::Fragment, _) => false,
            _ => self == wanted,
        }
    }

    /// The same with decimals for whole numbers, and text for words.
    pub fn widened(&self) -> Self {
        match self {
            Self::Whole => Self::Decimal,
            Self::Word(_) => Self::Text,
            Self::Optional(inner) => inner.widened().optional(),
            Self::Fallible(inner) => inner.widened().fallible(),
            Self::List(item) => item.widened().list(),
            _ => self.clone(),
        }
    }
}
