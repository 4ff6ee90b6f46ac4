//! What the edit recurrences need to know of a tree, worked out once.

use std::hash::{Hash, Hasher};

use dtdsim_core::tree::{Tree, children_reversed};
use rustc_hash::FxHasher;

/// A tree's distinct subtrees and its keyroots.
///
/// Equal subtrees share a *class*. A *keyroot* is the root or a node with a left sibling: the
/// top of a leftmost path, for which Zhang and Shasha's algorithm fills one table.
#[derive(Clone, Debug)]
pub struct Index {
    classes: Vec<u32>,
    keyroots: Vec<u32>,
}

impl Index {
    /// Indexes `tree`.
    pub fn new(tree: &Tree) -> Self {
        let classes = subtree_classes(tree.labels(), tree.sizes());
        let keyroots = distinct_keyroots(tree.sizes(), &classes);
        Self { classes, keyroots }
    }

    /// Each node's class. Classes are numbered from 0 in order of first appearance.
    pub fn classes(&self) -> &[u32] {
        &self.classes
    }

    /// The keyroots in postorder, but for those whose class lies on an earlier one's path.
    ///
    /// So each node under a keyroot is on its leftmost path, or has its class on an earlier path.
    pub fn keyroots(&self) -> &[u32] {
        &self.keyroots
    }
}

/// Numbers the distinct subtrees of a forest that is given in postorder.
pub(super) fn subtree_classes<L: Hash + Eq>(labels: &[L], sizes: &[u32]) -> Vec<u32> {
    const FREE: u32 = u32::MAX;
    // The first node of each class, by open addressing. Half of the slots stay free.
    let mut firsts = vec![FREE; (2 * sizes.len()).next_power_of_two()];
    let (mut classes, mut count) = (Vec::<u32>::with_capacity(sizes.len()), 0);
    for (node, label) in labels.iter().enumerate() {
        let children = |node| children_reversed(sizes, node).map(|child| classes[child]);
        let mut hasher = FxHasher::default();
        label.hash(&mut hasher);
        children(node).for_each(|class| hasher.write_u32(class + 1));
        let is_like = |other: usize| {
            labels[other] == *label && sizes[other] == sizes[node] && children(other).eq(children(node))
        };
        let mut slot = hasher.finish() as usize & (firsts.len() - 1);
        while firsts[slot] != FREE && !is_like(firsts[slot] as usize) {
            slot = (slot + 1) & (firsts.len() - 1);
        }
        if firsts[slot] == FREE {
            firsts[slot] = node as u32;
            classes.push(count);
            count += 1;
        } else {
            classes.push(classes[firsts[slot] as usize]);
        }
    }
    classes
}

/// See [`Index::keyroots`].
pub(super) fn distinct_keyroots(sizes: &[u32], classes: &[u32]) -> Vec<u32> {
    // A class is covered from the top of the first path to end that has it.
    let tops = path_tops(sizes);
    let top_of = |node: usize| tops[node + 1 - sizes[node] as usize];
    let mut first_tops = vec![u32::MAX; sizes.len()];
    for (node, &class) in classes.iter().enumerate() {
        first_tops[class as usize] = first_tops[class as usize].min(top_of(node));
    }
    // Writing every node saves a branch that is hard to predict.
    let (mut keyroots, mut count) = (vec![0; sizes.len()], 0);
    for (node, &class) in (0..).zip(classes) {
        keyroots[count] = node;
        count += usize::from((first_tops[class as usize] == node) & (top_of(node as usize) == node));
    }
    keyroots.truncate(count);
    keyroots
}

/// For each leaf, the top of the leftmost path that ends in it. Other entries are 0.
pub(crate) fn path_tops(sizes: &[u32]) -> Vec<u32> {
    let mut tops = vec![0; sizes.len()];
    for (node, &size) in (0..).zip(sizes) {
        tops[(node + 1 - size) as usize] = node;
    }
    tops
}
