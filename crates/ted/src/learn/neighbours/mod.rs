//! Costs that are trained for nearest-neighbour accuracy.
//!
//! `-ln alpha` under the weights `exp(-cost)` is a soft minimum over scripts, and its gradient by the
//! costs is the expected counts. Each tree picks a neighbour with odds that fall with this distance,
//! and training raises the chance that it picks a *friend*: one of its own class.
//!
//! Held-out trees choose the first costs, the pass to stop at, and how neighbours vote.

mod adam;
mod embedding;
mod holdout;
mod leanings;
mod neighbourhood;
mod trainer;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use rand::SeedableRng;
use rand_pcg::Pcg64;

pub(super) use self::embedding::UNIT;
pub use self::holdout::Trial;
use self::holdout::{Holdout, Marks};
use self::trainer::{Origin, Trainer};
use super::classes::members;
use super::model::Model;
use super::train::{Progress, Start, Training};
use crate::edit::Costs;

/// Training stops after this many passes in a row that do clearly worse than the best on the held-out trees.
const PATIENCE: usize = 3;

pub(super) fn train(
    training: &Training,
    trees: &[NamedTree],
    diagnostics: &Diagnostics,
    mut watch: impl FnMut(Progress, &Model) -> Result<()>,
) -> Result<Model> {
    let classes = members(trees)?;
    if classes.len() < 2 {
        return Err(Error::usage(
            "the objective neighbours needs two classes; for one, use --objective joint",
        ));
    }
    let trainer = Trainer::new(training, trees, &classes, diagnostics)?;
    let mut random = Pcg64::seed_from_u64(training.seed);
    let all = Vec::from_iter(0..trees.len());
    let Some(holdout) = Holdout::draw(trees, &classes, &mut random, diagnostics) else {
        diagnostics.note(
            "there are too few trees to hold any out, so each pass's accuracy is on the training trees",
        );
        let mut run = trainer.start(Origin::AsAsked, &all, random)?;
        while let Some(progress) = run.pass()? {
            watch(progress, &run.model)?;
        }
        return Ok(run.model);
    };

    let unit_accuracy = holdout.plain_accuracy(trainer.engine(&Costs::default()))?;
    let mark = |model: &Model| holdout.mark(trainer.engine(&model.costs()?));
    let with_marks = |mut model: Model, origin, marks: Marks| {
        model.sharpness = Some(marks.sharpness);
        model.goes_by_spelling |= origin == Origin::Leanings;
        model.trial = Some(Trial { trees: holdout.held.len(), accuracy: marks.accuracy, unit_accuracy });
        model
    };

    let mut origin = Origin::AsAsked;
    let mut run = trainer.start(origin, &holdout.rest, random.clone())?;
    let mut best_marks = mark(&run.model)?;
    if matches!(training.start, Start::Identity) {
        let rival = trainer.start(Origin::Leanings, &holdout.rest, random.clone())?;
        let marks = mark(&rival.model)?;
        if marks.log_likelihood > best_marks.log_likelihood {
            (origin, run, best_marks) = (Origin::Leanings, rival, marks);
        }
    }
    let (mut best_pass, mut best) = (0, with_marks(run.model.clone(), origin, best_marks));
    let mut worse_in_a_row = 0;
    while worse_in_a_row < PATIENCE && run.pass()?.is_some() {
        let marks @ Marks { log_likelihood, accuracy, .. } = mark(&run.model)?;
        let is_worse = log_likelihood < best_marks.log_likelihood - best_marks.noise;
        worse_in_a_row = if is_worse { worse_in_a_row + 1 } else { 0 };
        // The last steps are the finest, so an earlier pass has to beat them by more than luck.
        if log_likelihood > best_marks.log_likelihood || (run.passes == training.passes && !is_worse) {
            (best_pass, best_marks, best) = (run.passes, marks, with_marks(run.model.clone(), origin, marks));
        }
        watch(Progress::Neighbours { pass: run.passes, log_likelihood, accuracy }, &best)?;
    }
    if !holdout.is_missed() {
        return Ok(best);
    }
    let mut run = trainer.start(origin, &all, random)?;
    while run.passes < best_pass && run.pass()?.is_some() {}
    Ok(with_marks(run.model, origin, best_marks))
}
