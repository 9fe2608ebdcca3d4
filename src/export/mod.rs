//! Results as a file: receipts, or a table in one of several formats. Any thread encodes a block,
//! and one writes it.

mod arrow;
mod delimited;
mod workbook;

use std::io::{self, Write};

pub use arrow::{record_batch, schema};
use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use self::workbook::Sheets;
use crate::batch::{Columns, Results};

/// A spreadsheet keeps this many digits of a number.
const SPREADSHEET_DIGITS: usize = 15;
/// Small enough to keep the writer's memory low.
const ROW_GROUP_ROWS: usize = 1 << 16;

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Receipts as JSON Lines.
    Receipts,
    /// A text table with this delimiter.
    Delimited(u8),
    /// An xlsx workbook.
    Workbook,
    /// Parquet.
    Parquet,
}

/// What the threads can do for a block before its turn comes.
pub enum Encoded {
    /// Nothing.
    Nothing,
    /// Its text.
    Bytes(Vec<u8>),
    /// Its columns.
    Arrow(RecordBatch),
}

impl Format {
    /// Encodes a block for [`Export::write`].
    ///
    /// # Errors
    /// If a cell does not fit its column.
    pub fn encode(self, columns: &Columns, results: &Results) -> io::Result<Encoded> {
        Ok(match self {
            Self::Receipts | Self::Workbook => Encoded::Nothing,
            Self::Delimited(delimiter) => {
                Encoded::Bytes(delimited::rows(results.rows.iter(), columns.all().len(), delimiter))
            }
            Self::Parquet => Encoded::Arrow(record_batch(columns, &results.rows)?),
        })
    }
}

/// A file of results under way.
pub struct Export<W: Write + Send>(Writer<W>);

enum Writer<W: Write + Send> {
    Text(W),
    Workbook(Box<Sheets>, W),
    Parquet(Box<ArrowWriter<W>>),
}

impl<W: Write + Send> Export<W> {
    /// Starts one.
    ///
    /// # Errors
    /// If writing fails.
    pub fn new(format: Format, columns: &Columns, mut out: W) -> io::Result<Self> {
        Ok(Self(match format {
            Format::Receipts => Writer::Text(out),
            Format::Delimited(delimiter) => {
                let names = columns.all().iter().map(|(name, _)| name.as_str());
                out.write_all(&delimited::rows(names, columns.all().len(), delimiter))?;
                Writer::Text(out)
            }
            Format::Workbook => {
                Writer::Workbook(Box::new(Sheets::new(columns).map_err(io::Error::other)?), out)
            }
            Format::Parquet => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::SNAPPY)
                    .set_dictionary_enabled(false);
                let properties = properties
                    .set_column_dictionary_enabled("outcome".into(), true)
                    .set_column_compression("execution_hash".into(), Compression::UNCOMPRESSED)
                    .set_max_row_group_row_count(Some(ROW_GROUP_ROWS));
                Writer::Parquet(Box::new(ArrowWriter::try_new(
                    out,
                    schema(columns),
                    Some(properties.build()),
                )?))
            }
        }))
    }

    /// Adds a block.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&mut self, results: &Results, encoded: Encoded) -> io::Result<()> {
        match (&mut self.0, encoded) {
            (Writer::Text(out), Encoded::Bytes(bytes)) => out.write_all(&bytes),
            (Writer::Text(out), _) => out.write_all(results.receipts.lines()),
            (Writer::Workbook(sheets, _), _) => {
                sheets.write(&results.rows).map_err(io::Error::other)
            }
            (Writer::Parquet(writer), Encoded::Arrow(batch)) => Ok(writer.write(&batch)?),
            (Writer::Parquet(_), _) => {
                Err(io::Error::other("the rows were encoded for another format"))
            }
        }
    }

    /// Ends it.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Writer::Text(out) => Ok(out),
            Writer::Workbook(sheets, mut out) => sheets.save(&mut out).map(|()| out),
            Writer::Parquet(writer) => Ok(writer.into_inner()?),
        }
    }
}

/// How many digits a cell has, if it is a plain number.
fn digits_in(cell: &str) -> Option<usize> {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell);
    let (whole, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    let fraction = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
    let is_plain = !whole.is_empty() && fraction.bytes().all(|digit| digit.is_ascii_digit());
    is_plain.then_some(whole.len() + fraction.len())
}
