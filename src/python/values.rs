//! Python's values to a record and back, with no digit lost.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple, PyType,
};
use pyo3::{IntoPyObjectExt, intern};

use super::value_error;
use crate::builtin::Show;
use crate::json::{Document, Kind, Node};
use crate::numeric::write_float;
use crate::{ValueKind, limits};

/// Writing a `Decimal` with a larger exponent in full would take more digits than any input has.
const LARGEST_EXPONENT: i64 = 10_000;
/// From here on a double has no fraction, and does not hold every integer.
const COARSE: f64 = (1_u64 << 53) as f64;

static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static DATE: PyOnceLock<Py<PyType>> = PyOnceLock::new();

pub fn read_record(
    document: &mut Document,
    value: &Bound<'_, PyAny>,
    kind: ValueKind,
) -> PyResult<()> {
    if value.cast::<PyMapping>().is_err() {
        return Err(PyTypeError::new_err(format!(
            "parameters is a dict, not {}",
            value.get_type().name()?
        )));
    }
    document.clear();
    push(document, "", value, Some(kind), 0)
}

/// A value as a cell of a table would have it: one value as its text, and more as JSON.
#[pyfunction]
pub fn cell(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut document = Document::default();
    push(&mut document, name, value, Some(ValueKind::Text), 0)?;
    let root = document.root();
    Ok(if root.is_container() {
        root.to_canonical()
    } else if root.kind() == Kind::Null {
        String::new()
    } else {
        root.text().to_owned()
    })
}

/// `kind` is that of the input that takes it, if one does.
fn push(
    document: &mut Document,
    key: &str,
    value: &Bound<'_, PyAny>,
    kind: Option<ValueKind>,
    depth: usize,
) -> PyResult<()> {
    let python = value.py();
    if let Ok(text) = value.cast::<PyString>() {
        document.push(key, Kind::String, text.to_str()?);
    } else if let Ok(truth) = value.cast::<PyBool>() {
        document.push(key, Kind::Boolean, if truth.is_true() { "true" } else { "false" });
    } else if let Ok(integer) = value.cast::<PyInt>() {
        match integer.extract::<i128>() {
            Ok(small) => document.push(key, Kind::Number, itoa::Buffer::new().format(small)),
            // `str` refuses an `int` of more than 4300 digits, and a `Decimal` of one it does not.
            Err(_) => document.push(
                key,
                Kind::Number,
                DECIMAL.import(python, "decimal", "Decimal")?.call1((integer,))?.str()?.to_str()?,
            ),
        }
    } else if value.is_none() {
        document.push(key, Kind::Null, "null");
    } else if let Ok(float) = value.cast::<PyFloat>() {
        push_float(document, key, float.value(), kind);
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        let mut hex = String::new();
        bytes.as_bytes().show(&mut hex);
        document.push(key, Kind::String, &hex);
    } else if value.is_instance_of::<PyDict>()
        || value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
    {
        return push_container(document, key, value, kind, depth + 1);
    } else if value.is_instance(DECIMAL.import(python, "decimal", "Decimal")?)? {
        let is_moderate = value.call_method0(intern!(python, "adjusted"))?.extract::<i64>()?.abs()
            <= LARGEST_EXPONENT;
        let text = value
            .call_method1(intern!(python, "__format__"), (if is_moderate { "f" } else { "e" },))?;
        document.push(key, Kind::Cell, text.extract()?);
    } else if value.is_instance(DATE.import(python, "datetime", "date")?)? {
        document.push(
            key,
            Kind::String,
            value.call_method0(intern!(python, "isoformat"))?.extract()?,
        );
    } else if value.cast::<PyMapping>().is_ok() {
        return push_container(
            document,
            key,
            python.get_type::<PyDict>().call1((value,))?.as_any(),
            kind,
            depth + 1,
        );
    } else if value.is_instance_of::<pyo3::types::PyByteArray>() {
        return push(document, key, &python.get_type::<PyBytes>().call1((value,))?, kind, depth);
    } else if let Ok(integer) = value
        .call_method0(intern!(python, "__index__"))
        .and_then(|integer| Ok(integer.cast_into::<PyInt>()?))
    {
        return push(document, key, &integer, kind, depth);
    } else {
        let (name, ty) = (if key.is_empty() { "a value" } else { key }, value.get_type().name()?);
        return Err(PyTypeError::new_err(format!(
            "{name} is a {ty}: give an int, Decimal, str, bool, bytes, date, datetime, list or dict"
        )));
    }
    Ok(())
}

