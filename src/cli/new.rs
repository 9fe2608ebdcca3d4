//! `new`: a spec and its fixtures that work as they are, or a whole crate for a user's own tools.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use clap::Args;

use super::scaffold::{crate_files, schema_files};
use super::status::{Failure, Status};
use super::terminal::program;
use super::{Tools, project};
use crate::find_tool;
use crate::load::Catalog;

const STARTER_ID: &str = "starter";
const SPEC: &str = include_str!("starter/spec.yaml");
const FIXTURES: &str = include_str!("starter/fixtures.json");

#[derive(Args)]
pub struct New {
    /// The tool's id, or with --project the crate's folder
    name: String,
    /// Make a Rust crate that compiles its specs in, with one tool in it
    #[arg(long)]
    project: bool,
    /// The Rulemint checkout or git URL that the crate depends on [default: where this program was
    /// built from]
    #[arg(long, value_name = "PATH|URL", requires = "project")]
    from: Option<String>,
}

impl New {
    pub fn run(self, tools: Tools<'_>) -> Result<Status, Failure> {
        let next = if self.project { self.write_crate()? } else { self.write_tool(tools)? };
        writeln!(io::stdout(), "Next: {next}")?;
        Ok(Status::Fine)
    }

    /// Returns the command to try next.
    fn write_crate(&self) -> Result<String, Failure> {
        let root = Path::new(&self.name);
        let name = root.file_name().unwrap_or(root.as_os_str()).to_string_lossy();

        let mut files = starter_files(&name)?;
        files.extend(crate_files(&name, self.from.as_deref())?);
        write_new(root, &files)?;
        Ok(format!("cd {} && cargo test && cargo run -- describe {name}", self.name))
    }

    /// Returns the command to try next.
    fn write_tool(&self, tools: Tools<'_>) -> Result<String, Failure> {
        let name = &self.name;
        let mut files = starter_files(name)?;

        let specs = project::specs();
        let mut catalog = Catalog::new(&[]);
        catalog.add_project(&specs);
        if catalog.editions().iter().any(|edition| edition.is_called(name)) {
            return Err(Failure::could_not_run(format!("this project has a tool {name} already")));
        }

        // A spec/ above that holds no spec is likely another program's.
        let is_ours = catalog.editions().iter().any(|edition| edition.is_spec());
        let root = specs.parent().filter(|_| is_ours).unwrap_or(Path::new(""));
        files.extend(schema_files().filter(|(path, _)| !root.join(path).exists()));
        write_new(root, &files)?;

        if find_tool(tools, name).is_some() {
            writeln!(
                io::stderr(),
                "note: in this folder it takes the name of the built-in {name}"
            )?;
        }
        Ok(format!("{} test {name}", program()))
    }
}

fn starter_files(name: &str) -> Result<Vec<(String, String)>, Failure> {
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
    if !is_name {
        return Err(Failure::could_not_run(format!(
            "{name:?} cannot be a name: start with a letter, and use letters, digits, - and _"
        )));
    }

    Ok(vec![
        (format!("spec/{name}.yaml"), SPEC.replace(STARTER_ID, name)),
        (format!("fixtures/{name}.fixtures.json"), FIXTURES.replace(STARTER_ID, name)),
    ])
}

/// Writes all of the files or, if any is there already, none.
fn write_new(root: &Path, files: &[(String, String)]) -> io::Result<()> {
    if let Some(taken) =
        files.iter().map(|(path, _)| root.join(path)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(io::Error::other(format!(
            "{} is there already, so nothing was written",
            taken.display()
        )));
    }
    files.iter().try_for_each(|(path, text)| {
        let (is_told, path) = (!path.starts_with("python/"), root.join(path));
        let written =
            fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", path.display()))
        })?;
        if is_told { writeln!(io::stdout(), "Wrote {}", path.display()) } else { Ok(()) }
    })
}
