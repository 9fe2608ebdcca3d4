//! Why a spec gives no tool.

use std::sync::Arc;
use std::{fmt, io};

use rulemint_build::{Diagnostic, Sources};

/// Why a spec gives no tool. It is displayed with the compiler's diagnostics.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// A file cannot be read. The message names it.
    Unreadable(Arc<io::Error>),
    /// The spec has mistakes.
    Mistakes(Mistakes),
    /// Two specs claim one name, as this says.
    Clash(String),
}

/// What the compiler found in one spec and its libraries.
#[derive(Clone)]
pub struct Mistakes {
    sources: Arc<Sources>,
    diagnostics: Arc<[Diagnostic]>,
}

impl Mistakes {
    pub(super) fn new(sources: Sources, diagnostics: Vec<Diagnostic>) -> Self {
        Self { sources: Arc::new(sources), diagnostics: diagnostics.into() }
    }

    /// The diagnostics with their source lines, as a person reads them.
    #[must_use]
    pub fn render(&self, colour: bool) -> String {
        let each = self.diagnostics.iter().map(|found| found.render(&self.sources, colour));
        each.collect::<Vec<_>>().join("\n\n")
    }

    fn brief(&self) -> String {
        let spec = self.sources.specs.first().map_or("the spec", |spec| &spec.path);
        match self.diagnostics.iter().filter(|found| !found.is_warning).count() {
            1 => format!("{spec} has a mistake"),
            count => format!("{spec} has {count} mistakes"),
        }
    }
}

impl fmt::Debug for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl LoadError {
    /// The cause in one line, with no diagnostics.
    #[must_use]
    pub fn brief(&self) -> String {
        match self {
            Self::Unreadable(error) => error.to_string(),
            Self::Mistakes(mistakes) => mistakes.brief(),
            Self::Clash(cause) => cause.clone(),
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.brief())?;
        if let Self::Mistakes(mistakes) = self {
            write!(formatter, ":\n{}", mistakes.render(false))?;
        }
        Ok(())
    }
}

impl std::error::Error for LoadError {}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(Arc::new(error))
    }
}
