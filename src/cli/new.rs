//! `new`: a spec and its fixtures that work as they are, or a whole crate for a user's own tools.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::project;
use super::scaffold::crate_files;
use super::status::{Failure, Status};

const STARTER_ID: &str = "starter";
const SPEC: &str = include_str!("starter/spec.yaml");
const FIXTURES: &str = include_str!("starter/fixtures.json");

#[derive(Args)]
pub struct New {
    /// The tool's id, or with --project the crate's folder
    name: String,
    /// Make a crate of your own, with one tool in it
    #[arg(long)]
    project: bool,
    /// The Rulemint checkout or git URL that the crate depends on [default: where this program was
    /// built from]
    #[arg(long, value_name = "PATH|URL", requires = "project")]
    from: Option<String>,
}

impl New {
    pub fn run(self) -> Result<Status, Failure> {
        let (root, name, next) = if self.project {
            let name = Path::new(&self.name)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            (
                PathBuf::from(&self.name),
                name.clone(),
                format!("cd {} && cargo test && cargo run -- describe {name}", self.name),
            )
        } else {
            let specs = project::folder("spec").map_err(|_| {
                Failure::could_not_run(
                    "there is no spec/ folder here or above: `new --project NAME` starts a project",
                )
            })?;
            (
                specs.parent().map(Path::to_owned).unwrap_or_default(),
                self.name.clone(),
                format!("cargo run -- test {}", self.name),
            )
        };
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
        if !is_name {
            return Err(Failure::could_not_run(format!(
                "{name:?} cannot be a name: start with a letter, and use letters, digits, - and _"
            )));
        }
        let mut files = vec![
            (format!("spec/{name}.yaml"), SPEC.replace(STARTER_ID, &name)),
            (format!("fixtures/{name}.fixtures.json"), FIXTURES.replace(STARTER_ID, &name)),
        ];
        if self.project {
            files.extend(crate_files(&name, self.from.as_deref())?);
        } else if project::has_tool(&name) {
            return Err(Failure::could_not_run(format!("this project has a tool {name} already")));
        }
        write_new(&root, &files)?;
        writeln!(io::stdout(), "Next: {next}")?;
        Ok(Status::Fine)
    }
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
