//! What a build script does: generate into `OUT_DIR`, which is what compiles, and keep generated/ current for review.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::driver::{GeneratedFile, generate};
use crate::project::{at, read_directory};

/// Where this names the package being built, its generated/ is kept current.
const PROJECT_VARIABLE: &str = "RULEMINT_PROJECT";

/// Compiles the specs in `directory`, from a build script. Include the result with `rulemint::include_tools!()`.
///
/// On a mistake it prints the diagnostics and fails the build.
pub fn compile(directory: impl AsRef<Path>) {
    let directory = directory.as_ref();
    println!("cargo::rerun-if-changed={}", directory.display());
    println!("cargo::rerun-if-env-changed={PROJECT_VARIABLE}");
    if let Err(message) = try_compile(directory) {
        eprintln!("{message}");
        std::process::exit(1);
    }
}

fn try_compile(directory: &Path) -> io::Result<()> {
    let sources = read_directory(directory)?;
    let files = generate(&sources).map_err(|mistakes| {
        io::Error::other(
            mistakes.iter().map(|mistake| mistake.render(&sources, false)).collect::<Vec<_>>().join("\n\n"),
        )
    })?;
    let out =
        env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("`compile` is for build scripts: OUT_DIR is not set"))?;
    mirror(&files, &PathBuf::from(out).join("rulemint"))?;
    let folder = |variable: &str| fs::canonicalize(env::var_os(variable)?).ok();
    match folder(PROJECT_VARIABLE) {
        Some(project) if Some(&project) == folder("CARGO_MANIFEST_DIR").as_ref() => {
            mirror(&files, &project.join("generated"))
        }
        _ => Ok(()),
    }
}

/// Makes `folder` hold these files, touching only those that differ and removing only what was generated.
fn mirror(files: &[GeneratedFile], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let path = entry?.path();
        let is_stale = files.iter().all(|file| !path.ends_with(&file.name));
        if is_stale && fs::read(&path).is_ok_and(|text| text.starts_with(crate::emit::HEADER.as_bytes())) {
            fs::remove_file(&path).map_err(at(&path))?;
        }
    }
    for file in files {
        let path = folder.join(&file.name);
        if fs::read(&path).ok().as_deref() != Some(file.text.as_bytes()) {
            fs::write(&path, &file.text).map_err(at(&path))?;
        }
    }
    Ok(())
}
