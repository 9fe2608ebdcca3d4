//! The text that goes in and comes out, and places in a spec.

use std::ops::Range;

use sha2::{Digest, Sha256};

pub(crate) const NESTING_VARIABLE: &str = "RULEMINT_MAX_SPEC_NESTING";
pub(crate) const SIZE_VARIABLE: &str = "RULEMINT_MAX_SPEC_MIB";

/// How large a spec may be, in MiB. The limits on the compiler's work are in step with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance(pub usize);

impl Allowance {
    pub const USUAL: Self = Self(4);

    /// Each word or sign can take some 600 bytes of memory.
    pub fn tokens(self) -> usize {
        self.0.saturating_mul(125_000)
    }

    /// Counting each time that a call or a loop repeats one.
    pub fn formulas(self) -> usize {
        self.0.saturating_mul(87_500)
    }

    /// Some seconds of work, where a real spec takes some thousandths.
    pub fn effort(self) -> usize {
        self.0.saturating_mul(5_000_000)
    }
}

/// One spec or library file.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path to show in diagnostics.
    pub path: String,
    /// The content, with LF line ends and no byte order mark.
    pub text: String,
    pub(crate) max_nesting: usize,
    pub(crate) allowance: Allowance,
}

impl Source {
    pub(crate) const NESTING: usize = 48;

    /// A file, however its editor saved it.
    pub fn new(path: impl Into<String>, text: &str) -> Self {
        Self {
            path: path.into(),
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            max_nesting: Self::NESTING,
            allowance: Allowance::USUAL,
        }
    }

    /// A file that has compiled before, perhaps under raised limits.
    #[must_use]
    pub fn compiled_before(path: &str, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            text: text.to_owned(),
            max_nesting: usize::MAX,
            allowance: Allowance(usize::MAX),
        }
    }

    /// `sha256:` and the digest of its text.
    #[must_use]
    pub fn digest(&self) -> String {
        digest([self])
    }

    /// How many words and signs it has.
    pub(crate) fn tokens(&self) -> usize {
        let mut tokens = 0;
        let mut is_in_word = false;
        for byte in self.text.bytes() {
            let is_letter = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
            let goes_on = is_letter && is_in_word;
            tokens += usize::from(!goes_on && !byte.is_ascii_whitespace());
            is_in_word = is_letter;
        }
        tokens
    }

    pub(crate) fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

pub(crate) fn digest<'a>(files: impl IntoIterator<Item = &'a Source>) -> String {
    let digest =
        files.into_iter().fold(Sha256::new(), |digest, file| digest.chain_update(&file.text));
    format!("sha256:{}", const_hex::encode(digest.finalize()))
}

/// The files of one project. A span counts its file among the specs first, then the libraries.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// One a tool.
    pub specs: Vec<Source>,
    /// What specs can `use`, each with its name, sorted by path.
    pub libraries: Vec<(String, Source)>,
}

impl Sources {
    /// Of two libraries with one name, the first is kept.
    #[must_use]
    pub fn new(specs: Vec<Source>, mut libraries: Vec<(String, Source)>) -> Self {
        libraries.sort_by_key(|(name, _)| format!("{name}."));
        libraries.dedup_by(|(later, _), (earlier, _)| later == earlier);
        Self { specs, libraries }
    }

    /// The digest of all the files. For one spec with just the libraries that it uses, this is its
    /// tool's digest.
    #[must_use]
    pub fn digest(&self) -> String {
        digest(self.specs.iter().chain(self.libraries.iter().map(|(_, source)| source)))
    }

    pub(crate) fn file(&self, index: usize) -> Option<&Source> {
        self.specs.iter().chain(self.libraries.iter().map(|(_, source)| source)).nth(index)
    }
}

/// One file that the build writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedFile {
    /// Its name.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// A stretch of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) file: usize,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A word from a spec, and where it stands.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}
