//! The library's errors and notes, as the exceptions and warnings of `dtdsim/_errors.py`.

use std::io;

use dtdsim::{Error, ErrorKind};
use pyo3::prelude::*;

const MODULE: &str = "dtdsim._errors";

pub fn exception(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) => "MissingFileError",
        ErrorKind::Io(_) | ErrorKind::Refused => "FileError",
        ErrorKind::Malformed => "MalformedError",
        ErrorKind::Limit => "LimitError",
        ErrorKind::Usage => "UsageError",
        _ => "Error",
    };
    let built = Python::attach(|py| {
        let exception = py.import(MODULE)?.getattr(class)?.call1((error.to_string(),))?;
        if let Some(location) = error.location() {
            let known = |number: u64| (number > 0).then_some(number);
            exception.setattr("file", &location.file)?;
            exception.setattr("line", known(location.line))?;
            exception.setattr("column", known(location.column))?;
        }
        Ok(PyErr::from_value(exception))
    });
    built.unwrap_or_else(|failure| failure)
}

pub fn usage(cause: impl Into<String>) -> PyErr {
    exception(Error::usage(cause))
}

pub fn note(py: Python, text: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (text, py.import(MODULE)?.getattr("Note")?)).map(drop)
}
