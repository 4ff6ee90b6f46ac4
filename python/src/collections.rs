//! The commands on collections and whole documents. Each gives the rows that the command line prints.

use std::path::PathBuf;

use dtdsim::{
    Audit, Collection, Compare, Error, Explain, Inference, Pricing, Reader, Result, Stats, is_other_than_xml,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{OneOrMore, choice};
use crate::reading::Reading;
use crate::results::Rows;
use crate::sources::Document;

type Paths = OneOrMore<PathBuf>;

/// How alike the structure of each two collections is, as a row for each, for pandas.DataFrame.
///
/// paths: folders, archives, documents or profiles.
/// measure: one that `dtdsim matrix --measure` takes.
/// against: compare each of `paths` with each of these, in place of with one another.
/// smooth: pseudo-counts that keep a cosine from being 0.
#[pyfunction]
#[pyo3(signature = (paths, measure="cosine", *, against=None, smooth=0.0, **reading))]
pub fn matrix(
    py: Python,
    paths: Paths,
    measure: &str,
    against: Option<Paths>,
    smooth: f64,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Rows> {
    let compare = Compare { measure: choice("measure", measure)?, smooth, ..Compare::default() };
    Reading::new(reading)?.run(py, |reader| {
        let against = against.map(|against| collections(reader, &against)).transpose()?;
        let similarities =
            compare.prepare(reader, &collections(reader, &paths)?, &against.unwrap_or_default())?;
        Rows::of(&similarities.matrix()?)
    })
}

/// The markup that makes collections `a` and `b` differ, as rows for pandas.DataFrame.
///
/// top: how many findings of each kind to give.
#[pyfunction]
#[pyo3(signature = (a, b, measure="js", *, top=None, **reading))]
pub fn explain(
    py: Python,
    a: PathBuf,
    b: PathBuf,
    measure: &str,
    top: Option<usize>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Rows> {
    let usual = Explain::default();
    let explain = Explain { measure: choice("measure", measure)?, top: top.unwrap_or(usual.top), ..usual };
    Reading::new(reading)?.run(py, |reader| Rows::of(&explain.run(reader, &reader.collections(&[a, b])?)?))
}

/// The markup that each collection uses, and how often, as rows for pandas.DataFrame.
///
/// show: the kinds of row to give, such as "element".
/// top: how many rows of each kind to give.
#[pyfunction]
#[pyo3(signature = (paths, *, show=None, top=None, **reading))]
pub fn stats(
    py: Python,
    paths: Paths,
    show: Option<OneOrMore<String>>,
    top: Option<usize>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Rows> {
    let kinds =
        show.unwrap_or_default().0.iter().map(|kind| choice("show", kind)).collect::<PyResult<_>>()?;
    let stats = Stats { kinds, top, ..Stats::default() };
    Reading::new(reading)?.run(py, |reader| Rows::of(&stats.run(reader, &collections(reader, &paths)?)?))
}

/// The broken, invalid and unusual documents of each collection, as rows for pandas.DataFrame.
///
/// summary: give one row for each cause, in place of one for each finding.
#[pyfunction]
#[pyo3(signature = (paths, *, summary=false, **reading))]
pub fn audit(py: Python, paths: Paths, summary: bool, reading: Option<&Bound<PyDict>>) -> PyResult<Rows> {
    Reading::new(reading)?.run(py, |reader| {
        let findings = Audit::default().run(reader, &collections(reader, &paths)?)?;
        // They are among the findings.
        reader.diagnostics().take_broken();

        if summary { Rows::of(findings.summary()) } else { Rows::of(&findings) }
    })
}

/// Every change from `a` to `b`, as rows for pandas.DataFrame. No rows means no difference.
///
/// Each is XML text, or the path of a document, folder or archive. With `attr` or `text`, or for
/// a bracket file, it compares the trees that `distance` sees.
#[pyfunction]
#[pyo3(signature = (a, b, **reading))]
pub fn diff(py: Python, a: Document, b: Document, reading: Option<&Bound<PyDict>>) -> PyResult<Rows> {
    Reading::new(reading)?.run(py, |reader| {
        let (a, b) = (a.path(reader, "a"), b.path(reader, "b"));
        let asks_for_trees = !reader.view.attr.is_empty() || reader.view.text.is_some();
        if asks_for_trees || is_other_than_xml(reader, &a) || is_other_than_xml(reader, &b) {
            return Rows::of(&Pricing::default().diff_files(reader, &a, &b)?);
        }
        Rows::of(&dtdsim::diff(reader, &a, &b)?)
    })
}

/// The tightest schema that the documents obey, as a row for each of its files, with `file` and `text`.
///
/// format: "rnc", "rng", "dtd" or "xsd". The main file comes first; only XSD may need more.
#[pyfunction]
#[pyo3(signature = (paths, format="rnc", **reading))]
pub fn infer(
    py: Python,
    paths: Paths,
    format: &str,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Vec<SchemaFile>> {
    let file_name = Some(format!("schema.{format}"));
    let inference = Inference { format: Some(choice("format", format)?), file_name, ..Inference::default() };
    let schema = Reading::new(reading)?
        .run(py, |reader| dtdsim::infer(reader, &collections(reader, &paths)?, &inference))?;
    Ok(schema.files.into_iter().map(|file| SchemaFile { file: file.name, text: file.text }).collect())
}

/// A dict in Python.
#[derive(IntoPyObject)]
pub struct SchemaFile {
    file: String,
    text: String,
}

fn collections(reader: &Reader, OneOrMore(paths): &Paths) -> Result<Vec<Collection>> {
    if paths.is_empty() {
        return Err(Error::usage("the list of paths is empty"));
    }
    reader.collections(paths)
}
