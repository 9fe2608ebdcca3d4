//! Declarations of inputs, fields and named types.

use super::ast::{Declaration, TypeKind, TypeSyntax};
use super::expression::Parser;
use super::formula::{expression, identifier};
use super::mapping::Mapping;
use super::yaml::{Node, NodeKind};
use crate::diagnostic::Checked;
use crate::source::Name;

pub const WRITTEN_AS: [(&str, bool); 2] = [("text", false), ("number", true)];

pub fn type_syntax(node: &Node) -> Checked<TypeSyntax> {
    match &node.kind {
        NodeKind::Sequence(words) => {
            let words = words.iter().map(|word| word.word("a word")).collect::<Checked<_>>()?;
            Ok(TypeSyntax { kind: TypeKind::Words(words), span: node.span })
        }
        NodeKind::Mapping(_) => {
            Err(node.expected("a type").help("a record's fields go under `fields`"))
        }
        NodeKind::Scalar(_) => Parser::whole(node.scalar("a type")?, Parser::type_syntax),
    }
}

impl Declaration {
    /// One that says nothing but its type.
    pub fn bare(name: Name, ty: TypeSyntax) -> Self {
        let doc = String::new();
        Self {
            name,
            doc,
            ty,
            min: None,
            max: None,
            optional: false,
            default: None,
            error: None,
            as_number: None,
            as_given: false,
        }
    }
}

pub fn declaration(name: &Name, node: &Node) -> Checked<Declaration> {
    let name = identifier(name)?;
    if !matches!(node.kind, NodeKind::Mapping(_)) {
        return Ok(Declaration::bare(name, type_syntax(node)?));
    }
    let block = node.mapping(&super::grammar::DECLARATION)?;
    if block.get("default").is_some() {
        block.without(&["optional"], "is not needed beside `default`")?;
    }
    Ok(Declaration {
        name,
        doc: block.prose("doc")?,
        ty: declared_type(block)?,
        min: block.optional("min", expression)?,
        max: block.optional("max", expression)?,
        optional: block.flag("optional")?,
        default: block.get("default").cloned(),
        error: block.optional("error", |node| node.word("an error code"))?,
        as_number: block.optional("written_as", |node| node.choice(&WRITTEN_AS))?,
        as_given: block.flag("as_given")?,
    })
}

/// `fields` alone is a record; beside `type: list` or `type: map` it is each item.
fn declared_type(block: Mapping<'_>) -> Checked<TypeSyntax> {
    let Some(node) = block.get("fields") else { return type_syntax(block.required("type")?) };
    let fields =
        node.entries("fields with their types")?.iter().map(|(name, node)| declaration(name, node));
    let record =
        TypeSyntax { kind: TypeKind::Record(fields.collect::<Checked<_>>()?), span: node.span };
    Ok(match block.optional("type", |node| node.choice(&[("list", false), ("map", true)]))? {
        Some(keyed) => {
            TypeSyntax { kind: TypeKind::List { item: Box::new(record), keyed }, span: node.span }
        }
        None => record,
    })
}
