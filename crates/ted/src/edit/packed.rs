//! Lists of pairs that come packed, so that small trees need no preparation.

use std::ops::Range;

use dtdsim_core::tree::{PackedTree, PackedTrees};
use dtdsim_core::{Error, Result};
use rayon::prelude::*;

use super::forest::{Forest, LabelId};
use super::gains::{Gains, STRANGERS};
use super::subject::Subject;
use super::{Costs, Engine, Observer, Ops, tiny};

/// A thread takes this many pairs at once.
const PAIRS_PER_JOB: usize = 256;

impl Engine {
    /// An engine for [`Engine::packed_distances`] on `trees`, and for nothing else.
    #[doc(hidden)]
    pub fn for_packed(trees: &PackedTrees, costs: &Costs, ops: Ops) -> Self {
        let ids = trees.labels().iter().zip(label_id(0)..).collect();
        // Only the dearest tree sets the unit, and with no cost listed that is a largest one.
        let most_nodes = trees.iter().map(|tree| tree.sizes.len()).max().filter(|_| costs.listed.is_empty());
        let dearest = trees.iter().filter(|tree| most_nodes.is_none_or(|most| tree.sizes.len() == most));
        Self::of_forests(Vec::new(), Gains::new(costs, &ids, dearest.map(label_ids)), ops)
    }

    /// For each of `rows`, the distance from tree `2 * row` to the next; NaN if it does not fit in memory.
    #[doc(hidden)]
    pub fn packed_distances(
        mut self,
        trees: &PackedTrees,
        rows: Range<usize>,
        observer: &impl Observer,
    ) -> Result<Vec<f64>> {
        let mut distances = vec![f64::NAN; rows.len()];
        if self.ops == Ops::Node {
            distances.par_chunks_mut(PAIRS_PER_JOB).enumerate().for_each(|(job, distances)| {
                self.fill_in_tiny(trees, rows.start + job * PAIRS_PER_JOB, distances);
            });
        }
        let left_over = Vec::from_iter(rows.clone().filter(|row| distances[row - rows.start].is_nan()));
        observer.advanced(rows.len() - left_over.len());

        let places = Vec::from_iter(left_over.iter().flat_map(|row| [2 * row, 2 * row + 1]));
        let forest =
            |tree: PackedTree| Forest { labels: label_ids(tree).collect(), sizes: tree.sizes.into() };
        self.trees =
            places.iter().map(|&place| Subject::new(forest(trees.tree(place)), &self.gains[0])).collect();
        let pairs = Vec::from_iter((0..left_over.len()).map(|pair| (2 * pair, 2 * pair + 1)));
        let found = self.distances(&pairs, &Renumbered { observer, places: &places });
        for (row, distance) in left_over.into_iter().zip(found) {
            distances[row - rows.start] = distance;
        }
        self.cancellation.check().map(|()| distances)
    }

    /// Fills in the `distances` of the rows from `first_row` on, where their trees are tiny.
    fn fill_in_tiny(&self, trees: &PackedTrees, first_row: usize, distances: &mut [f64]) {
        let (gains, mut solver) = (&self.gains[0], tiny::Solver::new(&self.gains[0], self.kernels));
        let mut labels = [[0; tiny::NODES]; 2];
        for (row, distance) in (first_row..).zip(distances) {
            let [a, b] = [trees.tree(2 * row), trees.tree(2 * row + 1)];
            if a.sizes.len().max(b.sizes.len()) > tiny::NODES {
                continue;
            }
            let [from, to] = &mut labels;
            let (from, to) = (&mut from[..a.sizes.len()], &mut to[..b.sizes.len()]);
            from.iter_mut().zip(label_ids(a)).for_each(|(label, id)| *label = id);
            to.iter_mut().zip(label_ids(b)).for_each(|(label, id)| *label = id);
            if let Some(gain) = solver.solve([from, to], [a.sizes, b.sizes]) {
                let replacing = gains.replacing(from, to);
                *distance = self.value_out_of(replacing, replacing - gain);
            }
        }
    }
}

fn label_id(number: u32) -> LabelId {
    number + STRANGERS.len() as LabelId
}

fn label_ids(tree: PackedTree<'_>) -> impl Iterator<Item = LabelId> {
    tree.numbers.iter().copied().map(label_id)
}

/// Names trees to `observer` by their `places` among the packed ones.
struct Renumbered<'a, O> {
    observer: &'a O,
    places: &'a [usize],
}

impl<O: Observer> Observer for Renumbered<'_, O> {
    fn advanced(&self, pairs: usize) {
        self.observer.advanced(pairs);
    }

    fn failed(&self, a: usize, b: usize, error: Error) {
        self.observer.failed(self.places[a], self.places[b], error);
    }
}
