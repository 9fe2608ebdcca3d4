//! The items of one tool's module that expressions refer to: types, constants, patterns and
//! functions. Each is defined when it is first needed, and once.

use std::rc::Rc;

use serde::Serialize;

use super::description::doc_or;
use super::names::{Case, Names};
use crate::ir::ErrorIndex;
use crate::model::{
    DeclaredRecord, EnumType, ErrorCode, RecordKind, RecordType, Type, Unit, Width,
};

/// What the templates, the runtime and the prelude define. A change here renames the public types
/// of users' tools, so templates name anything else by its path.
const RESERVED_TYPES: &[&str] = &[
    "NoTrace",
    "Recorder",
    "Trace",
    "AddressType",
    "Arena",
    "BooleanType",
    "BytesType",
    "Clone",
    "Compiled",
    "Copy",
    "Date",
    "DateType",
    "Debug",
    "Decimal",
    "Default",
    "Described",
    "Draft",
    "Entry",
    "EnumType",
    "Eq",
    "Err",
    "ErrorCode",
    "ErrorEntry",
    "Field",
    "Fields",
    "Finding",
    "Findings",
    "Hash",
    "I256",
    "I512",
    "Input",
    "Tally",
    "ValueKind",
    "InputSpec",
    "InputType",
    "Int",
    "Integer",
    "Places",
    "Json",
    "JsonType",
    "KeptFindings",
    "ListType",
    "MapType",
    "NoFindings",
    "Node",
    "None",
    "NumberType",
    "Ok",
    "Option",
    "Ord",
    "Outcome",
    "Output",
    "PartialEq",
    "PartialOrd",
    "Pattern",
    "PhantomData",
    "Problems",
    "Reader",
    "Refusal",
    "Result",
    "Reverse",
    "Rounding",
    "Show",
    "Some",
    "Spec",
    "Spelling",
    "String",
    "TextType",
    "Timestamp",
    "TimestampType",
    "Tool",
    "U256",
    "U512",
    "Uint",
    "Word",
    "Written",
];
/// Functions and constants, which share a namespace with every local.
pub const RESERVED_VALUES: [&str; 9] =
    ["compute", "evaluate", "findings", "number_in", "proven", "word", "worst", "SPEC", "TOOL"];

#[derive(Serialize)]
pub struct Member {
    pub doc: String,
    pub name: String,
    /// A field's type, or a variant's word as a literal.
    pub detail: String,
}

#[derive(Serialize)]
pub struct TypeDefinition {
    pub doc: String,
    pub name: String,
    pub lifetime: &'static str,
    pub members: Vec<Member>,
}

/// A constant, static or function: its name between what comes before and after it.
#[derive(Serialize)]
pub struct Item {
    #[serde(skip)]
    wanted: String,
    before: String,
    name: String,
    after: String,
}

pub struct Module {
    pub type_names: Names,
    value_names: Names,
    known: Vec<(Type, String)>,
    pub enums: Vec<TypeDefinition>,
    pub structs: Vec<TypeDefinition>,
    pub items: Vec<Item>,
    /// The constant for each of the tool's errors.
    pub error_names: Vec<String>,
}

pub fn borrows(ty: &Type) -> bool {
    match ty {
        Type::Text { .. } | Type::Bytes(_) | Type::Json | Type::List(_) => true,
        Type::Optional(inner) => borrows(inner),
        Type::Record(record) => record.fields.iter().any(|(_, ty)| borrows(ty)),
        _ => false,
    }
}

pub fn lifetime_of(borrows: bool) -> &'static str {
    if borrows { "<'a>" } else { "" }
}

pub fn integer_type(Width { bits, signed }: Width) -> String {
    match (bits, signed) {
        (..=128, _) => format!("{}{bits}", if signed { 'i' } else { 'u' }),
        (..=512, _) => format!("{}{bits}", if signed { 'I' } else { 'U' }),
        _ => format!("{}<{bits}, {}>", if signed { "Int" } else { "Uint" }, bits / 64),
    }
}

/// The type as the start of a path.
pub fn integer_path(width: Width) -> String {
    integer_type(width).replace('<', "::<")
}

pub fn field_name(record: &RecordType, name: &str) -> String {
    let mut fields = record.fields.iter().zip(field_names(record));
    match fields.find(|((field, _), _)| field == name) {
        Some((_, rust_name)) => rust_name,
        None => unreachable!("there is no field `{name}`"),
    }
}

pub fn field_names(record: &RecordType) -> Vec<String> {
    let names = record.fields.iter().map(|(name, _)| name.as_str());
    if let RecordKind::Named(_) = record.kind {
        Names::each(names, Case::Snake)
    } else {
        names.map(str::to_owned).collect()
    }
}

pub fn variant_names(definition: &EnumType) -> Vec<String> {
    Names::each(definition.words.iter().map(String::as_str), Case::Camel)
}

impl Module {
    pub fn new(errors: &[ErrorCode]) -> Self {
        Self {
            type_names: Names::reserving(RESERVED_TYPES),
            value_names: Names::reserving(&RESERVED_VALUES),
            known: Vec::new(),
            enums: Vec::new(),
            structs: Vec::new(),
            items: Vec::new(),
            error_names: Names::each(
                errors.iter().map(|error| error.code.as_str()),
                Case::Capitals,
            ),
        }
    }

