//! The shape of a payload: JSON as YAML writes it, with holes in its texts and parts that depend on
//! a condition.

use super::ast::{ExprKind, Piece, Shape};
use super::formula::{clauses, expression, template};
use super::lexer::parse_number;
use super::yaml::{Node, NodeKind, QUOTE_BRACES, Scalar};
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};

pub fn shape(node: &Node) -> Checked<Shape> {
    match &node.kind {
        NodeKind::Scalar(scalar) => {
            if let Some(json) = typed_scalar(scalar) {
                return Ok(Shape::Constant(json, node.span));
            }
            let text = template(node)?;
            Ok(Shape::Value(match &text.kind {
                ExprKind::Text(pieces) if let [Piece::Hole(value)] = pieces.as_slice() => {
                    value.clone()
                }
                _ => text,
            }))
        }
        NodeKind::Sequence(items) => {
            Ok(Shape::Array(items.iter().map(shape).collect::<Checked<_>>()?, node.span))
        }
        NodeKind::Mapping(entries) => {
            let has = |wanted: &str| entries.iter().any(|(key, _)| key.text == wanted);
            if has("then") && (has("when") || has("for")) {
                return directive(node);
            }
            if let [(_, Node { kind: NodeKind::Scalar(value), .. })] = entries.as_slice()
                && value.plain
                && value.text.is_empty()
            {
                return Err(Diagnostic::new("wrong-shape", node.span, "this hole needs quotes")
                    .help(QUOTE_BRACES));
            }
            Ok(Shape::Object(
                entries
                    .iter()
                    .map(|(key, node)| Ok((key.clone(), shape(node)?)))
                    .collect::<Checked<_>>()?,
                node.span,
            ))
        }
    }
}

fn directive(node: &Node) -> Checked<Shape> {
    let block = node.mapping(&super::grammar::DIRECTIVE)?;
    let mut then = shape(block.required("then")?)?;
    if let Some(condition) = block.optional("when", expression)? {
        then = Shape::When {
            condition,
            then: Box::new(then),
            otherwise: block.optional("otherwise", shape)?.map(Box::new),
        };
    } else {
        block.without(&["otherwise"], "needs `when`")?;
    }
    Ok(match block.optional("for", clauses)? {
        Some(clauses) => Shape::For { clauses, then: Box::new(then) },
        None => then,
    })
}

/// The canonical JSON of a scalar that YAML does not read as text.
fn typed_scalar(scalar: &Scalar) -> Option<String> {
    if scalar.is_null() {
        return Some("null".to_owned());
    }
    if let Some(boolean) = scalar.boolean() {
        return Some(boolean.to_string());
    }
    let is_decimal =
        scalar.plain && scalar.text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    parse_number(&scalar.text)
        .filter(|_| is_decimal)
        .map(|(units, places)| canonical::number(&units, places))
}

/// The canonical JSON of YAML that has no holes.
pub fn constant_json(node: &Node) -> String {
    match &node.kind {
        NodeKind::Scalar(scalar) => {
            typed_scalar(scalar).unwrap_or_else(|| canonical::string(&scalar.text))
        }
        NodeKind::Sequence(items) => canonical::array(items.iter().map(constant_json)),
        NodeKind::Mapping(entries) => canonical::object(
            entries.iter().map(|(key, node)| (key.text.as_str(), constant_json(node))),
        ),
    }
}
