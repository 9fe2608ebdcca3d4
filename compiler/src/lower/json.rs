//! Canonical JSON as statements. Keys are sorted and constant text is escaped here, once, so that
//! at run time a payload is a few constant fragments with values between them.

use super::text::literal_text;
use super::{Builder, Value};
use crate::canonical;
use crate::ir::{Arrangement, Expr, Kind, Piece, SortKey, Source, Statement};
use crate::model::{Length, RecordType, Type, Unit};

/// Statements that write JSON. Constant text that meets is merged.
#[derive(Default)]
pub struct Writer {
    pub statements: Vec<Statement>,
}

impl Writer {
    pub fn text(&mut self, text: &str) {
        match self.statements.last_mut() {
            Some(Statement::Write(Piece::Literal(earlier))) => earlier.push_str(text),
            _ => self.write(Piece::Literal(text.to_owned())),
        }
    }

    pub fn key(&mut self, key: &str) {
        self.text(&canonical::string(key));
        self.text(":");
    }

    /// Ends a list or an object whose members each have a comma after them.
    pub fn close(&mut self, bracket: char) {
        match self.statements.last_mut() {
            Some(Statement::Write(Piece::Literal(text))) => {
                if text.ends_with(',') {
                    text.pop();
                }
                text.push(bracket);
            }
            _ => self.write(Piece::Close(bracket)),
        }
    }

    fn write(&mut self, piece: Piece) {
        self.statements.push(Statement::Write(piece));
    }
}

impl Builder {
    /// The JSON of any value, as text.
    pub fn canonical_json(&mut self, value: &Value) -> Value {
        let mut setup = Vec::new();
        let expr = self.share_expr("value", &value.expr, &mut setup);
        let mut writer = Writer::default();
        self.write_json(&expr, &mut writer);
        self.opaque(Kind::Written(writer.statements).of(Type::text(Length::ANY))).after(setup)
    }

    pub fn write_json(&mut self, expr: &Expr, writer: &mut Writer) {
        self.spend(16);
        if let Some(json) = self.literal_json(expr) {
            self.spend(json.len());
            return writer.text(&json);
        }
        match &expr.ty {
            Type::Never => {}
            Type::Boolean | Type::Json => writer.write(Piece::Spelling(expr.clone())),
            Type::Number(number) if self.is_json_number(number.unit) => {
                writer.write(Piece::Number(expr.clone()))
            }
            Type::Text { .. } | Type::Enum(_) if may_need_escapes(&expr.ty) => {
                writer.write(Piece::String(self.convert(expr, &expr.ty.as_text())));
            }
            Type::Number(_) | Type::Bytes(_) | Type::Text { .. } | Type::Enum(_) => {
                writer.text("\"");
                writer.write(Piece::Spelling(expr.clone()));
                writer.text("\"");
            }
            Type::Optional(_) => self.write_optional(expr, writer),
            Type::Record(record) => self.write_record(expr, record, writer),
            Type::List(list) if list.keyed => self.write_map(expr, writer),
            Type::List(list) => self.write_list(expr, &list.item, writer),
        }
    }

    fn write_optional(&mut self, expr: &Expr, writer: &mut Writer) {
        let optional = self.share_expr("optional", expr, &mut writer.statements);
        let mut present = Writer::default();
        self.write_json(&optional.proven(), &mut present);
        writer.statements.push(Statement::If {
            condition: optional.is_present(),
            then: present.statements,
            otherwise: vec![Statement::Write(Piece::Literal("null".to_owned()))],
        });
    }

    fn write_record(&mut self, expr: &Expr, record: &RecordType, writer: &mut Writer) {
        let whole = self.share_expr("record", expr, &mut writer.statements);
        let mut fields: Vec<_> = record.fields.iter().collect();
        canonical::sort_by_key(&mut fields, |(name, _)| name);
        writer.text("{");
        for (name, ty) in fields {
            writer.key(name);
            self.write_json(&whole.field(name, ty), writer);
            writer.text(",");
        }
        writer.close('}');
    }

    fn write_list(&mut self, list: &Expr, item_type: &Type, writer: &mut Writer) {
        let item = self.variable("item");
        let mut each = Writer::default();
        self.write_json(&item.of(item_type.clone()), &mut each);
        each.text(",");

        writer.text("[");
        let source = Source::Items(list.clone());
        writer.statements.push(Statement::For { item, index: None, source, body: each.statements });
        writer.close(']');
    }

    fn write_map(&mut self, map: &Expr, writer: &mut Writer) {
        writer.text("{");
        if let Some([key, value]) = map.ty.as_list().item.as_pair() {
            let members = self.json_members(map, key, value);
            let member = self.variable("member");
            let entry = member.of(members.ty.as_list().item.clone());
            let mut each = Writer::default();
            each.write(Piece::String(entry.field("key", &Type::text(Length::ANY))));
            each.text(":");
            self.write_json(&entry.field("value", value), &mut each);
            each.text(",");
            let source = Source::Items(members);
            writer.statements.push(Statement::For {
                item: member,
                index: None,
                source,
                body: each.statements,
            });
        }
        writer.close('}');
    }

    /// A map is sorted by its keys' values, and JSON wants it sorted by their spelling.
    fn json_members(&mut self, map: &Expr, key: &Type, value: &Type) -> Expr {
        let list = map.ty.as_list();
        let item = self.variable("entry");
        let entry = item.of(list.item.clone());
        let text = Type::text(Length::ANY);
        let mut spelt = entry.field("key", key);
        if !key.is_text() {
            spelt = Kind::Spell(vec![spelt]).of(text.clone());
        }

        let keys = vec![SortKey { value: spelt, descends: false }];
        let body = vec![Statement::Push { keys, item: entry.field("value", value) }];
        let each = Statement::For { item, index: None, source: Source::Items(map.clone()), body };
        let ty = Type::list(Type::entry(text, value.clone()), list.length);
        Kind::Gather(Arrangement::JsonMembers, vec![each]).of(ty)
    }

    fn is_json_number(&self, unit: Unit) -> bool {
        matches!(unit, Unit::Decimal { as_number, .. } if as_number || self.numbers_as_json)
    }

    fn literal_json(&self, expr: &Expr) -> Option<String> {
        let expr = expr.unnamed();
        Some(match (&*expr.kind, &expr.ty) {
            _ if !expr.is_literal() => return None,
            (Kind::Absent, _) => "null".to_owned(),
            (Kind::Present(inner), _) => self.literal_json(inner)?,
            (Kind::Json(json), _) => json.clone(),
            (Kind::Boolean(truth), _) => truth.to_string(),
            (Kind::Number(count), Type::Number(number)) if self.is_json_number(number.unit) => {
                Some(canonical::number(count, number.unit.scale()))
                    .filter(|json| !json.starts_with('"'))?
            }
            (Kind::List(items), Type::List(list)) if !list.keyed => {
                let items = items.iter().map(|item| self.literal_json(item));
                canonical::array(items.collect::<Option<Vec<_>>>()?.into_iter())
            }
            (Kind::Record(fields), _) => {
                let mut members = Vec::new();
                for (name, field) in fields {
                    members.push((name.as_str(), self.literal_json(field)?));
                }
                canonical::object(members.into_iter())
            }
            _ => canonical::string(&literal_text(expr)?),
        })
    }
}

fn may_need_escapes(text: &Type) -> bool {
    let is_plain = |word: &String| canonical::string(word).len() == word.len() + 2;
    !text.known_words().is_some_and(|words| words.iter().all(is_plain))
}
