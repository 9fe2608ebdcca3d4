//! Rows as Arrow columns. A number is an integer or a decimal where every value of its type fits
//! one, and else text.

use std::io;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, Date32Array, Decimal128Array, Int64Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use crate::ValueKind;
use crate::batch::Columns;
use crate::builtin::calendar;
use crate::numeric::{Integer, parse_plain};
use crate::source::Cells;

/// Spark and most others stop here.
const DECIMAL_DIGITS: usize = 38;
const INTEGER_DIGITS: usize = 18;

fn data_type(kind: ValueKind) -> DataType {
    match kind {
        ValueKind::Boolean => DataType::Boolean,
        ValueKind::Date => DataType::Date32,
        ValueKind::Number { digits: ..=INTEGER_DIGITS, places: 0 } => DataType::Int64,
        ValueKind::Number { digits: ..=DECIMAL_DIGITS, places } => {
            DataType::Decimal128(DECIMAL_DIGITS as u8, places as i8)
        }
        _ => DataType::Utf8,
    }
}

/// The schema of a table of results.
#[must_use]
pub fn schema(columns: &Columns) -> SchemaRef {
    Arc::new(Schema::new(
        columns
            .all()
            .iter()
            .map(|(name, kind)| Field::new(name, data_type(*kind), true))
            .collect::<Vec<_>>(),
    ))
}

fn units<T: Integer>(cell: &str, places: usize) -> Option<T> {
    let plain = parse_plain(cell.as_bytes(), cell.len(), places).map(|(units, _)| units);
    plain.or_else(|| {
        crate::numeric::parse_units(Some(cell).filter(|cell| !cell.is_empty())?, places).ok()
    })
}

/// Rows of results as a batch with that schema.
///
/// # Errors
/// If a cell does not fit its column.
pub fn record_batch(columns: &Columns, rows: &Cells) -> io::Result<RecordBatch> {
    let width = columns.all().len();
    let arrays = columns.all().iter().enumerate().map(|(column, (_, kind))| {
        let cells = (column..rows.len()).step_by(width).map(|index| rows.get(index));
        let array: ArrayRef = match data_type(*kind) {
            DataType::Boolean => {
                Arc::new(BooleanArray::from_iter(cells.map(|cell| cell.parse::<bool>().ok())))
            }
            DataType::Date32 => Arc::new(Date32Array::from_iter(cells.map(|cell| {
                calendar::date_in(cell).map(|date| calendar::day_number(date) as i32)
            }))),
            DataType::Int64 => {
                Arc::new(Int64Array::from_iter(cells.map(|cell| units::<i64>(cell, 0))))
            }
            decimal @ DataType::Decimal128(_, places) => {
                let counts = cells.map(|cell| units::<i128>(cell, places.unsigned_abs().into()));
                Arc::new(Decimal128Array::from_iter(counts).with_data_type(decimal))
            }
            _ => {
                let mut texts =
                    StringBuilder::with_capacity(cells.len(), cells.clone().map(str::len).sum());
                texts.extend(cells.map(|cell| Some(cell).filter(|cell| !cell.is_empty())));
                Arc::new(texts.finish())
            }
        };
        array
    });
    RecordBatch::try_new(schema(columns), arrays.collect()).map_err(io::Error::other)
}
