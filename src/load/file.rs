//! One YAML file, which is read no further than each question needs. A folder may hold hundreds,
//! and they may not be specs at all.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rulemint_build::{Outline, Source, Sources};

use super::{LoadError, shipped_libraries};

/// Most specs are shorter, and a longer file of another kind shows that within this.
const START_BYTES: usize = 16 << 10;

pub struct SpecOnDisk {
    pub path: PathBuf,
    start: OnceLock<Start>,
    source: OnceLock<Result<Source, LoadError>>,
    outline: OnceLock<Option<Outline>>,
    sources: OnceLock<Result<Sources, LoadError>>,
}

struct Start {
    text: String,
    /// Whether the file may go on after it.
    is_partial: bool,
}

impl SpecOnDisk {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            start: OnceLock::new(),
            source: OnceLock::new(),
            outline: OnceLock::new(),
            sources: OnceLock::new(),
        }
    }

    pub fn has_stem(&self, name: &str) -> bool {
        self.path.file_stem().is_some_and(|stem| stem == name)
    }

    /// If not, it need not be parsed to know that it is not called this.
    pub fn may_mention(&self, name: &str) -> bool {
        if self.source.get().is_some() || self.has_stem(name) {
            return true;
        }
        self.start().is_partial || self.start().text.contains(name)
    }

    /// Whether it is a spec, or what is left of one, with no id to say which tool it is.
    pub fn lacks_an_id(&self) -> bool {
        self.path.is_file()
            && !Outline::shows_an_id(&self.start().text)
            && self.outline().is_some_and(|outline| outline.id.is_none())
    }

    /// `None` if it is not a spec.
    pub fn outline(&self) -> Option<&Outline> {
        let outline = self.outline.get_or_init(|| {
            let is_unread = self.source.get().is_none();
            if is_unread && self.start().is_partial && Outline::is_ruled_out_by(&self.start().text)
            {
                return None;
            }

            match self.source() {
                Ok(source) => Outline::of(source),
                // A spec that is too large or is not UTF-8 must still claim its name.
                Err(_) => Outline::of(&Source::new("", &self.start().text)),
            }
        });
        outline.as_ref()
    }

    /// It, and the libraries that it uses.
    pub fn sources(&self) -> Result<&Sources, LoadError> {
        let sources = self.sources.get_or_init(|| {
            let spec = self.source()?.clone();
            let folder = self.path.parent().unwrap_or(Path::new(""));
            Ok(rulemint_build::with_libraries(spec, folder, shipped_libraries())?)
        });
        sources.as_ref().map_err(Clone::clone)
    }

    fn source(&self) -> Result<&Source, LoadError> {
        let source = self.source.get_or_init(|| Ok(rulemint_build::read_source(&self.path)?));
        source.as_ref().map_err(Clone::clone)
    }

    /// Empty if it cannot be read. Whoever needs the whole file gets the cause.
    fn start(&self) -> &Start {
        self.start.get_or_init(|| {
            let mut bytes = Vec::with_capacity(START_BYTES);
            // Opening a pipe would wait for its writer.
            if self.path.is_file()
                && let Ok(file) = File::open(&self.path)
            {
                let _cut_short = file.take(START_BYTES as u64).read_to_end(&mut bytes);
            }
            // A byte order mark is followed, so that a spec in UTF-16 still claims its name.
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            Start { is_partial: bytes.len() == START_BYTES, text: text.into_owned() }
        })
    }
}
