//! The project that a command is run in, if any, and whether this program was built from its specs
//! as they are now.

use std::path::{Path, PathBuf};

use rulemint_build::Source;

use super::status::Failure;
use crate::Spec;

pub const REBUILD: &str = "rebuild first, for example with `cargo run -- ...`";

/// The folder with this name, here or in the nearest folder above, as a path from here.
pub fn folder(name: &str) -> Result<PathBuf, Failure> {
    let here = std::env::current_dir()?;
    let levels = here.ancestors().position(|folder| folder.join(name).is_dir());
    let levels = levels.ok_or_else(|| {
        Failure::could_not_run(format!(
            "there is no {name}/ folder here or above: run this inside a project"
        ))
    })?;
    Ok(std::iter::repeat_n(Path::new(".."), levels).collect::<PathBuf>().join(name))
}

/// The libraries that Rulemint ships, for specs that do not have their own of that name.
pub fn shipped_libraries() -> Vec<(String, Source)> {
    let shipped: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped_libraries.rs"));
    shipped
        .iter()
        .map(|(name, text)| ((*name).to_owned(), Source::new(format!("lib/{name}.yaml"), text)))
        .collect()
}

/// The id and the short name of each spec in the project.
pub fn tool_names() -> Vec<[String; 2]> {
    let sources = folder("spec")
        .ok()
        .and_then(|specs| rulemint_build::read_directory(&specs, Vec::new()).ok());
    sources.map(|sources| rulemint_build::tool_names(&sources)).unwrap_or_default()
}

pub fn has_tool(name: &str) -> bool {
    tool_names().iter().flatten().any(|known| known == name)
}

/// Stops a command that would run a rule other than the one in front of its user.
pub fn refuse_stale(spec: &Spec) -> Result<(), Failure> {
    let Some(specs) = folder("spec")
        .ok()
        .filter(|specs| spec.files.first().is_some_and(|own| specs.join(own.path).is_file()))
    else {
        return Ok(());
    };
    for crate::SpecFile { path, digest, .. } in spec.files {
        let path = specs.join(path);
        if std::fs::read_to_string(&path)
            .is_ok_and(|text| Source::new("", &text).digest() != *digest)
        {
            return Err(Failure::could_not_run(format!(
                "{} differs from the one that this program was built from: {REBUILD}",
                path.display()
            )));
        }
    }
    Ok(())
}
