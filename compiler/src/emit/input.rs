//! The readers of a tool's input and of the records inside it.

use std::rc::Rc;

use serde::Serialize;

use super::expression::{Printer, pair, string_literal};
use super::module::{Module, borrows, field_names, lifetime_of};
use super::names::{Case, Names};
use crate::model::ir::Kind;
use crate::model::{Declared, DeclaredField, DeclaredRecord, Length, Presence, Type, Unit};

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
    reader_type: String,
    reader: String,
    code: String,
    /// The method of `Fields` that reads it, and the arguments before the field.
    method: String,
    borrowed: String,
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
        (readers.record(input, true), readers.nested)
    }

    fn record(&mut self, declared: &Rc<DeclaredRecord>, is_root: bool) -> RecordReader {
        let ty = Declared::Record(declared.clone()).ty();
        let Type::Record(record) = &ty else { unreachable!("{ty} was taken for a record") };
        let keys = || declared.fields.iter().map(|field| field.name.as_str());
        let mut locals = Names::reserving(&["fields", "node", "reader"]);
        let names = field_names(record).into_iter().zip(Names::each(keys(), Case::Capitals));
        let fields = declared.fields.iter().zip(names).enumerate();
        let mut fields: Vec<_> = fields
            .map(|(position, (field, (name, constant)))| {
                self.field(field, position, name, constant, locals.claim(&field.name, Case::Snake))
            })
            .collect();
        fields
            .iter_mut()
            .for_each(|field| field.slot = keys().filter(|key| *key < field.key.as_str()).count());
        let mut sorted = fields.clone();
        sorted.sort_by(|left, right| left.key.cmp(&right.key));
        let value = if is_root {
            "Input".to_owned()
        } else {
            self.module.struct_name(record, Some(declared))
        };
        let reader = if is_root {
            String::new()
        } else {
            self.module.type_names.claim(&format!("{value}Reader"), Case::Camel)
        };
        RecordReader { reader, value, lifetime: lifetime_of(borrows(&ty)), fields, sorted }
    }

    fn field(
        &mut self,
        field: &DeclaredField,
        position: usize,
        name: String,
        constant: String,
        local: String,
    ) -> FieldReader {
        let (reader_type, reader) = self.reader(&field.declared);
        let method = match (&field.presence, &field.declared) {
            (Presence::Required, _) => "required(".to_owned(),
            (Presence::Optional, _) => "optional(".to_owned(),
            (Presence::Default(_), Declared::List { keyed: false, .. }) => {
                "or(Node::EMPTY_ARRAY, ".to_owned()
            }
            (Presence::Default(_), Declared::List { .. } | Declared::Record(_)) => {
                "or(Node::EMPTY_OBJECT, ".to_owned()
            }
            (Presence::Default(text), _) => format!("or(Node::cell({}), ", string_literal(text)),
        };
        FieldReader {
            key: field.name.clone(),
            position,
            slot: 0,
            assigned: pair(&name, &local),
            rust_type: self.module.rust_type(&field.ty(), "'a"),
            code: field.error.as_ref().map_or_else(
                || "None".to_owned(),
                |code| format!("Some({})", self.module.error_code(code)),
            ),
            borrowed: if field.presence == Presence::Optional {
                format!("input.{name}.as_ref()")
            } else {
                format!("Some(&input.{name})")
            },
            name,
            local,
            constant,
            reader_type,
            reader,
            method,
        }
    }

    /// The runtime's reader for a type: its Rust type and its value.
    fn reader(&mut self, declared: &Declared) -> (String, String) {
        let unit = |name: &str| (name.to_owned(), name.to_owned());
        let bounded = |name: &str, Length { min, max }: &Length| {
            (name.to_owned(), format!("{name} {{ min: {min}, max: {max} }}"))
        };
        match declared {
            Declared::Boolean => unit("BooleanType"),
            Declared::Json => unit("JsonType"),
            Declared::Address => unit("AddressType"),
            Declared::Text(length) => bounded("TextType", length),
            Declared::Bytes(length) => bounded("BytesType", length),
            Declared::Enum(definition) => (
                format!("EnumType<{}>", self.module.enum_name(definition)),
                "EnumType(PhantomData)".to_owned(),
            ),
            Declared::Number { number, as_number, as_given } => {
                let [min, max] = [&number.range.low, &number.range.high].map(|end| {
                    Printer::new(self.module).constant(&Kind::Number(end.clone()).of(declared.ty()))
                });
                if let Unit::Date | Unit::Instant = number.unit {
                    let name = if number.unit == Unit::Date { "DateType" } else { "TimestampType" };
                    return (name.to_owned(), format!("{name} {{ min: {min}, max: {max} }}"));
                }
                let spelling = format!(
                    "Spelling::{}{}",
                    if *as_number { "NUMBER" } else { "TEXT" },
                    if *as_given { ".or_as_given()" } else { "" }
                );
                (
                    format!("NumberType<{}>", self.module.rust_type(&declared.ty(), "'a")),
                    format!("NumberType {{ min: {min}, max: {max}, spelling: {spelling} }}"),
                )
            }
            Declared::List { item, length: Length { min, max }, keyed } => {
                let (name, (item_type, item)) =
                    (if *keyed { "MapType" } else { "ListType" }, self.reader(item));
                (
                    format!("{name}<{item_type}>"),
                    format!("{name} {{ item: {item}, min: {min}, max: {max} }}"),
                )
            }
            Declared::Record(record) => {
                if let Some((_, name)) =
                    self.known.iter().find(|(known, _)| Rc::ptr_eq(known, record))
                {
                    return unit(name);
                }
                let reader = self.record(record, false);
                self.known.push((record.clone(), reader.reader.clone()));
                self.nested.push(reader);
                self.reader(declared)
            }
        }
    }
}
