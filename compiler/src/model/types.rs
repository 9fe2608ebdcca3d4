//! Types. Each says both what its values can be and how they are laid out.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use super::{Length, NumberType, Range, Unit};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Has no values: what `refuse` gives, and the items of `[]`.
    Never,
    Boolean,
    Json,
    Number(Rc<NumberType>),
    /// `words` lists its values, sorted, where they are all known.
    Text {
        length: Length,
        words: Option<Rc<[String]>>,
    },
    Bytes(Length),
    Enum(Rc<EnumType>),
    /// What is inside is never optional itself.
    Optional(Rc<Type>),
    Record(Rc<RecordType>),
    List(Rc<ListType>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct EnumType {
    pub name: String,
    pub doc: String,
    /// In the order in which its values sort.
    pub words: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordType {
    pub kind: RecordKind,
    pub fields: Vec<(String, Type)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// One of the tool's own, with a name to give it.
    Named(String),
    /// A `check`, a `verdict` and a `message`.
    Finding,
    /// A `code`, an `input` and a `message`.
    Error,
    /// A `key` and a `value`.
    Entry,
    /// An exact quotient that is not rounded yet: an integer `0` over a positive integer `1`.
    Quotient,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListType {
    pub item: Type,
    pub length: Length,
    /// Its items are entries, sorted by distinct keys.
    pub keyed: bool,
    /// The type of each item, where the list is written out.
    pub items: Option<Rc<[Type]>>,
}

/// How large a type is.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub parts: usize,
    pub depth: usize,
}

impl RecordType {
    pub fn field(&self, name: &str) -> Option<&Type> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, ty)| ty)
    }

    /// The place of a field that it is known to have. It is looked for at `likely` first, so that
    /// going through two records with the same order takes linear time.
    pub fn place_of(&self, name: &str, likely: usize) -> Option<usize> {
        match self.fields.get(likely) {
            Some((field, _)) if field == name => Some(likely),
            _ => self.fields.iter().position(|(field, _)| field == name),
        }
    }

    /// As `field`, for going through the fields of another record.
    pub fn field_near(&self, name: &str, likely: usize) -> Option<&Type> {
        self.fields.get(self.place_of(name, likely)?).map(|(_, ty)| ty)
    }
}

impl From<NumberType> for Type {
    fn from(number: NumberType) -> Self {
        Self::Number(Rc::new(number))
    }
}

impl From<ListType> for Type {
    fn from(list: ListType) -> Self {
        Self::List(Rc::new(list))
    }
}

impl Type {
    pub fn number(range: Range, unit: Unit) -> Self {
        NumberType::new(range, unit).into()
    }

    pub fn integer(range: Range) -> Self {
        Self::number(range, Unit::WHOLE)
    }

    pub fn text(length: Length) -> Self {
        Self::Text { length, words: None }
    }

    pub fn words(words: impl IntoIterator<Item = String>) -> Self {
        let words: BTreeSet<_> = words.into_iter().collect();
        let lengths = words.iter().map(|word| Length::exactly(word.chars().count() as u64));
        Self::Text {
            length: lengths.reduce(Length::hull).unwrap_or(Length::up_to(0)),
            words: Some(words.into_iter().collect()),
        }
    }

    pub fn optional(self) -> Self {
        if self.is_optional() { self } else { Self::Optional(Rc::new(self)) }
    }

    pub fn record(kind: RecordKind, fields: Vec<(String, Self)>) -> Self {
        Self::Record(Rc::new(RecordType { kind, fields }))
    }

    pub fn entry(key: Self, value: Self) -> Self {
        Self::record(RecordKind::Entry, vec![("key".to_owned(), key), ("value".to_owned(), value)])
    }

    pub fn list(item: Self, length: Length) -> Self {
        ListType { item, length, keyed: false, items: None }.into()
    }

    pub fn map(key: Self, value: Self, length: Length) -> Self {
        Self::list(Self::entry(key, value), length).keyed()
    }

    /// A list of entries as a map.
    pub fn keyed(self) -> Self {
        match &self {
            Self::List(list) => ListType { keyed: true, ..(**list).clone() }.into(),
            _ => self,
        }
    }

