//! `--rules`, and finding the tool that a command names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::status::Failure;
use super::terminal::{self, Printable};
use super::{Tools, project};
use crate::Tool;
use crate::load::{Catalog, Current, Edition, Rank};

pub const TOOL_HELP: &str = "The tool's id or short name, or the path of its spec";

#[derive(Args)]
pub struct Rules {
    /// A spec to load, or a folder of them with its lib/. It can be repeated
    #[arg(long = "rules", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

/// The tool that a command names.
pub struct Chosen {
    pub tool: &'static dyn Tool,
    pub edition: Arc<Edition>,
}

impl Rules {
    /// The tools that may vouch for a receipt. The party being audited may have written the
    /// current folder, so its spec/ is not among them.
    pub fn trusted(&self, compiled: Tools<'_>) -> Result<Catalog, Failure> {
        let mut catalog = Catalog::new(compiled);
        for path in &self.paths {
            catalog.add_rules(path)?;
        }
        Ok(catalog)
    }

    /// Those, and the project's specs as they stand.
    pub fn with_project(&self, compiled: Tools<'_>) -> Result<Catalog, Failure> {
        let mut catalog = self.trusted(compiled)?;
        catalog.add_project(&project::specs());

        for note in catalog.notes_on_missing_ids() {
            writeln!(io::stderr(), "note: {}", Printable(&note))?;
        }
        Ok(catalog)
    }
}

pub fn is_path(tool: &str) -> bool {
    let tool = tool.to_ascii_lowercase();
    tool.contains(std::path::is_separator) || tool.ends_with(".yaml") || tool.ends_with(".yml")
}

/// The tool with this name or at this path.
pub fn choose(catalog: &mut Catalog, tool: &str) -> Result<Chosen, Failure> {
    if is_path(tool) {
        let edition = catalog.add_file(Rank::Named, Path::new(tool));
        return Ok(Chosen { tool: edition.tool()?, edition });
    }

    let Some(Current { edition, tool: loaded }) = catalog.current(tool) else {
        return Err(no_such_tool(catalog, tool));
    };
    let chosen = Chosen { tool: loaded?, edition };
    if let Some(note) = chosen.surprise(catalog) {
        writeln!(io::stderr(), "note: {}", Printable(&note))?;
    }
    Ok(chosen)
}

impl Chosen {
    /// What the user may not expect about the choice.
    fn surprise(&self, catalog: &Catalog) -> Option<String> {
        let spec = self.tool.spec();
        if self.edition.rank == Rank::Project
            && let Some(built_in) = catalog.replaced_by(spec)
        {
            let path = self.edition.origin();
            return Some(format!("{path} is used in place of the built-in {built_in}"));
        }

        let passed_over = catalog.editions().iter().find(|other| {
            other.rank > self.edition.rank
                && other.is_called(spec.id)
                && other.digest().is_none_or(|digest| !catalog.has_compiled(&digest))
        })?;
        Some(format!(
            "{} has a higher version ({}) than {}, which runs only if you give its path",
            self.edition.origin(),
            spec.version,
            passed_over.origin()
        ))
    }

    /// What another command, run here with no `--rules`, would call it.
    pub fn as_argument(&self) -> String {
        match self.edition.rank {
            Rank::Compiled | Rank::Project => self.tool.spec().name.to_owned(),
            Rank::Rules | Rank::Named => crate::source::quoted(&self.edition.origin()),
        }
    }
}

fn no_such_tool(catalog: &Catalog, name: &str) -> Failure {
    let editions = catalog.editions().iter();
    let names = editions.flat_map(|edition| [edition.name(), edition.id()]).flatten();

    let hint = match crate::input::closest(name, names) {
        Some(meant) => format!("did you mean {meant}?"),
        None => format!(
            "`{} list` shows those that there are, and --rules PATH loads others",
            terminal::program()
        ),
    };
    Failure::could_not_run(format!("there is no tool {name}: {hint}"))
}

/// Prints the diagnostics of each spec that was needed and could not be loaded.
pub fn report_failures(catalog: &Catalog) {
    for error in catalog.failures() {
        Failure::from(error.clone()).report();
    }
}
