//! Trees of Python objects: pairs, elements, and the nodes of other packages.

use std::cell::Cell;

use dtdsim::{Error, Label, Tree, TreeBuilder};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use crate::arguments::wrong_type;
use crate::errors::exception;

/// As deep as a document may be. It also ends the walk of a list that holds itself.
const DEEPEST: usize = 1_000_000;
/// Nodes between two looks for Ctrl-C.
const SIGNAL_INTERVAL: usize = 1 << 16;

const A_TREE: &str =
    "a tree is bracket or XML text, a Path, an element, a (label, [children]) pair or a Tree";

thread_local! {
    /// An empty builder that has its buffers, which take a small tree longer to grow than to fill.
    static SPARE_BUILDER: Cell<TreeBuilder> = Cell::default();
}

/// A node's label and its children, or `None` for an object that is no node.
type Parts<'py> = Option<(Label, Bound<'py, PyIterator>)>;

/// The tree of a pair, or of an object with `children` and a `label` or `name`.
pub fn tree_of_node(root: &Bound<PyAny>) -> PyResult<Tree> {
    tree_of(root, |node| {
        let (label, children) = label_and_children(node)?.ok_or_else(|| wrong_type(A_TREE, node))?;
        if children.is_instance_of::<PyString>() {
            return Err(wrong_type("children are a list", &children));
        }
        Ok(Some((Label::new(label.str()?.to_str()?), children.try_iter()?)))
    })
}

/// The elements below `root`, by local name.
pub fn tree_of_element(root: &Bound<PyAny>) -> PyResult<Tree> {
    tree_of(root, |element| {
        // The tag of a comment or an instruction is a function.
        let Ok(tag) = element.getattr(intern!(element.py(), "tag"))?.cast_into::<PyString>() else {
            return Ok(None);
        };
        let local_name = tag.to_str()?.rsplit('}').next().unwrap_or_default();
        Ok(Some((Label::new(local_name), element.try_iter()?)))
    })
}

fn label_and_children<'py>(
    node: &Bound<'py, PyAny>,
) -> PyResult<Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
    if let Ok(pair) = node.cast::<PyTuple>() {
        return Ok(pair.extract().ok());
    } else if let Ok(pair) = node.cast::<PyList>() {
        return Ok(pair.to_tuple().extract().ok());
    }
    let py = node.py();
    let label = match node.getattr_opt(intern!(py, "label"))? {
        None => node.getattr_opt(intern!(py, "name"))?,
        label => label,
    };
    Ok(label.zip(node.getattr_opt(intern!(py, "children"))?))
}

fn tree_of<'py>(
    root: &Bound<'py, PyAny>,
    parts_of: impl Fn(&Bound<'py, PyAny>) -> PyResult<Parts<'py>>,
) -> PyResult<Tree> {
    let (label, children) = parts_of(root)?.ok_or_else(|| wrong_type(A_TREE, root))?;
    let mut builder = SPARE_BUILDER.take();
    builder.open(label, 0);
    let mut unvisited = vec![children];
    let mut nodes = 1_usize;
    loop {
        let Some(child) = unvisited.last_mut().and_then(Iterator::next) else {
            unvisited.pop();
            match builder.close() {
                Some(tree) => {
                    SPARE_BUILDER.set(builder);
                    return Ok(tree);
                }
                None => continue,
            }
        };
        if let Some((label, children)) = parts_of(&child?)? {
            builder.open(label, 0);
            unvisited.push(children);
        }
        if unvisited.len() > DEEPEST {
            return Err(exception(Error::limit(format!("the tree holds itself, or is over {DEEPEST} deep"))));
        }
        nodes += 1;
        if nodes.is_multiple_of(SIGNAL_INTERVAL) {
            root.py().check_signals()?;
        }
    }
}
