//! `check`: the compiler's diagnostics, without a build.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use rulemint_build::Sources;

use super::project;
use super::status::{Failure, Status};
use super::terminal::{BAD, GOOD, counted};

#[derive(Args)]
pub struct Check {
    /// Spec files, or one folder of them [default: the project's spec/]
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result<Status, Failure> {
        let sources = self.sources()?;
        if sources.specs.is_empty() {
            return Err(Failure::could_not_run("there is no spec to check"));
        }
        let (mistakes, specs) = (rulemint_build::check(&sources), counted(sources.specs.len() as u64, "spec"));
        if mistakes.is_empty() {
            writeln!(anstream::stdout(), "{GOOD}OK{GOOD:#}: {specs}")?;
            return Ok(Status::Fine);
        }
        let mut out = anstream::stderr().lock();
        mistakes.iter().try_for_each(|mistake| writeln!(out, "{}\n", mistake.render(&sources, true)))?;
        writeln!(out, "{BAD}FAILED{BAD:#}: {} in {specs}", counted(mistakes.len() as u64, "mistake"))?;
        Ok(Status::Discrepancy)
    }

    fn sources(&self) -> Result<Sources, Failure> {
        Ok(match self.specs.as_slice() {
            [] => rulemint_build::read_directory(&project::folder("spec")?)?,
            [folder] if folder.is_dir() => rulemint_build::read_directory(folder)?,
            specs @ [first, ..] => rulemint_build::read_specs(specs, first.parent().unwrap_or(Path::new("")))?,
        })
    }
}
