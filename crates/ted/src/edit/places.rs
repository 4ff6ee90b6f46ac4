//! Saying where a tree's nodes are.

use dtdsim_core::tree::Tree;
use rustc_hash::FxHashMap;

use super::Site;

/// The paths and lines of a tree's nodes.
#[derive(Debug)]
pub struct Places<'a> {
    tree: &'a Tree,
    parents: Vec<Option<usize>>,
    /// A node's number among its siblings of the same label, or 0 if it has none.
    numbers: Vec<u32>,
}

impl<'a> Places<'a> {
    /// Those of `tree`.
    pub fn new(tree: &'a Tree) -> Self {
        let mut parents = vec![None; tree.len()];
        for node in 0..tree.len() {
            tree.children_reversed(node).for_each(|child| parents[child] = Some(node));
        }
        Self { tree, numbers: sibling_numbers(tree, &parents), parents }
    }

    /// `node` and its ancestors, upwards.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    fn path(&self, node: usize) -> String {
        let step = |node: usize| match self.numbers[node] {
            0 => format!("/{}", self.tree.label(node)),
            number => format!("/{}[{number}]", self.tree.label(node)),
        };
        Vec::from_iter(self.ancestors(node)).into_iter().rev().map(step).collect()
    }

    /// Where `node` stands.
    pub fn site(&self, node: usize) -> Site {
        Site { label: Some(self.tree.label(node).clone()), path: self.path(node), line: self.tree.line(node) }
    }

    /// Where a node of the other tree would stand in this one: within `container`, after `last_kept`.
    pub fn vacancy(&self, container: Option<usize>, last_kept: usize) -> Site {
        let path = container.map_or_else(|| "/".into(), |container| self.path(container));
        Site { label: None, path, line: self.tree.line(last_kept) }
    }
}

/// See [`Places::numbers`].
fn sibling_numbers(tree: &Tree, parents: &[Option<usize>]) -> Vec<u32> {
    let mut numbers = vec![0; tree.len()];
    let mut elders = FxHashMap::default();
    for (node, parent) in parents.iter().enumerate() {
        if let Some(elder) = elders.insert((parent, tree.label(node)), node) {
            numbers[elder] = numbers[elder].max(1);
            numbers[node] = numbers[elder] + 1;
        }
    }
    numbers
}
