//! `batch`: files of records to receipts or a table, a summary and a report.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::files::{self, Output, is_standard};
use super::options::{Signing, Threads};
use super::progress::Progress;
use super::reading::{self, Reading, file_named_by};
use super::rules::{Rules, TOOL_HELP, choose};
use super::status::{Failure, Status};
use super::{Tools, summary};
use crate::audit::{Sequence, manifest};
use crate::batch::{self, Columns, Results, Summary};
use crate::export::{self, Export};
use crate::receipt::{Issuer, Issuing};
use crate::source::{Mapping, Meter, Source};
use crate::{Outcome, report};

#[derive(Args)]
pub struct Batch {
    #[arg(help = TOOL_HELP)]
    tool: String,
    /// CSV, TSV, xlsx, Parquet, JSON Lines or a JSON list; text may be gzip or zstd (- is standard
    /// input)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write: receipts for .jsonl, a row for each record for .csv, .tsv, .xlsx and
    /// .parquet [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: by the extension of OUT, or else receipts]
    #[arg(long, value_enum)]
    format: Option<Written>,
    /// Write only the records with these outcomes. The summary counts all of them
    #[arg(long, value_name = "OUTCOMES", value_delimiter = ',')]
    only: Vec<Outcome>,
    /// Write a report, as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the summary as JSON (- is standard output)
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write one further receipt, which shows later that none was removed, added, edited or moved
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Sign the manifest and not each receipt: one signature for the whole batch
    #[arg(long, requires_all = ["key", "manifest"])]
    sign_manifest_only: bool,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Written {
    #[value(alias = "jsonl")]
    Receipts,
    Csv,
    Tsv,
    Xlsx,
    Parquet,
}

/// The files beside the main output.
struct Extras {
    report: Option<Output>,
    summary: Option<Output>,
    manifest: Option<Output>,
}

impl Batch {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let mut catalog = self.rules.with_project(tools)?;
        let tool = choose(&mut catalog, &self.tool)?.tool;

        let (spec, format, issuing, options) =
            (tool.spec(), self.format()?, self.signing.issuing()?, self.reading.options()?);
        let mapping = Arc::new(reading::mapping(spec, &options)?);

        let specs = catalog.files();
        let set_files =
            options.set.iter().filter_map(|(input, value)| file_named_by(spec, input, value));
        let (output, extras) = self.outputs(set_files.chain(specs.iter().map(PathBuf::as_path)))?;

        let for_each_receipt = Issuing {
            signer: issuing.signer.clone().filter(|_| !self.sign_manifest_only),
            ..issuing.clone()
        };
        let issuer = Issuer::with(spec, &for_each_receipt);
        let columns = Columns::new(spec, mapping.kept(), self.files.len() > 1, false);
        let only = match self.main_output() {
            None => &[],
            Some(_) if self.only.is_empty() => Outcome::ALL.as_slice(),
            Some(_) => &self.only,
        };
        let table = (format != export::Format::Receipts).then_some(&columns);
        let batch = batch::Batch {
            tool,
            issuer: &issuer,
            only,
            columns: table,
            jobs: self.threads.count(),
        };
        let (summary, sequence, output) = self.read(batch, &mapping, (format, &columns), output)?;

        let counts = summary.counts;
        if counts.unreadable > 0 && counts.unreadable == counts.total() {
            // Far more likely the wrong file or a missing option than a result, so an earlier
            // output stays as it is.
            summary::write(&mut anstream::stderr().lock(), tool, &summary)?;
            return Err(Failure::new(
                Status::Refused,
                "no record could be read, so no file was written",
            ));
        }
        let write = |output: Option<Output>, text: &dyn Fn() -> String| {
            output.map(|mut output| writeln!(output, "{}", text()).map(|()| output)).transpose()
        };
        // None takes its name before all are written.
        let finished = [
            output,
            write(extras.report, &|| {
                report::page(tool, &summary, mapping.kept(), &options.as_typed(), issuing.at)
            })?,
            write(extras.summary, &|| {
                format!("{:#}", report::json(tool, &summary, mapping.kept()))
            })?,
            write(extras.manifest, &|| {
                manifest(&summary, &sequence, only, &options.as_typed(), &issuing)
            })?,
        ];
        finished.into_iter().flatten().try_for_each(Output::finish)?;
        summary::write(&mut anstream::stderr().lock(), tool, &summary)?;