/// One that no input takes as an amount is carried as JSON would carry it.
fn push_float(document: &mut Document, key: &str, float: f64, kind: Option<ValueKind>) {
    let (plain, mut exact) = (float.to_string(), String::new());
    write_float(&mut exact, float);
    let is_carried =
        kind.is_none_or(|kind| matches!(kind, ValueKind::Json) && float.abs() < COARSE);
    match float.is_finite() {
        true if exact == plain => document.push(key, Kind::Number, &plain),
        true if is_carried => document.push(key, Kind::Number, ryu_js::Buffer::new().format(float)),
        _ => document.push(key, Kind::Cell, &exact),
    }
}

fn push_container(
    document: &mut Document,
    key: &str,
    value: &Bound<'_, PyAny>,
    kind: Option<ValueKind>,
    depth: usize,
) -> PyResult<()> {
    if depth > limits::NESTING.get() {
        return Err(value_error(format!(
            "the parameters nest deeper than {}, or hold themselves",
            limits::NESTING
        )));
    }
    // Inside what should be one value, every float is held to the same test as that value would be.
    let inner = |declared: Option<ValueKind>| declared.or(kind.filter(|kind| kind.is_scalar()));
    let mut result = Ok(());
    if let Ok(members) = value.cast::<PyDict>() {
        document.push_container(key, Kind::Object, |document| {
            result = members.iter().try_for_each(|(name, member)| {
                let name = name
                    .cast::<PyString>()
                    .map_err(|_| PyTypeError::new_err(format!("the key {name} is not a str")))?
                    .to_str()?;
                push(document, name, &member, inner(kind.and_then(|kind| kind.member(name))), depth)
            });
        });
    } else {
        let item =
            inner(kind.map(|kind| if let ValueKind::List(item) = kind { *item } else { kind }));
        document.push_container(key, Kind::Array, |document| {
            result = value.try_iter().and_then(|mut items| {
                items.try_for_each(|each| push(document, "", &each?, item, depth))
            });
        });
    }
    result
}

/// The strings of the last receipt, in order. The next has mostly the same, and one that is used
/// again is neither allocated nor hashed.
#[derive(Default)]
pub struct Strings {
    known: Vec<Py<PyString>>,
    next: usize,
}

impl Strings {
    fn get<'py>(&mut self, python: Python<'py>, text: &str) -> Bound<'py, PyString> {
        let place = self.next;
        self.next += 1;
        match self.known.get_mut(place) {
            Some(known) if known.bind(python) == text => known.bind(python).clone(),
            known => {
                let string = PyString::new(python, text);
                match known {
                    Some(known) => *known = string.clone().unbind(),
                    None => self.known.push(string.clone().unbind()),
                }
                string
            }
        }
    }
}

/// Adds a receipt's members to a dict.
pub fn fill_receipt(
    dict: &Bound<'_, PyDict>,
    receipt: Node<'_>,
    strings: &mut Strings,
) -> PyResult<()> {
    strings.next = 0;
    fill(dict, receipt, strings)
}

fn fill(dict: &Bound<'_, PyDict>, object: Node<'_>, strings: &mut Strings) -> PyResult<()> {
    object.children().try_for_each(|(key, member)| {
        dict.set_item(strings.get(dict.py(), key), to_python(dict.py(), member, strings)?)
    })
}

/// Every number in a receipt fits a double.
fn to_python<'py>(
    python: Python<'py>,
    node: Node<'_>,
    strings: &mut Strings,
) -> PyResult<Bound<'py, PyAny>> {
    match node.kind() {
        Kind::Null => Ok(python.None().into_bound(python)),
        Kind::Boolean => (node.text() == "true").into_bound_py_any(python),
        Kind::String | Kind::Cell => Ok(strings.get(python, node.text()).into_any()),
        Kind::Number => match node.text().parse::<i64>() {
            Ok(integer) => integer.into_bound_py_any(python),
            Err(_) => node.text().parse::<f64>()?.into_bound_py_any(python),
        },
        Kind::Array => {
            let list = PyList::empty(python);
            node.children()
                .try_for_each(|(_, item)| list.append(to_python(python, item, strings)?))
                .map(|()| list.into_any())
        }
        Kind::Object => {
            let dict = PyDict::new(python);
            fill(&dict, node, strings).map(|()| dict.into_any())
        }
    }
}
