//! Building text from single values, and the functions of text and bytes whose results' lengths
//! take some working out.

use num_bigint::BigInt;
use num_traits::One;

use super::naming::call;
use super::{Builder, Value};
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Operation;
use crate::ir::{Builtin, Expr, Kind};
use crate::model::{Length, Range, Type, Unit, Width};

impl Builder {
    /// The spellings of some single values, one after another.
    pub fn text_of(&mut self, parts: &[Value]) -> Checked<Value> {
        let text = spell(parts)?;
        Ok(if let Kind::Text(text) = &*text.kind { self.word(text) } else { self.opaque(text) })
    }

    /// Any single value as text.
    pub fn spelling(&mut self, value: &Value) -> Checked<Value> {
        if let Type::Text { .. } | Type::Enum(_) = value.ty() {
            return self.as_text(value);
        }
        let text = spell(std::slice::from_ref(value))?;
        Ok(self.derived(text, Operation::Spelling, &[value]).at(value.span()))
    }

    /// Text, or an enum's word.
    pub fn as_text(&mut self, value: &Value) -> Checked<Value> {
        match value.ty() {
            Type::Text { .. } => Ok(value.clone()),
            Type::Enum(_) => Ok(self.convert_value(value, &value.ty().as_text())),
            _ => Err(value.mismatch("text")),
        }
    }

    /// Bytes, or the UTF-8 of a text.
    pub fn as_bytes(&mut self, value: &Value) -> Checked<Value> {
        if let Type::Bytes(_) = value.ty() {
            return Ok(value.clone());
        }
        let text = self.as_text(value).map_err(|_| value.mismatch("bytes or text"))?;
        let ty = Type::Bytes(Length::up_to(text.greatest_size() * 4));
        Ok(self.apply(Builtin::Utf8, &[&text], ty))
    }

    /// `grouped` or `signed`, which add to a number's spelling.
    pub fn decorated(&mut self, builtin: Builtin, number: &Value) -> Checked<Value> {
        let text = self.spelling(number)?;
        let ty = Type::text(Length::up_to(text.greatest_size() * 2));
        Ok(self.opaque(call(builtin, &[&text], ty)))
    }

    /// Where a part first occurs in a text.
    pub fn position_in_text(&mut self, text: &Value, part: &Value) -> Checked<Value> {
        let text = self.as_text(text)?;
        let part = self.as_text(part)?;
        let shortest = part.ty().length().map_or(0, |length| length.min);
        let ty = Type::integer(Range::new(0, text.greatest_size().saturating_sub(shortest)));
        Ok(self.apply(Builtin::TextPosition, &[&text, &part], ty.optional()))
    }

    /// A list of texts as one.
    pub fn join(&mut self, texts: &Value, separator: &Value) -> Value {
        let list = texts.ty().as_list();
        let longest_item = list.item.length().map_or(0, |length| length.max);
        let longest = (longest_item + separator.greatest_size()).saturating_mul(list.length.max);
        let texts = self.convert(&texts.expr, &Type::list(Type::text(Length::ANY), list.length));
        let joined = Kind::Builtin(Builtin::Join, vec![texts, separator.expr.clone()]);
        self.opaque(joined.of(Type::text(Length::up_to(longest))))
    }

    /// A natural number as big-endian bytes.
    pub fn bytes_of(&mut self, number: &Value, length: u32) -> Checked<Value> {
        if number.range().high.bits() > u64::from(length) * 8 && !self.is_unreached {
            let span = number.ty().as_number().span_in_words();
            let message = format!("this may not fit in {length} bytes: it runs {span}");
            return Err(Diagnostic::new("may-not-fit", number.span(), message)
                .help("guard it, or write `x as TYPE otherwise refuse CODE`"));
        }
        let ty = Type::Bytes(Length::exactly(length.into()));
        Ok(self.opaque(call(Builtin::ToBytes, &[number, &Value::integer(length)], ty)))
    }

    pub fn integer_of(&mut self, bytes: &Value) -> Checked<Value> {
        let Type::Bytes(length) = bytes.ty() else { return Err(bytes.mismatch("bytes")) };
        let range = Range::new(0, (BigInt::one() << (length.max.min(Width::MAX_BITS) * 8)) - 1);
        self.width_for(&range)?;
        Ok(self.apply(Builtin::ToInteger, &[bytes], Type::integer(range)))
    }
}

/// The clean spelling of a single value that is written out.
pub fn literal_text(expr: &Expr) -> Option<String> {
    Some(match &*expr.kind {
        Kind::Text(text) => text.clone(),
        Kind::Boolean(truth) => truth.to_string(),
        Kind::Bytes(bytes) => const_hex::encode_prefixed(bytes),
        Kind::Number(count) => match expr.ty.unit()? {
            Unit::Decimal { places, shown, .. } => canonical::decimal(count, places, shown),
            unit => unit.show(count),
        },
        _ => return None,
    })
}

/// Literals that meet are merged.
fn spell(values: &[Value]) -> Checked<Expr> {
    let mut length = Length::exactly(0);
    let mut parts = Vec::new();
    let mut pending = String::new();
    for value in values {
        length = length.plus(spelt_length(value)?);
        if let Some(text) = literal_text(&value.expr) {
            pending.push_str(&text);
            continue;
        }
        if !pending.is_empty() {
            parts.push(Expr::text(&std::mem::take(&mut pending)));
        }
        parts.push(value.expr.clone());
    }
    if !pending.is_empty() || parts.is_empty() {
        parts.push(Expr::text(&pending));
    }

    Ok(match parts.as_slice() {
        [only] if only.ty.is_text() => only.clone(),
        _ => Kind::Spell(parts).of(Type::text(length)),
    })
}

/// How long a single value's spelling can be.
fn spelt_length(value: &Value) -> Checked<Length> {
    Ok(match value.ty().as_text() {
        Type::Text { length, .. } => length,
        Type::Boolean => Length::new(4, 5),
        Type::Bytes(length) => length.times(Length::exactly(2)).plus(Length::exactly(2)),
        Type::Number(number) => match number.unit {
            Unit::Decimal { places, shown, .. } => {
                let digits = number.range.largest_magnitude().bits() / 3;
                Length::new(1, digits + u64::from(places + shown) + 4)
            }
            Unit::Date | Unit::Instant => Length::new(10, 30),
        },
        Type::List(_) => {
            return Err(value
                .mismatch("a single value")
                .help("write its items with join(list, ', ')"));
        }
        _ => return Err(value.mismatch("a single value")),
    })
}