    pub fn error_code(&self, ErrorIndex(index): ErrorIndex) -> String {
        match self.error_names.get(index) {
            Some(name) => format!("&errors::{name}"),
            None => unreachable!("there is no error {index}"),
        }
    }

    /// The name of the item with this text around it.
    pub fn item(&mut self, wanted: &str, case: Case, before: &str, after: String) -> String {
        if let Some(same) = self
            .items
            .iter()
            .find(|item| item.wanted == wanted && item.before == before && item.after == after)
        {
            return same.name.clone();
        }
        let name = self.value_names.claim(wanted, case);
        self.items.push(Item {
            wanted: wanted.to_owned(),
            before: before.to_owned(),
            name: name.clone(),
            after,
        });
        name
    }

    /// The type as it is written where what it borrows has this lifetime.
    pub fn rust_type(&mut self, ty: &Type, lifetime: &str) -> String {
        let reference = if lifetime == "'_" { "&".to_owned() } else { format!("&{lifetime} ") };
        match ty {
            Type::Never => "()".to_owned(),
            Type::Boolean => "bool".to_owned(),
            Type::Json => format!("Json<{lifetime}>"),
            Type::Number(number) => match number.unit {
                Unit::Decimal { places: 0, .. } => integer_type(number.width),
                Unit::Decimal { places, .. } => {
                    format!("Decimal<{}, {places}>", integer_type(number.width))
                }
                Unit::Date => "Date".to_owned(),
                Unit::Instant => "Timestamp".to_owned(),
            },
            Type::Text { .. } => format!("{reference}str"),
            Type::Bytes(_) => format!("{reference}[u8]"),
            Type::List(list) => format!("{reference}[{}]", self.rust_type(&list.item, lifetime)),
            Type::Optional(inner) => format!("Option<{}>", self.rust_type(inner, lifetime)),
            Type::Enum(definition) => self.enum_name(definition),
            Type::Record(record) => {
                let mut parts = || {
                    record
                        .fields
                        .iter()
                        .map(|(_, ty)| self.rust_type(ty, lifetime))
                        .collect::<Vec<_>>()
                        .join(", ")
                };
                match record.kind {
                    RecordKind::Quotient => format!("({})", parts()),
                    RecordKind::Entry => format!("Entry<{}>", parts()),
                    _ if borrows(ty) => format!("{}<{lifetime}>", self.struct_name(record, None)),
                    _ => self.struct_name(record, None),
                }
            }
        }
    }

    pub fn enum_name(&mut self, definition: &Rc<EnumType>) -> String {
        let ty = Type::Enum(definition.clone());
        self.known_name(&ty).unwrap_or_else(|| {
            let name = self.define(ty, &definition.name);
            let members =
                definition.words.iter().zip(variant_names(definition)).map(|(word, name)| Member {
                    doc: doc_or("", word),
                    name,
                    detail: format!("{word:?}"),
                });
            let doc = doc_or(&definition.doc, &format!("The words of {}.", definition.name));
            self.enums.push(TypeDefinition {
                doc,
                name: name.clone(),
                lifetime: "",
                members: members.collect(),
            });
            name
        })
    }

    /// `declared` has the spec's words for it, where an input has this type.
    pub fn struct_name(
        &mut self,
        record: &Rc<RecordType>,
        declared: Option<&DeclaredRecord>,
    ) -> String {
        let (wanted, ty) = match &record.kind {
            RecordKind::Named(wanted) => (wanted, Type::Record(record.clone())),
            RecordKind::Finding => return "Finding".to_owned(),
            RecordKind::Error => return "ErrorEntry".to_owned(),
            RecordKind::Entry | RecordKind::Quotient => return "Entry".to_owned(),
        };
        self.known_name(&ty).unwrap_or_else(|| {
            let (lifetime, name) = (lifetime_of(borrows(&ty)), self.define(ty, wanted));
            let doc = doc_or(
                declared.map_or("", |declared| &declared.doc),
                &format!("A record in {}.", wanted.trim_end_matches("_item")),
            );
            let members = self.members(record, declared);
            self.structs.push(TypeDefinition { doc, name: name.clone(), lifetime, members });
            name
        })
    }

    pub fn members(
        &mut self,
        record: &RecordType,
        declared: Option<&DeclaredRecord>,
    ) -> Vec<Member> {
        let members = record.fields.iter().zip(field_names(record)).enumerate().map(
            |(index, ((key, ty), name))| {
                let doc = match declared.and_then(|declared| declared.fields.get(index)) {
                    Some(field) => doc_or(&format!("{} Type: {}.", field.doc, field.declared), ""),
                    None => doc_or("", &format!("The spec's {key}.")),
                };
                Member { doc, name, detail: self.rust_type(ty, "'a") }
            },
        );
        members.collect()
    }

    fn known_name(&self, ty: &Type) -> Option<String> {
        self.known.iter().find(|(known, _)| known.same_layout(ty)).map(|(_, name)| name.clone())
    }

    fn define(&mut self, ty: Type, wanted: &str) -> String {
        let name = self.type_names.claim(wanted, Case::Camel);
        self.known.push((ty, name.clone()));
        name
    }
}
