//! `batch`: a file of records to a file of receipts.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::files::{Input, Output};
use super::options::{Issuing, Threads};
use super::status::{Failure, Status};
use super::terminal::{Printable, counted, style_of};
use super::{Tools, fresh_tool};
use crate::Outcome;
use crate::batch::{self, BadLine, Counts};

#[derive(Args)]
pub struct Batch {
    /// The tool's id or short name
    tool: String,
    /// JSON Lines, with one input on each line (- is standard input)
    file: PathBuf,
    /// Where to write the receipts [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    issuing: Issuing,
}

impl Batch {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let tool = fresh_tool(tools, &self.tool)?;
        let (issuer, dropped) = (self.issuing.issuer(tool.spec())?, self.issuing.dropped(tool.spec()));
        let input = Input::open(&self.file)?;
        let mut output = Output::for_input(self.output.as_deref(), &input)?;
        let name = input.name.clone();
        let batch = batch::Batch { tool, issuer: &issuer, dropped: &dropped, jobs: self.threads.count() };
        let counts = batch.run(input, &mut output, |lines| report(&name, lines))?;
        if counts.unreadable > 0 && counts.unreadable == counts.total() {
            // Far more likely the wrong file than a result, so an earlier output stays as it is.
            summarize(tool.spec().name, counts)?;
            let advice = "`batch` takes JSON Lines, with one whole object on each line";
            return Err(Failure::new(
                Status::Refused,
                format!("no line of {name} could be read, so nothing was written: {advice}"),
            ));
        }
        output.finish()?;
        summarize(tool.spec().name, counts)?;
        let worst = [Outcome::Fail, Outcome::Refused].into_iter().find(|outcome| counts.of(*outcome) > 0);
        Ok(worst.map_or(Status::Fine, Status::from))
    }
}

fn report(file: &str, lines: &[BadLine]) -> io::Result<()> {
    let mut text = String::new();
    for BadLine { number, cause, has_receipt } in lines {
        let verdict = if *has_receipt { "refused" } else { "refused, with no receipt" };
        writeln!(text, "{file}:{number}: {verdict}: {}", Printable(cause)).map_err(io::Error::other)?;
    }
    io::stderr().write_all(text.as_bytes())
}

fn summarize(tool: &str, counts: Counts) -> io::Result<()> {
    let each = Outcome::ALL.map(|outcome| {
        let style = if counts.of(outcome) > 0 { style_of(outcome) } else { anstyle::Style::new() };
        format!("{style}{} {outcome}{style:#}", counts.of(outcome))
    });
    let unreadable =
        if counts.unreadable > 0 { format!(" ({} with no receipt)", counts.unreadable) } else { String::new() };
    writeln!(anstream::stderr(), "{tool}: {}: {}{unreadable}", counted(counts.total(), "record"), each.join(", "))
}
