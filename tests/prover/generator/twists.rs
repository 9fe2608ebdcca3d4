//! A formula with one small change, which a prover might overlook.

use super::Generator;
use super::forms::Forms;
use crate::formula::Formula;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Latitude {
    SameType,
    /// A whole number may become a decimal, and a word may become text.
    Widened,
}

/// Each may stand in for the others of its row.
const SIBLINGS: &[&[&str]] = &[
    &["min(", "max("],
    &["first(", "last("],
    &["floor(", "ceil("],
    &["any(", "all("],
    &["sort(", "distinct("],
    &["upper(", "lower(", "trim("],
    &["pad_left(", "pad_right("],
    &["starts_with(", "ends_with(", "contains("],
    &["bit_and(", "bit_or(", "bit_xor("],
    &["sha256(", "keccak256("],
    &[" < ", " <= ", " > ", " >= "],
    &[" == ", " != "],
    &[" and ", " or "],
    &[" + ", " - "],
];

const WHOLE: Forms = &[
    "places($0, `1|2|9|20`)",
    "places($0, `1|2|9|20`)",
    "`json_number($0)|floor($0)|same($0)`",
    "$0 `+ 1|- 1|* 10|* 2|+ 0`",
    "`-$0|abs($0)`",
];
const DECIMAL: Forms = &[
    "$0 * `0.1|1.0|0.10|10`",
    "$0 + `0.0|0.000|0.1`",
    "places($0, `1|2|9|20`)",
    "`floor|ceil`($0, `1|2|9`)",
];
const TEXT: Forms = &["`upper|lower|trim|text|same`($0)", "slice($0, `0|1|0, 1`)", "\"{$0}\""];
const BYTES: Forms = &["reverse($0)", "slice($0, `0|1|0, 1`)"];
const BOOLEAN: Forms = &["not $0", "same($0)", "$0 == `true|false`"];
const LIST: Forms = &["`reverse|list|same`($0)", "slice($0, `0|1|0, 2`)", "concat($0, $0)"];

impl Generator {
    pub fn twist(&mut self, formula: &Formula, latitude: Latitude) -> Formula {
        let twisted = self.twist_part(formula, latitude);
        match latitude {
            Latitude::SameType => twisted.typed(formula.ty.clone()),
            Latitude::Widened => twisted.typed(formula.ty.widened()),
        }
    }

    fn twist_part(&mut self, formula: &Formula, latitude: Latitude) -> Formula {
        if self.dice.percent(25)
            && let Some(sibling) = self.sibling(formula)
        {
            return sibling;
        }

        let can_be_wrapped = formula.ty.is_scalar() || matches!(formula.ty, Type::List(_));
        if !formula.operands.is_empty() && (!can_be_wrapped || self.dice.percent(75)) {
            let index = self.dice.below(formula.operands.len());
            let operand = self.twist_part(&formula.operands[index], latitude);
            return formula.with_operand(index, operand);
        }

        if self.dice.percent(15)
            && let Some(other) = self.atom(|ty| *ty == formula.ty)
        {
            return other;
        }
        self.wrapped(formula, latitude)
    }

    /// The same operands under a related operation.
    fn sibling(&mut self, formula: &Formula) -> Option<Formula> {
        let mut found = Vec::new();
        for row in SIBLINGS {
            let written = row.iter().filter(|word| formula.template.contains(**word));
            found.extend(written.map(|word| (row, word)));
        }

        let (row, word) = self.dice.pick_any(found)?;
        let other = self.dice.pick_any(row.iter().filter(|other| *other != word))?;
        Some(Formula {
            template: formula.template.replacen(word, other, 1).into(),
            ..formula.clone()
        })
    }

    /// Nearly the same value, by way of one more operation.
    pub fn wrapped(&mut self, formula: &Formula, latitude: Latitude) -> Formula {
        let may_widen = latitude == Latitude::Widened;
        let forms = match &formula.ty {
            Type::Whole if may_widen && self.dice.percent(60) => DECIMAL,
            Type::Whole => WHOLE,
            Type::Decimal => DECIMAL,
            Type::Word(_) if may_widen => &["text($0)"],
            Type::Text => TEXT,
            Type::Bytes => BYTES,
            Type::Boolean => BOOLEAN,
            Type::List(_) if self.dice.percent(25) => LIST,
            Type::List(item) => {
                let item = self.wrapped(&Formula::leaf((**item).clone(), "y"), latitude);
                let filter = self.dice.pick(&["", "", "", " where true", " for z in 1..2"]);
                let template = format!("$0 for y in $1{filter}");
                return Formula::new(formula.ty.clone(), &template, [item, formula.clone()]);
            }
            Type::Fragment | Type::Fallible(_) => return formula.clone(),
            _ => &["same($0)"],
        };
        self.around(&formula.ty, forms, &[formula])
    }
}
