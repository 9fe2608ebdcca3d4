//! One version of one tool, from wherever it came. A spec is checked only when its tool is asked
//! for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rulemint_build::{Outline, Sources};

use super::file::SpecOnDisk;
use super::{LoadError, twin_or_loaded};
use crate::Tool;

/// How an edition came to be here. Where two could answer, the later kind does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It is built into the program.
    Compiled,
    /// It is in the project's spec/.
    Project,
    /// It was given with `--rules`.
    Rules,
    /// Its path was given as the tool, so it answers whatever its version.
    Named,
}

/// One version of one tool.
pub struct Edition {
    /// How it came to be here.
    pub rank: Rank,
    kind: Kind,
}

enum Kind {
    Ready {
        tool: &'static dyn Tool,
        path: Option<PathBuf>,
    },
    OnDisk {
        file: Box<SpecOnDisk>,
        /// One of these stands for it if their digests match.
        twins: Arc<[&'static dyn Tool]>,
        tool: OnceLock<Result<&'static dyn Tool, LoadError>>,
    },
}

impl Edition {
    pub(super) fn ready(rank: Rank, tool: &'static dyn Tool, path: Option<PathBuf>) -> Self {
        Self { rank, kind: Kind::Ready { tool, path } }
    }

    pub(super) fn on_disk(rank: Rank, path: &Path, twins: Arc<[&'static dyn Tool]>) -> Self {
        let file = Box::new(SpecOnDisk::new(path));
        Self { rank, kind: Kind::OnDisk { file, twins, tool: OnceLock::new() } }
    }

    /// Its tool.
    ///
    /// # Errors
    /// If its spec cannot be read, or has a mistake.
    pub fn tool(&self) -> Result<&'static dyn Tool, LoadError> {
        match &self.kind {
            Kind::Ready { tool, .. } => Ok(*tool),
            Kind::OnDisk { file, twins, tool } => {
                tool.get_or_init(|| twin_or_loaded(file.sources()?, twins)).clone()
            }
        }
    }

    /// Its spec's path, unless it is compiled in.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Ready { path, .. } => path.as_deref(),
            Kind::OnDisk { file, .. } => Some(&file.path),
        }
    }

    /// Its path, or that it is built in, for a message.
    #[must_use]
    pub fn origin(&self) -> String {
        self.path()
            .map_or_else(|| "the built-in tool".to_owned(), |path| path.display().to_string())
    }

    /// Its id, unless a mistake hides that.
    #[must_use]
    pub fn id(&self) -> Option<&str> {
        match &self.kind {
            Kind::Ready { tool, .. } => Some(tool.spec().id),
            Kind::OnDisk { file, .. } => file.outline()?.id.as_deref(),
        }
    }

    /// Its short name, likewise.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Ready { tool, .. } => Some(tool.spec().name),
            Kind::OnDisk { file, .. } => file.outline()?.name.as_deref().or_else(|| self.id()),
        }
    }

    /// Its version, if that and its id can be read.
    #[must_use]
    pub fn version(&self) -> Option<&str> {
        match &self.kind {
            Kind::Ready { tool, .. } => Some(tool.spec().version),
            Kind::OnDisk { file, .. } => self.id().and(file.outline()?.version.as_deref()),
        }
    }

    /// Its digest, if its files can be read.
    #[must_use]
    pub fn digest(&self) -> Option<String> {
        match &self.kind {
            Kind::Ready { tool, .. } => Some(tool.spec().digest.to_owned()),
            Kind::OnDisk { file, .. } => file.sources().ok().map(Sources::digest),
        }
    }

    /// Whether this is its id or its short name. A spec whose id cannot be read answers to any name
    /// that it may have, so that no other tool runs in its place.
    #[must_use]
    pub fn is_called(&self, name: &str) -> bool {
        if let Kind::OnDisk { file, .. } = &self.kind {
            if !file.may_mention(name) {
                return false;
            }
            if let Some(Outline { id: None, words, .. }) = file.outline() {
                return file.has_stem(name) || words.iter().any(|word| word == name);
            }
        }
        self.id() == Some(name) || self.name() == Some(name)
    }

    /// Whether it is a tool or was meant as one, and not some other file in the folder.
    #[must_use]
    pub fn is_spec(&self) -> bool {
        match &self.kind {
            Kind::Ready { .. } => true,
            Kind::OnDisk { file, .. } => file.outline().is_some_and(|outline| outline.is_spec),
        }
    }

    /// Whether it may be any tool, since it is empty or is a spec with no readable id.
    pub(super) fn lacks_an_id(&self) -> bool {
        matches!(&self.kind, Kind::OnDisk { file, .. } if file.lacks_an_id())
    }

    /// What came of loading it, if that was asked for.
    pub(super) fn loaded(&self) -> Option<&Result<&'static dyn Tool, LoadError>> {
        match &self.kind {
            Kind::Ready { .. } => None,
            Kind::OnDisk { tool, .. } => tool.get(),
        }
    }
}
