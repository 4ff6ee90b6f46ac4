//! Ordered labelled trees, held flat.

mod braces;
pub mod bracket;
mod packed;
mod texts;

pub use self::packed::{PackedTree, PackedTrees, Packer};
pub use self::texts::tell_texts_from_tags;
use crate::Label;

/// An ordered labelled tree of at least one node.
///
/// Nodes are numbered in postorder, so the root is last and node `n`'s subtree is
/// `first_descendant(n)..=n`. Trees parse from and print as bracket notation.
///
/// ```
/// # mod dtdsim { pub use dtdsim_core::{Error, tree::Tree}; }
/// let tree: dtdsim::Tree = "{list{item}{item{em}}}".parse()?;
/// assert_eq!(tree.len(), 4);
/// assert_eq!(tree.label(tree.root()).as_str(), "list");
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    labels: Vec<Label>,
    sizes: Vec<u32>,
    lines: Vec<u32>,
    /// The leaves that are labelled with their text, if all the other nodes are known to be elements.
    texts: Option<Box<[u32]>>,
}

/// A step of a depth-first walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Before this node's children.
    Open(usize),
    /// After them.
    Close(usize),
}

impl Tree {
    /// The number of nodes.
    #[expect(clippy::len_without_is_empty, reason = "a tree always has a root")]
    #[inline]
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The root's number.
    #[inline]
    pub fn root(&self) -> usize {
        self.len() - 1
    }

    /// Every node's label, in postorder.
    #[inline]
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The label of `node`.
    #[inline]
    pub fn label(&self, node: usize) -> &Label {
        &self.labels[node]
    }

    /// The number of nodes in the subtree of `node`, itself included.
    #[inline]
    pub fn size(&self, node: usize) -> usize {
        self.sizes[node] as usize
    }

    /// Every subtree's size, in postorder.
    #[inline]
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The leftmost leaf under `node`, which is `node` itself for a leaf.
    #[inline]
    pub fn first_descendant(&self, node: usize) -> usize {
        node + 1 - self.size(node)
    }

    /// The line of the source file on which `node` starts, or 0 if it has none.
    #[inline]
    pub fn line(&self, node: usize) -> u32 {
        self.lines[node]
    }

    /// The children of `node`, from last to first.
    pub fn children_reversed(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        children_reversed(&self.sizes, node)
    }

    /// Walks the subtree of `node` in document order.
    pub fn walk(&self, node: usize) -> impl Iterator<Item = Visit> + '_ {
        let mut pending = vec![Visit::Open(node)];
        std::iter::from_fn(move || {
            let visit = pending.pop()?;
            if let Visit::Open(node) = visit {
                pending.push(Visit::Close(node));
                pending.extend(self.children_reversed(node).map(Visit::Open));
            }
            Some(visit)
        })
    }
}

/// The children of `node`, from last to first, given the `sizes` of all subtrees in postorder.
pub fn children_reversed(sizes: &[u32], node: usize) -> impl Iterator<Item = usize> + '_ {
    let first = node + 1 - sizes[node] as usize;
    let mut end = node;
    std::iter::from_fn(move || {
        let child = (end > first).then(|| end - 1)?;
        end -= sizes[child] as usize;
        Some(child)
    })
}

/// Trees are equal in shape and labels, wherever they came from.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.sizes == other.sizes && self.labels == other.labels
    }
}

impl Eq for Tree {}

/// A tree as a command receives it.
#[derive(Clone, Debug)]
pub struct NamedTree {
    /// Its file, with `:N` after it where the file holds several.
    pub name: String,
    /// The class that its file gives it, if any.
    pub class: Option<Label>,
    /// The tree.
    pub tree: Tree,
}

/// Builds trees from their nodes in document order.
#[derive(Debug, Default)]
pub struct TreeBuilder {
    open: Vec<OpenNode>,
    labels: Vec<Label>,
    sizes: Vec<u32>,
    lines: Vec<u32>,
    texts: Vec<u32>,
}

#[derive(Debug)]
struct OpenNode {
    label: Label,
    line: u32,
    first_descendant: usize,
}

impl TreeBuilder {
    /// Starts a node, on source line `line` (0 for none).
    #[inline]
    pub fn open(&mut self, label: Label, line: u32) {
        self.open.push(OpenNode { label, line, first_descendant: self.labels.len() });
    }

    /// Ends the innermost open node. Ending a root gives its tree and leaves the builder empty.
    #[inline]
    pub fn close(&mut self) -> Option<Tree> {
        let node = self.open.pop()?;
        self.labels.push(node.label);
        self.lines.push(node.line);
        self.sizes.push((self.labels.len() - node.first_descendant) as u32);
        self.open.is_empty().then(|| Tree {
            labels: taken(&mut self.labels),
            sizes: taken(&mut self.sizes),
            lines: taken(&mut self.lines),
            texts: (!self.texts.is_empty()).then(|| taken(&mut self.texts).into()),
        })
    }
}

/// The content of `buffer`. A small one is copied, so that the next tree need not grow it again.
fn taken<T>(buffer: &mut Vec<T>) -> Vec<T> {
    if buffer.len() >= 1 << 14 {
        return std::mem::take(buffer);
    }
    let mut content = Vec::with_capacity(buffer.len());
    content.append(buffer);
    content
}
