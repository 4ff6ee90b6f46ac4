//! Edit costs as distances between points: one for each label, and one for no node.
//!
//! Whatever training does to the points, the costs stay a metric, and what it learns about two
//! labels carries over to the labels near them.

use nalgebra::{DMatrix, DVector};

use super::alphabet::NO_NODE;

/// The points, and Adam's memory of their gradients.
pub(super) struct Embedding {
    /// A row for each code.
    points: DMatrix<f64>,
    /// Each code's share of all nodes.
    frequencies: DVector<f64>,
    /// The mean cost of deleting a node, which is held fixed.
    unit: f64,
    mean: DMatrix<f64>,
    mean_square: DMatrix<f64>,
    steps: i32,
}

impl Embedding {
    /// Points whose distances are as near as can be to the symmetric `costs`, by classical scaling.
    pub fn new(costs: &DMatrix<f64>, frequencies: DVector<f64>, unit: f64) -> Self {
        let square = |a, b| costs[(a, b)].powi(2);
        let products =
            costs.map_with_location(|a, b, _| (square(a, NO_NODE) + square(NO_NODE, b) - square(a, b)) / 2.0);
        let eigen = products.symmetric_eigen();
        let lengths = DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.max(0.0).sqrt()));
        // Turned back to the labels' own axes, so that an arbitrary choice of eigenvectors leaves no trace.
        let points = &eigen.eigenvectors * lengths * eigen.eigenvectors.transpose();
        let zeros = points.map(|_| 0.0);
        let mut embedding =
            Self { points, frequencies, unit, mean: zeros.clone(), mean_square: zeros, steps: 0 };
        embedding.rescale();
        embedding
    }

    fn distances(&self) -> DMatrix<f64> {
        let products = &self.points * self.points.transpose();
        let square = |a, b| products[(a, a)] + products[(b, b)] - (products[(a, b)] + products[(b, a)]);
        products.map_with_location(|a, b, _| square(a, b).max(0.0).sqrt())
    }

    /// The cost of each operation, by source and target code.
    pub fn costs(&self) -> DMatrix<f64> {
        self.distances() * self.unit
    }

    /// Moves the points about `rate` units against the `gradient` of a loss by the costs.
    pub fn descend(&mut self, gradient: &DMatrix<f64>, rate: f64) {
        const MEMORY: [f64; 2] = [0.9, 0.99];
        let pulls = (gradient + gradient.transpose())
            .zip_map(&self.distances(), |pull, length| pull / length.max(1e-3));
        let gradient = (DMatrix::from_diagonal(&pulls.column_sum()) - pulls) * &self.points;
        self.steps += 1;
        self.mean = &self.mean * MEMORY[0] + &gradient * (1.0 - MEMORY[0]);
        let n = gradient.nrows() as f64;
        let squares = gradient.map(|slope| slope * slope);
        self.mean_square = &self.mean_square * MEMORY[1] + squares * (1.0 - MEMORY[1]);
        let [of_mean, of_square] = MEMORY.map(|memory| 1.0 - memory.powi(self.steps));
        let rate = rate / n.sqrt();
        self.points -= self.mean.zip_map(&self.mean_square, |mean, square| {
            rate * (mean / of_mean) / ((square / of_square).sqrt() + 1e-12)
        });
        self.rescale();
    }

    fn rescale(&mut self) {
        let origin = self.points.row(NO_NODE);
        let lengths = self.points.row_iter().map(|point| (point - origin).norm());
        let mean: f64 = lengths.zip(&self.frequencies).map(|(length, share)| length * share).sum();
        self.points /= mean.max(f64::MIN_POSITIVE);
    }
}
