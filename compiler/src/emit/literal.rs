//! Literals as Rust. Every one carries its type, so that nothing rests on inference.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::module::{borrows, integer_path, integer_type, variant_names};
use super::names::Case;
use super::printer::Printer;
use crate::ir::Expr;
use crate::model::{NumberType, Range, Type, Unit, Width, calendar};

impl Printer<'_> {
    /// A literal as the value of a `const`.
    pub fn constant(&mut self, literal: &Expr) -> String {
        let outer = std::mem::replace(&mut self.in_constant, true);
        let code = self.expression(literal);
        self.in_constant = outer;
        code
    }

    pub(super) fn named_constant(&mut self, name: &str, literal: &Expr) -> String {
        let ty = self.module.rust_type(&literal.ty, "'static");
        let definition = format!(": {ty} = {};", self.constant(literal));
        self.module.item(name, Case::Capitals, "const ", definition)
    }

    pub(super) fn absent(&mut self, ty: &Type) -> String {
        if self.in_constant {
            "None".to_owned()
        } else {
            format!("None::<{}>", self.module.rust_type(ty.present(), "'_"))
        }
    }

    pub(super) fn list_literal(&mut self, list: &Expr, items: &[Expr]) -> String {
        if self.in_constant {
            format!("&[{}]", self.list(items))
        } else if !list.is_literal() {
            format!("arena.list_of([{}])", self.list(items))
        } else if items.iter().any(|item| borrows(&item.ty)) {
            // Only a declared type reaches the lists inside a list, which differ in length.
            self.named_constant("list", list)
        } else {
            format!(
                "const {{ {} as {} }}",
                self.constant(list),
                self.module.rust_type(&list.ty, "'_")
            )
        }
    }

    pub(super) fn number(&mut self, count: &BigInt, ty: &NumberType) -> String {
        match ty.unit {
            Unit::Decimal { places: 0, .. } => self.integer(count, ty.width),
            Unit::Decimal { places, .. } => {
                format!("Decimal::<_, {places}>::from_units({})", self.integer(count, ty.width))
            }
            Unit::Date if let Some(date) = calendar::date(count) => {
                format!("Date::constant({}, {}, {})", date.year(), date.month(), date.day())
            }
            Unit::Instant if let Some(instant) = calendar::instant(count) => {
                format!(
                    "Timestamp::constant({}, {})",
                    instant.as_second(),
                    instant.subsec_nanosecond()
                )
            }
            Unit::Date | Unit::Instant => unreachable!("{count} is outside the calendar"),
        }
    }

    fn integer(&mut self, value: &BigInt, width: Width) -> String {
        let ty = integer_type(width);
        if width.bits <= 128 {
            return format!("{}_{ty}", grouped_digits(value));
        }
        if value.is_zero() && !self.in_constant {
            return format!("{}::ZERO", integer_path(width));
        }
        let own_width = Width::of(&Range::point(value.clone()));
        if own_width.bits <= 128 && !self.in_constant {
            return format!("{}::cast({})", integer_path(width), self.integer(value, own_width));
        }

        let mut wide = format!("numeric::uint(\"{}\")", value.abs());
        if width.signed {
            wide = format!(
                "Int::{}({wide})",
                if value.is_negative() { "negative" } else { "positive" }
            );
        }
        if self.in_constant {
            return wide;
        }
        let name = match value.bits() {
            _ if value.is_negative() => "large negative number".to_owned(),
            bits if value.magnitude().count_ones() == 1 => format!("two to the {}", bits - 1),
            bits if value.magnitude().count_ones() == bits => format!("largest u{bits}"),
            _ => "large number".to_owned(),
        };
        self.module.item(&name, Case::Capitals, "const ", format!(": {ty} = {wide};"))
    }

    /// Text, or the variant with this word.
    pub(super) fn text(&mut self, text: &str, ty: &Type) -> String {
        let Type::Enum(definition) = ty else { return string_literal(text) };
        let mut variants = definition.words.iter().zip(variant_names(definition));
        let Some((_, variant)) = variants.find(|(word, _)| *word == text) else {
            unreachable!("`{text}` is not a word of {ty}")
        };
        format!("{}::{variant}", self.module.enum_name(definition))
    }
}

/// Raw where that spares escaping quotes, as in JSON.
pub fn string_literal(text: &str) -> String {
    let is_plain = text.chars().all(|character| character == ' ' || character.is_ascii_graphic());
    if is_plain && text.contains(['"', '\\']) && !text.contains("\"#") {
        format!("r#\"{text}\"#")
    } else {
        format!("{text:?}")
    }
}

pub fn bytes_literal(bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
    format!("b\"{escaped}\".as_slice()")
}

fn grouped_digits(value: &BigInt) -> String {
    let digits = value.abs().to_string();
    let group = if digits.len() > 4 { 3 } else { 4 };
    let groups: Vec<_> =
        digits.as_bytes().rchunks(group).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if value.is_negative() { "-" } else { "" }, groups.join("_"))
}
