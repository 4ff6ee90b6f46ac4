//! The two steps of expectation-maximisation.

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::alphabet::NO_NODE;
use super::kernel::{Pair, Weights, Workspace};
use super::model::{Model, Objective};

/// How many pairs' counts are held at once, before they are added up in a fixed order.
const BATCH: usize = 512;

/// The log-likelihood of `pairs`, and the expected count of each operation in them.
pub(super) fn expect(
    model: &Model,
    pairs: &[Pair],
    workspace: &Workspace,
    diagnostics: &Diagnostics,
) -> Result<(f64, DMatrix<f64>)> {
    let weights = Weights::new(&model.table, model.settings.shape_weight);
    let meter = diagnostics.progress("training", pairs.len() as u64);
    let (mut log_likelihood, mut counts) = (0.0, model.table.map(|_| 0.0));
    for batch in pairs.chunks(BATCH) {
        let expect = |&pair| workspace.expectation(pair, &weights).inspect(|_| meter.advance(1));
        for expectation in batch.par_iter().with_max_len(1).map(expect).collect::<Vec<_>>() {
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
