//! What every part starts from: the binary, the options, and folders for inputs and receipts.
//! It also counts the measurements that failed, so that one broken tool costs no other its row.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::binary::Binary;
use crate::inputs::random::Random;
use crate::receipts::{self, Receipt};
use crate::specs::Specs;

pub struct Setup {
    pub binary: Binary,
    pub baseline: Option<Binary>,
    pub records: usize,
    seed: u64,
    only_tool: Option<String>,
    input_folder: PathBuf,
    scratch: TempDir,
    specs: Specs,
    failures: Cell<usize>,
}

impl Setup {
    pub fn new(
        records: usize,
        seed: u64,
        only_tool: Option<String>,
        keep: Option<PathBuf>,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let input_folder = keep.unwrap_or_else(|| scratch.path().to_owned());
        fs::create_dir_all(&input_folder)
            .with_context(|| format!("cannot create {}", input_folder.display()))?;
        Ok(Self {
            binary: Binary::find()?,
            baseline: None,
            records,
            seed,
            only_tool,
            input_folder,
            scratch,
            specs: Specs::with_libraries()?,
            failures: Cell::new(0),
        })
    }

    /// Always starts at the seed, so that `--tool` does not change a tool's inputs.
    pub fn random(&self) -> Random {
        Random::new(self.seed)
    }

    pub fn selects(&self, tool: &str) -> bool {
        self.only_tool.as_deref().is_none_or(|only| only == tool)
    }

    /// The tool's measurement, or the word to show in its place.
    pub fn attempt<T>(
        &self,
        tool: &str,
        measure: impl FnOnce() -> Result<T>,
    ) -> Result<T, &'static str> {
        if self.binary.id_of(tool).is_err() {
            return Err("missing");
        }
        measure().map_err(|error| {
            eprintln!("{tool}: {error:#}");
            self.failures.set(self.failures.get() + 1);
            "failed"
        })
    }

    pub fn write_inputs(
        &self,
        stem: &str,
        records: impl Iterator<Item = Value>,
    ) -> Result<PathBuf> {
        let path = self.input_folder.join(format!("{stem}.jsonl"));
        let mut file = BufWriter::new(
            File::create(&path).with_context(|| format!("cannot write {}", path.display()))?,
        );
        for record in records {
            writeln!(file, "{record}")?;
        }
        file.flush()?;
        Ok(path)
    }

    /// What to call a tool so that the command loads it from its spec.
    pub fn loaded(&self, tool: &str) -> Result<String> {
        Ok(self.specs.add(self.binary.id_of(tool)?)?.display().to_string())
    }

    /// A path at which no file exists, so that no run pays for truncating the last one's output.
    pub fn fresh_output(&self) -> Result<PathBuf> {
        let path = self.scratch.path().join("receipts.jsonl");
        if path.exists() {
            fs::remove_file(&path)?;
        }
        Ok(path)
    }

    /// Runs `batch`, untimed, and shows `inspect` the receipt of each of the file's `records`.
    pub fn inspect_receipts(
        &self,
        tool: &str,
        inputs: &Path,
        records: usize,
        inspect: impl FnMut(Receipt) -> Result<()>,
    ) -> Result<()> {
        let output = self.fresh_output()?;
        let summary = self.binary.batch(tool, inputs).on_one_thread().writing_to(&output).run()?;
        let count = receipts::read(&output, inspect)?;
        ensure!(count == records, "{records} records got {count} receipts:\n{summary}");
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let failures = self.failures.get();
        ensure!(failures == 0, "{failures} of the measurements failed; the causes are above");
        Ok(())
    }
}
