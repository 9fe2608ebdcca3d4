//! Formulas that depend on no input.

use super::Generator;
use crate::formula::Formula;
use crate::types::{Field, Type};

const WHOLES: [&str; 12] = ["0", "0", "0", "1", "1", "1", "2", "2", "3", "4", "-1", "-2"];
const LARGE: [&str; 8] =
    ["10", "100", "0xff", "10_000", "2 ^ 32", "2 ^ 63", "2 ^ 64 - 1", "2 ^ 127"];
pub const DECIMALS: [&str; 8] = ["0.5", "1.0", "0.25", "1.50", "0.01", "-0.5", "2.5", "0.00"];
pub const TEXTS: [&str; 8] = ["a", "b", "ab", "big", "small", "1", "ß", "a,b"];
pub const DATES: [&str; 4] = ["2024-02-29", "2024-01-31", "2023-12-31", "1970-01-01"];

impl Generator {
    pub fn literal(&mut self, ty: &Type) -> Formula {
        let text = match ty {
            Type::Boolean => self.dice.pick(&["true", "false"]).to_owned(),
            Type::Decimal | Type::Quotient if self.dice.percent(60) => {
                self.dice.pick(&DECIMALS).to_owned()
            }
            Type::Whole | Type::Decimal | Type::Quotient => self.whole_number(),
            Type::Text if self.dice.percent(10) => "''".to_owned(),
            Type::Text => format!("'{}'", self.dice.pick(&TEXTS)),
            Type::Bytes => self.dice.pick(&["to_bytes(0, 1)", "to_bytes(255, 2)"]).to_owned(),
            Type::Date => self.dice.pick(&DATES).to_owned(),
            Type::Timestamp => format!("timestamp({})", self.dice.pick(&DATES)),
            Type::Word(words) if self.dice.percent(50) => {
                self.declare_enumeration(words);
                self.dice.pick(words.words).to_owned()
            }
            Type::Word(words) => format!("'{}'", self.dice.pick(words.words)),
            // No literal is JSON, but this is in scope wherever a tool's names are.
            Type::Json => "not_proven".to_owned(),
            Type::Optional(_) if self.dice.percent(25) => "absent".to_owned(),
            Type::Optional(inner) | Type::Fallible(inner) => return self.literal(inner),
            Type::List(_) if self.dice.percent(15) => "[]".to_owned(),
            Type::List(item) => {
                return Formula::new(
                    ty.clone(),
                    "[$0, $1]",
                    [self.literal(item), self.literal(item)],
                );
            }
            Type::Map(entry) => {
                let parts = [self.literal(&entry.value), self.literal(&entry.key)];
                return Formula::new(ty.clone(), "object($0 for y in 1..2 by $1)", parts);
            }
            Type::Record(fields) => return self.record(fields, Self::literal),
            Type::Fragment => unreachable!("a fragment is no value"),
        };
        Formula::leaf(ty.clone(), &text)
    }

    fn whole_number(&mut self) -> String {
        match self.dice.below(100) {
            0..20 if !self.edges.is_empty() => self.dice.pick(&self.edges),
            20..25 => self.dice.pick(&LARGE).to_owned(),
            _ => self.dice.pick(&WHOLES).to_owned(),
        }
    }

    pub fn record(
        &mut self,
        fields: &[Field],
        mut make: impl FnMut(&mut Self, &Type) -> Formula,
    ) -> Formula {
        let mut parts = Vec::new();
        let mut operands = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            parts.push(format!("{} = ${index}", field.name));
            operands.push(make(self, &field.ty));
        }

        // The order of the fields is no part of a record's type.
        if self.dice.percent(20) {
            parts.reverse();
        }
        Formula::new(
            Type::Record(fields.into()),
            &format!("record({})", parts.join(", ")),
            operands,
        )
    }
}
