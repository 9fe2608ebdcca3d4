//! Numbers in a table's text, where a comma may group digits or start the fraction, and so may a
//! point.

use super::super::DecimalMark::{self, Comma, Point};
use super::Respelt;
use crate::numeric::{NumberFault, shift_point};

/// Whether any cell can be read only with a decimal point, and whether any only with a decimal
/// comma.
pub type Marks = [bool; 2];

pub struct Column<'a> {
    pub cells: Vec<&'a str>,
    pub is_whole: bool,
}

/// A column's decimal mark, if anything settles it.
pub struct NumberSpelling(Option<DecimalMark>);

/// The number with a point and no commas, if it is one with this mark.
fn read_with(mark: DecimalMark, text: &str) -> Option<String> {
    let swap = |character| match character {
        '.' if mark == Comma => ',',
        ',' if mark == Comma => '.',
        other => other,
    };
    let swapped: String = text.trim().chars().map(swap).collect();
    // A point after it tells the parser that a lone comma groups digits.
    let whole = if swapped.contains('.') { swapped.clone() } else { format!("{swapped}.") };
    let is_number = matches!(shift_point(&whole, 0), Ok(_) | Err(NumberFault::LossyExponent));
    is_number.then(|| swapped.replace(',', ""))
}

pub fn marks_in<'a>(cells: impl Iterator<Item = &'a str>) -> Marks {
    let readings = cells
        .filter(|cell| cell.contains(['.', ',']))
        .map(|cell| [Point, Comma].map(|mark| read_with(mark, cell).is_some()));
    readings.fold([false; 2], |seen, [point, comma]| {
        [seen[0] || point && !comma, seen[1] || comma && !point]
    })
}

impl NumberSpelling {
    /// The option settles it, or else the column's cells, or else the delimiter if no other column
    /// contradicts that.
    pub fn new(
        option: Option<DecimalMark>,
        column: Column<'_>,
        in_the_table: Marks,
        delimiter: Option<u8>,
    ) -> Self {
        // Many write semicolons with a decimal point, so they speak for the comma only where a
        // comma is all there is.
        let has_only_commas = !column.is_whole
            && column.cells.iter().all(|cell| !cell.contains('.'))
            && column.cells.iter().any(|cell| cell.contains(','));
        Self(option.or(match (marks_in(column.cells.into_iter()), in_the_table, delimiter) {
            ([true, false], ..) | ([false, false], [_, false], Some(b',')) => Some(Point),
            ([false, true], ..) | ([false, false], [false, true], Some(b';')) => Some(Comma),
            ([false, false], [false, false], Some(b';')) if has_only_commas => Some(Comma),
            _ => None,
        }))
    }

    #[inline]
    pub fn respell(&self, text: &str) -> Respelt {
        let (points, commas) = text.bytes().fold((0, 0), |(points, commas), byte| {
            (points + usize::from(byte == b'.'), commas + usize::from(byte == b','))
        });
        match (self.0, points, commas) {
            (_, 0, 0) | (Some(Point), 1, 0) => Respelt::Unchanged,
            (Some(Comma), 0, 1)
                if text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'-')) =>
            {
                Respelt::Changed(text.replace(',', "."))
            }
            _ => self.by_both_readings(text),
        }
    }

    fn by_both_readings(&self, text: &str) -> Respelt {
        match (self.0, read_with(Point, text), read_with(Comma, text)) {
            (_, None, None) => Respelt::Unchanged,
            (Some(Point), Some(number), _) | (Some(Comma), _, Some(number)) => {
                Respelt::Changed(number)
            }
            (None, Some(number), None) | (None, None, Some(number)) => Respelt::Changed(number),
            (None, Some(point), Some(comma)) => Respelt::Unclear(format!(
                "could be {point} or {comma}: say which with --decimal-mark point or --decimal-mark comma"
            )),
            (Some(mark), ..) => {
                let [taken, other] =
                    if mark == Point { ["point", "comma"] } else { ["comma", "point"] };
                Respelt::Unclear(format!(
                    "is a number only with a decimal {other}, and its column is read with a decimal {taken}: correct it, or give --decimal-mark {other}"
                ))
            }
        }
    }
}
