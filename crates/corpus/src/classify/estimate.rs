//! A collection's mean, pulled towards that of all collections unless they truly differ.
//!
//! This is a one-way random-effects model, fitted by moments for each choice. Markup that varies as
//! much within collections as between them gets nearly one mean for all, and so decides nothing.

use crate::usage::Moments;

/// So many imaginary documents vary within collections as much as the real ones do overall.
const SCEPTICISM: f64 = 2.0;
/// The most documents' worth that the overall mean counts for.
const STRONGEST_PULL: f64 = 10.0;
/// Log odds vary at least so much, though every document so far may have had the same.
const LEAST_VARIANCE: f64 = 0.02;
/// Of Student's t. Its heavy tails keep one odd rate from deciding alone.
const DEGREES_OF_FREEDOM: f64 = 4.0;

/// One value from each of a collection's documents.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    size: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    /// A 1 for each of `some` documents, and a 0 for the rest of `all`.
    pub fn of_share(some: u64, all: u64) -> Self {
        Self { size: all as f64, sum: some as f64, squares: some as f64 }
    }
}

impl From<Moments> for Sample {
    fn from(moments: Moments) -> Self {
        let (sum, squares) = moments.sums();
        Self { size: moments.documents.count() as f64, sum, squares }
    }
}

/// What the samples of all collections say together.
pub struct Estimate {
    overall_mean: f64,
    /// The variance within a collection.
    variance: f64,
    /// How many documents' worth the overall mean counts for.
    pull: f64,
}

/// The samples of all collections, summed.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    all: Sample,
    /// The squared deviations from each collection's own mean, and their degrees of freedom.
    deviations: f64,
    freedom: f64,
}

impl Totals {
    pub fn of(samples: impl Iterator<Item = Sample>) -> Self {
        let mut totals = Self::default();
        samples.for_each(|sample| totals.add(1.0, sample));
        totals
    }

    /// Puts `new` in place of one collection's `old` sample.
    pub fn replace(&mut self, old: Sample, new: Sample) {
        self.add(-1.0, old);
        self.add(1.0, new);
    }

    fn add(&mut self, sign: f64, Sample { size, sum, squares }: Sample) {
        if size > 0.0 {
            self.all.size += sign * size;
            self.all.sum += sign * sum;
            self.all.squares += sign * squares;
            self.deviations += sign * (squares - sum * sum / size);
            self.freedom += sign * (size - 1.0);
        }
    }

    /// For samples of 0s and 1s. No mean is then quite 0 or 1.
    pub fn estimate_shares(&self) -> Estimate {
        let share = (self.all.sum + 0.5) / (self.all.size + 1.0);
        self.estimate(share, share * (1.0 - share), 0.0)
    }

    /// For samples of log odds, not all empty.
    pub fn estimate_log_odds(&self) -> Estimate {
        let mean = self.all.sum / self.all.size;
        let variance = (self.all.squares / self.all.size - mean * mean).max(0.0);
        self.estimate(mean, variance + LEAST_VARIANCE, LEAST_VARIANCE)
    }

    fn estimate(&self, overall_mean: f64, overall_variance: f64, least_variance: f64) -> Estimate {
        let within =
            (self.deviations + SCEPTICISM * overall_variance) / (self.freedom + SCEPTICISM) + least_variance;
        let between = (overall_variance - within).max(within / STRONGEST_PULL);
        Estimate { overall_mean, variance: within, pull: within / between }
    }
}

impl Estimate {
    /// The mean of the collection that gave `sample`.
    pub fn mean(&self, sample: Sample) -> f64 {
        (sample.sum + self.pull * self.overall_mean) / (sample.size + self.pull)
    }

    /// The log density of `value` in that collection, less a constant that is the same for all.
    pub fn log_density(&self, sample: Sample, value: f64) -> f64 {
        let surprise = (value - self.mean(sample)).powi(2) / self.variance;
        -0.5 * (DEGREES_OF_FREEDOM + 1.0) * (1.0 + surprise / DEGREES_OF_FREEDOM).ln()
    }
}
