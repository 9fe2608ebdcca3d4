//! The native half of the Python package, over any set of tools. python/rulemint/ has the half that
//! users call.

mod batch;
mod loaded;
mod values;

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

#[doc(hidden)]
pub use pyo3;
use pyo3::exceptions::{PyLookupError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::audit::{Audit, Demands};
use crate::json::Document;
use crate::receipt::{Issuer, Issuing, Key, Signer, signer_in, source_date, this_second};
use crate::{Run, Tool, ValueKind, description, limits};

/// Past this size, a receipt's memory is not kept for the next.
const LARGE_BYTES: usize = 1 << 16;

static TOOLS: OnceLock<&'static [&'static dyn Tool]> = OnceLock::new();

/// Makes this crate the extension module of a Python package with these tools.
#[macro_export]
macro_rules! python_module {
    ($tools:expr) => {
        use $crate::python::pyo3::prelude::*;

        #[pymodule(crate = "rulemint::python::pyo3")]
        fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $crate::python::register($tools, module)
        }
    };
}

#[doc(hidden)]
pub fn register(tools: &'static [&'static dyn Tool], module: &Bound<'_, PyModule>) -> PyResult<()> {
    limits::check().map_err(value_error)?;
    TOOLS.get_or_init(|| tools);

    // A pickle finds the class by its module, and each package has its own.
    module.add_class::<loaded::Loaded>()?;
    module.getattr("Tool")?.setattr("__module__", module.name()?)?;

    module.add_function(wrap_pyfunction!(loaded::load_file, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(batch::batch, module)?)?;
    module.add_function(wrap_pyfunction!(values::cell, module)?)?;
    module.add_function(wrap_pyfunction!(verify, module)?)?;
    module.add_function(wrap_pyfunction!(descriptions, module)?)?;
    module.add_function(wrap_pyfunction!(now, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}

fn tools() -> &'static [&'static dyn Tool] {
    TOOLS.get().copied().unwrap_or_default()
}

fn tool_named(name: &str) -> PyResult<&'static dyn Tool> {
    crate::find_tool(tools(), name).ok_or_else(|| {
        let names: Vec<_> = description::current(tools()).iter().map(|spec| spec.name).collect();
        let meant = crate::input::closest(name, names.iter().copied());
        let hint = meant.map_or_else(
            || format!("`load` gives a spec's tool, and the tools are {}", names.join(", ")),
            |meant| format!("did you mean {meant}?"),
        );
        PyLookupError::new_err(format!("there is no tool {name}: {hint}"))
    })
}

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// `key` is the text of a PEM file.
fn issuing(at: Option<&str>, key: Option<&str>) -> PyResult<Issuing> {
    let at = match at {
        Some(at) => crate::builtin::calendar::parse_timestamp(at)
            .map_err(|cause| value_error(format!("at ({at}) {cause}")))?,
        None => source_date().map_err(value_error)?.unwrap_or_else(this_second),
    };
    let key =
        key.map(Key::from_pem).transpose().map_err(|cause| value_error(format!("key: {cause}")))?;
    Ok(Issuing { signer: key.map(|key| Signer { key, created: at, id: None }), ..Issuing::at(at) })
}

/// The time that a receipt would have.
#[pyfunction]
fn now() -> PyResult<String> {
    Ok(issuing(None, None)?.at.to_string())
}

/// Fills `receipt`, and returns the outcome.
#[pyfunction]
fn run(
    tool: &Bound<'_, PyAny>,
    parameters: &Bound<'_, PyAny>,
    receipt: &Bound<'_, PyDict>,
    at: Option<&str>,
    key: Option<&str>,
) -> PyResult<&'static str> {
    thread_local! {
        static MEMORY: RefCell<Option<(Document, Run, values::Strings)>> = const { RefCell::new(None) };
    }
    let tool = loaded::tool_of(tool)?;
    let issuing = issuing(at, key)?;
    // Taken and not borrowed, since reading a value can call Python code that calls this again.
    let (mut document, mut run, mut strings) = MEMORY.take().unwrap_or_default();
    values::read_record(&mut document, parameters, ValueKind::Record(tool.spec().inputs))?;
    let outcome = run
        .try_execute(tool, document.root())
        .map_err(|fault| PyRuntimeError::new_err(fault.to_string()))?;
    let line = Issuer::with(tool.spec(), &issuing).receipt(&run);
    document.reparse(line.as_bytes(), limits::RECEIPT_NESTING).map_err(value_error)?;
    values::fill_receipt(receipt, document.root(), &mut strings)?;
    MEMORY.set((line.len() < LARGE_BYTES).then_some((document, run, strings)));
    Ok(outcome.word())
}

/// What `verify --format json` prints for this text.
#[pyfunction]
#[pyo3(signature = (receipts, signers, require_replay, hash_only, rules = Vec::new()))]
fn verify(
    python: Python<'_>,
    receipts: &[u8],
    signers: Vec<String>,
    require_replay: bool,
    hash_only: bool,
    rules: Vec<Bound<'_, PyAny>>,
) -> PyResult<String> {
    let named = |signer: &String| {
        signer_in(signer)
            .map(str::to_owned)
            .ok_or_else(|| value_error(format!("signer ({signer}) is not an Ed25519 did:key")))
    };
    let demands = Demands {
        hash_only,
        require_replay: require_replay || !rules.is_empty(),
        signers: signers.iter().map(named).collect::<PyResult<_>>()?,
    };

    let audit = Audit::with_catalog(loaded::catalog_of(&rules)?, demands);
    Ok(python.detach(|| audit.json_of("receipt", receipts, NonZeroUsize::MIN))?.to_string())
}

/// What `describe --format json` prints, for each tool.
#[pyfunction]
fn descriptions() -> String {
    serde_json::Value::from_iter(
        description::current(tools()).into_iter().map(description::description),
    )
    .to_string()
}

/// The command line, with the program's name first.
#[pyfunction]
fn main(python: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    python.detach(|| crate::cli::status_of(tools(), arguments))
}
