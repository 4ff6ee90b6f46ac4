//! First costs for classes: labels are close if they are spelt alike and lean towards the same classes.
//!
//! A label that occurs twice cannot learn a cost against each of a thousand others. Its trigrams, though,
//! occur often. So a logistic regression tells the classes from labels and their trigrams, and a label's
//! *leaning* is what it adds to each class's log odds there.

use dtdsim_core::progress::Cancellation;
use dtdsim_core::{Label, Result};
use nalgebra::{DMatrix, DVector};

use super::adam::Adam;
use super::embedding::squared_distances;
use crate::learn::alphabet::NO_NODE;
use crate::learn::kernel::Layout;
use crate::learn::spelling::Spellings;

/// How much a difference in leaning counts, beside one in spelling. Anything from 0.3 to 1.2 does about as well.
const LEANING_WEIGHT: f64 = 0.6;
/// The regression's penalty on the squares of its weights.
const PENALTY: f64 = 0.5;
const STEPS: usize = 100;
/// The length of the first step. It falls to 0.
const RATE: f64 = 0.1;

/// The costs among no node and `labels`, from `examples`: trees, each with the number of its class.
pub(super) fn costs(
    labels: &[Label],
    examples: &[(&Layout, usize)],
    cancellation: &Cancellation,
) -> Result<DMatrix<f64>> {
    let spellings = Spellings::new(labels);
    let leanings = LEANING_WEIGHT
        * Regression { spellings: &spellings, labels: labels.len() }.fit(examples, cancellation)?;
    let mut products = leanings.tr_mul(&leanings);
    for (code, label) in (1..).zip(labels) {
        let likeness = DVector::from_vec(spellings.likeness(label));
        products
            .view_mut((1, code), (labels.len(), 1))
            .zip_apply(&likeness, |product, cosine| *product += cosine);
    }
    Ok(squared_distances(&products))
}

/// Its weights have a row for each class. There is a column for each code, of which that of no node
/// holds the bias, and then one for each trigram.
struct Regression<'a> {
    spellings: &'a Spellings,
    labels: usize,
}

impl Regression<'_> {
    /// The leanings, with a column for each code.
    fn fit(&self, examples: &[(&Layout, usize)], cancellation: &Cancellation) -> Result<DMatrix<f64>> {
        let classes = examples.iter().map(|&(_, class)| class + 1).max().unwrap_or(0);
        let mut weights = DMatrix::zeros(classes, 1 + self.labels + self.spellings.trigram_count());
        let mut adam = Adam::new(&weights);
        for step in 0..STEPS {
            cancellation.check()?;
            let by_code = slopes(&self.leanings(&weights), examples);
            let mut gradient = PENALTY * &weights;
            for code in 0..=self.labels {
                self.features(code).for_each(|(column, share)| {
                    gradient.column_mut(column).axpy(share, &by_code.column(code), 1.0)
                });
            }
            adam.descend(&mut weights, &gradient, RATE * (STEPS - step) as f64 / STEPS as f64);
        }
        let mut leanings = self.leanings(&weights);
        leanings.column_mut(NO_NODE).fill(0.0);
        Ok(leanings)
    }

    fn leanings(&self, weights: &DMatrix<f64>) -> DMatrix<f64> {
        let mut leanings = DMatrix::zeros(weights.nrows(), 1 + self.labels);
        for (code, mut leaning) in leanings.column_iter_mut().enumerate() {
            self.features(code).for_each(|(column, share)| leaning.axpy(share, &weights.column(column), 1.0));
        }
        leanings
    }

    /// The columns of weights that make up the leaning of `code`, each with its factor.
    fn features(&self, code: usize) -> impl Iterator<Item = (usize, f64)> {
        let trigrams = code.checked_sub(1).map_or(&[][..], |place| self.spellings.of(place));
        let share = (trigrams.len() as f64).sqrt().recip();
        [(code, 1.0)]
            .into_iter()
            .chain(trigrams.iter().map(move |trigram| (1 + self.labels + trigram, share)))
    }
}

/// The slope of minus the log-likelihood by the leanings. A label's repeats count less and less.
fn slopes(leanings: &DMatrix<f64>, examples: &[(&Layout, usize)]) -> DMatrix<f64> {
    let mut slopes = leanings.map(|_| 0.0);
    for &(tree, class) in examples {
        let amounts =
            || tree.labels.iter().map(|label| (label.code, label.nodes.sqrt())).chain([(NO_NODE, 1.0)]);
        let mut log_odds = DVector::zeros(leanings.nrows());
        amounts().for_each(|(code, amount)| log_odds.axpy(amount, &leanings.column(code), 1.0));
        let odds = log_odds.add_scalar(-log_odds.max()).map(f64::exp);
        let mut errors = &odds / odds.sum();
        errors[class] -= 1.0;
        amounts().for_each(|(code, amount)| slopes.column_mut(code).axpy(amount, &errors, 1.0));
    }
    slopes
}