        if counts.faulted > 0 {
            return Ok(Status::CouldNotRun);
        }
        let worst =
            [Outcome::Fail, Outcome::Refused].into_iter().find(|outcome| counts.of(*outcome) > 0);
        Ok(worst.map_or(Status::Fine, Status::from))
    }

    fn outputs<'a>(
        &'a self,
        also_read: impl Iterator<Item = &'a Path>,
    ) -> io::Result<(Output, Extras)> {
        let inputs: Vec<_> = self
            .files
            .iter()
            .map(PathBuf::as_path)
            .chain(also_read)
            .chain(self.signing.files())
            .collect();
        let paths = [
            self.main_output(),
            self.report.as_deref(),
            self.summary.as_deref(),
            self.manifest.as_deref(),
        ];
        files::keep_apart(&inputs, &paths.into_iter().flatten().collect::<Vec<_>>())?;
        let [output, report, summary, manifest] =
            paths.map(|path| path.map(Output::create).transpose());
        Ok((
            output?.unwrap_or_else(Output::discarding),
            Extras { report: report?, summary: summary?, manifest: manifest? },
        ))
    }

    /// Runs the batch on each file, and writes the main output.
    fn read(
        &self,
        batch: batch::Batch<'_>,
        mapping: &Arc<Mapping>,
        (format, columns): (export::Format, &Columns),
        output: Output,
    ) -> io::Result<(Summary, Sequence, Option<Output>)> {
        let (mut summary, mut sequence) = (Summary::new(batch.tool.spec()), Sequence::default());
        let (mut output, mut export) = (Some(output), None);
        let mut progress = Progress::new(self.main_output().is_some_and(is_standard));
        let wants_digests =
            [&self.report, &self.summary, &self.manifest].iter().any(|path| path.is_some());
        let prepare = |results: &Results| {
            let digests = if self.manifest.is_some() {
                Sequence::digests_of(&results.receipts)
            } else {
                Vec::new()
            };
            Ok((format.encode(columns, results)?, digests))
        };
        for path in &self.files {
            let ((name, origin), meter) = (files::open(path)?, Meter::new(wants_digests));
            let source = Source::open(&name, origin, mapping, &meter)?;
            // Only now, so that a table whose columns do not fit prints no header.
            if let Some(output) = output.take() {
                export = Some(Export::new(format, columns, output)?);
            }
            progress.start(path, &source, meter);
            batch.run(source, &mut summary, prepare, |results, (encoded, digests)| {
                export.as_mut().map_or(Ok(()), |export| export.write(results, encoded))?;
                sequence.extend(&digests);
                progress.advance(&name, results)
            })?;
        }
        progress.finish()?;
        Ok((summary, sequence, export.map(Export::finish).transpose()?))
    }

    /// Someone who asks for a report or a summary does not want receipts all over it, or over their
    /// terminal.
    fn main_output(&self) -> Option<&Path> {
        let mut others = self.report.iter().chain(&self.summary);
        let is_in_the_way = others
            .any(|path| is_standard(path) || self.format.is_none() && io::stdout().is_terminal());
        self.output
            .as_deref()
            .or((!is_in_the_way || self.manifest.is_some()).then_some(Path::new("-")))
    }

    fn format(&self) -> Result<export::Format, Failure> {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if self.format.is_none()
            && ["gz", "zst", "xls", "ods", "html"].contains(&extension.as_str())
        {
            let advice =
                "-o writes .jsonl, .csv, .tsv, .xlsx or .parquet, and --report writes HTML";
            return Err(Failure::could_not_run(format!(
                "there is no output format .{extension}: {advice}"
            )));
        }
        let written =
            self.format.or(Written::from_str(&extension, true).ok()).unwrap_or(Written::Receipts);
        if !matches!(written, Written::Receipts)
            && (self.manifest.is_some() || self.signing.files().next().is_some())
        {
            return Err(Failure::could_not_run(
                "--key and --manifest are for receipts, and a table holds only their hashes: write to a .jsonl",
            ));
        }
        Ok(match written {
            Written::Receipts => export::Format::Receipts,
            Written::Csv => export::Format::Delimited(b','),
            Written::Tsv => export::Format::Delimited(b'\t'),
            Written::Xlsx => export::Format::Workbook,
            Written::Parquet => export::Format::Parquet,
        })
    }
}
