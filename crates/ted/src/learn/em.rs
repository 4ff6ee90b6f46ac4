//! The two steps of expectation-maximisation.

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::alphabet::NO_NODE;
use super::corridor::{Anchor, Corridor};
use super::kernel::{Expectation, Pair, Weights, Workspace};
use super::model::{Model, Objective};
use super::train::Training;
use crate::edit::Ops;

/// How many pairs' counts are held at once, before they are added up in a fixed order.
const BATCH: usize = 512;

/// A pair to learn from, and the way in which its scripts are summed.
pub(super) struct Example<'a> {
    pub pair: Pair<'a>,
    trees: [&'a NamedTree; 2],
    corridor: Option<Box<Corridor<'a>>>,
}

impl<'a> Example<'a> {
    pub fn new(trees: [&'a NamedTree; 2], pair: Pair<'a>, anchors: &[Anchor], training: &Training) -> Self {
        let [a, b] = trees.map(|named| &named.tree);
        let has_corridor = training.settings.ops == Ops::Node
            && (!anchors.is_empty() || (Corridor::suits(pair) && !training.is_full));
        let corridor = has_corridor.then(|| Corridor::new([a, b], pair, anchors, training.is_full).into());
        Self { pair, trees, corridor }
    }

    /// Refuses a pair that is already known to be too large, before any time is spent on the others.
    pub fn check(&self, workspace: &Workspace) -> Result<()> {
        if self.corridor.is_some() { Ok(()) } else { self.named(workspace.claim(self.pair, true).map(drop)) }
    }

    /// Whether its last pass left out no probability to speak of.
    pub fn is_safe(&self) -> bool {
        self.corridor.as_ref().is_none_or(|corridor| corridor.is_safe())
    }

    fn expectation(&mut self, weights: &Weights, workspace: &Workspace) -> Result<Expectation<'a>> {
        let in_corridor =
            self.corridor.as_mut().map_or(Ok(None), |corridor| corridor.expectation(weights, workspace));
        if matches!(in_corridor, Ok(None)) {
            self.corridor = None;
        }
        self.named(in_corridor.transpose().unwrap_or_else(|| workspace.expectation(self.pair, weights)))
    }

    fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_file(format!("{} and {}", self.trees[0].name, self.trees[1].name)))
    }
}

/// The log-likelihood of `examples`, and the expected count of each operation in them.
pub(super) fn expect(
    model: &Model,
    examples: &mut [Example],
    workspace: &Workspace,
    diagnostics: &Diagnostics,
) -> Result<(f64, DMatrix<f64>)> {
    let weights = Weights::new(&model.table, model.settings.shape_weight);
    let meter = diagnostics.progress("training", examples.len() as u64);
    let (mut log_likelihood, mut counts) = (0.0, model.table.map(|_| 0.0));
    for batch in examples.chunks_mut(BATCH) {
        let expectations = batch
            .par_iter_mut()
            .with_max_len(1)
            .map(|example| example.expectation(&weights, workspace).inspect(|_| meter.advance(1)));
        for expectation in expectations.collect::<Vec<_>>() {
            let expectation = expectation?;
            log_likelihood += expectation.ln_probability;
            expectation.add_to(&mut counts, 1.0);
        }
    }
    Ok((log_likelihood, counts))
}

/// The likeliest table for these counts: Algorithm 4, or Oncina and Sebban's conditional form.
pub(super) fn maximise(counts: DMatrix<f64>, objective: Objective) -> DMatrix<f64> {
    let total = counts.sum();
    let mut table = counts / total;
    if objective == Objective::Conditional {
        // Insertions keep their share. The rest is open in full to each label, and to the end.
        let rest = 1.0 - (table.row(NO_NODE).sum() - table[(NO_NODE, NO_NODE)]);
        table[(NO_NODE, NO_NODE)] = rest;
        for mut row in table.row_iter_mut().skip(1) {
            row *= rest / row.sum();
        }
    }
    table
}
