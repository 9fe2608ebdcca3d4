//! Arrow batches as a table, from Parquet or from a data frame. A struct's fields are dotted
//! columns.

use std::io;
use std::sync::Arc;

use arrow_array::{RecordBatch, new_empty_array};
use arrow_schema::{ArrowError, DataType, Fields, Schema};

use super::super::{BLOCK_RECORDS, Block, Cells, Mapping, Record, Scratch, Source};
use super::arrow_values::field_writer;
use super::{Layout, Row};
use crate::ValueKind;

/// A column or a field of a struct, by its place in each.
type Path = Vec<usize>;

pub struct ArrowTable {
    layout: Layout,
    /// For each column of the layout that is needed, where it is, and the kind of its input if it
    /// is not only kept.
    needed: Vec<Option<(Path, Option<ValueKind>)>>,
    /// Programs write these tables, so a point is the decimal mark, except in text where the user
    /// says otherwise.
    exact: Vec<usize>,
}

fn columns_of(
    fields: &Fields,
    prefix: &str,
    outer: &[usize],
    columns: &mut Vec<(String, (Path, DataType))>,
) {
    for (index, field) in fields.iter().enumerate() {
        let (name, path) = (format!("{prefix}{}", field.name().trim()), [outer, &[index]].concat());
        if let DataType::Struct(fields) = field.data_type() {
            columns_of(fields, &format!("{name}."), &path, columns);
        }
        columns.push((name, (path, field.data_type().clone())));
    }
}

fn is_text(ty: &DataType) -> bool {
    ty.is_string() || matches!(ty, DataType::Dictionary(_, values) if values.is_string())
}

impl ArrowTable {
    pub fn new(schema: &Schema, mapping: &Arc<Mapping>) -> io::Result<Self> {
        let mut columns = Vec::new();
        columns_of(schema.fields(), "", &[], &mut columns);
        let (names, columns): (_, Vec<_>) = columns.into_iter().unzip();
        let layout = Layout::new(names, &[], None, mapping)?;
        let binding = &layout.binding;
        let (mut needed, mut exact) = (Vec::new(), Vec::new());
        for (column, (path, ty)) in columns.into_iter().enumerate() {
            let (is_needed, kind) = (binding.is_needed(column), binding.input_kind(column));
            if is_needed && let Err(cause) = field_writer(&new_empty_array(&ty), &[], kind) {
                return Err(io::Error::other(format!(
                    "the column {} {cause}",
                    binding.name(column)
                )));
            }
            needed.push(is_needed.then_some((path, kind)));
            exact.extend(
                (kind.is_some() && !(is_text(&ty) && mapping.options.decimal_mark.is_some()))
                    .then_some(column),
            );
        }
        Ok(Self { layout, needed, exact })
    }

    /// The columns that are needed. From then on it expects batches with just those.
    pub fn project(&mut self) -> Vec<usize> {
        let mut roots = Vec::new();
        for root in self.needed.iter_mut().flatten().filter_map(|(path, _)| path.first_mut()) {
            roots.extend((roots.last() != Some(root)).then_some(*root));
            *root = roots.len() - 1;
        }
        roots
    }

    pub fn source(
        self,
        name: &str,
        batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
    ) -> Source {
        let (notes, table, mut rows_before) = (self.layout.binding.notes([]), Arc::new(self), 0);
        let blocks = batches.flat_map(move |batch| {
            let (table, first_line) = (Arc::clone(&table), rows_before + 1);
            let (batch, error) = batch.map_or_else(
                |error| (None, Some(Err(io::Error::other(error)))),
                |batch| (Some(Arc::new(batch)), None),
            );
            let count = batch.as_ref().map_or(0, |batch| batch.num_rows());
            rows_before += count as u64;
            let blocks = (0..count).step_by(BLOCK_RECORDS).filter_map(move |start| {
                Some(Ok(Rows {
                    batch: batch.clone()?,
                    rows: start..count.min(start + BLOCK_RECORDS),
                    first_line,
                    table: Arc::clone(&table),
                }))
            });
            blocks.chain(error)
        });
        Source { notes, ..Source::new(name, blocks) }
    }
}

impl Source {
    /// The rows of Arrow batches, numbered from 1.
    ///
    /// # Errors
    /// If the columns do not give the tool's inputs.
    pub fn arrow(
        name: &str,
        schema: &Schema,
        batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
        mapping: &Arc<Mapping>,
    ) -> io::Result<Self> {
        Ok(ArrowTable::new(schema, mapping)?.source(name, batches))
    }
}

struct Rows {
    batch: Arc<RecordBatch>,
    rows: std::ops::Range<usize>,
    first_line: u64,
    table: Arc<ArrowTable>,
}

impl Block for Rows {
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>)) {
        let writers = self.table.needed.iter().map(|needed| {
            let (path, kind) = needed.as_ref()?;
            let (root, fields) = path.split_first()?;
            Some(field_writer(self.batch.columns().get(*root)?, fields, *kind))
        });
        let (writers, mut cells): (Vec<_>, _) = (writers.collect(), Cells::default());
        for row in self.rows.clone() {
            cells.clear();
            let mut fault = None;
            for (column, writer) in writers.iter().enumerate() {
                match writer {
                    Some(Ok(write)) => cells.push_with(|out| write(row, out)),
                    Some(Err(cause)) => {
                        fault = Some(format!("{} {cause}", self.table.layout.binding.name(column)));
                        cells.push("");
                    }
                    None => cells.push(""),
                }
            }
            let row =
                Row { exact: &self.table.exact, ..Row::of(self.first_line + row as u64, &cells) };
            self.table.layout.visit(row, fault, scratch, visit);
        }
    }
}
