//! The readers of a tool's input and of the records inside it.

use std::rc::Rc;

use serde::Serialize;

use super::description::optional;
use super::literal::string_literal;
use super::module::{Module, borrows, field_names, lifetime_of};
use super::names::{Case, Names};
use super::printer::{Printer, pair};
use crate::ir::Kind;
use crate::model::{
    Declared, DeclaredField, DeclaredRecord, Fallback, Length, NumberType, Presence, Type, Unit,
};

#[derive(Serialize)]
pub struct RecordReader {
    /// The unit struct that reads it, and the struct that it reads to.
    reader: String,
    value: String,
    lifetime: &'static str,
    /// In the spec's order, and in the order of their keys.
    pub fields: Vec<FieldReader>,
    sorted: Vec<FieldReader>,
}

#[derive(Clone, Serialize)]
pub struct FieldReader {
    key: String,
    position: usize,
    /// Its place in key order.
    slot: usize,
    pub name: String,
    local: String,
    /// The field of a struct expression that takes the local.
    assigned: String,
    rust_type: String,
    constant: String,
    reader: Reader,
    code: String,
    /// The method of `Fields` that reads it, and the arguments before the field.
    method: String,
    borrowed: String,
}

/// The runtime's reader for a type.
#[derive(Clone, Serialize)]
struct Reader {
    ty: String,
    value: String,
}

impl Reader {
    fn unit(name: &str) -> Self {
        Self { ty: name.to_owned(), value: name.to_owned() }
    }

    fn bounded(name: &str, min: impl std::fmt::Display, max: impl std::fmt::Display) -> Self {
        Self { ty: name.to_owned(), value: format!("{name} {{ min: {min}, max: {max} }}") }
    }
}

pub struct Readers<'m> {
    module: &'m mut Module,
    known: Vec<(Rc<DeclaredRecord>, String)>,
    nested: Vec<RecordReader>,
}

impl<'m> Readers<'m> {
    /// The reader of the whole input, and those of the records inside it.
    pub fn of(
        input: &Rc<DeclaredRecord>,
        module: &'m mut Module,
    ) -> (RecordReader, Vec<RecordReader>) {
        let mut readers = Self { module, known: Vec::new(), nested: Vec::new() };
        (readers.record(input), readers.nested)
    }

    /// It is named as the whole input is.
    fn record(&mut self, declared: &Rc<DeclaredRecord>) -> RecordReader {
        let ty = Declared::Record(declared.clone()).ty();
        let mut locals = Names::reserving(&["fields", "node", "reader"]);
        let mut constants = Names::default();
        let mut fields = Vec::new();
        let named = declared.fields.iter().zip(field_names(ty.as_record())).zip(declared.slots());
        for (position, ((field, name), slot)) in named.enumerate() {
            let local = locals.claim(&field.name, Case::Snake);
            let is_optional = field.presence == Presence::Optional;
            fields.push(FieldReader {
                key: field.name.clone(),
                position,
                slot,
                assigned: pair(&name, &local),
                constant: constants.claim(&field.name, Case::Capitals),
                reader: self.reader(&field.declared),
                rust_type: self.module.rust_type(&field.ty(), "'a"),
                code: optional(field.error.map(|error| self.module.error_code(error))),
                method: method(field),
                borrowed: if is_optional {
                    format!("input.{name}.as_ref()")
                } else {
                    format!("Some(&input.{name})")
                },
                name,
                local,
            });
        }

        let mut sorted = fields.clone();
        sorted.sort_by_key(|field| field.slot);
        let lifetime = lifetime_of(borrows(&ty));
        RecordReader { reader: String::new(), value: "Input".to_owned(), lifetime, fields, sorted }
    }

    fn nested_record(&mut self, declared: &Rc<DeclaredRecord>) -> Reader {
        if let Some((_, name)) = self.known.iter().find(|(known, _)| Rc::ptr_eq(known, declared)) {
            return Reader::unit(name);
        }
        let record = self.record(declared);
        let value = self
            .module
            .struct_name(Declared::Record(declared.clone()).ty().as_record(), Some(declared));
        let reader = self.module.type_names.claim(&format!("{value}Reader"), Case::Camel);
        self.known.push((declared.clone(), reader.clone()));
        self.nested.push(RecordReader { reader: reader.clone(), value, ..record });
        Reader::unit(&reader)
    }

    fn reader(&mut self, declared: &Declared) -> Reader {
        match declared {
            Declared::Boolean => Reader::unit("BooleanType"),
            Declared::Json => Reader::unit("JsonType"),
            Declared::Address => Reader::unit("AddressType"),
            Declared::Text(length) => Reader::bounded("TextType", length.min, length.max),
            Declared::Bytes(length) => Reader::bounded("BytesType", length.min, length.max),
            Declared::Enum(definition) => Reader {
                ty: format!("EnumType<{}>", self.module.enum_name(definition)),
                value: "EnumType(PhantomData)".to_owned(),
            },
            Declared::Number { number, as_number, as_given } => {
                let plain = if *as_number { "Spelling::NUMBER" } else { "Spelling::TEXT" };
                self.number(
                    number,
                    &format!("{plain}{}", if *as_given { ".or_as_given()" } else { "" }),
                )
            }
            Declared::List { item, length: Length { min, max }, keyed } => {
                let name = if *keyed { "MapType" } else { "ListType" };
                let item = self.reader(item);
                let value = format!("{name} {{ item: {}, min: {min}, max: {max} }}", item.value);
                Reader { ty: format!("{name}<{}>", item.ty), value }
            }
            Declared::Record(record) => self.nested_record(record),
        }
    }

    fn number(&mut self, number: &NumberType, spelling: &str) -> Reader {
        let ty = Type::from(number.clone());
        let mut printer = Printer::new(self.module);
        let min = printer.constant(&Kind::Number(number.range.low.clone()).of(ty.clone()));
        let max = printer.constant(&Kind::Number(number.range.high.clone()).of(ty.clone()));
        match number.unit {
            Unit::Date => Reader::bounded("DateType", min, max),
            Unit::Instant => Reader::bounded("TimestampType", min, max),
            Unit::Decimal { .. } => Reader {
                ty: format!("NumberType<{}>", self.module.rust_type(&ty, "'a")),
                value: format!("NumberType {{ min: {min}, max: {max}, spelling: {spelling} }}"),
            },
        }
    }
}

fn method(field: &DeclaredField) -> String {
    match field.fallback() {
        Some(Fallback::EmptyList) => "or(Node::EMPTY_ARRAY, ".to_owned(),
        Some(Fallback::EmptyObject) => "or(Node::EMPTY_OBJECT, ".to_owned(),
        Some(Fallback::Cell(text)) => format!("or(Node::cell({}), ", string_literal(text)),
        None if field.presence == Presence::Optional => "optional(".to_owned(),
        None => "required(".to_owned(),
    }
}
