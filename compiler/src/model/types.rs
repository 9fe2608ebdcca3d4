//! Types. Each says both what its values can be and how they are held, and the two can drift apart:
//! a guard narrows a number's range, not its width.

use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;

use super::{Length, Range, Width, calendar, power_of_ten};
use crate::canonical;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Has no values: what `refuse` gives, and the items of `[]`.
    Never,
    /// Part of the generated code's plumbing, which no spec can name.
    Internal,
    Boolean,
    Json,
    Number(NumberType),
    /// `words` lists its values, sorted, where they are all known.
    Text {
        length: Length,
        words: Option<Rc<[String]>>,
    },
    Bytes(Length),
    Enum(Rc<EnumType>),
    Optional(Rc<Type>),
    Record(Rc<RecordType>),
    List(Rc<ListType>),
}

/// An integer count of some unit.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberType {
    pub range: Range,
    pub width: Width,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// `10^-places`. It is written with at least `shown` places, and as a JSON number if
    /// `as_number`.
    Decimal { places: u32, shown: u32, as_number: bool },
    /// Days since 1970.
    Date,
    /// Nanoseconds since 1970.
    Instant,
}

#[derive(Debug, PartialEq)]
pub struct EnumType {
    pub name: String,
    pub doc: String,
    pub words: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordType {
    pub kind: RecordKind,
    pub fields: Vec<(String, Type)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A struct of the tool's own, with a name to give it.
    Struct(String),
    /// A struct of the runtime's, by name.
    Runtime(&'static str),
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
    pub items: Option<Vec<Type>>,
}

impl Unit {
    pub const WHOLE: Self = Self::places(0);

    pub const fn places(places: u32) -> Self {
        Self::Decimal { places, shown: 0, as_number: false }
    }

    /// The places that it keeps; none for a date or an instant.
    pub fn scale(self) -> u32 {
        if let Self::Decimal { places, .. } = self { places } else { 0 }
    }

    /// A unit in which counts of both are exact.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (
                Self::Decimal { places, shown, as_number },
                Self::Decimal { places: p, shown: s, as_number: n },
            ) => Some(Self::Decimal {
                places: places.max(p),
                shown: shown.max(s),
                as_number: as_number || n,
            }),
            _ => (self == other).then_some(self),
        }
    }

    /// A count of this unit with all its digits, unless a power of two says it shorter.
    pub fn exactly(self, count: &BigInt) -> String {
        Some(self.show(count))
            .filter(|shown| !shown.starts_with("about"))
            .unwrap_or_else(|| count.to_string())
    }

    /// A count of this unit, for a message.
    pub fn show(self, count: &BigInt) -> String {
        match self {
            Self::Decimal { places: 0, .. } if count.bits() > 40 => {
                let (sign, size) = (
                    if *count < BigInt::ZERO { "-" } else { "" },
                    BigInt::from(count.magnitude().clone()),
                );
                match size.bits() {
                    bits if size.trailing_zeros() == Some(bits - 1) => {
                        format!("{sign}2^{}", bits - 1)
                    }
                    bits if sign.is_empty() && (&size + 1_u8).bits() > bits => {
                        format!("2^{bits} - 1")
                    }
                    bits if (&size + 1_u8).bits() > bits => format!("1 - 2^{bits}"),
                    bits if bits > 80 => format!("about {sign}2^{bits}"),
                    _ => count.to_string(),
                }
            }
            Self::Decimal { places, .. } => canonical::decimal(count, places, 0),
            Self::Date => calendar::date(count)
                .map_or_else(|| "beyond the calendar".to_owned(), |date| date.to_string()),
            Self::Instant => calendar::instant(count)
                .map_or_else(|| "beyond the calendar".to_owned(), |instant| instant.to_string()),
        }
    }
}

impl NumberType {
    pub fn new(range: Range, unit: Unit) -> Self {
        let width = match unit {
            Unit::Decimal { .. } => Width::of(&range),
            Unit::Date => Width::I64,
            Unit::Instant => Width::I128,
        };
        Self { range, width, unit }
    }

    /// The range as counts of a unit that is at least as fine.
    pub fn range_in(&self, unit: Unit) -> Range {
        self.range.times(&power_of_ten(unit.scale().saturating_sub(self.unit.scale())))
    }

    pub fn span_in_words(&self) -> String {
        format!("from {} to {}", self.unit.show(&self.range.low), self.unit.show(&self.range.high))
    }
}

impl RecordType {
    pub fn field(&self, name: &str) -> Option<&Type> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, ty)| ty)
    }

    /// Pairs each field with the one of the same name in `other`, if both have the same names.
    fn paired<'a>(&'a self, other: &'a Self) -> Option<Vec<(&'a String, &'a Type, &'a Type)>> {
        let pairs = self.fields.iter().map(|(name, ty)| Some((name, ty, other.field(name)?)));
        pairs.collect::<Option<_>>().filter(|_| self.fields.len() == other.fields.len())
    }
}

impl Type {
    pub fn number(range: Range, unit: Unit) -> Self {
        Self::Number(NumberType::new(range, unit))
    }

