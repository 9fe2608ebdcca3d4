//! `run`: one input, from a file, from arguments, or both.

use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::files::Input;
use super::options::{Signing, chain_of};
use super::reading::with_files;
use super::rules::{Rules, TOOL_HELP, choose};
use super::status::{Failure, Status};
use super::terminal::Printable;
use super::{Tools, report};
use crate::input::{Arguments, Unreadable, parse_record, unused_keys};
use crate::json::{self, Document};
use crate::receipt::{Issuer, Issuing};
use crate::source::{Mapping, Options};
use crate::{Spec, limits};

#[derive(Args)]
pub struct Run {
    #[arg(help = TOOL_HELP)]
    tool: String,
    /// A JSON file (- is standard input), and inputs as name=value. A nested name takes dots, and a
    /// list or a record JSON or @FILE
    #[arg(value_name = "FILE | NAME=VALUE")]
    inputs: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: Printed,
    /// Show each formula with its numbers put in, and why each case did or did not decide
    #[arg(long)]
    explain: bool,
    /// A key that is not an input, to leave out of the receipt and not take for a typo
    #[arg(long, value_name = "KEY")]
    keep: Vec<String>,
    /// A receipt that this one follows from
    #[arg(long, value_name = "RECEIPT")]
    parent: Vec<PathBuf>,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone, Copy, ValueEnum)]
enum Printed {
    /// The outcome, the figures, the findings and what is not proven
    Text,
    /// The receipt, as JSON
    Receipt,
    /// The receipt's output_payload, as JSON
    Payload,
}

impl Run {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let mut catalog = self.rules.with_project(tools)?;
        let tool = choose(&mut catalog, &self.tool)?.tool;

        let issuing =
            Issuing { chain: chain_of(&self.parent, &catalog)?, ..self.signing.issuing()? };
        let (issuer, record) = (Issuer::with(tool.spec(), &issuing), self.record(tool.spec())?);
        let mut run = crate::Run::with_findings(self.explain);
        let outcome = run
            .try_execute(tool, record.root())
            .map_err(|fault| Failure::could_not_run(format!("{}{fault}", self.place())))?;

        match self.format {
            Printed::Text => {
                let mut out = BufWriter::new(anstream::stdout());
                report::write(&mut out, tool.spec(), &run, outcome, self.explain)
                    .and_then(|()| out.flush())?;
            }
            Printed::Payload => print_json(run.payload())?,
            Printed::Receipt => print_json(&issuer.receipt(&run))?,
        }
        if self.explain && !matches!(self.format, Printed::Text) {
            // Standard output stays JSON.
            super::explain::write(&mut anstream::stderr().lock(), tool.spec(), &run)?;
        }
        if let Some(note) = unused_keys(tool.spec(), record.root()) {
            writeln!(std::io::stderr(), "note: {}", Printable(&note))?;
        }
        Ok(outcome.into())
    }

    /// What an error about the record starts with.
    fn place(&self) -> String {
        match self.inputs.iter().find(|input| !is_argument(input)) {
            Some(file) if file == "-" => "stdin:1: ".to_owned(),
            Some(file) => format!("{file}:1: "),
            None => String::new(),
        }
    }

    fn record(&self, spec: &'static Spec) -> Result<Document, Failure> {
        let (arguments, files): (Vec<_>, Vec<_>) =
            self.inputs.iter().partition(|input| is_argument(input));
        let mut record = match files.as_slice() {
            [] => Document::object(),
            [file] => read_record(Path::new(file))?,
            [first, second, ..] => {
                let advice =
                    "an input is written name=value, with no spaces; for many records use `batch`";
                return Err(Failure::could_not_run(format!(
                    "`run` takes one file, and got {first} and {second}: {advice}"
                )));
            }
        };
        let arguments =
            with_files(spec, arguments.iter().filter_map(|argument| argument.split_once('=')))?;
        let arguments = Arguments::new(spec, &arguments)
            .map_err(|error| Failure::new(Status::Refused, error.to_string()))?;
        arguments.lay_over(&mut record);
        let keeping = Mapping::new(spec, Options { keep: self.keep.clone(), ..Options::default() });
        keeping.map_err(Failure::could_not_run)?.rearrange(
            &mut record,
            &mut Document::default(),
            drop,
        );
        Ok(record)
    }
}

fn is_argument(input: &str) -> bool {
    input.contains('=') && !Path::new(input).is_file()
}

fn read_record(path: &Path) -> Result<Document, Failure> {
    let (mut input, mut record) = (Input::open(path)?, Document::default());
    parse_record(&mut record, &input.read_up_to(limits::RECORD_BYTES.get())?).map_err(
        |unreadable| {
            let (line, advice) = match &unreadable {
                Unreadable::Json(error) if error.fault == json::JsonFault::TrailingText => {
                    (error.line, "; for many records use `batch`")
                }
                Unreadable::Json(error) => (error.line, ""),
                Unreadable::NotAnObject => (1, ""),
            };
            Failure::new(Status::Refused, format!("{}:{line}: {unreadable}{advice}", input.name))
        },
    )?;
    Ok(record)
}

/// Indented for a terminal, and otherwise one line, so that it can be appended to JSON Lines.
fn print_json(line: &str) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    match out.is_terminal().then(|| Document::parse(line.as_bytes(), limits::RECEIPT_NESTING)) {
        Some(Ok(document)) => writeln!(out, "{}", json::pretty(document.root())),
        _ => writeln!(out, "{line}"),
    }
}
