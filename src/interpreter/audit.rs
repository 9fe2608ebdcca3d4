//! The checking mode: every value is held to the type that was proved for it. This shares no
//! arithmetic with the prover, since it sees only the values.

use num_bigint::BigInt;
use rulemint_build::ir::Expr;
use rulemint_build::model::{Length, Range, Type};

use super::frame::Operand;
use super::value::Value;
use crate::Fault;

/// A [`Type`] in a form that threads can share.
enum Promise {
    Never,
    Boolean,
    Json,
    /// Its range, within what its width holds.
    Count(Option<Range>),
    Text {
        length: Length,
        words: Option<Vec<String>>,
    },
    Bytes(Length),
    Optional(Box<Promise>),
    Record(Vec<Promise>),
    List {
        item: Box<Promise>,
        length: Length,
        keyed: bool,
    },
}

impl Promise {
    fn of(ty: &Type) -> Self {
        match ty {
            Type::Never => Self::Never,
            Type::Boolean => Self::Boolean,
            Type::Json => Self::Json,
            Type::Number(number) => Self::Count(number.range.overlap(&number.width.range())),
            Type::Enum(definition) => Self::Count(Some(Range::new(0, definition.words.len() - 1))),
            Type::Text { length, words } => {
                Self::Text { length: *length, words: words.as_deref().map(<[_]>::to_vec) }
            }
            Type::Bytes(length) => Self::Bytes(*length),
            Type::Optional(inner) => Self::Optional(Box::new(Self::of(inner))),
            Type::Record(record) => {
                Self::Record(record.fields.iter().map(|(_, ty)| Self::of(ty)).collect())
            }
            Type::List(list) => Self::List {
                item: Box::new(Self::of(&list.item)),
                length: list.length,
                keyed: list.keyed,
            },
        }
    }

    fn is_kept_by(&self, value: Value<'_>) -> bool {
        let is_within =
            |length: &Length, actual: usize| (length.min..=length.max).contains(&(actual as u64));
        match (self, value) {
            (Self::Boolean, Value::True | Value::False)
            | (Self::Json, Value::Json(_))
            | (Self::Optional(_), Value::Absent) => true,
            (Self::Count(Some(range)), Value::Narrow(_) | Value::Wide(_)) => {
                range.contains(&Range::point(big(value)))
            }
            (Self::Text { length, words }, Value::Text(text)) => {
                is_within(length, text.chars().count())
                    && words.as_ref().is_none_or(|words| words.iter().any(|word| word == text))
            }
            (Self::Bytes(length), Value::Bytes(bytes)) => is_within(length, bytes.len()),
            (Self::Optional(inner), _) => inner.is_kept_by(value),
            (Self::Record(fields), Value::Parts(parts)) => {
                fields.len() == parts.len()
                    && fields.iter().zip(parts).all(|(field, part)| field.is_kept_by(*part))
            }
            (Self::List { item, length, keyed }, Value::Parts(items)) => {
                is_within(length, items.len())
                    && items.iter().all(|part| item.is_kept_by(*part))
                    && (!keyed
                        || items.is_sorted_by(|earlier, later| earlier.part(0) < later.part(0)))
            }
            _ => false,
        }
    }
}

/// The operand, ending the run where its value is not of the expression's type.
pub fn checked(operand: Operand, expr: &Expr) -> Operand {
    let promise = Promise::of(&expr.ty);
    let proved = match expr.ty.present() {
        Type::Number(number) => format!("{} {}", expr.ty, number.span_in_words()),
        ty => match ty.length() {
            Some(Length { min, max }) => format!("{} of length {min} to {max}", expr.ty),
            None => expr.ty.to_string(),
        },
    };
    Operand::code(move |frame| {
        let value = operand.get(frame)?;
        if !promise.is_kept_by(value) {
            Fault::Internal(format!("{} was proved to be {proved}", described(value))).raise();
        }
        Ok(value)
    })
}

fn described(value: Value<'_>) -> String {
    match value {
        Value::Narrow(_) | Value::Wide(_) => format!("the count {}", big(value)),
        Value::Parts(parts) => format!(
            "[{}]",
            parts.iter().map(|part| described(*part)).collect::<Vec<_>>().join(", ")
        ),
        other => format!("{other:?}"),
    }
}

pub fn big(count: Value<'_>) -> BigInt {
    match count {
        Value::Wide(limbs) => {
            let bytes: Vec<_> = limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect();
            BigInt::from_signed_bytes_le(&bytes)
        }
        _ => count.small().into(),
    }
}
