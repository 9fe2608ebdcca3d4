//! Constants, which are plain YAML data.

use super::Checker;
use crate::diagnostic::Checked;
use crate::ir::Kind;
use crate::lower::Value;
use crate::model::{RecordKind, Type, Unit, calendar};
use crate::source::Name;
use crate::syntax::yaml::{Node, NodeKind, Scalar};
use crate::syntax::{parse_date, parse_number};

impl Checker<'_> {
    pub(super) fn constant(&mut self, name: &Name, node: &Node) -> Checked<Value> {
        let value = self.data(&name.text, node)?;
        if !matches!(value.ty(), Type::Record(_) | Type::List(_)) {
            return Ok(value);
        }
        self.require_small_type(&value)?;
        Ok(value.with(Kind::Constant(name.text.clone(), value.expr.clone()).of(value.ty().clone())))
    }

    fn data(&mut self, owner: &str, node: &Node) -> Checked<Value> {
        let value = self.nested(node.span, |checker| match &node.kind {
            NodeKind::Scalar(scalar) => Ok(checker.scalar(scalar)),
            NodeKind::Sequence(items) => {
                let items =
                    items.iter().map(|item| checker.data(owner, item)).collect::<Checked<_>>()?;
                checker.builder.site = node.span;
                checker.builder.list_of(items)
            }
            NodeKind::Mapping(entries) => {
                let mut fields = Vec::new();
                for (key, node) in entries {
                    fields.push((key.text.clone(), checker.data(owner, node)?));
                }
                Ok(Value::record(RecordKind::Named(owner.to_owned()), fields))
            }
        })?;
        Ok(value.at(node.span))
    }

    pub(super) fn scalar(&mut self, scalar: &Scalar) -> Value {
        if scalar.is_null() {
            self.builder.absent()
        } else if let Some(truth) = scalar.boolean() {
            Value::boolean(truth)
        } else if let Some((units, places)) = parse_number(&scalar.text).filter(|_| scalar.plain) {
            Value::number(units, Unit::places(places))
        } else if let Some(date) = parse_date(&scalar.text).filter(|_| scalar.plain) {
            Value::number(calendar::day_number(date), Unit::Date)
        } else {
            self.builder.word(&scalar.text)
        }
    }
}
