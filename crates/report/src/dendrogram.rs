//! Average-linkage clustering.

use std::fmt::Write;

use dtdsim_core::Result;
use dtdsim_corpus::solve::Wide;

use super::{Matrix, Value};

/// A binary tree over the rows of a square matrix.
///
/// Nodes are numbered with the rows first, and then each merge after the two nodes that it joins.
pub struct Dendrogram {
    pub(super) leaves: usize,
    pub(super) merges: Vec<Merge>,
    /// The distance that a height of 1 stands for, so that distances below `f64` keep their shape.
    pub(super) unit: Wide,
}

pub(super) struct Merge {
    /// The one with the earlier row comes first, so the order of the inputs survives where it can.
    pub children: [usize; 2],
    pub height: f64,
}

/// A point on a walk round the tree.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Leaf(usize),
    Open,
    Between,
    Close(usize),
}

impl Dendrogram {
    /// Clusters the rows of a square matrix.
    pub fn new<V: Value>(matrix: &Matrix<V>) -> Result<Self> {
        let leaves = matrix.rows.len();
        let distances = || (0..leaves).flat_map(|a| (a + 1..leaves).map(move |b| matrix.distance(a, b)));
        let (mut condensed, mut greatest) = (Vec::with_capacity(leaves * leaves / 2), Wide::ZERO);
        for distance in distances() {
            let distance = distance?;
            condensed.push(distance.to_f64());
            greatest = if distance > greatest { distance } else { greatest };
        }
        let unit = if greatest > Wide::ZERO && greatest < 1e-100.into() { greatest } else { Wide::ONE };
        if unit != Wide::ONE {
            condensed = distances().map(|distance| Ok((distance? / unit).to_f64())).collect::<Result<_>>()?;
        }

        let mut first_rows: Vec<_> = (0..leaves).collect();
        let merge = |step: &kodama::Step<f64>| {
            let mut children = [step.cluster1, step.cluster2];
            children.sort_by_key(|&child| first_rows[child]);
            first_rows.push(first_rows[children[0]]);
            Merge { children, height: step.dissimilarity }
        };
        let merges = kodama::linkage(&mut condensed, leaves, kodama::Method::Average)
            .steps()
            .iter()
            .map(merge)
            .collect();
        Ok(Self { leaves, merges, unit })
    }

    /// The rows, from the first leaf to the last.
    pub fn order(&self) -> Vec<usize> {
        self.walk().filter_map(|stop| if let Stop::Leaf(row) = stop { Some(row) } else { None }).collect()
    }

    /// The branches as an SVG path. `x` takes a share of the greatest height, and `y` a position in the order.
    pub(super) fn path(&self, x: impl Fn(f64) -> f64, y: impl Fn(usize) -> f64) -> String {
        let tallest = self.merges.last().map_or(0.0, |merge| merge.height).max(f64::MIN_POSITIVE);
        let x = |height: f64| x((height / tallest).max(0.0));
        let (mut levels, mut path) = (vec![0.0; self.leaves], String::new());
        self.order().into_iter().enumerate().for_each(|(position, row)| levels[row] = y(position));
        for merge in &self.merges {
            let [(x1, y1), (x2, y2)] = merge.children.map(|child| (x(self.height(child)), levels[child]));
            _ = write!(path, "M{x1:.1} {y1:.2}H{:.1}V{y2:.2}H{x2:.1}", x(merge.height));
            levels.push((y1 + y2) / 2.0);
        }
        path
    }

    pub(super) fn height(&self, node: usize) -> f64 {
        node.checked_sub(self.leaves).map_or(0.0, |merge| self.merges[merge].height)
    }

    pub(super) fn walk(&self) -> impl Iterator<Item = Stop> {
        // A `Leaf` on the stack is any node not yet opened.
        let mut stack = Vec::from_iter((self.leaves + self.merges.len()).checked_sub(1).map(Stop::Leaf));
        std::iter::from_fn(move || match stack.pop()? {
            Stop::Leaf(node) if node >= self.leaves => {
                let [first, second] = self.merges[node - self.leaves].children;
                stack.extend([Stop::Close(node), Stop::Leaf(second), Stop::Between, Stop::Leaf(first)]);
                Some(Stop::Open)
            }
            stop => Some(stop),
        })
    }
}
