//! Where a batch's records come from. A source hands out blocks, which any thread turns into the
//! same JSON records whatever the format was, so that one reader sees them all.

mod cells;
mod json;
mod mapping;
mod meter;
#[cfg(feature = "tables")]
mod open;
mod options;
#[cfg(feature = "tables")]
mod table;
mod text;
#[cfg(feature = "tables")]
mod unpack;

use std::io;
use std::sync::Arc;

pub use cells::Cells;
pub use json::{JsonLayout, json_texts};
pub use mapping::Mapping;
pub use meter::Meter;
#[cfg(feature = "tables")]
pub use open::{Origin, text_of};
#[cfg(feature = "tables")]
pub(crate) use options::quoted;
pub use options::{DecimalMark, Options};
pub use text::{Text, TextBlock};

use crate::json::Document;

/// Enough to fill the lanes that hash them, and few enough for their receipts to stay in the
/// processor's cache.
const BLOCK_RECORDS: usize = 512;
/// Long records make a block of fewer, so that memory does not grow with their length.
const BLOCK_BYTES: usize = 256 << 10;

/// One record, as a source gives it.
pub struct Record<'a> {
    /// Its line or row, from 1.
    pub line: u64,
    /// The tool's input, or why there is none.
    pub input: Result<&'a Document, String>,
    /// A cell for each kept column.
    pub kept: &'a Cells,
    /// What to add if the tool refuses it.
    pub remark: Option<String>,
}

impl<'a> Record<'a> {
    /// `read` has a remark on the record, or why it could not be read.
    fn new(
        line: u64,
        record: &'a Document,
        kept: &'a Cells,
        read: Result<Option<String>, String>,
    ) -> Self {
        match read {
            Ok(remark) => Self { line, input: Ok(record), kept, remark },
            Err(cause) => Self { line, input: Err(cause), kept, remark: None },
        }
    }
}

/// One thread's memory for making records.
#[derive(Default)]
pub struct Scratch {
    record: Document,
    part: Document,
    kept: Cells,
}

/// Some records that have not been looked at yet.
pub trait Block: Send {
    /// Gives each to `visit`.
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>));
}

type Blocks = Box<dyn Iterator<Item = io::Result<Box<dyn Block>>> + Send>;
/// What can be checked or noted only after the last record.
type LastCheck = Box<dyn Fn(&mut Notes) -> Result<(), String> + Send>;

/// How a file was read, where that is not obvious.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// In words.
    pub lines: Vec<String>,
    /// An input has no column while a column is left out, or a key is not used, so a claim may have
    /// been taken for no claim.
    pub may_miss_an_input: bool,
}

/// The records of one file, stream or table.
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// How many rows it has, if it says.
    pub rows: Option<u64>,
    blocks: Blocks,
    notes: Notes,
    meter: Option<Arc<Meter>>,
    last_check: LastCheck,
}

impl Source {
    fn new<B: Block + 'static>(
        name: &str,
        blocks: impl Iterator<Item = io::Result<B>> + Send + 'static,
    ) -> Self {
        let blocks =
            Box::new(blocks.map(|block| block.map(|block| Box::new(block) as Box<dyn Block>)));
        Self {
            name: name.to_owned(),
            rows: None,
            blocks,
            notes: Notes::default(),
            meter: None,
            last_check: Box::new(|_| Ok(())),
        }
    }

    /// Its notes and its digest, once every record has been visited.
    pub(crate) fn finish(mut self) -> io::Result<(Notes, Option<String>)> {
        (self.last_check)(&mut self.notes)
            .map_err(|cause| named(&self.name, io::Error::other(cause)))?;
        Ok((self.notes, self.meter.and_then(|meter| meter.digest())))
    }
}

impl Iterator for Source {
    type Item = io::Result<Box<dyn Block>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.blocks.next()?.map_err(|error| named(&self.name, error)))
    }
}

/// The error, with the name of its file before it.
#[must_use]
pub fn named(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}
