//! A record whose fields have one type, such as a constant table, as a map.

use super::{Builder, Value, Wanted};
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Operation, Symbol};
use crate::ir::{Expr, Kind};
use crate::model::{RecordKind, Type, Unit};
use crate::syntax::parse_number;

/// What a table's keys stand for. Each is kept in its clean spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keys {
    Text,
    Numbers,
    Instants,
}

impl Keys {
    fn like(key: &Type) -> Self {
        match key.unit() {
            Some(Unit::Decimal { .. }) => Self::Numbers,
            Some(Unit::Instant) => Self::Instants,
            Some(Unit::Date) | None => Self::Text,
        }
    }

    fn clean(self, key: &str) -> String {
        let cleaned = match self {
            Self::Text => None,
            Self::Numbers => {
                parse_number(key).map(|(units, places)| canonical::decimal(&units, places, 0))
            }
            Self::Instants => {
                key.parse::<jiff::Timestamp>().ok().map(|instant| instant.to_string())
            }
        };
        cleaned.unwrap_or_else(|| key.to_owned())
    }
}

struct Row<'t> {
    name: &'t str,
    key: String,
    value: Expr,
}

impl Builder {
    /// A list or a map. A record is taken as a map.
    pub fn as_collection(&mut self, value: &Value) -> Checked<Value> {
        match value.ty() {
            Type::List(_) => Ok(value.clone()),
            _ => self.table(value, Keys::Text),
        }
    }

    /// Looks a key up in a record, by the key's value and not by its spelling.
    pub fn lookup_in_table(
        &mut self,
        record: &Value,
        key: &Value,
        wanted: Wanted,
    ) -> Checked<Value> {
        let keys = Keys::like(key.ty());
        let table = self.table(record, keys)?;
        let key = match keys {
            Keys::Numbers => self.spelling(&key.respelt(|shown, _| *shown = 0)?)?,
            Keys::Text | Keys::Instants => key.clone(),
        };
        self.lookup(&table, &key, wanted)
    }

    fn table(&mut self, record: &Value, keys: Keys) -> Checked<Value> {
        if !matches!(record.ty(), Type::Record(_)) || record.ty().is_quotient() {
            return Err(record.mismatch("a list or a map"));
        }
        // Converted to another type, a constant keeps its name, but not its symbol or its counts.
        let (Kind::Constant(name, _), Symbol::Record(_)) = (&*record.expr.kind, &record.symbol)
        else {
            let mut setup = Vec::new();
            let whole = if record.expr.is_literal() {
                record.clone()
            } else {
                self.share("table", record, &mut setup)
            };
            let map = self.entries_of(&whole, keys)?;
            let map = self.derived(map, Operation::Table(format!("by {keys:?}")), &[record]);
            return Ok(map.after(setup).at(record.span()));
        };

        if let Some(map) = self.tables.get(&(name.clone(), keys)) {
            return Ok(map.clone().at(record.span()));
        }
        let map = self.entries_of(record, keys)?;
        let map = Kind::Constant(name.clone(), map.clone()).of(map.ty);
        let map = self.derived(map, Operation::Table(format!("{name} by {keys:?}")), &[]);
        self.tables.insert((name.clone(), keys), map.clone());
        Ok(map.at(record.span()))
    }

    fn entries_of(&mut self, record: &Value, keys: Keys) -> Checked<Expr> {
        let mut rows = rows_of(&record.expr, keys);
        rows.sort_by(|left, right| left.key.cmp(&right.key));
        if let Some([first, second]) =
            rows.array_windows().find(|[left, right]| left.key == right.key)
        {
            let message = format!(
                "the keys `{}` and `{}` of this table are the same number",
                first.name, second.name
            );
            return Err(Diagnostic::new("repeated-key", record.span(), message)
                .help("remove one of the two"));
        }
        self.spend(32 * rows.len());

        let mut entries = Vec::new();
        for row in rows {
            let key = ("key".to_owned(), self.word(&row.key));
            let value = ("value".to_owned(), self.opaque(row.value));
            entries.push(Value::record(RecordKind::Entry, vec![key, value]).at(record.span()));
        }
        let list = self.list_of(entries).map_err(|mixed| {
            mixed.help("the rows of a table have the same keys and types; write `null` for a cell that is empty")
        })?;
        Ok(list.expr.retyped(list.ty().clone().keyed()))
    }
}

fn rows_of(record: &Expr, keys: Keys) -> Vec<Row<'_>> {
    let row = |name, value| Row { name, key: keys.clean(name), value };
    match &*record.unnamed().kind {
        Kind::Record(fields) if record.is_literal() => {
            fields.iter().map(|(name, value)| row(name, value.clone())).collect()
        }
        _ => record
            .ty
            .as_record()
            .fields
            .iter()
            .map(|(name, ty)| row(name, record.field(name, ty)))
            .collect(),
    }
}
