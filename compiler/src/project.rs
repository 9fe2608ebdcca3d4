//! Reading a spec folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::source::{Source, Sources};

/// Every spec in a folder, with the libraries in its lib/.
///
/// # Errors
/// If a file cannot be read as UTF-8. The message names it.
pub fn read_directory(directory: &Path) -> io::Result<Sources> {
    read_specs(&yaml_files(directory)?, directory)
}

/// These specs, with the libraries in the lib/ of `directory`.
///
/// # Errors
/// As [`read_directory`].
pub fn read_specs(specs: &[PathBuf], directory: &Path) -> io::Result<Sources> {
    let read = |path: &PathBuf| {
        fs::read_to_string(path).map(|text| Source::new(path.display().to_string(), &text)).map_err(at(path))
    };
    let lib = directory.join("lib");
    let libraries = if lib.is_dir() { yaml_files(&lib)? } else { Vec::new() };
    let named =
        libraries.iter().map(|path| Ok((path.file_stem().unwrap_or_default().display().to_string(), read(path)?)));
    Ok(Sources {
        specs: specs.iter().map(read).collect::<io::Result<_>>()?,
        libraries: named.collect::<io::Result<_>>()?,
    })
}

fn yaml_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(at(directory))?;
    // Editors keep their lock files and backups under names that start with a dot.
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") && !is_hidden(path)
    });
    paths.sort();
    Ok(paths)
}

pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
