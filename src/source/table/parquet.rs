//! A Parquet file, of which only the columns that are needed are decoded.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::super::{Mapping, Source};
use super::arrow::ArrowTable;

const BATCH_ROWS: usize = 1024;

pub fn parquet(name: &str, file: File, mapping: &Arc<Mapping>) -> io::Result<Source> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
    let (mut table, rows) =
        (ArrowTable::new(builder.schema(), mapping)?, builder.metadata().file_metadata().num_rows());
    let projection = ProjectionMask::roots(builder.parquet_schema(), table.project());
    let batches = builder.with_projection(projection).with_batch_size(BATCH_ROWS).build()?;
    Ok(Source { rows: u64::try_from(rows).ok(), ..table.source(name, batches) })
}
