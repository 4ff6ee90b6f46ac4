//! Kinds of argument that several functions take.

use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::errors::usage;

/// One name or path, or any iterable of them.
#[derive(Default)]
pub struct OneOrMore<T>(pub Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for OneOrMore<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let one = |item: &Bound<'py, PyAny>| item.extract().map_err(Into::into);
        if is_text_or_path(&object)? {
            return Ok(Self(vec![one(&object)?]));
        }
        object.try_iter()?.map(|item| one(&item?)).collect::<PyResult<_>>().map(Self)
    }
}

pub fn is_text_or_path(object: &Bound<PyAny>) -> PyResult<bool> {
    Ok(object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>() || is_path(object)?)
}

pub fn is_path(object: &Bound<PyAny>) -> PyResult<bool> {
    object.hasattr(pyo3::intern!(object.py(), "__fspath__"))
}

/// The choice that `word` names, for the keyword `name`.
pub fn choice<T: FromStr>(name: &str, word: &str) -> PyResult<T> {
    word.parse().map_err(|_| usage(format!("{name} cannot be {word:?}")))
}

pub fn optional_choice<T: FromStr>(name: &str, word: Option<&str>) -> PyResult<Option<T>> {
    word.map(|word| choice(name, word)).transpose()
}

/// The error for `found`, where `expectation` says what should have been there.
pub fn wrong_type(expectation: &str, found: &Bound<PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expectation}, not {name}")),
        Err(error) => error,
    }
}
