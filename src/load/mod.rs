//! Specs that are loaded at run time: one by its path or its text, or a [`Catalog`] that finds the
//! one that a name or a receipt means.

mod by_rule;
mod catalog;
mod edition;
mod error;
mod file;
mod replay;
mod watch;

use std::path::Path;

pub(crate) use by_rule::ByRule;
pub use catalog::{Catalog, Current};
pub use edition::{Edition, Rank};
pub use error::{LoadError, Mistakes};
pub use replay::{Replayer, RulesUsed, Used};
use rulemint_build::{Source, Sources};
pub use watch::Watch;

use crate::Tool;

/// The tool of the spec at this path. Its libraries are in the lib/ beside it, or are Rulemint's.
///
/// The tool stays in memory until the process ends. Loading the same text again gives the same one.
///
/// # Errors
/// If a file cannot be read, or the spec has a mistake.
pub fn load(path: impl AsRef<Path>) -> Result<&'static dyn Tool, LoadError> {
    interpret(&sources_at(path.as_ref())?)
}

/// The same for a spec in memory. `libraries` has the name and the text of each that it may `use`,
/// besides Rulemint's.
///
/// # Errors
/// If the spec has a mistake, or a text is past the limit on a spec's size.
pub fn load_text(spec: &str, libraries: &[(&str, &str)]) -> Result<&'static dyn Tool, LoadError> {
    let Sources { specs, mut libraries } = sources_in_memory("spec.yaml", spec, libraries)?;
    libraries.extend(shipped_libraries());
    interpret(&Sources::new(specs, libraries))
}

/// The spec at a path, with the libraries that it uses.
pub(crate) fn sources_at(path: &Path) -> Result<Sources, LoadError> {
    file::SpecOnDisk::new(path).sources().cloned()
}

/// A spec with just these libraries. `path` is what diagnostics call it.
pub(crate) fn sources_in_memory(
    path: &str,
    spec: &str,
    libraries: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Result<Sources, LoadError> {
    let source =
        |path: &str, text: &str| rulemint_build::source_in_memory(Path::new(path), text.as_bytes());

    let mut named = Vec::new();
    for (name, text) in libraries {
        let name = name.as_ref();
        named.push((name.to_owned(), source(&format!("lib/{name}.yaml"), text.as_ref())?));
    }
    Ok(Sources::new(vec![source(path, spec)?], named))
}

/// The libraries that Rulemint ships, for specs that do not have their own of that name.
pub(crate) fn shipped_libraries() -> Vec<(String, Source)> {
    let shipped: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped_libraries.rs"));
    shipped
        .iter()
        .map(|(name, text)| ((*name).to_owned(), Source::new(format!("lib/{name}.yaml"), text)))
        .collect()
}

/// A tool with the same digest was made from the same text, so there is nothing to check.
pub(crate) fn twin_or_loaded(
    sources: &Sources,
    twins: &[&'static dyn Tool],
) -> Result<&'static dyn Tool, LoadError> {
    let digest = sources.digest();
    match twins.iter().find(|twin| twin.spec().digest == digest) {
        Some(twin) => Ok(*twin),
        None => interpret(sources),
    }
}

/// Checks one spec and gives its tool, whether or not it is compiled in as well.
pub(crate) fn interpret(sources: &Sources) -> Result<&'static dyn Tool, LoadError> {
    crate::interpreter::load(sources)
        .map_err(|diagnostics| LoadError::Mistakes(Mistakes::new(sources.clone(), diagnostics)))
}
