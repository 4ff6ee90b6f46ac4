//! The class `Tree`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use dtdsim::{TreeBuilder, Visit};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyType};

use crate::arguments::OneOrMore;
use crate::reading::Reading;
use crate::sources::{self, Source};

/// An ordered labelled tree, converted once for any number of comparisons.
///
/// `source` is anything that `distance` takes. `str` gives bracket text and `len` the number of nodes.
/// Trees are immutable, and can be hashed and pickled.
#[pyclass(frozen, eq, module = "dtdsim")]
#[derive(PartialEq)]
pub struct Tree(pub dtdsim::Tree);

#[pymethods]
impl Tree {
    #[new]
    #[pyo3(signature = (source, **reading))]
    fn new(source: &Bound<PyAny>, reading: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let reading = Reading::new(reading)?;
        let sources = vec![Source::new(source, &reading.view)?];
        Ok(Self(sources::trees(source.py(), sources, &reading)?.remove(0).tree))
    }

    /// The root's label.
    #[getter]
    fn label(&self) -> &str {
        self.0.label(self.0.root()).as_str()
    }

    /// A copy of each subtree below the root.
    #[getter]
    fn children(&self) -> Vec<Self> {
        let (tree, mut builder) = (&self.0, TreeBuilder::default());
        let finished = |visit| match visit {
            Visit::Open(node) if node != tree.root() => {
                builder.open(tree.label(node).clone(), tree.line(node));
                None
            }
            _ => builder.close(),
        };
        tree.walk(tree.root()).filter_map(finished).map(Self).collect()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0.labels(), self.0.sizes()).hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Tree({})", PyString::new(py, &self.__str__()).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}

/// The trees of documents, folders, archives and bracket files, as a dict by name, in order.
#[pyfunction]
#[pyo3(signature = (paths, **reading))]
pub fn read_trees<'py>(
    py: Python<'py>,
    paths: OneOrMore<PathBuf>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let trees = Reading::new(reading)?.run(py, |reader| reader.trees(&paths.0))?;
    trees.into_iter().map(|named| (named.name, Tree(named.tree))).into_py_dict(py)
}
