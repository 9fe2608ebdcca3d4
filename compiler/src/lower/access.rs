//! Reaching into values: a record's field, a list's item, a map's entry.

use num_traits::Signed;

use super::{Builder, Lowering, Value};
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Operation};
use crate::ir::{Builtin, Comparison, Expr, KeyMatch, Kind, Source, Statement};
use crate::model::{Length, ListType, Range, Type, Unit};
use crate::source::Name;

/// What is wanted of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Value,
    /// Whether the map has it, even with an empty cell.
    Presence,
}

impl Builder {
    /// A field of a record, or a member of JSON.
    pub fn field(&mut self, value: &Value, name: &Name) -> Checked<Value> {
        let record = match value.ty() {
            Type::Record(record) if !value.ty().is_quotient() => record,
            Type::Json => {
                let key = self.word(&canonical::string(&name.text));
                return Ok(self.apply(Builtin::JsonMember, &[value, &key], Type::Json.optional()));
            }
            _ => return Err(value.mismatch("a record")),
        };
        let Some(ty) = record.field(&name.text) else {
            let message = format!("this record has no field `{name}`");
            return Err(Diagnostic::new("unknown-name", name.span, message)
                .suggest(&name.text, record.fields.iter().map(|(field, _)| field.as_str())));
        };
        let symbol = self.field_symbol(&value.symbol, &name.text, ty);
        Ok(self.refine(Value::new(value.expr.field(&name.text, ty), symbol)))
    }

    /// The item of a list at a whole number.
    pub fn item(&mut self, list: &Value, index: &Value) -> Checked<Value> {
        let ty = list.ty().as_list();
        let last_index = self.length(list)?.linear().offset(-1);
        let is_within = Condition::at_least(index.linear(), &Linear::constant(0))
            .and(Condition::at_least(&last_index, index.linear()));

        let mut item = self.apply(Builtin::Item, &[list, index], ty.item.clone().optional());
        if !ty.item.is_optional() {
            item = item.present_if(is_within);
        } else if self.proves(&is_within) {
            return Ok(item);
        }

        let Range { low, high } = index.range();
        let message = format!(
            "this index may be out of bounds: it can be {}, and the list may have as few as {} items",
            Unit::WHOLE.show(if low.is_negative() { low } else { high }),
            ty.length.min
        );
        let obligation = Diagnostic::new("index-out-of-bounds", self.site, message)
            .help("guard it with `len`, or add `otherwise` and a fallback or `refuse CODE`");
        Ok(self.oblige(item, obligation))
    }

    pub fn lookup(&mut self, map: &Value, key: &Value, wanted: Wanted) -> Checked<Value> {
        let list = map.ty().as_list();
        let Some([keys, values]) = list.item.as_pair() else {
            let absent = self.absent().after([map.effects(), key.effects()].concat());
            return Ok(if wanted == Wanted::Presence { absent.is_present() } else { absent });
        };
        let (key, matching) = self.key_for(key, keys)?;
        let joined = if keys.same_layout(key.ty()) && keys.is_text() {
            Some(Type::text(Length::ANY))
        } else {
            keys.join(key.ty()).filter(|joined| !joined.is_optional())
        };
        let joined = joined.ok_or_else(|| key.mismatch(&keys.to_string()))?;
        self.require_widths(&joined)?;

        let (builtin, ty) = match wanted {
            // Where no cell is empty, a key is there just if its value is, and a guard on one
            // serves for the other.
            Wanted::Presence if values.is_optional() => (Builtin::HasKey(matching), Type::Boolean),
            _ => (Builtin::Lookup(matching), values.clone().optional()),
        };
        let expr = if keys.unit().is_some() && !keys.same_layout(&joined) {
            self.lookup_if_it_fits(builtin, map, &key, keys, ty)?
        } else {
            let entries =
                self.convert(&map.expr, &Type::map(joined.clone(), values.clone(), list.length));
            Kind::Builtin(builtin, vec![entries, self.convert(&key.expr, &joined)]).of(ty)
        };
        let mut found = self.derived(expr, Operation::Builtin(builtin), &[map, &key]);
        if !values.is_optional() && self.has_every_word(list, key.ty()) {
            found = found.present_if(Condition::Known(true));
        }

        let found = self.refine(found);
        Ok(if wanted == Wanted::Presence && !values.is_optional() {
            found.is_present()
        } else {
            found
        })
    }

