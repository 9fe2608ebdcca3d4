//! Telling a row of a table from a line of text in a quoted cell. Two stray quotes far apart are
//! valid CSV, and would hide every row between them.

use std::ops::RangeInclusive;

use super::columns::Bound;
use crate::ValueKind;

/// What every row has, and a memo or an address does not.
pub struct RowShape {
    widths: RangeInclusive<usize>,
    /// The columns that must hold figures, or else JSON.
    telling: Vec<(usize, ValueKind)>,
}

impl RowShape {
    /// There is none if no required input has a column.
    pub fn new(inputs: &[Bound], widths: RangeInclusive<usize>) -> Option<Self> {
        let required = || {
            inputs.iter().filter(|bound| bound.is_required).map(|bound| (bound.column, bound.kind))
        };
        let is_wordy = |kind| {
            matches!(
                kind,
                ValueKind::Text | ValueKind::Word(_) | ValueKind::Boolean | ValueKind::Bytes
            )
        };
        let has_only_words = required().all(|(_, kind)| is_wordy(kind));
        let telling: Vec<_> =
            required().filter(|(_, kind)| has_only_words || !is_wordy(*kind)).collect();
        (!telling.is_empty()).then_some(Self { widths, telling })
    }

    pub fn fits<'a>(&self, cells: impl Iterator<Item = &'a str>) -> bool {
        let cells: Vec<_> = cells.take(self.widths.end() + 1).collect();
        let fits = |(column, kind): &(usize, ValueKind)| {
            let cell = cells.get(*column).map_or("", |cell| cell.trim());
            if kind.is_scalar() { is_mostly_digits(cell) } else { cell.starts_with(['[', '{']) }
        };
        self.widths.contains(&cells.len()) && self.telling.iter().all(fits)
    }
}

fn is_mostly_digits(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && digits >= cell.chars().filter(|character| character.is_alphabetic()).count()
}
