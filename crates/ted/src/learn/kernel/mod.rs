//! The probability of a pair of trees (Algorithm 1), and the expected count of each operation.
//!
//! A cell holds alpha for two forests, divided by the probability of deleting the one and
//! inserting the other. That leaves a single product in the recurrence:
//!
//! ```text
//! cell(F, G) = cell(F, G - root) + cell(F - root, G) + matched(a, b) * cell(F - a, G - b)
//! matched(a, b) = gain(a, b) * cell(children of a, children of b)
//! ```
//!
//! where `a` and `b` are the rightmost trees of `F` and `G`, and a cell with an empty forest is 1.
//! Unlike the classic distance, alpha changes when both trees are mirrored, so there is no choice of path.

mod layout;
mod panel;
mod row;
mod scaled;
mod tables;
mod weights;

use std::sync::Mutex;

use dtdsim_core::progress::Cancellation;
use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Result};
use fearless_simd::Level;
use nalgebra::DMatrix;

use super::alphabet::NO_NODE;
use crate::edit::Memory;
use tables::Tables;

pub use layout::Layout;
pub use scaled::Scaled;
pub use weights::{IMPOSSIBLE, Weights};

/// About a quarter of an hour of work.
const MOST_CELLS: usize = 1_000_000_000_000;

/// So little memory is taken without asking.
const FEW_BYTES: usize = 1 << 20;

/// A thread keeps this much for its next pair, which saves faulting the pages in again.
const KEPT_BYTES: usize = 256 << 20;

/// Two trees, the first to be edited into the second.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub x: &'a Layout,
    pub y: &'a Layout,
}

/// What the E step learns from one pair.
pub struct Expectation<'a> {
    pair: Pair<'a>,
    /// ln p(x, y), which is minus the distance of Definition 7.
    pub ln_probability: f64,
    /// By place in the labels of `x`, then of `y`.
    substitutions: DMatrix<f64>,
}

/// Scratch memory for each thread.
#[derive(Debug)]
pub struct Workspace {
    level: Level,
    pub memory: Memory,
    pub cancellation: Cancellation,
    tables: Vec<Mutex<Tables>>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::at_level(Level::new())
    }
}

impl Workspace {
    /// One that keeps to the instructions of `level`.
    pub fn at_level(level: Level) -> Self {
        let tables = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { level, memory: Memory::default(), cancellation: Cancellation::default(), tables }
    }

    /// One that keeps within `memory`, and whose work `cancellation` stops.
    pub fn new(memory: Option<u64>, cancellation: &Cancellation) -> Self {
        Self { memory: Memory::limited_to(memory), cancellation: cancellation.clone(), ..Self::default() }
    }

    /// Waits for the memory that a large pair needs, or refuses a pair that is too large.
    pub fn claim(&self, pair @ Pair { x, y }: Pair, with_counts: bool) -> Result<Option<impl Sized>> {
        if pair.cells() > MOST_CELLS {
            return Err(Error::limit(format!(
                "trees of {} and {} nodes are too large for a stochastic distance; \
                 compare their parts with --root, or thin them with --ignore",
                x.nodes, y.nodes
            )));
        }
        let bytes = Tables::bytes_needed(x, y, with_counts);
        (bytes > FEW_BYTES).then(|| self.memory.claim(bytes as u64)).transpose()
    }

    /// Runs `job` on tables that have been taken forward, with ln p(x, y).
    fn forward<T>(
        &self,
        pair: Pair,
        weights: &Weights,
        with_counts: bool,
        job: impl FnOnce(&mut Tables, f64) -> Result<T>,
    ) -> Result<T> {
        let (Pair { x, y }, _claim) = (pair, self.claim(pair, with_counts)?);
        let mut tables = lock(&self.tables[rayon::current_thread_index().unwrap_or(0) % self.tables.len()]);
        let ln_probability =
            tables.forward(self.level, x, y, weights, &self.cancellation)? + weights.ln_replacement(x, y);
        let result = job(&mut tables, ln_probability);
        if Tables::bytes_needed(x, y, with_counts) > KEPT_BYTES {
            *tables = Tables::default();
        }
        result
    }

    /// ln p(x, y).
    pub fn ln_probability(&self, pair: Pair, weights: &Weights) -> Result<f64> {
        self.forward(pair, weights, false, |_, ln_probability| Ok(ln_probability))
    }

    /// The expected counts `delta(op) * d(ln alpha) / d(delta(op))`, in place of Algorithm 3.
    pub fn expectation<'a>(&self, pair: Pair<'a>, weights: &Weights) -> Result<Expectation<'a>> {
        self.forward(pair, weights, true, |tables, ln_probability| {
            let uses = tables.backward(self.level, pair.x, pair.y, &self.cancellation)?;
            Ok(Expectation { pair, ln_probability, substitutions: pair.by_label(uses) })
        })
    }
}

impl Pair<'_> {
    /// The cells of all its tables.
    pub fn cells(self) -> usize {
        self.x.steps.len() * self.y.steps.len()
    }

    /// Adds up the `uses` of each pair of subtrees by the labels of their roots.
    fn by_label(self, uses: &[f64]) -> DMatrix<f64> {
        let Self { x, y } = self;
        let mut substitutions = DMatrix::zeros(x.labels.len(), y.labels.len());
        for (a, uses) in x.subtrees.iter().zip(uses.chunks(y.subtrees.len())) {
            for (b, &uses) in y.subtrees.iter().zip(uses) {
                if let Some((from, to)) = a.label.zip(b.label) {
                    substitutions[(from as usize, to as usize)] += uses;
                }
            }
        }
        substitutions
    }
}

impl<'a> Expectation<'a> {
    pub fn new(pair: Pair<'a>, ln_probability: f64, substitutions: DMatrix<f64>) -> Self {
        Self { pair, ln_probability, substitutions }
    }

    /// Adds `times` the counts to a table by source and target code.
    pub fn add_to(&self, counts: &mut DMatrix<f64>, times: f64) {
        let Pair { x, y } = self.pair;
        // A node that is not substituted is deleted or inserted.
        for (b, column) in y.labels.iter().zip(self.substitutions.column_iter()) {
            x.labels.iter().zip(&column).for_each(|(a, count)| counts[(a.code, b.code)] += times * count);
            counts[(NO_NODE, b.code)] += times * (b.nodes - column.sum()).max(0.0);
        }
        for (a, substituted) in x.labels.iter().zip(&self.substitutions.column_sum()) {
            counts[(a.code, NO_NODE)] += times * (a.nodes - substituted).max(0.0);
        }
        counts[(NO_NODE, NO_NODE)] += times;
    }
}
