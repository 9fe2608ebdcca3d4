//! `verify`: one receipt or many, and a summary that claims no more than was shown.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::Tools;
use super::files::{Input, read_receipt};
use super::options::{Format, Threads};
use super::rules::{Rules, report_failures};
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, HEADING, Printable};
use crate::audit::{Audit, Demands, Fault, Faults};

/// What else `batch` writes.
const RESULTS: [&str; 5] = ["csv", "tsv", "xlsx", "parquet", "html"];

#[derive(Args)]
pub struct Verify {
    /// One receipt, a JSON list of them, or JSON Lines (- is standard input)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Replay nothing
    #[arg(long, conflicts_with = "require_replay")]
    hash_only: bool,
    /// Fail a receipt whose tool is not here. --rules implies it
    #[arg(long)]
    require_replay: bool,
    /// Fail a receipt that this key has not signed, unless it signed the manifest
    #[arg(long, value_name = "DID", value_parser = signer)]
    signer: Vec<String>,
    /// Check that these are all the receipts of the batch with this manifest, unchanged and in
    /// order
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    threads: Threads,
}

fn signer(text: &str) -> Result<String, &'static str> {
    crate::receipt::signer_in(text.trim())
        .map(str::to_owned)
        .ok_or("it is not an Ed25519 key as `keygen` prints it, did:key:z6Mk...")
}

impl Verify {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let is_result = |path: &&PathBuf| {
            path.extension().is_some_and(|it| RESULTS.iter().any(|other| it == *other))
        };
        if let Some(path) = self.files.iter().find(is_result) {
            let advice = "they are what `batch` writes with -o receipts.jsonl";
            return Err(Failure::could_not_run(format!(
                "{} holds no receipts: {advice}",
                path.display()
            )));
        }
        let demands = Demands {
            hash_only: self.hash_only,
            require_replay: self.require_replay || !self.rules.paths.is_empty(),
            signers: self.signer.clone(),
        };
        let catalog = self.rules.trusted(tools)?;
        let mut audit = Audit::with_catalog(catalog.clone(), demands);

        let mut kept = Faults::default();
        let mut report = |fault: Fault| match self.format {
            Format::Text => {
                writeln!(io::stdout(), "{}: {}", Printable(&fault.place), Printable(&fault.cause))
            }
            Format::Json => {
                kept.keep(fault);
                Ok(())
            }
        };
        if let Some(path) = &self.manifest
            && let Err(cause) =
                read_receipt(path)?.and_then(|manifest| audit.expect(manifest.root()))
        {
            report(audit.reject(path.display().to_string(), cause))?;
        }
        for path in &self.files {
            let input = Input::open(path)?;
            audit.read(&input.name.clone(), input, self.threads.count(), &mut report)?;
        }
        audit.finish().into_iter().try_for_each(report)?;
        report_failures(&catalog);

        let mut out = anstream::stdout().lock();
        match self.format {
            Format::Json => writeln!(out, "{:#}", audit.to_json(&kept.0))?,
            Format::Text => write(&mut out, &audit)?,
        }

        if audit.has_faulted() {
            return Ok(Status::CouldNotRun);
        }
        Ok(Status::discrepancy_if(!audit.is_ok()))
    }
}

fn write(out: &mut impl Write, audit: &Audit) -> io::Result<()> {
    let (style, verdict) = if audit.is_ok() { (GOOD, "OK") } else { (BAD, "FAILED") };
    writeln!(out, "{style}{verdict}{style:#}: {}", audit.extent())?;
    audit
        .findings()
        .iter()
        .try_for_each(|(topic, line)| writeln!(out, "  {topic:9}  {}", Printable(line)))?;
    writeln!(out, "{HEADING}Not established{HEADING:#}")?;
    audit.not_established().iter().try_for_each(|limit| writeln!(out, "  - {limit}"))
}
