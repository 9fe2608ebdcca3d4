//! A Parquet file, of which only the columns that are needed are decoded.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::metadata::RowGroupMetaData;

use super::super::{BLOCK_BYTES, BLOCK_RECORDS, Mapping, Source, unpack};
use super::arrow::ArrowTable;

/// About what one item of a list takes once it is decoded, however little it takes in the file.
const ITEM_BYTES: u64 = 8;

pub fn parquet(name: &str, file: File, mapping: &Arc<Mapping>) -> io::Result<Source> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
    let mut table = ArrowTable::new(builder.schema(), mapping)?;
    let rows = builder.metadata().file_metadata().num_rows();
    let projection = ProjectionMask::roots(builder.parquet_schema(), table.project());
    let mut groups = builder.metadata().row_groups().iter();
    let widest = groups.try_fold(1, |widest, group| {
        row_bytes(group, &projection).map(|bytes| bytes.max(widest))
    })?;
    let batch_rows = ((BLOCK_BYTES as u64 / widest) as usize).clamp(1, BLOCK_RECORDS);
    let batches = builder.with_projection(projection).with_batch_size(batch_rows).build()?;
    Ok(Source { rows: u64::try_from(rows).ok(), ..table.source(name, batches) })
}

/// The mean size of a decoded row, by what the file states.
///
/// # Errors
/// If a column unpacks past the limit.
fn row_bytes(group: &RowGroupMetaData, projection: &ProjectionMask) -> io::Result<u64> {
    let (rows, mut total) = (group.num_rows().unsigned_abs(), 0_u64);
    for (_, column) in
        group.columns().iter().enumerate().filter(|(leaf, _)| projection.leaf_included(*leaf))
    {
        let what = format!("the column {}", column.column_path());
        let unpacked = column.uncompressed_size().unsigned_abs();
        let items =
            column.num_values().unsigned_abs().saturating_sub(rows).saturating_mul(ITEM_BYTES);
        // A column may be a single page, and a row is decoded whole.
        let held = unpacked.max(items / rows.max(1));
        unpack::check(
            &what,
            column.compressed_size().unsigned_abs(),
            held,
            unpack::HELD_ALLOWANCE,
        )?;
        let texts = column.unencoded_byte_array_data_bytes().unwrap_or(0).unsigned_abs();
        total = total.saturating_add(unpacked.max(texts)).saturating_add(items);
    }
    Ok(total / rows.max(1))
}
