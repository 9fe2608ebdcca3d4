//! CSV and its kin. Rows are found on one thread and split into cells on many, and a stray quote must not swallow rows
//! unnoticed; the `csv` crate can do neither, so it is the oracle of the tests instead.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use wide::u8x32;

use super::super::text::{End, Splitter, Text, TextBlock, TextBlocks};
use super::super::{Block, Cells, Mapping, Record, Scratch, Source};
use super::header::{self, SEARCHED_ROWS, Wanted};
use super::{Layout, Row, is_blank, too_long};
use crate::limits;

/// How much of a table's start is looked at for its header and its spelling.
const SAMPLE_BYTES: usize = 256 << 10;
const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    line_end: u8,
}

struct RowSplitter {
    dialect: Dialect,
    line: u64,
    first_line: u64,
    in_quotes: bool,
    /// The latest quote closed a cell, so that one right after it is the second of a pair.
    has_closed: bool,
}

impl Splitter for RowSplitter {
    fn scan(&mut self, bytes: &[u8], from: usize, ends: &mut VecDeque<End>) {
        let Dialect { delimiter, line_end } = self.dialect;
        for at in memchr::memchr2_iter(b'"', line_end, bytes.get(from..).unwrap_or_default()).map(|at| from + at) {
            let before = bytes.get(..at).unwrap_or_default();
            if bytes.get(at) == Some(&line_end) {
                self.line += 1;
                if !self.in_quotes {
                    ends.push_back((at, std::mem::replace(&mut self.first_line, self.line)));
                }
            } else if self.in_quotes {
                (self.in_quotes, self.has_closed) = (false, true);
            } else {
                let starts_a_cell =
                    before.iter().rfind(|byte| **byte != b' ').is_none_or(|byte| [delimiter, line_end].contains(byte));
                self.in_quotes = starts_a_cell || std::mem::take(&mut self.has_closed) && before.ends_with(b"\"");
            }
        }
    }

    fn finish(&self) -> Result<u64, String> {
        if self.in_quotes {
            return Err(format!(
                "a quote in the row at line {} is never closed, so the file is cut off or the quote is a stray one",
                self.first_line
            ));
        }
        Ok(self.first_line)
    }
}

impl Dialect {
    fn blocks<R: Read>(self, input: R) -> TextBlocks<R, RowSplitter> {
        let splitter = RowSplitter { dialect: self, line: 1, first_line: 1, in_quotes: false, has_closed: false };
        TextBlocks::new(input, splitter, limits::RECORD_BYTES.get())
    }

    /// The whole rows at the start of a table that are not blank.
    fn rows_in(self, sample: &[u8], most: usize) -> Vec<(u64, Cells)> {
        let mut rows = Vec::new();
        for block in self.blocks(sample).map_while(Result::ok) {
            for text in block.texts() {
                let mut cells = Cells::default();
                self.unquote(&String::from_utf8_lossy(text.bytes.unwrap_or_default()), &mut cells);
                if !cells.iter().all(is_blank) {
                    rows.push((text.line, cells));
                }
            }
            if rows.len() >= most {
                break;
            }
        }
        rows
    }

