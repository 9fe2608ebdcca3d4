//! The second back end: a spec's IR as closures, so that it runs with no Rust compiler. The
//! closures call the same kernel, readers and built-ins as generated code does.
//!
//! A tool describes itself with `'static` data, so what is loaded stays in memory. Each text is
//! loaded once.

mod arithmetic;
mod audit;
mod builtin;
mod constant;
mod description;
mod explain;
mod expression;
mod frame;
mod gather;
mod program;
mod reader;
mod statement;
mod translator;
mod value;
mod wide;
mod write;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rulemint_build::{Diagnostic, Source, Sources};

use self::program::Program;
use self::translator::Mode;
use crate::json::Node;
use crate::{Explanation, Fault, Spec, Tool};

/// A mode, with the path and the digest of each file.
type Key = (Mode, Vec<(String, String)>);

static LOADED: Mutex<BTreeMap<Key, &'static Program>> = Mutex::new(BTreeMap::new());

/// The tool of the first spec in `sources`.
///
/// # Errors
/// The compiler's diagnostics, if the spec has a mistake.
pub fn load(sources: &Sources) -> Result<&'static dyn Tool, Vec<Diagnostic>> {
    let files = sources.specs.iter().chain(sources.libraries.iter().map(|(_, library)| library));
    let files = files.map(|file| (file.path.clone(), file.digest()));
    Ok(load_once((Mode::Plain, files.collect()), || sources.clone())?)
}

/// How a tool, compiled or loaded, comes to its result for a record.
pub(crate) fn explain(spec: &Spec, record: Node<'_>) -> Explanation {
    match load_once(explaining(spec), || sources_of(spec)) {
        Ok(program) => program.explain(record),
        Err(_) => Fault::Internal(format!("the spec inside {} does not load", spec.name)).raise(),
    }
}

fn explaining(spec: &Spec) -> Key {
    let files = spec.files.iter().map(|file| (file.path.to_owned(), file.digest.to_owned()));
    (Mode::Explaining, files.collect())
}

/// The texts that a tool was made from.
pub(crate) fn sources_of(spec: &Spec) -> Sources {
    let mut sources = Sources::default();
    for file in spec.files {
        let source = Source::compiled_before(file.path, file.text);
        match file.path.strip_prefix("lib/") {
            Some(name) => {
                let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                sources.libraries.push((name.to_owned(), source));
            }
            None => sources.specs.push(source),
        }
    }
    sources
}

fn load_once(
    key: Key,
    sources: impl FnOnce() -> Sources,
) -> Result<&'static Program, Vec<Diagnostic>> {
    if let Some(program) = loaded().get(&key) {
        return Ok(program);
    }
    let mode = key.0;
    let program = rulemint_build::lower(&sources(), |tool| Program::of(tool, mode))?;
    Ok(remember(key, program))
}

fn remember(key: Key, program: Program) -> &'static Program {
    loaded().entry(key).or_insert_with(|| Box::leak(Box::new(program)))
}

fn loaded() -> MutexGuard<'static, BTreeMap<Key, &'static Program>> {
    // The map is whole whatever became of a thread that held it.
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A spec loaded in every mode, to hold the prover to what really happens.
pub struct Audited {
    plain: Program,
    checking: Program,
}

impl Audited {
    /// Loads the first spec in `sources`.
    ///
    /// # Errors
    /// The compiler's diagnostics, if the spec has a mistake.
    pub fn load(sources: &Sources) -> Result<Self, Vec<Diagnostic>> {
        let modes = [Mode::Plain, Mode::Checking, Mode::Explaining];
        let [plain, checking, explainer] =
            rulemint_build::lower(sources, |tool| modes.map(|mode| Program::of(tool, mode)))?;
        remember(explaining(plain.spec()), explainer);
        Ok(Self { plain, checking })
    }

    /// The tool as users get it.
    #[must_use]
    pub fn plain(&self) -> &dyn Tool {
        &self.plain
    }

    /// The tool that ends in an internal fault wherever a value is outside the type that was
    /// proved for it.
    #[must_use]
    pub fn checking(&self) -> &dyn Tool {
        &self.checking
    }
}
