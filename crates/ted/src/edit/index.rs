//! What the edit recurrences need to know of a tree, worked out once.

use std::hash::Hash;

use dtdsim_core::tree::{Tree, children_reversed};
use rustc_hash::{FxBuildHasher, FxHashMap};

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
    // A subtree is spelt as its label and then its children's classes; a trie holds the spellings.
    const UNNUMBERED: u32 = u32::MAX;
    let mut by_label = FxHashMap::default();
    let mut by_child = FxHashMap::with_capacity_and_hasher(sizes.len().min(1 << 12), FxBuildHasher);
    let mut class_of_state = Vec::new();
    let mut classes: Vec<u32> = Vec::with_capacity(sizes.len());
    let mut count = 0;
    for (node, label) in labels.iter().enumerate() {
        let mut new_state = || {
            class_of_state.push(UNNUMBERED);
            class_of_state.len() as u32 - 1
        };
        let mut state = *by_label.entry(label).or_insert_with(&mut new_state);
        for child in children_reversed(sizes, node) {
            let key = u64::from(state) << 32 | u64::from(classes[child]);
            state = *by_child.entry(key).or_insert_with(&mut new_state);
        }
        let class = &mut class_of_state[state as usize];
        if *class == UNNUMBERED {
            *class = count;
            count += 1;
        }
        classes.push(*class);
    }
    classes
}

/// See [`Index::keyroots`].
pub(super) fn distinct_keyroots(sizes: &[u32], classes: &[u32]) -> Vec<u32> {
    let tops = path_tops(sizes);
    let mut is_covered = vec![false; sizes.len()];
    let mut keyroots = Vec::new();
    let mut first_children = vec![0; sizes.len()];
    let mut lowest_so_far: Vec<u32> = (0..sizes.len() as u32).collect();
    for (node, &size) in sizes.iter().enumerate() {
        let leaf = node + 1 - size as usize;
        first_children[node] = std::mem::replace(&mut lowest_so_far[leaf], node as u32);
        if tops[leaf] as usize == node && !is_covered[classes[node] as usize] {
            keyroots.push(node as u32);
            let below = |&on_path: &usize| (on_path != leaf).then(|| first_children[on_path] as usize);
            std::iter::successors(Some(node), below)
                .for_each(|on_path| is_covered[classes[on_path] as usize] = true);
        }
    }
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
