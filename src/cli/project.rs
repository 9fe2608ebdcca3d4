//! The project that a command is run in, if any.

use std::path::{Path, PathBuf};

use super::status::Failure;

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

/// Its spec/, or where `new` would make one.
pub fn specs() -> PathBuf {
    folder("spec").unwrap_or_else(|_| PathBuf::from("spec"))
}
