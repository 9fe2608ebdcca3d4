//! A batch from an Arrow stream or a file to an Arrow table. It runs without the GIL, on threads of
//! its own, while the caller's thread watches for Ctrl-C.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_pyarrow::{FromPyArrow, IntoPyArrow};
use pyo3::prelude::*;

use super::loaded::tool_of;
use super::{issuing, value_error};
use crate::batch::{Batch, Columns, Results, Summary, all_cores};
use crate::receipt::Issuer;
use crate::source::{Mapping, Meter, Options, Origin, Source, named};
use crate::{Outcome, Tool, export};

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// A block is too short to be a useful chunk of a column.
const BLOCKS_A_CHUNK: usize = 32;
const CHUNK_BYTES: usize = 64 << 20;

/// The keyword arguments of `batch`, with those for reading as the command line has them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    reading: Vec<(String, String)>,
    only: Vec<String>,
    receipts: bool,
    jobs: Option<NonZeroUsize>,
    at: Option<String>,
    key: Option<String>,
}

enum Table {
    File(PathBuf),
    Stream(Box<dyn RecordBatchReader + Send>),
}

struct Job {
    tool: &'static dyn Tool,
    mapping: Arc<Mapping>,
    issuer: Issuer,
    columns: Columns,
    only: Vec<Outcome>,
    jobs: NonZeroUsize,
}

/// Returns a `pyarrow.RecordBatchReader` over the results.
#[pyfunction]
pub fn batch<'py>(
    tool: &Bound<'py, PyAny>,
    table: &Bound<'py, PyAny>,
    settings: Settings,
) -> PyResult<Bound<'py, PyAny>> {
    let python = table.py();
    let job = Job::new(tool_of(tool)?, &settings)?;
    let stop = AtomicBool::new(false);
    let table = match table.extract() {
        Ok(path) => Table::File(path),
        Err(_) => Table::Stream(Box::new(RecordBatchStreamReader::from_pyarrow_bound(table)?)),
    };
    let (chunks, summary) = python.detach(|| {
        std::thread::scope(|scope| {
            let ((sender, receiver), job, stop) = (mpsc::channel(), &job, &stop);
            std::thread::Builder::new()
                .spawn_scoped(scope, move || sender.send(job.run(table, stop)).is_ok())?;
            loop {
                match receiver.recv_timeout(SIGNAL_CHECKS) {
                    Ok(Err(error))
                        if [io::ErrorKind::Other, io::ErrorKind::UnexpectedEof]
                            .contains(&error.kind()) =>
                    {
                        return Err(value_error(error));
                    }
                    Ok(result) => return Ok(result?),
                    Err(mpsc::RecvTimeoutError::Disconnected) => {
                        return Err(value_error("the batch was cut short"));
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Python::attach(|python| python.check_signals())
                            .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    })?;
    // The command line has these notes in its summary.
    let notes =
        summary.files.first().map(|file| &file.notes).filter(|notes| notes.may_miss_an_input);
    if let Some(notes) = notes.filter(|_| summary.counts.of(Outcome::Undetermined) > 0) {
        let warning = format!("some rows are undetermined: {}", notes.lines.join("; "));
        python.import("warnings")?.call_method1("warn", (warning, python.None(), 2))?;
    }
    let reader: Box<dyn RecordBatchReader + Send> = Box::new(RecordBatchIterator::new(
        chunks.into_iter().map(Ok),
        export::schema(&job.columns),
    ));
    reader.into_pyarrow(python)
}

impl Job {
    fn new(tool: &'static dyn Tool, settings: &Settings) -> PyResult<Self> {
        let mut options = Options::default();
        settings
            .reading
            .iter()
            .try_for_each(|(name, value)| options.add(name, value))
            .map_err(value_error)?;
        let mapping = Arc::new(Mapping::new(tool.spec(), options).map_err(value_error)?);
        let only = settings
            .only
            .iter()
            .map(|word| word.parse())
            .collect::<Result<Vec<Outcome>, _>>()
            .map_err(value_error)?;
        Ok(Self {
            tool,
            issuer: Issuer::with(
                tool.spec(),
                &issuing(settings.at.as_deref(), settings.key.as_deref())?,
            ),
            columns: Columns::new(tool.spec(), mapping.kept(), false, settings.receipts),
            mapping,
            only: if only.is_empty() { Outcome::ALL.into() } else { only },
            jobs: settings.jobs.unwrap_or_else(all_cores),
        })
    }

    fn run(&self, table: Table, stop: &AtomicBool) -> io::Result<(Vec<RecordBatch>, Summary)> {
        let source = match table {
            Table::Stream(stream) => {
                Source::arrow("table", &stream.schema(), stream, &self.mapping)?
            }
            Table::File(path) => {
                let name = path.display().to_string();
                Source::open(
                    &name,
                    Origin::at(&path).map_err(|error| named(&name, error))?,
                    &self.mapping,
                    &Meter::new(false),
                )?
            }
        };
        let Self { tool, issuer, columns, only, jobs, .. } = self;
        let batch = Batch { tool: *tool, issuer, only, columns: Some(columns), jobs: *jobs };
        let schema = export::schema(columns);
        let (mut chunks, mut blocks, mut summary) =
            (Vec::new(), Vec::new(), Summary::new(tool.spec()));
        let join = |blocks: &[RecordBatch]| {
            arrow_select::concat::concat_batches(&schema, blocks).map_err(io::Error::other)
        };
        let prepare = |results: &Results| export::record_batch(columns, &results.rows);
        batch.run(source, &mut summary, prepare, |_, block| {
            if block.get_array_memory_size() > CHUNK_BYTES / BLOCKS_A_CHUNK
                || blocks.len() == BLOCKS_A_CHUNK
            {
                chunks.push(join(&std::mem::take(&mut blocks))?);
            }
            blocks.push(block);
            if stop.load(Ordering::Relaxed) {
                Err(io::ErrorKind::Interrupted.into())
            } else {
                Ok(())
            }
        })?;
        chunks.push(join(&blocks)?);
        chunks.retain(|chunk| chunk.num_rows() > 0);
        Ok((chunks, summary))
    }
}
