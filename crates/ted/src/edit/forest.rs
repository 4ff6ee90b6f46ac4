//! Trees as the kernels take them: numbered labels and subtree sizes, in postorder.

use std::ops::Range;

use dtdsim_core::tree::children_reversed;
use smallvec::{SmallVec, smallvec};

/// A label's number within one [`Engine`](super::Engine).
pub(super) type LabelId = u32;

/// One tree, or several end to end.
#[derive(Clone, Debug, Default)]
pub(super) struct Forest {
    pub labels: Vec<LabelId>,
    pub sizes: Vec<u32>,
}

impl Forest {
    pub fn joined<'a>(trees: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut forest = Self::default();
        for tree in trees {
            forest.labels.extend(&tree.labels);
            forest.sizes.extend(&tree.sizes);
        }
        forest
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn size(&self, node: usize) -> usize {
        self.sizes[node] as usize
    }

    /// The leftmost leaf under `node`.
    pub fn first(&self, node: usize) -> usize {
        node + 1 - self.size(node)
    }

    /// The nodes below `node`.
    pub fn descendants(&self, node: usize) -> Range<usize> {
        self.first(node)..node
    }

    pub fn children_reversed(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        children_reversed(&self.sizes, node)
    }

    /// The roots, from last to first.
    pub fn roots_reversed(&self) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.len().checked_sub(1), |&root| self.first(root).checked_sub(1))
    }

    /// The mirror image, and where each node stands in it.
    pub fn mirrored(&self) -> (Self, Vec<u32>) {
        let mut places = vec![0; self.len()];
        let mut open_firsts: Vec<usize> = Vec::new();
        for node in (0..self.len()).rev() {
            while open_firsts.pop_if(|first| *first > node).is_some() {}
            // Mirrored postorder is preorder backwards, and preorder is first leaf plus depth.
            places[node] = (self.len() - 1 - self.first(node) - open_firsts.len()) as u32;
            open_firsts.push(self.first(node));
        }
        (Self { labels: scattered(&self.labels, &places), sizes: scattered(&self.sizes, &places) }, places)
    }

    /// The sizes of all keyroots added up, as the tree stands and mirrored: its share of the
    /// cells that leftmost or rightmost paths would fill.
    pub fn spans(&self) -> [u64; 2] {
        let mut spans = [0; 2];
        let mut tallest: SmallVec<[u32; 64]> = smallvec![0; self.len()];
        for (node, &size) in self.sizes.iter().enumerate() {
            // A path's top stands for the whole path, so each node takes over from one child.
            let first_child = std::mem::replace(&mut tallest[self.first(node)], size);
            let last_child = if size > 1 { self.sizes[node - 1] } else { 0 };
            spans[0] += u64::from(size - first_child);
            spans[1] += u64::from(size - last_child);
        }
        spans
    }
}

/// `values`, each moved to its place.
pub(super) fn scattered(values: &[u32], places: &[u32]) -> Vec<u32> {
    let mut moved = vec![0; values.len()];
    values.iter().zip(places).for_each(|(&value, &place)| moved[place as usize] = value);
    moved
}
