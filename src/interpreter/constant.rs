//! Literals as values that last as long as the program.

use std::collections::HashMap;
use std::rc::Rc;

use num_bigint::BigInt;
use rulemint_build::ir::{Expr, Kind};
use rulemint_build::model::{EnumType, RecordType, Type};

use super::value::Value;
use crate::builtin::{Json, Pattern};

pub fn leak_text(text: &str) -> &'static str {
    text.to_owned().leak()
}

pub fn leak_texts(texts: &[String]) -> &'static [&'static str] {
    leak_all(texts.iter().map(|text| leak_text(text)))
}

pub fn leak_all<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Box::leak(items.into_iter().collect())
}

/// What has been made so far, so that a table or a pattern that is used in many places is there
/// once. Each key keeps its `Rc` alive, so that its address is not used again.
#[derive(Default)]
pub struct Constants {
    values: HashMap<*const Kind, (Rc<Kind>, Value<'static>)>,
    words: HashMap<Rc<EnumType>, &'static [&'static str]>,
    patterns: HashMap<Vec<String>, &'static [Pattern]>,
}

impl Constants {
    pub fn value(&mut self, literal: &Expr) -> Value<'static> {
        let address = Rc::as_ptr(&literal.kind);
        let is_large = matches!(
            *literal.kind,
            Kind::Constant(..) | Kind::List(_) | Kind::Record(_) | Kind::Json(_)
        );
        if let Some((_, value)) = self.values.get(&address) {
            return *value;
        }
        let value = self.build(literal);
        if is_large {
            self.values.insert(address, (literal.kind.clone(), value));
        }
        value
    }

    fn build(&mut self, literal: &Expr) -> Value<'static> {
        match (&*literal.kind, &literal.ty) {
            (Kind::Number(count), _) => count_of(count),
            (Kind::Boolean(truth), _) => Value::truth(*truth),
            (Kind::Text(text), Type::Enum(definition)) => {
                match definition.words.iter().position(|word| word == text) {
                    Some(place) => Value::size(place),
                    None => unreachable!("`{text}` is not a word of {}", definition.name),
                }
            }
            (Kind::Text(text), _) => Value::Text(leak_text(text)),
            (Kind::Bytes(bytes), _) => Value::Bytes(bytes.clone().leak()),
            (Kind::Json(json), _) => Value::Json(Json::from_canonical(leak_text(json))),
            (Kind::Absent, _) => Value::Absent,
            (Kind::Present(inner) | Kind::Constant(_, inner), _) => self.value(inner),
            (Kind::List(items), _) => {
                Value::Parts(leak_all(items.iter().map(|item| self.value(item))))
            }
            (Kind::Record(fields), ty) => {
                let mut placed: Vec<_> = places_of(fields, ty.as_record()).zip(fields).collect();
                placed.sort_by_key(|(place, _)| *place);
                Value::Parts(leak_all(placed.into_iter().map(|(_, (_, field))| self.value(field))))
            }
            (kind, _) => unreachable!("{kind:?} was taken for a literal"),
        }
    }

    pub fn words(&mut self, definition: &Rc<EnumType>) -> &'static [&'static str] {
        self.words.entry(definition.clone()).or_insert_with(|| leak_texts(&definition.words))
    }

    /// The patterns that a text can be, sorted.
    pub fn patterns(&mut self, text: &Type) -> &'static [Pattern] {
        let sources = text.known_words().into_iter().flatten();
        self.patterns
            .entry(sources.clone().cloned().collect())
            .or_insert_with(|| leak_all(sources.map(|source| Pattern::new(leak_text(source)))))
    }
}

/// The place that each field of a record expression has in its type.
pub fn places_of(fields: &[(String, Expr)], ty: &RecordType) -> impl Iterator<Item = usize> {
    fields.iter().enumerate().map(|(likely, (name, _))| place_of(name, likely, ty))
}

pub fn place_of(name: &str, likely: usize, ty: &RecordType) -> usize {
    ty.place_of(name, likely).unwrap_or_else(|| unreachable!("there is no field `{name}`"))
}

pub fn count_of(count: &BigInt) -> Value<'static> {
    i128::try_from(count).map_or_else(|_| Value::Wide(limbs_of(count).leak()), Value::narrow)
}

/// Two's complement, in as few limbs as hold it.
pub fn limbs_of(count: &BigInt) -> Vec<u64> {
    let mut bytes = count.to_signed_bytes_le();
    let sign = if *count < BigInt::ZERO { u8::MAX } else { 0 };
    bytes.resize(bytes.len().next_multiple_of(8), sign);
    bytes.as_chunks::<8>().0.iter().map(|limb| u64::from_le_bytes(*limb)).collect()
}
