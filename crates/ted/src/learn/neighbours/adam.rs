//! Gradient descent by Kingma and Ba's Adam.

use nalgebra::DMatrix;

/// How long it remembers the gradient, and its square.
const MEMORY: [f64; 2] = [0.9, 0.99];

/// The memory of a matrix's gradients.
pub(super) struct Adam {
    mean: DMatrix<f64>,
    mean_square: DMatrix<f64>,
    steps: i32,
}

impl Adam {
    pub fn new(values: &DMatrix<f64>) -> Self {
        Self { mean: values.map(|_| 0.0), mean_square: values.map(|_| 0.0), steps: 0 }
    }

    /// Moves each of `values` up to about `rate` against its slope.
    pub fn descend(&mut self, values: &mut DMatrix<f64>, slopes: &DMatrix<f64>, rate: f64) {
        self.mean.zip_apply(slopes, |mean, slope| *mean += (1.0 - MEMORY[0]) * (slope - *mean));
        self.mean_square
            .zip_apply(slopes, |mean, slope| *mean += (1.0 - MEMORY[1]) * (slope * slope - *mean));
        self.steps += 1;
        let [of_mean, of_square] = MEMORY.map(|memory| 1.0 - memory.powi(self.steps));
        values.zip_zip_apply(&self.mean, &self.mean_square, |value, mean, square| {
            *value -= rate * (mean / of_mean) / ((square / of_square).sqrt() + 1e-12);
        });
    }
}
