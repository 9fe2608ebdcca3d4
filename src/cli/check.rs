//! `check`: the compiler's diagnostics.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use rulemint_build::{Diagnostic, Sources};
use serde_json::{Value, json};

use super::options::Format;
use super::project;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, counted};

#[derive(Args)]
pub struct Check {
    /// Spec files, or one folder of them [default: the project's spec/]
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Check {
    pub fn run(self) -> Result<Status, Failure> {
        let sources = self.sources()?;
        if sources.specs.is_empty() {
            return Err(Failure::could_not_run("there is no spec to check"));
        }
        let diagnostics = rulemint_build::check(&sources);
        let mistakes = diagnostics.iter().filter(|diagnostic| !diagnostic.is_warning).count();
        if self.format == Format::Json {
            writeln!(
                std::io::stdout(),
                "{:#}",
                Value::from_iter(
                    diagnostics.iter().map(|diagnostic| as_json(diagnostic, &sources))
                )
            )?;
            return Ok(Status::discrepancy_if(mistakes > 0));
        }
        diagnostics.iter().try_for_each(|diagnostic| {
            writeln!(anstream::stderr(), "{}\n", diagnostic.render(&sources, true))
        })?;
        let specs = counted(sources.specs.len() as u64, "spec");
        match (mistakes, diagnostics.len()) {
            (0, 0) => writeln!(anstream::stdout(), "{GOOD}OK{GOOD:#}: {specs}")?,
            (0, warnings) => writeln!(
                anstream::stdout(),
                "{GOOD}OK{GOOD:#}: {specs}, with {}",
                counted(warnings as u64, "warning")
            )?,
            _ => writeln!(
                anstream::stdout(),
                "{BAD}FAILED{BAD:#}: {} in {specs}",
                counted(mistakes as u64, "mistake")
            )?,
        }
        Ok(Status::discrepancy_if(mistakes > 0))
    }

    fn sources(&self) -> Result<Sources, Failure> {
        let shipped = crate::load::shipped_libraries();
        Ok(match self.specs.as_slice() {
            [] => rulemint_build::read_directory(&project::folder("spec")?, shipped)?,
            [folder] if folder.is_dir() => rulemint_build::read_directory(folder, shipped)?,
            specs @ [first, ..] => {
                rulemint_build::read_specs(specs, first.parent().unwrap_or(Path::new("")), shipped)?
            }
        })
    }
}

fn as_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let (file, line, column) = diagnostic.position(sources);
    json!({
        "severity": if diagnostic.is_warning { "warning" } else { "error" },
        "code": diagnostic.code, "message": diagnostic.message, "label": diagnostic.label, "help": diagnostic.help,
        "file": file, "line": line, "column": column, "text": diagnostic.underlined(sources),
        "rendered": diagnostic.render(sources, false),
    })
}
