//! The grammar of CSV and its kin. Rows are found on one thread and split into cells on many, and a
//! stray quote must not swallow rows; the `csv` crate can do neither, so it is the oracle of the
//! tests instead.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;

use wide::u8x32;

use super::super::Cells;
use super::super::text::{End, Splitter, TextBlocks};
use super::is_blank;
use super::row_shape::RowShape;
use crate::limits;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    pub line_end: u8,
}

pub struct RowSplitter {
    dialect: Dialect,
    shape: Option<RowShape>,
    line: u64,
    first_line: u64,
    in_quotes: bool,
    /// The latest quote closed a cell, so that one right after it is the second of a pair.
    has_closed: bool,
    /// An earlier line of this row is a whole row by itself.
    has_whole_line: bool,
}

impl RowSplitter {
    /// Stops where a stray quote has run into another row, and returns where that row starts.
    fn scan_to_stray(
        &mut self,
        bytes: &[u8],
        from: usize,
        ends: &mut VecDeque<End>,
    ) -> Option<usize> {
        let Dialect { delimiter, line_end } = self.dialect;
        for at in memchr::memchr2_iter(b'"', line_end, bytes.get(from..).unwrap_or_default())
            .map(|at| from + at)
        {
            let before = bytes.get(..at).unwrap_or_default();
            if bytes.get(at) == Some(&line_end) {
                if (self.in_quotes || self.has_whole_line)
                    && let Some(end) = self.end_before_second_row(before)
                {
                    self.end_row(end, ends);
                    return Some(end + 1);
                }
                self.line += 1;
                if !self.in_quotes {
                    self.end_row(at, ends);
                }
            } else if self.in_quotes {
                (self.in_quotes, self.has_closed) = (false, true);
            } else {
                let starts_a_cell = before
                    .iter()
                    .rfind(|byte| **byte != b' ')
                    .is_none_or(|byte| [delimiter, line_end].contains(byte));
                self.in_quotes = starts_a_cell
                    || std::mem::take(&mut self.has_closed) && before.ends_with(b"\"");
            }
        }
        None
    }

    #[inline]
    fn end_row(&mut self, at: usize, ends: &mut VecDeque<End>) {
        ends.push_back((at, std::mem::replace(&mut self.first_line, self.line)));
        (self.in_quotes, self.has_whole_line) = (false, false);
    }

    /// The end of the line before the last one in `bytes`, if that last is the second whole row in
    /// this one.
    #[cold]
    fn end_before_second_row(&mut self, bytes: &[u8]) -> Option<usize> {
        let end = memchr::memrchr(self.dialect.line_end, bytes);
        let line = String::from_utf8_lossy(bytes.get(end.map_or(0, |end| end + 1)..)?);
        let (shape, mut cells) = (self.shape.as_ref()?, Cells::default());
        self.dialect.unquote(&line, &mut cells);
        let is_whole =
            shape.fits(cells.iter()) || shape.fits(line.split(char::from(self.dialect.delimiter)));
        let is_second = is_whole && std::mem::replace(&mut self.has_whole_line, true);
        end.filter(|_| is_second)
    }
}

impl Splitter for RowSplitter {
    fn scan(&mut self, bytes: &[u8], mut from: usize, ends: &mut VecDeque<End>) {
        while let Some(next_row) = self.scan_to_stray(bytes, from, ends) {
            from = next_row;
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
    /// With a `shape`, a quote that would join two rows of that shape is a stray one, and its row
    /// ends before the second.
    pub fn blocks<R: Read>(self, input: R, shape: Option<RowShape>) -> TextBlocks<R, RowSplitter> {
        let (in_quotes, has_closed, has_whole_line) = Default::default();
        let splitter = RowSplitter {
            dialect: self,
            shape,
            line: 1,
            first_line: 1,
            in_quotes,
            has_closed,
            has_whole_line,
        };
        TextBlocks::new(input, splitter, limits::RECORD_BYTES.get())
    }

    /// The whole rows at the start of a table that are not blank.
    pub fn rows_in(self, sample: &[u8], most: usize) -> Vec<(u64, Cells)> {
        let mut rows = Vec::new();
        for block in self.blocks(sample, None).map_while(Result::ok) {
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
    pub fn split(self, row: &[u8], spans: &mut Vec<Range<usize>>) {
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

    /// The cells of any row. Returns whether it has a stray quote: one that is not closed, or a
    /// cell with a line break that goes on after its closing quote, where two have met.
    pub fn unquote(self, mut rest: &str, cells: &mut Cells) -> bool {
        let mut has_strays = false;
        loop {
            let after = cells.push_with(|cell| {
                let start = cell.len();
                if let Some(mut inside) = rest.trim_start_matches(' ').strip_prefix('"') {
                    loop {
                        // In a cell of JSON the next quote is too near for a faster search to pay.
                        let (part, after) = inside
                            .split_at(inside.bytes().take_while(|byte| *byte != b'"').count());
                        has_strays |= after.is_empty();
                        rest = after.get(1..).unwrap_or_default();
                        cell.push_str(part);
                        let Some(more) = rest.strip_prefix('"') else { break };
                        cell.push('"');
                        inside = more;
                    }
                }
                let end = memchr::memchr(self.delimiter, rest.as_bytes());
                let unquoted = rest.get(..end.unwrap_or(rest.len())).unwrap_or_default();
                has_strays |= !is_blank(unquoted)
                    && cell.as_bytes().get(start..).is_some_and(|it| it.contains(&self.line_end));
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