    /// The type of the value, where it is present.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub fn is_never(&self) -> bool {
        matches!(self, Self::Never)
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text { .. })
    }

    pub fn is_quotient(&self) -> bool {
        matches!(self, Self::Record(record) if record.kind == RecordKind::Quotient)
    }

    /// Whether it is one value with a clean spelling.
    pub fn is_single(&self) -> bool {
        matches!(
            self,
            Self::Boolean | Self::Number(_) | Self::Text { .. } | Self::Bytes(_) | Self::Enum(_)
        )
    }

    /// The type of what is known to be a number, a date or an instant.
    pub fn as_number(&self) -> &NumberType {
        match self {
            Self::Number(number) => number,
            other => unreachable!("{other} was taken for a number"),
        }
    }

    /// The type of what is known to be a list or a map.
    pub fn as_list(&self) -> &ListType {
        match self {
            Self::List(list) => list,
            other => unreachable!("{other} was taken for a list"),
        }
    }

    /// The type of what is known to be a record.
    pub fn as_record(&self) -> &Rc<RecordType> {
        match self {
            Self::Record(record) => record,
            other => unreachable!("{other} was taken for a record"),
        }
    }

    /// The two parts of an entry or a quotient.
    pub fn as_pair(&self) -> Option<[&Self; 2]> {
        let Self::Record(record) = self else { return None };
        let [(_, first), (_, second)] = record.fields.as_slice() else { return None };
        Some([first, second])
    }

    pub fn unit(&self) -> Option<Unit> {
        if let Self::Number(number) = self { Some(number.unit) } else { None }
    }

    pub fn known_words(&self) -> Option<&[String]> {
        match self {
            Self::Text { words, .. } => words.as_deref(),
            Self::Enum(definition) => Some(&definition.words),
            _ => None,
        }
    }

    pub fn length(&self) -> Option<Length> {
        match self {
            Self::Text { length, .. } | Self::Bytes(length) => Some(*length),
            Self::List(list) => Some(list.length),
            _ => None,
        }
    }

    /// The greatest length of it or of any part of it.
    pub fn longest(&self) -> u64 {
        match self {
            Self::Optional(inner) => inner.longest(),
            Self::List(list) => list.item.longest().max(list.length.max),
            Self::Record(record) => {
                record.fields.iter().map(|(_, ty)| ty.longest()).fold(0, u64::max)
            }
            _ => self.length().map_or(0, |length| length.max),
        }
    }

    /// Its extent, counting little further than `most_parts`.
    pub fn extent(&self, most_parts: usize) -> Extent {
        let mut extent = Extent::default();
        self.measure(1, most_parts, &mut extent);
        extent
    }

    fn measure(&self, depth: usize, most_parts: usize, extent: &mut Extent) {
        extent.parts += 1;
        extent.depth = extent.depth.max(depth);
        match self {
            _ if extent.parts > most_parts => {}
            Self::Optional(inner) => inner.measure(depth, most_parts, extent),
            Self::List(list) => list.item.measure(depth + 1, most_parts, extent),
            Self::Record(record) => {
                for (_, ty) in &record.fields {
                    ty.measure(depth + 1, most_parts, extent);
                }
            }
            _ => {}
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => formatter.write_str("nothing"),
            Self::Boolean => formatter.write_str("true or false"),
            Self::Json => formatter.write_str("JSON that is passed through"),
            Self::Number(number) => formatter.write_str(match number.unit {
                Unit::Decimal { places: 0, .. } => "a whole number",
                Unit::Decimal { .. } => "a decimal",
                Unit::Date => "a date",
                Unit::Instant => "a timestamp",
            }),
            Self::Text { .. } => formatter.write_str("text"),
            Self::Bytes(_) => formatter.write_str("bytes"),
            Self::Enum(definition) => write!(formatter, "one of {}", definition.words.join(", ")),
            Self::Optional(inner) if inner.is_never() => formatter.write_str("absent"),
            Self::Optional(inner) => write!(formatter, "{inner}, or absent"),
            Self::Record(_) if self.is_quotient() => {
                formatter.write_str("a quotient that is not rounded")
            }
            Self::Record(record) => {
                let names: Vec<_> = record.fields.iter().map(|(name, _)| name.as_str()).collect();
                write!(formatter, "a record of {}", names.join(", "))
            }
            Self::List(list) if list.keyed => formatter.write_str("a map"),
            Self::List(list) => write!(formatter, "a list in which each item is {}", list.item),
        }
    }
}