    pub fn integer(range: Range) -> Self {
        Self::number(range, Unit::WHOLE)
    }

    pub fn text(length: Length) -> Self {
        Self::Text { length, words: None }
    }

    pub fn words(words: impl IntoIterator<Item = String>) -> Self {
        let words: std::collections::BTreeSet<_> = words.into_iter().collect();
        let lengths = words.iter().map(|word| Length::exactly(word.chars().count() as u64));
        Self::Text {
            length: lengths.reduce(Length::hull).unwrap_or(Length::up_to(0)),
            words: Some(words.into_iter().collect()),
        }
    }

    pub fn optional(self) -> Self {
        if let Self::Optional(_) = self { self } else { Self::Optional(Rc::new(self)) }
    }

    pub fn record(kind: RecordKind, fields: Vec<(String, Self)>) -> Self {
        Self::Record(Rc::new(RecordType { kind, fields }))
    }

    pub fn entry(key: Self, value: Self) -> Self {
        Self::record(RecordKind::Entry, vec![("key".to_owned(), key), ("value".to_owned(), value)])
    }

    pub fn list(item: Self, length: Length, keyed: bool) -> Self {
        Self::List(Rc::new(ListType { item, length, keyed, items: None }))
    }

    /// A list of entries as a map.
    pub fn keyed(self) -> Self {
        if let Self::List(list) = &self {
            Self::List(Rc::new(ListType { keyed: true, ..(**list).clone() }))
        } else {
            self
        }
    }

