//! Reaching into values: a record's field, a list's item, a map's entry. Absence passes through
//! each of them.

use std::rc::Rc;

use super::Checker;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol};
use crate::model::ir::{Expr, Kind};
use crate::model::{RecordKind, Type, Unit};
use crate::source::{Name, Span};
use crate::syntax::ast;

/// What is wanted of a key.
#[derive(Clone, Copy)]
pub enum Asked {
    Value,
    /// Whether the map has it, even with an empty cell.
    Presence,
}

impl Asked {
    fn of(self, found: Value) -> Value {
        match self {
            Self::Value => found,
            Self::Presence => found.is_present(),
        }
    }
}

impl Value {
    fn in_clean_spelling(&self) -> Self {
        let number = self.number_type();
        let unit = Unit::places(number.unit.scale());
        self.with(self.expr.retyped(Type::Number(crate::model::NumberType { unit, ..number })))
    }
}

impl Checker<'_> {
    /// A collection to look `key` up in. A table's number keys stand for their values.
    pub(super) fn keyed_for(&mut self, value: &Value, key: &Value, span: Span) -> Checked<Value> {
        match key.unit() {
            Some(Unit::Decimal { .. }) => self.with_keys(value, "numbers", clean_number, span),
            _ => self.as_collection(value, span),
        }
    }

    pub(super) fn field(&mut self, record: &ast::Expr, name: &Name) -> Checked<Value> {
        let value = self.fallible(record)?;
        self.through_optional(&value, |checker, value| checker.field_of(value, name, record.span))
    }

    fn field_of(&mut self, value: &Value, name: &Name, span: Span) -> Checked<Value> {
        let record = match value.ty() {
            Type::Record(record) if record.kind != RecordKind::Quotient => record,
            Type::Json => {
                let key = vec![Expr::text(&crate::canonical::string(&name.text))];
                let member = value.expr.clone().method("member", key, Type::Json.optional());
                return Ok(self.derived(member, &format!("member {name}"), &[value]));
            }
            _ => return Err(value.mismatch(span, "a record")),
        };
        let ty = record.field(&name.text).ok_or_else(|| {
            Diagnostic::new("unknown-name", name.span, format!("this record has no field `{name}`"))
                .suggest(&name.text, record.fields.iter().map(|(field, _)| field.as_str()))
        })?;
        let field = Value::new(
            value.expr.project(&name.text, ty),
            self.field_symbol(&value.symbol, &name.text, ty),
        );
        Ok(self.sharpen(field))
    }

    /// Applies `step` where the value is present. The result is absent where the value is.
    pub(super) fn through_optional(
        &mut self,
        value: &Value,
        step: impl FnOnce(&mut Self, &Value) -> Checked<Value>,
    ) -> Checked<Value> {
        if !matches!(value.ty(), Type::Optional(_)) {
            return step(self, value);
        }
        let mut setup = Vec::new();
        let optional = self.share("found", value, &mut setup);
        let test = optional.is_present();
        let stepped = self.supposing(test.condition(), |checker| {
            let inner = checker.sharpen(optional);
            step(checker, &inner)
        })?;
        let result = match &stepped {
            Some(stepped) => Self::only_if(&test, stepped),
            None => self.absent(),
        };
        Ok(Value {
            doubt: value.doubt.clone().or(stepped.and_then(|stepped| stepped.doubt)),
            ..result.after(setup)
        })
    }

    pub(super) fn index(
        &mut self,
        collection: &ast::Expr,
        key: &ast::Expr,
        span: Span,
    ) -> Checked<Value> {
        let value = self.fallible(collection)?;
        self.through_optional(&value, |checker, value| {
            let key_value = checker.expression(key)?;
            if let (Type::Record(_) | Type::Json, Kind::Text(name)) =
                (value.ty(), &*key_value.expr.kind)
            {
                return checker.field_of(value, &Name::new(name, key.span), collection.span);
            }
            let value = checker.keyed_for(value, &key_value, collection.span)?;
            match value.ty() {
                Type::List(list) if list.keyed => {
                    checker.lookup(&value, &key_value, Asked::Value, key.span)
                }
                _ if key_value.is_whole() => checker.item(&value, &key_value.count(), span),
                _ => Err(key_value.mismatch(key.span, "a whole number")),
            }
        })
    }

    fn item(&mut self, list: &Value, index: &Value, span: Span) -> Checked<Value> {
        let Type::List(ty) = list.ty() else { return Err(list.mismatch(span, "a list")) };
        let length = self.length(list, span)?;
        let within = Condition::at_least(index.linear(), &Linear::constant(0))
            .and(Condition::at_least(&length.linear().offset(-1), index.linear()));
        let mut item = self.derived(
            Kind::Runtime("list::item", vec![list.expr.clone(), index.expr.clone()])
                .of(ty.item.clone().optional()),
            "item",
            &[list, index],
        );
        if let Type::Optional(_) = ty.item {
            item = self.opaque(item.expr.retyped(Type::Internal).method(
                "flatten",
                Vec::new(),
                ty.item.clone(),
            ));
            if self.knowledge.proves(&within) {
                return Ok(item);
            }
        } else if let Symbol::Optional(present, _) = &mut item.symbol {
            *present = within;
        }
        let doubt = Diagnostic::new(
            "index-out-of-bounds",
            span,
            format!(
                "this index may be out of bounds: it can be {}, and the list may have as few as {} items",
                Unit::WHOLE.show(&if index.range().low < 0.into() {
                    index.range().low
                } else {
                    index.range().high
                }),
                ty.length.min
            ),
        );
        Ok(self.doubted(
            item,
            doubt.help("guard it with `len`, or add `otherwise` and a fallback or `refuse CODE`"),
        ))
    }

    pub(super) fn lookup(
        &mut self,
        map: &Value,
        key: &Value,
        asked: Asked,
        span: Span,
    ) -> Checked<Value> {
        let Type::List(list) = map.ty() else { return Err(map.mismatch(span, "a map")) };
        let Type::Record(entry) = &list.item else {
            return Ok(asked.of(self.absent().after([map.effects(), key.effects()].concat())));
        };
        let (Some(keys), Some(values)) = (entry.field("key"), entry.field("value")) else {
            return Err(map.mismatch(span, "a map"));
        };
        if let (Type::Bytes(_), Some(words)) = (key.ty(), keys.known_words())
            && let Some(word) = words.iter().find(|word| word.contains(char::is_uppercase))
        {
            return Err(Diagnostic::new(
                "unknown-word",
                span,
                format!("bytes are never written as the key `{word}`"),
            )
            .help("write the table's keys in small letters"));
        }
        // A table's keys are YAML keys, which are text.
        let is_number = matches!(key.unit(), Some(Unit::Decimal { .. }));
        let path = match keys {
            Type::Text { words: None, .. } if is_number => "list::lookup_number",
            _ => "list::lookup",
        };
        let key = &match keys {
            Type::Text { words: Some(_), .. } if is_number => key.in_clean_spelling(),
            _ => key.clone(),
        };
        let key = match (keys, key.ty()) {
            (
                Type::Text { .. },
                Type::Enum(_) | Type::Number(_) | Type::Boolean | Type::Bytes(_),
            ) => self.shown(key, span)?,
            _ => self.parsed_literal(key, keys).unwrap_or_else(|| key.clone()),
        };
        let joined = keys
            .join(key.ty())
            .filter(|joined| joined.present() == joined)
            .ok_or_else(|| key.mismatch(span, &keys.to_string()))?;
        let entries = self.convert(
            &map.expr,
            &Type::list(Type::entry(joined.clone(), values.clone()), list.length, true),
        );
        let found = Kind::Runtime(path, vec![entries, self.convert(&key.expr, &joined)])
            .of(values.clone().optional());
        if let Type::Optional(_) = values {
            let found = found.retyped(Type::Internal);
            return Ok(match asked {
                Asked::Value => self.derived(
                    found.method("flatten", Vec::new(), values.clone()),
                    path,
                    &[map, &key],
                ),
                Asked::Presence => self.derived(
                    found.method("is_some", Vec::new(), Type::Boolean),
                    &format!("in {path}"),
                    &[map, &key],
                ),
            });
        }
        let mut found = self.derived(found, path, &[map, &key]);
        let written_keys = list.items.iter().flatten().filter_map(|entry| match entry {
            Type::Record(entry) => {
                entry.field("key")?.known_words().filter(|words| words.len() == 1)?.first().cloned()
            }
            _ => None,
        });
        if let (Symbol::Optional(_, inner), true) = (
            &found.symbol,
            values.present() == values && Type::words(written_keys).contains(key.ty()),
        ) {
            found.symbol = Symbol::Optional(Condition::Known(true), Rc::clone(inner));
        }
        Ok(asked.of(self.sharpen(found)))
    }

    pub(super) fn collection(&mut self, syntax: &ast::Expr) -> Checked<Value> {
        let value = self.expression(syntax)?;
        self.as_collection(&value, syntax.span)
    }

    /// A list or a map. A record whose fields have one type, such as a constant table, is a map
    /// too.
    pub(super) fn as_collection(&mut self, value: &Value, span: Span) -> Checked<Value> {
        self.with_keys(value, "text", str::to_owned, span)
    }

    fn with_keys(
        &mut self,
        value: &Value,
        kind: &str,
        key_of: fn(&str) -> String,
        span: Span,
    ) -> Checked<Value> {
        let record = match value.ty() {
            Type::List(_) => return Ok(value.clone()),
            Type::Record(record) if record.kind != RecordKind::Quotient => record,
            _ => return Err(value.mismatch(span, "a list or a map")),
        };
        let mut setup = Vec::new();
        let whole = if value.expr.is_literal() {
            value.clone()
        } else {
            self.share("table", value, &mut setup)
        };
        let mut fields: Vec<_> = record.fields.iter().collect();
        fields.sort_by_key(|(name, _)| key_of(name));
        if let Some([(first, _), (second, _)]) =
            fields.array_windows().find(|[left, right]| key_of(&left.0) == key_of(&right.0))
        {
            let message =
                format!("the keys `{first}` and `{second}` of this table are the same number");
            return Err(
                Diagnostic::new("repeated-key", span, message).help("remove one of the two")
            );
        }
        let entries = fields.into_iter().map(|(name, ty)| {
            let parts = [
                ("key", self.word(&key_of(name))),
                ("value", self.opaque(whole.expr.project(name, ty))),
            ];
            (
                Value::record(
                    RecordKind::Entry,
                    &parts.map(|(name, part)| (name.to_owned(), part)),
                ),
                span,
            )
        });
        let entries = entries.collect();
        let list = self.list_of(entries).map_err(|mixed| {
            mixed.help("the rows of a table have the same keys and types; write `null` for a cell that is empty")
        })?;
        let mut map = list.expr.retyped(list.ty().clone().keyed());
        if let Kind::Constant(name, _) = &*value.expr.kind {
            map = Kind::Constant(name.clone(), map.clone()).of(map.ty);
            // Converted to another type, it has the name but other counts.
            let converted = if let Symbol::Record(_) = value.symbol { None } else { Some(value) };
            return Ok(self.derived(map, &format!("table {name} by {kind}"), converted.as_slice()));
        }
        Ok(self.derived(map, &format!("entries by {kind}"), &[value]).after(setup))
    }
}

fn clean_number(key: &str) -> String {
    match crate::syntax::parse_number(key) {
        Some((units, places)) => crate::canonical::decimal(&units, places, 0),
        None => key.to_owned(),
    }
}