    /// The cells of a row that has no quotes.
    #[inline]
    fn split(self, row: &[u8], spans: &mut Vec<Range<usize>>) {
        let ((windows, rest), mut start) = (row.as_chunks::<32>(), 0);
        let mut cut = |at: usize| spans.push(std::mem::replace(&mut start, at + 1)..at);
        let mut last = [0; 32];
        last.get_mut(..rest.len()).into_iter().for_each(|last| last.copy_from_slice(rest));
        for (index, window) in windows.iter().chain([&last]).enumerate() {
            let mut bits = u8x32::from(*window).simd_eq(u8x32::splat(self.delimiter)).to_bitmask();
            while bits != 0 {
                cut(index * 32 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
        cut(row.len());
    }

    /// The cells of any row. Returns whether a cell with a line break goes on after its closing quote, which shows that
    /// two stray quotes have met.
    fn unquote(self, mut rest: &str, cells: &mut Cells) -> bool {
        let mut has_strays = false;
        loop {
            let after = cells.push_with(|cell| {
                let start = cell.len();
                if let Some(mut inside) = rest.trim_start_matches(' ').strip_prefix('"') {
                    loop {
                        // In a cell of JSON the next quote is too near for a faster search to pay.
                        let (part, after) = inside.split_at(inside.bytes().take_while(|byte| *byte != b'"').count());
                        rest = after.get(1..).unwrap_or_default();
                        cell.push_str(part);
                        let Some(more) = rest.strip_prefix('"') else { break };
                        cell.push('"');
                        inside = more;
                    }
                }
                let end = memchr::memchr(self.delimiter, rest.as_bytes());
                let unquoted = rest.get(..end.unwrap_or(rest.len())).unwrap_or_default();
                has_strays |=
                    !is_blank(unquoted) && cell.as_bytes().get(start..).is_some_and(|it| it.contains(&self.line_end));
                cell.push_str(unquoted);
                rest.get(end? + 1..)
            });
            match after.filter(|_| cells.len() <= limits::COLUMNS.get()) {
                Some(after) => rest = after,
                None => return has_strays,
            }
        }
    }
}

struct Table {
    dialect: Dialect,
    layout: Layout,
    header_line: u64,
    header: Cells,
    /// How many cells a row may have: from the header's last name to its last blank, or as many as every row has.
    widths: [usize; 3],
}

/// The rows of a text table in UTF-8.
pub fn delimited(name: &str, mut input: impl Read + Send + 'static, mapping: &Arc<Mapping>) -> io::Result<Source> {
    let mut start = Vec::new();
    let is_whole = loop {
        let from = start.len();
        let is_whole = input.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start)? < SAMPLE_BYTES;
        if is_whole || memchr::memchr2(b'\n', b'\r', start.get(from..).unwrap_or_default()).is_some() {
            break is_whole;
        }
        if start.len() > limits::RECORD_BYTES.get() {
            return Err(io::Error::other(format!("its first line is longer than {}", limits::RECORD_BYTES)));
        }
    };
    let line_end = if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
    let sample =
        memchr::memrchr(line_end, &start).filter(|_| !is_whole).and_then(|end| start.get(..end)).unwrap_or(&start);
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
    let Some((dialect, (place, _))) = headers.min_by_key(|(_, (_, likeness))| std::cmp::Reverse(*likeness)) else {
        // A quote that is never closed leaves no row either.
        Dialect { delimiter: b',', line_end }.blocks(sample).try_for_each(|block| block.map(drop))?;
        return Err(io::Error::other("it is empty, and a table has at least a header"));
    };
    let mut rows = dialect.rows_in(sample, usize::MAX).into_iter().skip(skipped + place);
    let ((header_line, header), rows) =
        (rows.next().unwrap_or_default(), rows.map(|(_, cells)| cells).collect::<Vec<_>>());
    if header.len() > limits::COLUMNS.get() {
        return Err(io::Error::other(format!("it has more than {}", limits::COLUMNS)));
    }
    let named =
        header.len() - header.iter().collect::<Vec<_>>().into_iter().rev().take_while(|name| is_blank(name)).count();
    let has_trailing_delimiter =
        rows.len() > 1 && rows.iter().all(|row| row.len() == header.len() + 1 && is_blank(row.get(header.len())));
    let widths = [named, header.len(), header.len() + usize::from(has_trailing_delimiter)];
    let rows: Vec<_> = rows.into_iter().filter(|row| (named..=widths[2]).contains(&row.len())).collect();
    let layout = Layout::new(header::names_in(&header), &rows, Some(dialect.delimiter), mapping)?;
    let notes = layout.binding.notes(header::note_on(place, header_line));
    let table = Arc::new(Table { dialect, layout, header_line, header, widths });
    let blocks = dialect.blocks(io::Cursor::new(start).chain(input));
    Ok(Source { notes, ..Source::new(name, blocks.map(move |block| Ok(Rows(block?, Arc::clone(&table))))) })
}

struct Rows(TextBlock, Arc<Table>);

impl Block for Rows {
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>)) {
        let (Self(block, table), mut cells) = (self, Cells::default());
        for Text { line, bytes, unicode } in block.texts().filter(|text| text.line > table.header_line) {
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
                let fault =
                    if has_strays { Some(strays(text, line, table.dialect)) } else { table.fault(&row, is_damaged) };
                table.layout.visit(row, fault, scratch, visit);
            }
        }
    }
}

fn strays(text: &str, line: u64, dialect: Dialect) -> String {
    let last = line + memchr::memchr_iter(dialect.line_end, text.as_bytes()).count() as u64;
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
        let mut damaged =
            (0..count).filter(|_| is_damaged).filter(|column| row.cell(*column).contains(char::REPLACEMENT_CHARACTER));
        let column = damaged.find(|column| binding.is_needed(*column))?;
        Some(format!("{} is not UTF-8: name the file's encoding, as in --encoding windows-1252", binding.name(column)))
    }
}