    /// The type of the value, where it is present.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub fn is_quotient(&self) -> bool {
        matches!(self, Self::Record(record) if record.kind == RecordKind::Quotient)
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
                record.fields.iter().map(|(_, ty)| ty.longest()).max().unwrap_or(0)
            }
            _ => self.length().map_or(0, |length| length.max),
        }
    }

    /// How many parts it has, counting no further than `limit`.
    pub fn size(&self, limit: usize) -> usize {
        1 + match self {
            Self::Optional(inner) => inner.size(limit),
            Self::List(list) => list.item.size(limit),
            Self::Record(record) => record.fields.iter().fold(0, |size, (_, ty)| {
                if size < limit { size + ty.size(limit - size) } else { size }
            }),
            _ => 0,
        }
    }

    /// The narrowest type with the values of both.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Never, ty) | (ty, Self::Never) => ty.clone(),
            (Self::Optional(_), _) | (_, Self::Optional(_)) => {
                self.present().join(other.present())?.optional()
            }
            (Self::Boolean, Self::Boolean)
            | (Self::Json, Self::Json)
            | (Self::Internal, Self::Internal) => self.clone(),
            (Self::Number(left), Self::Number(right)) => {
                let unit = left.unit.join(right.unit)?;
                let joined = NumberType::new(left.range_in(unit).hull(&right.range_in(unit)), unit);
                // Keeping a width that both have spares converting the lists and records around
                // them.
                let keep = left.width == right.width && left.width.holds(&joined.range);
                Self::Number(NumberType {
                    width: if keep { left.width } else { joined.width },
                    ..joined
                })
            }
            (Self::Enum(left), Self::Enum(right)) if left == right => self.clone(),
            (Self::Enum(definition), text @ Self::Text { .. })
            | (text @ Self::Text { .. }, Self::Enum(definition))
                if text.known_words().is_some_and(|words| {
                    words.iter().all(|word| definition.words.contains(word))
                }) =>
            {
                Self::Enum(definition.clone())
            }
            (Self::Enum(definition), ty) | (ty, Self::Enum(definition))
                if matches!(ty, Self::Enum(_) | Self::Text { .. }) =>
            {
                let as_text = |ty: &Self| {
                    ty.known_words().map_or_else(|| ty.clone(), |words| Self::words(words.to_vec()))
                };
                Self::words(definition.words.clone()).join(&as_text(ty))?
            }
            (Self::Text { words: Some(left), .. }, Self::Text { words: Some(right), .. }) => {
                Self::words(left.iter().chain(right.iter()).cloned())
            }
            (Self::Text { length: left, .. }, Self::Text { length: right, .. }) => {
                Self::text(left.hull(*right))
            }
            (Self::Bytes(left), Self::Bytes(right)) => Self::Bytes(left.hull(*right)),
            (Self::Record(left), Self::Record(right))
                if self.is_quotient() == other.is_quotient() =>
            {
                let fields = left
                    .paired(right)?
                    .into_iter()
                    .map(|(name, left, right)| Some((name.clone(), left.join(right)?)));
                let kind = match &left.kind {
                    RecordKind::Runtime(_) if left.kind != right.kind => right.kind.clone(),
                    kind => kind.clone(),
                };
                Self::record(kind, fields.collect::<Option<_>>()?)
            }
            (Self::List(left), Self::List(right)) if left.keyed == right.keyed => {
                Self::list(left.item.join(&right.item)?, left.length.hull(right.length), left.keyed)
            }
            _ => return None,
        })
    }

    /// This type, written and ordered as it is once it has been joined with `other`.
    pub fn spelt_like(&self, other: &Self) -> Self {
        match (self, other.present()) {
            (Self::Optional(inner), _) => inner.spelt_like(other).optional(),
            (Self::Number(own), Self::Number(theirs)) => match own.unit.join(theirs.unit) {
                Some(Unit::Decimal { shown, as_number, .. }) => {
                    let unit = Unit::Decimal { places: own.unit.scale(), shown, as_number };
                    Self::Number(NumberType { unit, ..own.clone() })
                }
                _ => self.clone(),
            },
            (Self::Enum(_) | Self::Text { .. }, other) => match (self, self.join(other)) {
                (Self::Enum(own), Some(Self::Text { .. })) => Self::words(own.words.clone()),
                (Self::Text { .. }, Some(joined @ Self::Enum(_))) => joined,
                _ => self.clone(),
            },
            (Self::Record(own), Self::Record(theirs)) if let Some(pairs) = own.paired(theirs) => {
                let fields = pairs
                    .into_iter()
                    .map(|(name, own, theirs)| (name.clone(), own.spelt_like(theirs)));
                Self::record(own.kind.clone(), fields.collect())
            }
            (Self::List(own), Self::List(theirs)) => match own.item.spelt_like(&theirs.item) {
                item if item == own.item => self.clone(),
                item => Self::list(item, own.length, own.keyed),
            },
            _ => self.clone(),
        }
    }

    /// Whether every value of `other` is one of this type.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Never) | (Self::Boolean, Self::Boolean) | (Self::Json, Self::Json) => true,
            (Self::Optional(inner), _) => inner.contains(other.present()),
            (Self::Number(outer), Self::Number(inner)) => {
                let finer = outer
                    .unit
                    .join(inner.unit)
                    .is_some_and(|unit| unit.scale() == outer.unit.scale());
                finer && outer.range.contains(&inner.range_in(outer.unit))
            }
            (Self::Enum(_) | Self::Text { words: Some(_), .. }, _) => self
                .known_words()
                .zip(other.known_words())
                .is_some_and(|(outer, inner)| inner.iter().all(|word| outer.contains(word))),
            (Self::Text { .. }, Self::Enum(inner)) => {
                self.contains(&Self::words(inner.words.clone()))
            }
            (Self::Text { length: outer, .. }, Self::Text { length: inner, .. })
            | (Self::Bytes(outer), Self::Bytes(inner)) => outer.contains(*inner),
            (Self::Record(outer), Self::Record(inner)) => outer
                .paired(inner)
                .is_some_and(|pairs| pairs.iter().all(|(_, outer, inner)| outer.contains(inner))),
            (Self::List(outer), Self::List(inner)) => {
                let same_items = outer.items.is_none() || outer.items == inner.items;
                same_items
                    && outer.keyed == inner.keyed
                    && outer.length.contains(inner.length)
                    && outer.item.contains(&inner.item)
            }
            _ => false,
        }
    }

    /// Whether both are the same Rust type.
    pub fn held_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => {
                left.width == right.width
                    && left.unit.scale() == right.unit.scale()
                    && left.unit.join(right.unit).is_some()
            }
            (Self::Enum(left), Self::Enum(right)) => left == right,
            (Self::Optional(left), Self::Optional(right)) => left.held_as(right),
            (Self::List(left), Self::List(right)) => left.item.held_as(&right.item),
            (Self::Record(left), Self::Record(right)) => {
                let same_field =
                    |((name, ty), (other_name, other_ty)): (&(String, Self), &(String, Self))| {
                        name == other_name && ty.held_as(other_ty)
                    };
                left.kind == right.kind
                    && left.fields.len() == right.fields.len()
                    && left.fields.iter().zip(&right.fields).all(same_field)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// This type with every bound that has moved since `earlier` pushed far out, so that a loop's
    /// types settle.
    pub fn widened_from(&self, earlier: &Self) -> Self {
        match (self, earlier) {
            (Self::Number(now), Self::Number(before)) => {
                let range = now.range.widened_from(&before.range_in(now.unit));
                Self::number(
                    calendar::limits(now.unit)
                        .and_then(|limits| limits.overlap(&range))
                        .unwrap_or(range),
                    now.unit,
                )
            }
            (Self::Text { length, .. }, Self::Text { length: before, .. }) if self != earlier => {
                Self::text(length.widened_from(*before))
            }
            (Self::Bytes(length), Self::Bytes(before)) => Self::Bytes(length.widened_from(*before)),
            (Self::Optional(now), Self::Optional(before)) => now.widened_from(before).optional(),
            (Self::List(now), Self::List(before)) => Self::list(
                now.item.widened_from(&before.item),
                now.length.widened_from(before.length),
                now.keyed,
            ),
            (Self::Record(now), Self::Record(before)) if let Some(pairs) = now.paired(before) => {
                Self::record(
                    now.kind.clone(),
                    pairs
                        .into_iter()
                        .map(|(name, now, before)| (name.clone(), now.widened_from(before)))
                        .collect(),
                )
            }
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never | Self::Internal => formatter.write_str("nothing"),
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
            Self::Optional(inner) if **inner == Self::Never => formatter.write_str("absent"),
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