    /// Brings a number to the type of the map's keys, since a converted map would be a copy for
    /// each lookup. One that does not fit is no key.
    fn lookup_if_it_fits(
        &mut self,
        builtin: Builtin,
        map: &Value,
        key: &Value,
        keys: &Type,
        ty: Type,
    ) -> Checked<Expr> {
        let mut setup = Vec::new();
        let entries = self.share_expr("entries", &map.expr, &mut setup);
        let key = self.share("key", key, &mut setup);
        let fitted = self.scoped(|builder| builder.coerce_to(&key, keys, Diagnostic::echo()))?;
        let fitted = self.convert(&fitted.expr, &keys.clone().optional());
        let fitted = self.share_expr("fitted", &fitted, &mut setup);

        let found = Kind::Builtin(builtin, vec![entries, fitted.proven()]).of(ty.clone());
        let missing =
            if ty.is_optional() { Kind::Absent.of(ty.clone()) } else { Expr::boolean(false) };
        Ok(Expr::block(setup, Expr::either(fitted.is_present(), found, missing, ty)))
    }

    /// The key as a map with keys of this type has it. A table's keys are YAML keys, which are
    /// text.
    fn key_for(&mut self, key: &Value, keys: &Type) -> Checked<(Value, KeyMatch)> {
        if let (Type::Bytes(_), Some(words)) = (key.ty(), keys.known_words())
            && let Some(word) = words.iter().find(|word| word.contains(char::is_uppercase))
        {
            let message = format!("bytes are never written as the key `{word}`");
            return Err(Diagnostic::new("unknown-word", key.span(), message)
                .help("write the table's keys in small letters"));
        }
        if !keys.is_text() || !key.ty().is_single() {
            return Ok((self.read_literal(key, keys), KeyMatch::Equal));
        }
        let is_number = key.unit().is_some_and(Unit::is_decimal);
        Ok((self.spelling(key)?, if is_number { KeyMatch::SameNumber } else { KeyMatch::Equal }))
    }

    /// Whether a map that is written out has each value that a key can have.
    fn has_every_word(&mut self, map: &ListType, key: &Type) -> bool {
        let (Some(entries), Some(words)) = (&map.items, key.known_words()) else { return false };
        self.spend(words.len());
        let key_of = |entry| match Type::as_pair(entry).and_then(|[key, _]| key.known_words()) {
            Some([key]) => Some(key),
            _ => None,
        };
        words.iter().all(|word| entries.binary_search_by_key(&Some(word), key_of).is_ok())
    }

    /// Where a value first occurs in a list.
    pub fn position_in(&mut self, list: &Value, wanted: &Value) -> Checked<Value> {
        let list = &self.read_literal(list, &Type::list(wanted.ty().clone(), Length::ANY));
        let ty = list.ty().as_list();
        wanted.require_unambiguous(&ty.item)?;
        let wanted = &self.read_literal(wanted, &ty.item);
        let is_plain = !wanted.ty().is_optional() && !wanted.ty().is_quotient();
        let item = ty.item.join(wanted.ty()).filter(|_| is_plain);
        let item = item.ok_or_else(|| wanted.mismatch(&ty.item.to_string()))?;
        self.require_widths(&item)?;

        let index = Type::integer(Range::new(0, ty.length.max.saturating_sub(1))).optional();
        let sought = self.convert(&wanted.expr, &item);
        let position = if ty.item.same_layout(&item) || ty.item.is_never() || list.expr.is_literal()
        {
            let items = ListType { item, items: None, ..*ty }.into();
            let arguments = vec![self.convert(&list.expr, &items), sought];
            Kind::Builtin(Builtin::Position, arguments).of(index)
        } else {
            self.position_converting(&list.expr, &sought, index)
        };
        Ok(self.derived(position, Operation::Builtin(Builtin::Position), &[list, wanted]))
    }

    /// Converts each item as it comes to it, since a converted list would be a copy for each
    /// search.
    fn position_converting(&mut self, list: &Expr, wanted: &Expr, ty: Type) -> Expr {
        let mut statements = Vec::new();
        let list = self.share_expr("items", list, &mut statements);
        let wanted = self.share_expr("wanted", wanted, &mut statements);
        let [item, index, found] = ["item", "index", "found"].map(|name| self.variable(name));

        let candidate = self.convert(&item.of(list.ty.as_list().item.clone()), &wanted.ty);
        let is_wanted = Kind::Compare(Comparison::Equal, candidate, wanted).of(Type::Boolean);
        let here = Kind::Present(index.of(ty.present().clone())).of(ty.clone());
        let stop = vec![Statement::Assign(found.clone(), here), Statement::Break(item.clone())];
        statements.push(Statement::LetMutable(found.clone(), Kind::Absent.of(ty.clone())));
        statements.push(Statement::For {
            item,
            index: Some(index),
            source: Source::Items(list),
            body: vec![Statement::when(is_wanted, stop)],
        });
        Expr::block(statements, found.of(ty))
    }
}
