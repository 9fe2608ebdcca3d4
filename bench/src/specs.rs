//! A folder with copies of the shipped specs. Each copy has a comment added, since the command
//! would run its compiled tool for a spec with the same digest.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::binary::REPOSITORY;

/// The keys that tell one tool from another.
const NAMING_KEYS: [&str; 3] = ["id:", "name:", "mcp_name:"];

pub struct Specs(TempDir);

impl Specs {
    pub fn with_libraries() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let libraries = folder.path().join("spec/lib");
        fs::create_dir_all(&libraries)?;
        for library in fs::read_dir(Path::new(REPOSITORY).join("spec/lib"))? {
            let library = library?;
            fs::copy(library.path(), libraries.join(library.file_name()))?;
        }
        Ok(Self(folder))
    }

    /// The folder that has spec/.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn add(&self, id: &str) -> Result<PathBuf> {
        self.write(id, &with_comment(&shipped(id)?, "a copy"))
    }

    pub fn add_renamed(&self, id: &str, name: &str) -> Result<PathBuf> {
        let mut text = format!("id: {name}\n");
        for line in shipped(id)?.split_inclusive('\n') {
            if !NAMING_KEYS.iter().any(|key| line.starts_with(key)) {
                text.push_str(line);
            }
        }
        self.write(name, &text)
    }

    fn write(&self, stem: &str, text: &str) -> Result<PathBuf> {
        let path = self.path().join(format!("spec/{stem}.yaml"));
        fs::write(&path, text)?;
        Ok(path)
    }
}

pub fn with_comment(spec: &str, comment: &str) -> String {
    format!("{spec}# {comment}\n")
}

fn shipped(id: &str) -> Result<String> {
    let path = Path::new(REPOSITORY).join(format!("spec/{id}.yaml"));
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}
