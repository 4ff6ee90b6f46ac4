//! Trees that are kept out of training, to judge it by.

use std::fmt;

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use nalgebra::DVector;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use crate::edit::{Engine, Neighbour, Watch};
use crate::learn::metric::Metric;
use crate::learn::vote::Voting;

/// One tree in so many of each class is held out.
const ONE_IN: usize = 5;
/// Fewer held-out trees would say more about luck than about the costs.
const FEWEST_HELD: usize = 20;
/// These two bound the time of a trial.
const MOST_HELD: usize = 500;
const MOST_KNOWN: usize = 1500;

/// The powers that the weight of a vote may fall with. The last is much like the nearest alone.
const SHARPNESSES: [f64; 4] = [8.0, 15.0, 30.0, 60.0];
/// What a class that no neighbour has is still given, so that one stray tree does not decide a trial.
const LEAST_CHANCE: f64 = 0.02;

/// How learned costs did on trees that they were not trained on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// How many trees were held out.
    pub trees: usize,
    /// The share of them that the model classifies right.
    pub accuracy: f64,
    /// The share whose nearest neighbour under unit costs has their class.
    pub unit_accuracy: f64,
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [learned, unit] = [self.accuracy, self.unit_accuracy].map(|share| 100.0 * share);
        write!(f, "held-out accuracy: {learned:.1}% of {} trees; unit costs: {unit:.1}%", self.trees)
    }
}

/// How well some costs classify the held-out trees.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    /// The mean log of the share of the votes that a tree's own class gets.
    pub log_likelihood: f64,
    /// The standard error of that mean.
    pub noise: f64,
    pub accuracy: f64,
    pub sharpness: f64,
}

pub(super) struct Holdout<'a> {
    trees: &'a [NamedTree],
    diagnostics: &'a Diagnostics,
    pub held: Vec<usize>,
    /// All the others, in random order.
    pub rest: Vec<usize>,
}

impl<'a> Holdout<'a> {
    /// Holds out a like part of each of `classes`, unless that makes too few trees.
    pub fn draw(
        trees: &'a [NamedTree],
        classes: &[Vec<usize>],
        random: &mut Pcg64,
        diagnostics: &'a Diagnostics,
    ) -> Option<Self> {
        let (mut held, mut rest) = (Vec::new(), Vec::new());
        for mut class in classes.iter().cloned() {
            class.shuffle(random);
            rest.extend(class.split_off(class.len() / ONE_IN));
            held.extend(class);
        }
        held.shuffle(random);
        rest.extend(held.split_off(held.len().min(MOST_HELD)));
        rest.shuffle(random);
        (held.len() >= FEWEST_HELD).then_some(Self { trees, diagnostics, held, rest })
    }

    /// Whether so large a part is held out that training should be done again with it.
    pub fn is_missed(&self) -> bool {
        self.held.len() < MOST_HELD
    }

    /// The marks of the costs of `engine`, at the sharpness that suits them best.
    pub fn mark(&self, engine: Engine) -> Result<Marks> {
        let neighbours = self.nearest(engine, Voting::weighted(0.0).voters)?;
        let at = |sharpness| self.marks(&neighbours, Voting::weighted(sharpness));
        let better =
            |best: Marks, next: Marks| if next.log_likelihood > best.log_likelihood { next } else { best };
        Ok(SHARPNESSES[1..].iter().copied().map(at).fold(at(SHARPNESSES[0]), better))
    }

    /// The accuracy of the nearest neighbour alone.
    pub fn plain_accuracy(&self, engine: Engine) -> Result<f64> {
        Ok(self.marks(&self.nearest(engine, 1)?, Voting { voters: 1, sharpness: 0.0 }).accuracy)
    }

    fn nearest(&self, engine: Engine, count: usize) -> Result<Vec<Vec<Neighbour>>> {
        let Self { trees, diagnostics, .. } = *self;
        let known = &self.rest[..self.rest.len().min(MOST_KNOWN)];
        let meter = diagnostics.progress("testing", (self.held.len() * known.len()) as u64);
        Metric::Exact(engine.into()).nearest(&self.held, known, count, &Watch { trees, diagnostics, meter })
    }

    fn marks(&self, neighbours: &[Vec<Neighbour>], voting: Voting) -> Marks {
        let (mut log_chances, mut right) = (Vec::new(), 0.0);
        for (&tree, neighbours) in self.held.iter().zip(neighbours) {
            let class = &self.trees[tree].class;
            let support = voting.support(self.trees, neighbours, class);
            log_chances.push((LEAST_CHANCE + (1.0 - LEAST_CHANCE) * support).ln());
            let winner = voting.tally(self.trees, neighbours).map(|tally| tally.nearest.tree);
            right += f64::from(winner.is_some_and(|winner| self.trees[winner].class == *class));
        }
        let (count, log_chances) = (self.held.len() as f64, DVector::from_vec(log_chances));
        Marks {
            log_likelihood: log_chances.mean(),
            noise: (log_chances.variance() / count).sqrt(),
            accuracy: right / count,
            sharpness: voting.sharpness,
        }
    }
}
