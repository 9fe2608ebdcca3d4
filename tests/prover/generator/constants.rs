//! A spec's `constants`, and lookups in those that are tables.

use super::Generator;
use super::literals::{DATES, DECIMALS, TEXTS};
use crate::formula::Formula;
use crate::types::{FIELD_NAMES, Field, Type};

/// No two are the same number, and several are not spelt as a payload would spell them.
const NUMBER_KEYS: [&str; 8] = ["0", "1", "2.0", "3", "0.50", "2.5", "-1", "1.50"];
const WHOLE_CELLS: [&str; 7] = ["0", "1", "2", "3", "-1", "100", "18446744073709551616"];

#[derive(Clone)]
pub struct Table {
    pub name: String,
    pub key: Type,
    pub cell: Type,
    pub rows: Vec<Row>,
}

/// Its parts are spelt the same in YAML and in a formula.
#[derive(Clone)]
pub struct Row {
    pub key: String,
    pub cell: Option<String>,
}

impl Generator {
    pub fn add_constant(&mut self) {
        let name = self.new_name("c");
        let cell = self.dice.pick(&[
            Type::Whole,
            Type::Whole,
            Type::Decimal,
            Type::Text,
            Type::Boolean,
            Type::Date,
        ]);
        let (ty, written) = match self.dice.below(100) {
            0..10 => (cell.clone(), self.cell(&cell)),
            10..25 => {
                let items: Vec<_> =
                    (0..self.dice.between(1, 4)).map(|_| self.cell(&cell)).collect();
                (cell.list(), format!("[{}]", items.join(", ")))
            }
            25..45 => self.bands(&cell),
            _ => return self.add_table(name, cell),
        };

        self.spec.declare("constants", &name, written);
        self.scope.enter(&Formula::leaf(ty, &name));
    }

    fn cell(&mut self, ty: &Type) -> String {
        match ty {
            Type::Whole => self.dice.pick(&WHOLE_CELLS).to_owned(),
            Type::Decimal => self.dice.pick(&DECIMALS).to_owned(),
            Type::Boolean => self.dice.pick(&["true", "false"]).to_owned(),
            Type::Date => self.dice.pick(&DATES).to_owned(),
            _ => format!("'{}'", self.dice.pick(&TEXTS)),
        }
    }

    /// A list of records, each with a threshold and a cell.
    fn bands(&mut self, cell: &Type) -> (Type, String) {
        let [threshold, content, _] = FIELD_NAMES;
        let has_gaps = self.dice.percent(30);

        let mut rows = Vec::new();
        for from in 0..self.dice.between(2, 3) {
            let written = if has_gaps && from == 1 { "null".to_owned() } else { self.cell(cell) };
            rows.push(format!("{{{threshold}: {}, {content}: {written}}}", from * 2));
        }

        let fields = [
            Field { name: threshold, ty: Type::Whole },
            Field { name: content, ty: if has_gaps { cell.optional() } else { cell.clone() } },
        ];
        (Type::Record(fields.into()).list(), format!("[{}]", rows.join(", ")))
    }

    fn add_table(&mut self, name: String, cell: Type) {
        let is_key = |ty: &Type| ty.is_number() || matches!(ty, Type::Text | Type::Word(_));
        let key = self.type_in_use(is_key).unwrap_or(Type::Whole);
        let quoted = |words: &[&str]| words.iter().map(|word| format!("'{word}'")).collect();
        let mut keys: Vec<String> = match &key {
            Type::Word(words) => quoted(words.words),
            Type::Text => quoted(&TEXTS),
            _ => NUMBER_KEYS.map(str::to_owned).into(),
        };
        let start = self.dice.below(keys.len());
        keys.rotate_left(start);
        keys.truncate(self.dice.between(2, 4));

        let null_chance = self.dice.pick(&[0, 0, 40]);
        let mut rows = Vec::new();
        let mut written = Vec::new();
        for key in keys {
            let cell = (!self.dice.percent(null_chance)).then(|| self.cell(&cell));
            written.push(format!("{key}: {}", cell.as_deref().unwrap_or("null")));
            rows.push(Row { key, cell });
        }
        self.spec.declare("constants", &name, format!("{{{}}}", written.join(", ")));

        if !key.is_number() {
            let value = if null_chance > 0 { cell.optional() } else { cell.clone() };
            self.scope.enter(&Formula::leaf(Type::map(Type::Text, value), &name));
        }
        self.tables.push(Table { name, key, cell, rows });
    }

    pub fn lookup(&mut self, ty: &Type, depth: i32) -> Option<Formula> {
        let gives = |table: &&Table| table.cell.fits(ty.present());
        let table = self.dice.pick_any(self.tables.iter().filter(gives))?.clone();
        let key = self.formula(&table.key, depth);

        let found = Formula::new(table.cell.optional(), &format!("{}[$0]", table.name), [key]);
        if ty.present() != ty {
            return Some(found);
        }
        self.remember(&found);
        Some(Formula::new(ty.clone(), "$0 otherwise $1", [found, self.literal(ty)]))
    }
}
