//! A forest in both directions, with its repeated subtrees found.

use crate::edit::forest::{Forest, scattered};
use crate::edit::index::{distinct_keyroots, path_tops, subtree_classes};

/// A direction of reading: 0 as the tree stands, 1 mirrored.
pub type Direction = usize;

/// The class of every leaf. Leaves have no children, so no table tells them apart.
pub const LEAF: u32 = 0;

/// A forest read in one direction.
#[derive(Debug)]
pub struct Reading {
    pub forest: Forest,
    /// Equal subtrees share a class, which is the same in both directions.
    pub classes: Vec<u32>,
    /// Where each node stands in the other direction.
    pub across: Vec<u32>,
    /// The runs of nodes, each as its first and its length, that need columns of their own:
    /// every whole tree, last first, and then the descendants of each distinct keyroot.
    pub segments: Vec<(u32, u32)>,
}

impl Reading {
    fn new(forest: Forest, classes: Vec<u32>, across: Vec<u32>) -> Self {
        let roots: Vec<usize> = forest.roots_reversed().collect();
        let mut segments: Vec<_> =
            roots.iter().map(|&root| (forest.first(root) as u32, forest.sizes[root])).collect();
        let keyroots = distinct_keyroots(&forest.sizes, &classes).into_iter().map(|keyroot| keyroot as usize);
        let inner = keyroots
            .filter(|&node| forest.size(node) > 1 && roots.binary_search_by(|root| node.cmp(root)).is_err());
        segments.extend(inner.map(|node| (forest.first(node) as u32, forest.sizes[node] - 1)));
        Self { forest, classes, across, segments }
    }

    /// A single tree as it stands, with no search for repeats: each inner node is a class of its own.
    pub fn plain(tree: &Forest) -> Self {
        let class = |(node, &size): (u32, &u32)| if size > 1 { node } else { LEAF };
        let classes = (0..).zip(&tree.sizes).map(class).collect();
        let mut segments = vec![(0, tree.len() as u32)];
        let paths = (0..).zip(path_tops(&tree.sizes)).skip(1).filter(|&(leaf, top)| top > leaf);
        segments.extend(paths.map(|(leaf, top)| (leaf, top - leaf)));
        Self { forest: tree.clone(), classes, across: Vec::new(), segments }
    }

    pub fn columns(&self) -> usize {
        self.segments.iter().map(|&(_, len)| len as usize).sum()
    }
}

#[derive(Debug)]
pub struct Indexed {
    pub readings: [Reading; 2],
    pub class_count: usize,
}

impl Indexed {
    pub fn new(forest: Forest) -> Self {
        let mut classes = subtree_classes(&forest.labels, &forest.sizes);
        let mut renumbered = vec![LEAF; forest.len()];
        let mut class_count = 1;
        for (class, &size) in classes.iter_mut().zip(&forest.sizes) {
            let new = &mut renumbered[*class as usize];
            if size > 1 && *new == LEAF {
                *new = class_count;
                class_count += 1;
            }
            *class = *new;
        }
        let (mirrored, there) = forest.mirrored();
        let back = scattered(&(0..forest.len() as u32).collect::<Vec<_>>(), &there);
        let mirrored = Reading::new(mirrored, scattered(&classes, &there), back);
        Self { readings: [Reading::new(forest, classes, there), mirrored], class_count: class_count as usize }
    }

    pub fn len(&self) -> usize {
        self.readings[0].forest.len()
    }

    /// Where `node` of the forest as it stands is found in `direction`.
    pub fn place(&self, node: usize, direction: Direction) -> usize {
        if direction == 0 { node } else { self.readings[0].across[node] as usize }
    }
}
