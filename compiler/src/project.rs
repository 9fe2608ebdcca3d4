//! Reading a spec folder.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::outline::libraries_used_by;
use crate::source::{Allowance, NESTING_VARIABLE, SIZE_VARIABLE, Source, Sources};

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

    let specs = specs.iter().map(|path| read_source(path)).collect::<io::Result<_>>()?;
    Ok(Sources::new(specs, libraries))
}

/// One spec with just the libraries that it uses, so that a mistake in another does not concern it.
///
/// # Errors
/// As [`read_directory`].
pub fn with_libraries(spec: Source, directory: &Path, shipped: Libraries) -> io::Result<Sources> {
    let mut wanted = libraries_used_by(&spec);
    let own = if wanted.is_empty() { Vec::new() } else { library_files(&directory.join("lib"))? };

    let mut used = Libraries::new();
    while let Some(name) = wanted.pop() {
        if used.iter().any(|(known, _)| *known == name) {
            continue;
        }

        let source = if let Some((_, path)) = own.iter().find(|(known, _)| *known == name) {
            read_source(path)?
        } else if let Some((_, source)) = shipped.iter().find(|(known, _)| *known == name) {
            source.clone()
        } else {
            // The diagnostic suggests one of those that there are.
            return Ok(Sources { specs: vec![spec], ..read_specs(&[], directory, shipped)? });
        };
        wanted.extend(libraries_used_by(&source));
        used.push((name, source));
    }
    Ok(Sources::new(vec![spec], used))
}

pub fn read_libraries(folder: &Path) -> io::Result<Libraries> {
    let files = library_files(folder)?;
    files.into_iter().map(|(name, path)| Ok((name, read_source(&path)?))).collect()
}

fn library_files(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let paths = if folder.is_dir() { yaml_files(folder)? } else { Vec::new() };
    let named = |path: PathBuf| Some((path.file_stem()?.display().to_string(), path));
    Ok(paths.into_iter().filter_map(named).collect())
}

/// One spec or library.
///
/// # Errors
/// If it cannot be read as UTF-8, or is past the limit. The message names it.
pub fn read_source(path: &Path) -> io::Result<Source> {
    // A pipe does not tell its size beforehand.
    let file = fs::File::open(path).map_err(at(path))?;
    let mut bytes = Vec::new();
    file.take(((max_mib()? as u64) << 20) + 1).read_to_end(&mut bytes).map_err(at(path))?;

    source_in_memory(path, &bytes)
}

/// What [`read_source`] would give if the file had these bytes.
///
/// # Errors
/// As [`read_source`].
pub fn source_in_memory(path: &Path, bytes: &[u8]) -> io::Result<Source> {
    let max_mib = max_mib()?;
    if bytes.len() > max_mib << 20 {
        let cause =
            format!("it is larger than the limit of {max_mib} MiB, which {SIZE_VARIABLE} raises");
        return Err(at(path)(io::Error::other(cause)));
    }

    let text = str::from_utf8(bytes)
        .map_err(|_| at(path)(io::Error::other("it is not valid UTF-8: save it as that")))?;
    let max_nesting = limit(NESTING_VARIABLE, Source::NESTING, 128)?;
    let allowance = Allowance(max_mib);
    Ok(Source { max_nesting, allowance, ..Source::new(path.display().to_string(), text) })
}

fn max_mib() -> io::Result<usize> {
    limit(SIZE_VARIABLE, Allowance::USUAL.0, 1024)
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

/// The YAML files in a folder, sorted.
///
/// # Errors
/// If it cannot be listed.
pub fn yaml_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(at(directory))?;
    // Editors keep their lock files and backups under names that start with a dot.
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_yaml = |path: &Path| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
    };
    paths.retain(|path| is_yaml(path) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
