//! A spec that Python has loaded, and the arguments that take one.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rulemint_build::Sources;

use super::{tool_named, tools, value_error};
use crate::load::{self, Catalog, LoadError};

/// A tool from `load`. It holds its spec's text, so a pickle of it works where the file is not.
#[pyclass(frozen, name = "Tool")]
pub struct Loaded {
    tool: &'static dyn crate::Tool,
    path: String,
    spec: String,
    libraries: Vec<(String, String)>,
}

/// The tool of the spec at this path.
#[pyfunction(name = "load")]
pub fn load_file(python: Python<'_>, path: PathBuf) -> PyResult<Loaded> {
    Ok(python.detach(|| Loaded::of(load::sources_at(&path)?))?)
}

impl Loaded {
    fn of(sources: Sources) -> Result<Self, LoadError> {
        let tool = load::twin_or_loaded(&sources, tools())?;
        let (path, spec) = sources.specs.into_iter().map(|spec| (spec.path, spec.text)).unzip();
        let libraries = sources.libraries.into_iter().map(|(name, source)| (name, source.text));
        Ok(Self { tool, path, spec, libraries: libraries.collect() })
    }
}

#[pymethods]
impl Loaded {
    #[new]
    fn new(path: &str, spec: &str, libraries: Vec<(String, String)>) -> PyResult<Self> {
        Ok(Self::of(load::sources_in_memory(path, spec, &libraries)?)?)
    }

    fn __getnewargs__(&self) -> (&str, &str, Vec<(String, String)>) {
        (&self.path, &self.spec, self.libraries.clone())
    }

    fn __repr__(&self) -> String {
        format!("<Tool {} {} from {}>", self.name(), self.version(), self.path)
    }

    /// The id that its receipts carry.
    #[getter]
    fn id(&self) -> &'static str {
        self.tool.spec().id
    }

    /// Its short name.
    #[getter]
    fn name(&self) -> &'static str {
        self.tool.spec().name
    }

    /// Its version.
    #[getter]
    fn version(&self) -> &'static str {
        self.tool.spec().version
    }

    /// The `kernel_digest` of its receipts.
    #[getter]
    fn digest(&self) -> &'static str {
        self.tool.spec().digest
    }
}

/// The tool that an argument is, or names.
pub fn tool_of(tool: &Bound<'_, PyAny>) -> PyResult<&'static dyn crate::Tool> {
    if let Ok(name) = tool.cast::<PyString>() {
        return tool_named(name.to_str()?);
    }

    let loaded = tool.cast::<Loaded>().map_err(|_| {
        PyTypeError::new_err("tool is a tool's name, or what `load` gives for a spec's path")
    })?;
    Ok(loaded.get().tool)
}

/// The compiled tools and `rules`, each of which is a path or a loaded tool.
pub fn catalog_of(rules: &[Bound<'_, PyAny>]) -> PyResult<Catalog> {
    let mut catalog = Catalog::new(tools());
    for rule in rules {
        match rule.cast::<Loaded>().map(Bound::get) {
            Ok(loaded) => catalog.add_loaded(loaded.tool, PathBuf::from(&loaded.path)),
            Err(_) => catalog.add_rules(&rule.extract::<PathBuf>()?)?,
        }
    }
    Ok(catalog)
}

impl From<LoadError> for PyErr {
    fn from(error: LoadError) -> Self {
        match &error {
            LoadError::Unreadable(cause) => std::io::Error::new(cause.kind(), error.brief()).into(),
            LoadError::Mistakes(_) | LoadError::Clash(_) => value_error(error),
        }
    }
}
