//! `batch`: files of records to receipts or a table, a summary and a report.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::files::{self, Output, is_standard};
use super::options::{Issuing, Threads};
use super::progress::Progress;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::{Tools, fresh_tool, summary};
use crate::batch::{self, Columns, Summary};
use crate::export::{self, Export};
use crate::source::{Meter, Source};
use crate::{Outcome, report};

#[derive(Args)]
pub struct Batch {
    /// The tool's id or short name
    tool: String,
    /// CSV, TSV, xlsx, Parquet, JSON Lines or a JSON list; text may be gzip or zstd (- is standard input)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write: receipts for .jsonl, a row for each record for .csv, .tsv, .xlsx and .parquet [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: by the extension of OUT, or else receipts]
    #[arg(long, value_enum)]
    format: Option<Written>,
    /// Write only the records with these outcomes. The summary counts all of them
    #[arg(long, value_name = "OUTCOMES", value_delimiter = ',', value_parser = outcome)]
    only: Vec<Outcome>,
    /// Write a report, as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the summary as JSON (- is standard output)
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    issuing: Issuing,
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

fn outcome(word: &str) -> Result<Outcome, &'static str> {
    let outcome = Outcome::ALL.into_iter().find(|outcome| outcome.word().eq_ignore_ascii_case(word.trim()));
    outcome.ok_or("the outcomes are pass, fail, undetermined and refused")
}

impl Batch {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let tool = fresh_tool(tools, &self.tool)?;
        let (spec, format, at) = (tool.spec(), self.format()?, self.issuing.time()?);
        let (issuer, mapping) = (self.issuing.issuer(spec, at)?, Arc::new(self.reading.mapping(spec)?));
        let inputs: Vec<_> = self.files.iter().map(PathBuf::as_path).chain(self.reading.files(spec)).collect();
        let paths = [self.main_output(), self.report.as_deref(), self.summary.as_deref()];
        files::keep_apart(&inputs, &paths.into_iter().flatten().collect::<Vec<_>>())?;
        let [output, page, json] = paths.map(|path| path.map(Output::create).transpose());
        let (mut output, page, json) = (Some(output?.unwrap_or_else(Output::discarding)), page?, json?);

        let columns = Columns::new(spec, mapping.kept(), self.files.len() > 1, false);
        let batch = batch::Batch {
            tool,
            issuer: &issuer,
            only: match self.main_output() {
                None => &[],
                Some(_) if self.only.is_empty() => &Outcome::ALL,
                Some(_) => &self.only,
            },
            columns: (format != export::Format::Receipts).then_some(&columns),
            jobs: self.threads.count(),
        };
        let (mut summary, mut export) = (Summary::new(spec), None);
        let mut progress = Progress::new(self.main_output().is_some_and(is_standard));
        for path in &self.files {
            let ((name, origin), meter) = (files::open(path)?, Meter::new(page.is_some() || json.is_some()));
            let source = Source::open(&name, origin, &mapping, &meter)?;
            // Only now, so that a table whose columns do not fit prints no header.
            if let Some(output) = output.take() {
                export = Some(Export::new(format, &columns, output)?);
            }
            progress.start(path, &source, meter);
            batch.run(
                source,
                &mut summary,
                |results| format.encode(&columns, results),
                |results, encoded| {
                    export.as_mut().map_or(Ok(()), |export| export.write(results, encoded))?;
                    progress.advance(&name, results)
                },
            )?;
        }
        progress.finish()?;

        let counts = summary.counts;
        if counts.unreadable > 0 && counts.unreadable == counts.total() {
            // Far more likely the wrong file or a missing option than a result, so an earlier output stays as it is.
            summary::write(&mut anstream::stderr().lock(), tool, &summary)?;
            return Err(Failure::new(Status::Refused, "no record could be read, so nothing was written"));
        }
        let write = |output: Option<Output>, text: &dyn Fn() -> String| {
            output.map(|mut output| output.write_all(text().as_bytes()).map(|()| output)).transpose()
        };
        // None takes its name before all are written.
        let finished = [
            export.map(Export::finish).transpose()?,
            write(page, &|| report::page(tool, &summary, mapping.kept(), &self.reading.as_typed(), at))?,
            write(json, &|| format!("{:#}\n", report::json(tool, &summary, mapping.kept())))?,
        ];
        finished.into_iter().flatten().try_for_each(Output::finish)?;
        summary::write(&mut anstream::stderr().lock(), tool, &summary)?;
        let worst = [Outcome::Fail, Outcome::Refused].into_iter().find(|outcome| counts.of(*outcome) > 0);
        Ok(worst.map_or(Status::Fine, Status::from))
    }

    /// Someone who asks for a report or a summary does not want receipts all over it, or over their terminal.
    fn main_output(&self) -> Option<&Path> {
        let mut others = self.report.iter().chain(&self.summary);
        let is_in_the_way = others.any(|path| is_standard(path) || self.format.is_none() && io::stdout().is_terminal());
        self.output.as_deref().or((!is_in_the_way).then_some(Path::new("-")))
    }

    fn format(&self) -> Result<export::Format, Failure> {
        let extension =
            self.output.as_deref().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        if self.format.is_none() && ["gz", "zst", "xls", "ods", "html"].contains(&extension.as_str()) {
            let advice = "-o writes .jsonl, .csv, .tsv, .xlsx or .parquet, and --report writes HTML";
            return Err(Failure::could_not_run(format!("there is no output format .{extension}: {advice}")));
        }
        Ok(match self.format.or(Written::from_str(&extension, true).ok()).unwrap_or(Written::Receipts) {
            Written::Receipts => export::Format::Receipts,
            Written::Csv => export::Format::Delimited(b','),
            Written::Tsv => export::Format::Delimited(b'\t'),
            Written::Xlsx => export::Format::Workbook,
            Written::Parquet => export::Format::Parquet,
        })
    }
}
