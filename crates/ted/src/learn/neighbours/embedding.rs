//! Edit costs as squared distances between points: one for each label, and one for no node.
//!
//! Whatever training does to the points, costs stay symmetric and never negative, keeping a label
//! stays free, and what is learned about two labels carries over to the labels near them.

use nalgebra::{DMatrix, DVector};

use super::adam::Adam;
use crate::learn::alphabet::NO_NODE;

/// The mean cost of deleting a node, which is held fixed. It is high enough that the sum over all
/// scripts is ruled by the best ones.
pub const UNIT: f64 = 8.0;

/// The points, and Adam's memory of their gradients.
pub(super) struct Embedding {
    /// A row for each code.
    points: DMatrix<f64>,
    /// Each code's share of all nodes.
    frequencies: DVector<f64>,
    adam: Adam,
}

impl Embedding {
    /// The points that come nearest to the symmetric `costs`, but for scale: classical scaling.
    pub fn new(costs: &DMatrix<f64>, frequencies: DVector<f64>) -> Self {
        let product = |a, b, cost| (costs[(a, NO_NODE)] + costs[(NO_NODE, b)] - cost) / 2.0;
        let mut root = costs.map_with_location(product).symmetric_eigen();
        root.eigenvalues.apply(|value| *value = f64::max(*value, 0.0).sqrt());
        // The symmetric root, in which an arbitrary choice of eigenvectors leaves no trace.
        let points = root.recompose();
        let mut embedding = Self { adam: Adam::new(&points), points, frequencies };
        embedding.rescale();
        embedding
    }

    /// The cost of each operation, by source and target code.
    pub fn costs(&self) -> DMatrix<f64> {
        UNIT * squared_distances(&(&self.points * self.points.transpose()))
    }

    /// Moves each point up to about `rate` against the `gradient` of a loss by the costs.
    pub fn descend(&mut self, gradient: &DMatrix<f64>, rate: f64) {
        let pulls = gradient + gradient.transpose();
        let slopes = (DMatrix::from_diagonal(&pulls.column_sum()) - pulls) * &self.points;
        let rate_per_axis = rate / (self.points.ncols() as f64).sqrt();
        self.adam.descend(&mut self.points, &slopes, rate_per_axis);
        self.rescale();
    }

    fn rescale(&mut self) {
        let origin = self.points.row(NO_NODE);
        let squares = self.points.row_iter().map(|point| (point - origin).norm_squared());
        let mean: f64 = squares.zip(&self.frequencies).map(|(square, share)| square * share).sum();
        self.points /= mean.sqrt().max(f64::MIN_POSITIVE);
    }
}

/// Between points with these inner `products`.
pub(super) fn squared_distances(products: &DMatrix<f64>) -> DMatrix<f64> {
    let square = |a, b| products[(a, a)] + products[(b, b)] - (products[(a, b)] + products[(b, a)]);
    products.map_with_location(|a, b, _| square(a, b).max(0.0))
}
