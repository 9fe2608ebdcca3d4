//! Reading a spec folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::source::{NESTING_VARIABLE, Source, Sources};

const SIZE_VARIABLE: &str = "RULEMINT_MAX_SPEC_MIB";

/// Libraries by name.
type Libraries = Vec<(String, Source)>;

/// Every spec in a folder, with the libraries in its lib/ and those of `shipped` that it has none
/// of that name for.
///
/// # Errors
/// If a file cannot be read as UTF-8. The message names it.
pub fn read_directory(directory: &Path, shipped: Libraries) -> io::Result<Sources> {
    read_specs(&yaml_files(directory)?, directory, shipped)
}

/// These specs, with the libraries of `directory`.
///
/// # Errors
/// As [`read_directory`].
pub fn read_specs(specs: &[PathBuf], directory: &Path, shipped: Libraries) -> io::Result<Sources> {
    let mut libraries = read_libraries(&directory.join("lib"))?;
    libraries.extend(shipped);
    libraries.sort_by_key(|(name, _)| format!("{name}."));
    libraries.dedup_by(|(later, _), (earlier, _)| later == earlier);
    Ok(Sources {
        specs: specs.iter().map(|path| read(path)).collect::<io::Result<_>>()?,
        libraries,
    })
}

pub fn read_libraries(folder: &Path) -> io::Result<Libraries> {
    let paths = if folder.is_dir() { yaml_files(folder)? } else { Vec::new() };
    paths
        .iter()
        .map(|path| Ok((path.file_stem().unwrap_or_default().display().to_string(), read(path)?)))
        .collect()
}

fn read(path: &Path) -> io::Result<Source> {
    let (max_mib, max_nesting) =
        (limit(SIZE_VARIABLE, 4, 1024)?, limit(NESTING_VARIABLE, Source::NESTING, 128)?);
    if fs::metadata(path).map_err(at(path))?.len() > (max_mib as u64) << 20 {
        let cause =
            format!("it is larger than the limit of {max_mib} MiB, which {SIZE_VARIABLE} raises");
        return Err(at(path)(io::Error::other(cause)));
    }
    Ok(Source {
        max_nesting,
        ..Source::new(path.display().to_string(), &fs::read_to_string(path).map_err(at(path))?)
    })
}

fn limit(variable: &str, default: usize, highest: usize) -> io::Result<usize> {
    let Some(text) = env::var(variable).ok().filter(|text| !text.is_empty()) else {
        return Ok(default);
    };
    let value = text.trim().parse().ok().filter(|value| (1..=highest).contains(value));
    value.ok_or_else(|| {
        io::Error::other(format!("{variable} takes a whole number from 1 to {highest}"))
    })
}

fn yaml_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(at(directory))?;
    // Editors keep their lock files and backups under names that start with a dot.
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
            && !is_hidden(path)
    });
    paths.sort();
    Ok(paths)
}

pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
