//! A text table that is safe to open in a spreadsheet, and that a program still reads as it is.

use super::{SPREADSHEET_DIGITS, digits_in};

/// The cells, `width` to a row.
pub fn rows<'a>(cells: impl Iterator<Item = &'a str>, width: usize, delimiter: u8) -> Vec<u8> {
    let mut out = Vec::with_capacity(1 << 16);
    for (cell, end) in
        cells.zip((1..=width).map(|column| if column == width { b'\n' } else { delimiter }).cycle())
    {
        write_cell(&mut out, cell, delimiter);
        out.push(end);
    }
    out
}

#[inline]
fn write_cell(out: &mut Vec<u8>, cell: &str, delimiter: u8) {
    let could_be_a_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    let digits =
        if could_be_a_formula || cell.len() > SPREADSHEET_DIGITS { digits_in(cell) } else { None };
    // A tab makes a spreadsheet keep a long number as text, and what parses a number passes over
    // it.
    let (before, after) = match digits {
        Some(digits) => ("", if digits > SPREADSHEET_DIGITS { "\t" } else { "" }),
        None => (if could_be_a_formula { "'" } else { "" }, ""),
    };
    // Some spreadsheets split at every usual delimiter, and what follows one could start a formula.
    let special =
        |found, byte: u8| found | matches!(byte, b'"' | b';' | b',' | ..b' ') | (byte == delimiter);
    if after.is_empty() && !cell.bytes().fold(false, special) {
        return [before, cell].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
    }
    out.push(b'"');
    out.extend_from_slice(before.as_bytes());
    for part in cell.split_inclusive('"') {
        out.extend_from_slice(part.as_bytes());
        out.extend(part.ends_with('"').then_some(b'"'));
    }
    out.extend_from_slice(after.as_bytes());
    out.push(b'"');
}
