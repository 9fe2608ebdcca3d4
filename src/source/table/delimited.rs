//! A text table as a source: its dialect and its header are found from its start, and each row
//! becomes a record.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::Arc;

use super::super::text::{Text, TextBlock};
use super::super::{Block, Cells, Mapping, Record, Scratch, Source};
use super::dialect::Dialect;
use super::header::{self, SEARCHED_ROWS, Wanted};
use super::row_shape::RowShape;
use super::{Layout, Row, is_blank, too_long};
use crate::limits;

/// How much of a table's start is looked at for its header and its spelling.
const SAMPLE_BYTES: usize = 256 << 10;
const DELIMITERS: [u8; 4] = *b",;\t|";

struct Table {
    dialect: Dialect,
    layout: Layout,
    header_line: u64,
    header: Cells,
    /// How many cells a row may have: from the header's last name to its last blank, or as many as
    /// every row has.
    widths: [usize; 3],
}

/// The rows of a text table in UTF-8.
pub fn delimited(
    name: &str,
    mut input: impl Read + Send + 'static,
    mapping: &Arc<Mapping>,
) -> io::Result<Source> {
    let mut start = Vec::new();
    let is_whole = loop {
        let from = start.len();
        let is_whole =
            input.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start)? < SAMPLE_BYTES;
        if is_whole
            || memchr::memchr2(b'\n', b'\r', start.get(from..).unwrap_or_default()).is_some()
        {
            break is_whole;
        }
        if start.len() > limits::RECORD_BYTES.get() {
            return Err(io::Error::other(format!(
                "its first line is longer than {}",
                limits::RECORD_BYTES
            )));
        }
    };
    let line_end = if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
    let sample = memchr::memrchr(line_end, &start)
        .filter(|_| !is_whole)
        .and_then(|end| start.get(..end))
        .unwrap_or(&start);
    let declared = match sample.strip_prefix(b"\"").unwrap_or(sample).split_at_checked(4) {
        Some((lead, [delimiter, ..]))
            if lead.eq_ignore_ascii_case(b"sep=") && delimiter.is_ascii() && *delimiter > 0 =>
        {
            Some([*delimiter])
        }
        _ => None,
    };
    let (wanted, skipped) = (Wanted::new(mapping), usize::from(declared.is_some()));
    let dialects = declared
        .as_ref()
        .map_or(DELIMITERS.as_slice(), |only| only)
        .iter()
        .map(|&delimiter| Dialect { delimiter, line_end });
    let headers = dialects.filter_map(|dialect| {
        let rows = dialect.rows_in(sample, SEARCHED_ROWS);
        Some((dialect, wanted.header_among(rows.iter().skip(skipped).map(|(_, cells)| cells))?))
    });
    let Some((dialect, (place, _))) =
        headers.min_by_key(|(_, (_, likeness))| std::cmp::Reverse(*likeness))
    else {
        // A quote that is never closed leaves no row either.
        Dialect { delimiter: b',', line_end }
            .blocks(sample, None)
            .try_for_each(|block| block.map(drop))?;
        return Err(io::Error::other("it is empty, and a table has at least a header"));
    };
    let mut rows = dialect.rows_in(sample, usize::MAX).into_iter().skip(skipped + place);
    let ((header_line, header), rows) =
        (rows.next().unwrap_or_default(), rows.map(|(_, cells)| cells).collect::<Vec<_>>());
    if header.len() > limits::COLUMNS.get() {
        return Err(io::Error::other(format!("it has more than {}", limits::COLUMNS)));
    }
    let named = header.len()
        - header
            .iter()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .take_while(|name| is_blank(name))
            .count();
    let has_trailing_delimiter = rows.len() > 1
        && rows.iter().all(|row| row.len() == header.len() + 1 && is_blank(row.get(header.len())));
    let widths = [named, header.len(), header.len() + usize::from(has_trailing_delimiter)];
    let rows: Vec<_> =
        rows.into_iter().filter(|row| (named..=widths[2]).contains(&row.len())).collect();
    let layout = Layout::new(header::names_in(&header), &rows, Some(dialect.delimiter), mapping)?;
    let notes = layout.binding.notes(header::note_on(place, header_line));
    let shape = RowShape::new(&layout.binding.inputs, named..=widths[2]);
    let table = Arc::new(Table { dialect, layout, header_line, header, widths });
    // The last line is looked at like any other only if it has an end.
    let blocks = dialect
        .blocks(io::Cursor::new(start).chain(input).chain(io::Cursor::new([line_end])), shape);
    Ok(Source {
        notes,
        ..Source::new(name, blocks.map(move |block| Ok(Rows(block?, Arc::clone(&table)))))
    })
}

struct Rows(TextBlock, Arc<Table>);

impl Block for Rows {
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>)) {
        let (Self(block, table), mut cells) = (self, Cells::default());
        for Text { line, bytes, unicode } in
            block.texts().filter(|text| text.line > table.header_line)
        {
            cells.clear();
            let text = match bytes {
                Ok(bytes) => unicode.map_or_else(|| String::from_utf8_lossy(bytes), Cow::Borrowed),
                Err(_) => {
                    table.layout.visit(Row::of(line, &cells), Some(too_long()), scratch, visit);
                    continue;
                }
            };
            let (is_damaged, text) = (matches!(text, Cow::Owned(_)), text.trim_end_matches('\r'));
            let mut has_strays = false;
            let row = if text.len() > limits::COLUMNS.get() || text.contains('"') {
                has_strays = table.dialect.unquote(text, &mut cells);
                Row::of(line, &cells)
            } else {
                table.dialect.split(text.as_bytes(), &mut cells.spans);
                let stray_mark = if table.dialect.delimiter == b',' { b'.' } else { b',' };
                Row { line, text, spans: &cells.spans, stray_mark, exact: &[] }
            };
            let each = || (0..row.spans.len()).map(|column| row.cell(column));
            // Files that were joined end to end each bring their own header.
            let is_header = row.spans.len() == table.header.len()
                && each()
                    .zip(table.header.iter())
                    .all(|(cell, name)| cell == name || cell.trim_end() == name.trim_end());
            if !is_header && !each().all(is_blank) {
                let fault = if has_strays {
                    Some(strays(text, line, table.dialect))
                } else {
                    table.fault(&row, is_damaged)
                };
                table.layout.visit(row, fault, scratch, visit);
            }
        }
    }
}

fn strays(text: &str, line: u64, dialect: Dialect) -> String {
    let last = line + memchr::memchr_iter(dialect.line_end, text.as_bytes()).count() as u64;
    if last == line {
        return "it has a stray quote, which would take the next row into one of its cells"
            .to_owned();
    }
    format!("a stray quote joins lines {line} to {last} into one row, so none of them was read")
}

impl Table {
    #[inline]
    fn fault(&self, row: &Row<'_>, is_damaged: bool) -> Option<String> {
        let ([named, all, most], count) = (self.widths, row.spans.len());
        if count < named || count > most || count > all && !is_blank(row.cell(all)) {
            let cause = if count < named {
                "it is cut off, or a cell is missing"
            } else {
                "a cell that holds the delimiter needs quotes"
            };
            return Some(format!("the row has {count} cells and the header {all}: {cause}"));
        }
        let binding = &self.layout.binding;
        let mut damaged = (0..count)
            .filter(|_| is_damaged)
            .filter(|column| row.cell(*column).contains(char::REPLACEMENT_CHARACTER));
        let column = damaged.find(|column| binding.is_needed(*column))?;
        Some(format!(
            "{} is not UTF-8: name the file's encoding, as in --encoding windows-1252",
            binding.name(column)
        ))
    }
}
