//! Results as Python takes them: arrays and rows.

use std::collections::HashSet;

use dtdsim::{Cell, Error, Result, Tabular};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyByteArray, PyList, PyString};

/// An `f64` in an array.
pub type FloatBytes = [u8; size_of::<f64>()];

/// A NumPy array of floats, which `fill` writes in place, row by row.
pub fn array<'py>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [FloatBytes]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyAny>> {
    let bytes = shape.iter().try_fold(size_of::<f64>(), |bytes, &length| bytes.checked_mul(length));
    let bytes = bytes.ok_or_else(|| PyMemoryError::new_err(()))?;
    let buffer = PyByteArray::new_with(py, bytes, |buffer| fill(buffer.as_chunks_mut().0))?;
    py.import("numpy")?.call_method1("ndarray", (shape, "float64", buffer))
}

/// A table that has outlived its result. In Python it is a list with a dict for each row.
pub struct Rows {
    header: Vec<String>,
    rows: Vec<Vec<Option<Value>>>,
}

#[derive(IntoPyObject)]
enum Value {
    Text(String),
    Integer(u64),
    Float(f64),
}

impl Rows {
    pub fn of(table: &impl Tabular) -> Result<Self> {
        let (header, mut seen) = (table.header(), HashSet::new());
        if let Some(name) = header.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::usage(format!(
                "two columns are called {name}; rename an input with NAME=PATH"
            )));
        }
        let value = |cell| match cell {
            Cell::Empty => None,
            Cell::Text(text) => Some(Value::Text(text.into())),
            Cell::Count(count) => Some(Value::Integer(count)),
            Cell::Number(number) => Some(Value::Float(number)),
            Cell::Exp(logarithm) => Some(Value::Float(logarithm.exp())),
        };
        Ok(Self { header, rows: table.rows().map(|row| row.into_iter().map(value).collect()).collect() })
    }
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = PyList;
    type Output = Bound<'py, PyList>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let names = Vec::from_iter(self.header.iter().map(|name| PyString::new(py, name)));
        let list = PyList::empty(py);
        for row in self.rows {
            list.append(names.iter().zip(row).into_py_dict(py)?)?;
        }
        Ok(list)
    }
}
