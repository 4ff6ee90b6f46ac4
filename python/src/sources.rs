//! From whatever stands for a tree in Python to the tree.

use std::path::PathBuf;

use dtdsim::{Error, NamedTree, Reader, Result, Tree, View};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};

use crate::arguments::{is_path, is_text_or_path, wrong_type};
use crate::errors::exception;
use crate::nested;
use crate::reading::Reading;

/// A tree, or the document that will give one.
pub enum Source {
    Tree(Tree),
    Document(Document),
}

pub enum Document {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Source {
    pub fn new(object: &Bound<PyAny>, view: &View) -> PyResult<Self> {
        let py = object.py();
        let tree = if let Ok(tree) = object.cast::<crate::tree::Tree>() {
            tree.get().0.clone()
        } else if let Ok(text) = object.cast::<PyString>() {
            let text = text.to_str()?;
            match Document::of_text(text) {
                Some(document) => return Ok(Self::Document(document)),
                None => brackets(text).map_err(exception)?,
            }
        } else if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
            nested::tree_of_node(object)?
        } else if object.is_instance_of::<PyBytes>() || is_path(object)? {
            return object.extract().map(Self::Document);
        } else if object.hasattr(intern!(py, "getroot"))? {
            return Self::of_element(&object.call_method0("getroot")?, view);
        } else if object.hasattr(intern!(py, "tag"))? && object.hasattr(intern!(py, "attrib"))? {
            return Self::of_element(object, view);
        } else {
            nested::tree_of_node(object)?
        };
        Ok(Self::Tree(tree))
    }

    pub fn each_of(objects: &Bound<PyAny>, view: &View) -> PyResult<Vec<Self>> {
        if is_text_or_path(objects)? {
            return Err(wrong_type("expected a list of trees, such as read_trees(path).values()", objects));
        }
        let source =
            |object: PyResult<_>| objects.py().check_signals().and_then(|()| Self::new(&object?, view));
        objects.try_iter()?.map(source).collect()
    }

    /// Only the reader knows what a view does, so under one an element goes by way of its text.
    fn of_element(element: &Bound<PyAny>, view: &View) -> PyResult<Self> {
        if *view == View::default() {
            return Ok(Self::Tree(nested::tree_of_element(element)?));
        }
        let py = element.py();
        let alone = py.import("copy")?.call_method1("copy", (element,))?;
        alone.setattr("tail", py.None())?;
        let package = if element.hasattr("xpath")? { "lxml.etree" } else { "xml.etree.ElementTree" };
        let keywords = PyDict::new(py);
        keywords.set_item("encoding", "utf-8")?;
        py.import(package)?.call_method("tostring", (alone,), Some(&keywords))?.extract().map(Self::Document)
    }

    pub fn into_document(self) -> Option<Document> {
        if let Self::Document(document) = self { Some(document) } else { None }
    }

    pub fn is_document(&self) -> bool {
        matches!(self, Self::Document(_))
    }
}

fn brackets(text: &str) -> Result<Tree> {
    if !text.trim_start().starts_with('{') {
        return Err(Error::malformed("a tree's text starts with { or <; for a file, pass a pathlib.Path"));
    }
    text.parse()
}

impl Document {
    /// `None` unless `text` starts like XML.
    fn of_text(text: &str) -> Option<Self> {
        let markup = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        // A `str` is decoded already, so the encoding that it declares no longer holds.
        let text = match markup.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>")) {
            Some((_, rest)) => format!("<?xml version='1.0'?>{rest}"),
            None => markup.starts_with('<').then(|| text.into())?,
        };
        Some(Self::Bytes(text.into()))
    }

    /// The path by which `reader` finds it. One in memory is called `name`.
    pub fn path(self, reader: &Reader, name: &str) -> PathBuf {
        match self {
            Self::File(path) => path,
            Self::Bytes(bytes) => reader.resolver.hold(format!("<{name}>"), bytes),
        }
    }
}

/// XML text, the bytes of a file, or a path.
impl FromPyObject<'_, '_> for Document {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Self::Bytes(bytes.as_bytes().into()));
        }
        let text = object.extract::<&str>().ok().and_then(Self::of_text);
        text.map_or_else(|| object.extract().map(Self::File), Ok)
    }
}

/// What messages call the tree at `place`.
pub fn name(place: usize) -> String {
    format!("tree {place}")
}

/// One tree for each of `sources`, named by its place.
pub fn trees(py: Python, sources: Vec<Source>, reading: &Reading) -> PyResult<Vec<NamedTree>> {
    let named = |(place, tree)| NamedTree { name: name(place), class: None, tree };
    let (mut trees, mut documents) = (Vec::with_capacity(sources.len()), Vec::new());
    for (place, source) in sources.into_iter().enumerate() {
        match source {
            Source::Tree(tree) => trees.push((place, tree)),
            Source::Document(document) => documents.push((place, document)),
        }
    }
    if !documents.is_empty() {
        trees.extend(reading.run(py, |reader| {
            let path = |(place, document): (usize, Document)| (place, document.path(reader, &name(place)));
            let (places, paths): (Vec<_>, Vec<_>) = documents.into_iter().map(path).unzip();
            Ok(places.into_iter().zip(one_tree_each(reader, &paths)?))
        })?);
        trees.sort_by_key(|&(place, _)| place);
    }
    let mut trees = Vec::from_iter(trees.into_iter().map(named));
    dtdsim::tell_texts_from_tags(&mut trees);
    Ok(trees)
}

fn one_tree_each(reader: &Reader, paths: &[PathBuf]) -> Result<Vec<Tree>> {
    let by_input = reader.trees_by_input(paths)?;
    if by_input.len() < paths.len() {
        return Err(Error::usage("a schema, catalog or README is no tree"));
    }
    let only = |((_, trees), path): ((String, Vec<NamedTree>), &PathBuf)| match <[_; 1]>::try_from(trees) {
        Ok([named]) => Ok(named.tree),
        Err(trees) => {
            let cause = format!("this holds {} trees, not one; read_trees gives them all", trees.len());
            Err(Error::usage(cause).in_file(path))
        }
    };
    by_input.into_iter().zip(paths).map(only).collect()
}
