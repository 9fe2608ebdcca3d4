//! How two types relate: whether one holds the other, and the narrowest that holds both.

use std::mem::discriminant;
use std::rc::Rc;

use super::{ListType, NumberType, RecordKind, RecordType, Type, Unit, calendar};

impl Type {
    /// The narrowest type with the values of both.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Never, ty) | (ty, Self::Never) => ty.clone(),
            (Self::Optional(_), _) | (_, Self::Optional(_)) => {
                self.present().join(other.present())?.optional()
            }
            (Self::Boolean, Self::Boolean) | (Self::Json, Self::Json) => self.clone(),
            (Self::Number(left), Self::Number(right)) => join_numbers(left, right)?.into(),
            (Self::Enum(left), Self::Enum(right)) if left == right => self.clone(),
            (words @ Self::Enum(_), text @ Self::Text { .. })
            | (text @ Self::Text { .. }, words @ Self::Enum(_))
                if words.contains(text) =>
            {
                words.clone()
            }
            (Self::Enum(_) | Self::Text { .. }, Self::Enum(_) | Self::Text { .. }) => {
                match (self.known_words(), other.known_words()) {
                    (Some(left), Some(right)) => Self::words(left.iter().chain(right).cloned()),
                    _ => Self::text(self.as_text().length()?.hull(other.as_text().length()?)),
                }
            }
            (Self::Bytes(left), Self::Bytes(right)) => Self::Bytes(left.hull(*right)),
            (Self::Record(left), Self::Record(right))
                if self.is_quotient() == other.is_quotient() =>
            {
                let kind = match left.kind {
                    RecordKind::Finding | RecordKind::Error => &right.kind,
                    _ => &left.kind,
                };
                Self::record(kind.clone(), left.combined(right, Self::join)?)
            }
            (Self::List(left), Self::List(right)) if left.keyed == right.keyed => {
                let item = left.item.join(&right.item)?;
                let length = left.length.hull(right.length);
                ListType { item, length, keyed: left.keyed, items: None }.into()
            }
            _ => return None,
        })
    }

    /// An enum as the text of its words. Any other type stays as it is.
    pub fn as_text(&self) -> Self {
        match self {
            Self::Enum(definition) => Self::words(definition.words.iter().cloned()),
            _ => self.clone(),
        }
    }

    /// This type, written and ordered as it is once it has been joined with `other`.
    pub fn spelt_like(&self, other: &Self) -> Self {
        match (self, other.present()) {
            (Self::Optional(inner), _) => inner.spelt_like(other).optional(),
            (Self::Number(own), Self::Number(theirs))
                if let Some(Unit::Decimal { shown, as_number, .. }) =
                    own.unit.join(theirs.unit) =>
            {
                let unit = Unit::Decimal { places: own.unit.scale(), shown, as_number };
                NumberType { unit, ..(**own).clone() }.into()
            }
            (Self::Enum(_) | Self::Text { .. }, other) => match self.join(other) {
                Some(joined @ Self::Enum(_)) => joined,
                Some(_) => self.as_text(),
                None => self.clone(),
            },
            (Self::Record(own), Self::Record(theirs))
                if let Some(fields) =
                    own.combined(theirs, |own, theirs| Some(own.spelt_like(theirs))) =>
            {
                Self::record(own.kind.clone(), fields)
            }
            (Self::List(own), Self::List(theirs)) => match own.item.spelt_like(&theirs.item) {
                item if item == own.item => self.clone(),
                item => ListType { item, items: None, ..**own }.into(),
            },
            _ => self.clone(),
        }
    }

    /// Whether every value of `other` is one of this type, however it is written.
    pub fn contains(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Never) | (Self::Boolean, Self::Boolean) | (Self::Json, Self::Json) => true,
            (Self::Optional(inner), _) => inner.contains(other.present()),
            (Self::Number(outer), Self::Number(inner)) => {
                let unit = outer.unit.join(inner.unit);
                let is_as_fine = unit.is_some_and(|unit| unit.scale() == outer.unit.scale());
                is_as_fine && outer.range.contains(&inner.range_in(outer.unit))
            }
            (Self::Enum(outer), _) => other.known_words().is_some_and(|inner| {
                inner == outer.words || inner.iter().all(|word| outer.words.contains(word))
            }),
            (Self::Text { words: Some(outer), .. }, _) => other
                .known_words()
                .is_some_and(|inner| inner.iter().all(|word| outer.binary_search(word).is_ok())),
            (Self::Text { .. }, Self::Enum(_)) => self.contains(&other.as_text()),
            (Self::Text { length: outer, .. }, Self::Text { length: inner, .. })
            | (Self::Bytes(outer), Self::Bytes(inner)) => outer.contains(*inner),
            (Self::Record(outer), Self::Record(inner)) => {
                outer.combined(inner, |outer, inner| outer.contains(inner).then_some(())).is_some()
            }
            (Self::List(outer), Self::List(inner)) => {
                (outer.items.is_none() || outer.items == inner.items)
                    && outer.keyed == inner.keyed
                    && outer.length.contains(inner.length)
                    && outer.item.contains(&inner.item)
            }
            _ => false,
        }
    }

    /// Whether a value of one is a value of the other with no conversion.
    pub fn same_layout(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => {
                left.width == right.width
                    && left.unit.scale() == right.unit.scale()
                    && left.unit.join(right.unit).is_some()
            }
            (Self::Enum(left), Self::Enum(right)) => left == right,
            (Self::Optional(left), Self::Optional(right)) => left.same_layout(right),
            (Self::List(left), Self::List(right)) => left.item.same_layout(&right.item),
            (Self::Record(left), Self::Record(right)) if Rc::ptr_eq(left, right) => true,
            (Self::Record(left), Self::Record(right)) => {
                let mut pairs = left.fields.iter().zip(&right.fields);
                left.kind == right.kind
                    && left.fields.len() == right.fields.len()
                    && pairs.all(|(left, right)| left.0 == right.0 && left.1.same_layout(&right.1))
            }
            _ => discriminant(self) == discriminant(other),
        }
    }

    /// This type with every bound that has moved since `earlier` pushed far out, so that a loop's
    /// types settle.
    pub fn widened_from(&self, earlier: &Self) -> Self {
        match (self, earlier) {
            (Self::Number(now), Self::Number(before)) => {
                let range = now.range.widened_from(&before.range_in(now.unit));
                let in_calendar = calendar::limits(now.unit).and_then(|all| all.overlap(&range));
                Self::number(in_calendar.unwrap_or(range), now.unit)
            }
            (Self::Text { length, .. }, Self::Text { length: before, .. }) if self != earlier => {
                Self::text(length.widened_from(*before))
            }
            (Self::Bytes(length), Self::Bytes(before)) => Self::Bytes(length.widened_from(*before)),
            (Self::Optional(now), Self::Optional(before)) => now.widened_from(before).optional(),
            (Self::List(now), Self::List(before)) => {
                let item = now.item.widened_from(&before.item);
                let length = now.length.widened_from(before.length);
                ListType { item, length, keyed: now.keyed, items: None }.into()
            }
            (Self::Record(now), Self::Record(before))
                if let Some(fields) =
                    now.combined(before, |now, before| Some(now.widened_from(before))) =>
            {
                Self::record(now.kind.clone(), fields)
            }
            _ => self.clone(),
        }
    }
}

fn join_numbers(left: &NumberType, right: &NumberType) -> Option<NumberType> {
    let unit = left.unit.join(right.unit)?;
    let mut joined = NumberType::new(left.range_in(unit).hull(&right.range_in(unit)), unit);
    // Keeping a width that both have spares converting the lists and records around them.
    if left.width == right.width && left.width.holds(&joined.range) {
        joined.width = left.width;
    }
    Some(joined)
}

impl RecordType {
    /// Each field combined with the one of the same name in `other`, if both have the same names.
    fn combined<T>(
        &self,
        other: &Self,
        combine: impl Fn(&Type, &Type) -> Option<T>,
    ) -> Option<Vec<(String, T)>> {
        if self.fields.len() != other.fields.len() {
            return None;
        }
        let mut fields = Vec::new();
        for (place, (name, ty)) in self.fields.iter().enumerate() {
            fields.push((name.clone(), combine(ty, other.field_near(name, place)?)?));
        }
        Some(fields)
    }
}
