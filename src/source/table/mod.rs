//! Tables as sources. Each format gives rows of text cells, and one [`Layout`] makes a record of a
//! row.

mod arrow;
mod arrow_values;
mod columns;
mod dates;
mod delimited;
mod dialect;
mod header;
mod numbers;
mod parquet;
mod row_shape;
mod workbook;

use std::io;
use std::ops::Range;
use std::sync::Arc;

pub use delimited::delimited;
pub use parquet::parquet;
pub use workbook::workbook;

use self::columns::{Binding, Bound};
use self::dates::DateSpelling;
use self::numbers::NumberSpelling;
use super::{Cells, Mapping, Record, Scratch};
use crate::input::{Shortened, read_cell};
use crate::json::{Document, Node};
use crate::{ValueKind, limits};

/// What can change a cell before the reader sees it.
enum Spelling {
    AsItIs,
    Number(NumberSpelling),
    Date(DateSpelling),
}

/// What a cell says, where that is not what the reader would take it for.
enum Respelt {
    Unchanged,
    Changed(String),
    /// The reader will refuse it, and this would help.
    Remark(String),
    /// The reader might take it for the wrong thing.
    Unclear(String),
}

struct Scalar {
    column: usize,
    slot: usize,
    spelling: Spelling,
}

/// How the rows of one table become records.
struct Layout {
    mapping: Arc<Mapping>,
    binding: Binding,
    /// A record with every key in its place.
    skeleton: Document,
    scalars: Vec<Scalar>,
    /// Each record or map that has columns, which is absent where they are all blank.
    groups: Vec<(usize, Vec<usize>)>,
    has_json: bool,
}

impl Layout {
    /// `sample` has the table's first rows, which can settle how a column is spelt. Only a text
    /// table has a `delimiter`.
    fn new(
        names: Vec<String>,
        sample: &[Cells],
        delimiter: Option<u8>,
        mapping: &Arc<Mapping>,
    ) -> io::Result<Self> {
        let binding = Binding::new(names, mapping).map_err(io::Error::other)?;
        let mut skeleton = Document::object();
        binding.inputs.iter().for_each(|bound| skeleton.set(&bound.path, Node::cell("")));
        mapping.sets.lay_over(&mut skeleton);
        let cells = |bound: &Bound| {
            sample.iter().map(|row| row.get(bound.column).trim()).collect::<Vec<_>>()
        };
        let numbers =
            binding.inputs.iter().filter(|bound| matches!(bound.kind, ValueKind::Number { .. }));
        let marks = numbers::marks_in(numbers.flat_map(cells));
        let scalars =
            binding.inputs.iter().filter(|bound| bound.kind.is_scalar()).filter_map(|bound| {
                let spelling = match bound.kind {
                    ValueKind::Number { places, .. } => {
                        let is_scaled =
                            mapping.options.decimals.iter().any(|(input, _)| *input == bound.path);
                        let column = numbers::Column {
                            cells: cells(bound),
                            is_whole: places == 0 && !is_scaled,
                        };
                        Spelling::Number(NumberSpelling::new(
                            mapping.options.decimal_mark,
                            column,
                            marks,
                            delimiter,
                        ))
                    }
                    ValueKind::Date | ValueKind::Timestamp => {
                        Spelling::Date(DateSpelling::new(bound.kind, &cells(bound), mapping))
                    }
                    _ => Spelling::AsItIs,
                };
                Some(Scalar {
                    column: bound.column,
                    slot: skeleton.slot_at(&bound.path)?,
                    spelling,
                })
            });
        let groups = binding
            .groups
            .iter()
            .filter_map(|(path, columns)| Some((skeleton.slot_at(path)?, columns.clone())));
        let (scalars, groups) = (scalars.collect(), groups.collect());
        let has_json = binding.inputs.iter().any(|bound| !bound.kind.is_scalar());
        Ok(Self { mapping: Arc::clone(mapping), binding, skeleton, scalars, groups, has_json })
    }

    /// Makes a record of a row whose cells are these parts of `text`, unless it has a `fault`.
    #[inline]
    fn visit(
        &self,
        row: Row<'_>,
        fault: Option<String>,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(Record<'_>),
    ) {
        scratch.kept.clear();
        self.binding.kept.iter().for_each(|column| scratch.kept.push(row.cell(*column).trim()));
        let remark = fault.map_or_else(|| self.fill(&row, scratch), Err);
        visit(Record::new(row.line, &scratch.record, &scratch.kept, remark));
    }

    fn fill(
        &self,
        row: &Row<'_>,
        Scratch { record, part, .. }: &mut Scratch,
    ) -> Result<Option<String>, String> {
        if row.text.len() > limits::RECORD_BYTES.get() {
            return Err(too_long());
        }
        let (offset, mut remark) = (record.start_from(&self.skeleton, row.text), None);
        let has_marks = memchr::memchr2(b'.', row.stray_mark, row.text.as_bytes()).is_some();
        for Scalar { column, slot, spelling } in &self.scalars {
            let span = row.spans.get(*column).cloned().unwrap_or_default();
            record.point(*slot, offset + span.start as u32, offset + span.end as u32);
            let respelt = match spelling {
                Spelling::Number(spelling) if has_marks && !row.exact.contains(column) => {
                    spelling.respell(row.cell(*column))
                }
                Spelling::Date(spelling) => spelling.respell(row.cell(*column).trim()),
                _ => continue,
            };
            match respelt {
                Respelt::Unchanged => {}
                Respelt::Changed(text) => record.fill(*slot, &text),
                Respelt::Remark(advice) => remark = Some(advice),
                Respelt::Unclear(cause) => {
                    return Err(format!(
                        "{} ({}) {cause}",
                        self.binding.name(*column),
                        Shortened(row.cell(*column).trim())
                    ));
                }
            }
        }
        let blank = self
            .groups
            .iter()
            .filter(|(_, columns)| columns.iter().all(|column| is_blank(row.cell(*column))));
        blank.for_each(|(slot, _)| record.blank(*slot));
        if self.has_json {
            for Bound { path, column, kind, .. } in
                self.binding.inputs.iter().filter(|bound| !bound.kind.is_scalar())
            {
                read_cell(part, path, *kind, row.cell(*column))
                    .map_err(|error| error.to_string())?;
                if !is_blank(row.cell(*column)) {
                    record.set(path, part.root());
                }
            }
            self.mapping.sets.lay_over(record);
        }
        Ok(self.mapping.scale(record)?.or(remark))
    }
}

fn too_long() -> String {
    format!("the row is longer than {}", limits::RECORD_BYTES)
}

#[inline]
fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

/// One row of a table.
struct Row<'a> {
    line: u64,
    text: &'a str,
    spans: &'a [Range<usize>],
    /// A comma, unless every comma in the text stands between two cells.
    stray_mark: u8,
    /// The columns in which a point is known to be the decimal mark, since the cell was stored as a
    /// number.
    exact: &'a [usize],
}

impl<'a> Row<'a> {
    fn of(line: u64, cells: &'a Cells) -> Self {
        Self { line, text: &cells.text, spans: &cells.spans, stray_mark: b',', exact: &[] }
    }

    #[inline]
    fn cell(&self, column: usize) -> &'a str {
        self.spans.get(column).and_then(|span| self.text.get(span.clone())).unwrap_or_default()
    }
}
