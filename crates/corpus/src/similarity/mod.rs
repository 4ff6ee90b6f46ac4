//! How alike two collections are, and why.

pub(crate) mod coemission;
mod evidence;
pub(crate) mod js;
pub(crate) mod local;
mod ruler;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use dtdsim_core::{Error, Result};
use rayon::prelude::*;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::automaton::{Estimator, TreeAutomaton};
use crate::counts::Counts;
use crate::solve::Wide;
use coemission::{cosine, quadratic};
use js::Shares;

pub use coemission::{Scratch, coemission};
pub use evidence::Evidence;
pub use local::{Local, Presence};
pub use ruler::Ruler;

/// A way to compare two collections.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Measure {
    /// The cosine between the two distributions over trees: 0 to 1, higher is closer
    #[default]
    Cosine,
    /// The Euclidean distance between those distributions: lower is closer
    Quadratic,
    /// The probability that both generate the same tree: higher is closer
    Coemission,
    /// 1 minus the Jensen-Shannon divergence between their markup habits: 0 to 1, higher is closer
    Js,
    /// What each element does, compared by the share of documents in which it does so: 0 to 1, higher is closer
    Local,
}

impl Measure {
    /// The name that `--measure` takes.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it compares distributions over whole trees, which one clash or one small document can rule.
    pub fn is_of_whole_trees(self) -> bool {
        matches!(self, Self::Cosine | Self::Quadratic | Self::Coemission)
    }
}

/// Collections, made ready for one measure between any two of them.
pub struct Comparison(Prepared);

enum Prepared {
    /// Each automaton with its C(A, A), and the measure in terms of C(A, B) and those.
    Automata(Vec<(TreeAutomaton, Wide)>, fn(Wide, [Wide; 2]) -> Wide),
    Shares(Vec<Shares>),
}

/// Pseudo-counts for every point of an automaton, spread as in a pool that holds each collection.
#[derive(Clone, Copy)]
pub struct Smoothing<'a> {
    /// How many a point gets: within [`Self::PSEUDO_COUNTS`].
    pub pseudo_counts: f64,
    /// The pooled collections.
    pub pool: &'a Counts,
}

impl Smoothing<'_> {
    /// Keeps every probability within the range that the solver takes.
    pub const PSEUDO_COUNTS: RangeInclusive<f64> = 1e-9..=1e12;

    fn check(&self, collections: &[&Counts]) -> Result<()> {
        let is_pooled = |counts: &&Counts| {
            counts.roots.keys().all(|root| self.pool.roots.contains_key(root))
                && counts.transitions.keys().all(|step| self.pool.transitions.contains_key(step))
        };
        if !Self::PSEUDO_COUNTS.contains(&self.pseudo_counts) {
            Err(Error::usage(format!("pseudo-counts must lie within {:?}", Self::PSEUDO_COUNTS)))
        } else if !collections.par_iter().all(is_pooled) {
            Err(Error::usage("the pool must hold every collection that is smoothed towards it"))
        } else {
            Ok(())
        }
    }
}

impl Comparison {
    /// Estimates a model of each collection. [`Measure::Js`] takes no smoothing.
    ///
    /// [`Measure::Local`] is an error, since counts do not tell how many documents have a thing.
    pub fn new(collections: &[&Counts], measure: Measure, smoothing: Option<Smoothing>) -> Result<Self> {
        let formula: fn(_, _) -> _ = match measure {
            Measure::Cosine => cosine,
            Measure::Quadratic => quadratic,
            Measure::Coemission => |shared, _| shared,
            Measure::Js => return Ok(Self(Prepared::Shares(Shares::of_each(collections)))),
            Measure::Local => {
                return Err(Error::usage("the local measure needs more than counts: use Compare"));
            }
        };
        smoothing.iter().try_for_each(|smoothing| smoothing.check(collections))?;
        let smoother = smoothing.map(|smoothing| (Estimator::new(smoothing.pool), smoothing.pseudo_counts));
        let model = |scratch: &mut Scratch, counts: &&Counts| {
            let automaton = match &smoother {
                Some((estimator, pseudo_counts)) => estimator.smoothed(counts, *pseudo_counts),
                None => TreeAutomaton::estimate(counts),
            };
            coemission(&automaton, &automaton, scratch).map(|own| (automaton, own))
        };
        let models = collections.par_iter().map_init(Scratch::default, model).collect::<Result<_>>()?;
        Ok(Self(Prepared::Automata(models, formula)))
    }

    /// The measure between collections `a` and `b`, the same to the last bit in either order.
    pub fn between(&self, a: usize, b: usize) -> Result<Wide> {
        self.value(a, b, &mut Scratch::default())
    }

    /// The same, in memory that the caller keeps from one pair to the next.
    pub fn value(&self, a: usize, b: usize, scratch: &mut Scratch) -> Result<Wide> {
        let (a, b) = (a.min(b), a.max(b));
        match &self.0 {
            Prepared::Shares(shares) => Ok(shares[a].similarity(&shares[b]).into()),
            Prepared::Automata(models, formula) => {
                let shared =
                    if a == b { models[a].1 } else { coemission(&models[a].0, &models[b].0, scratch)? };
                Ok(formula(shared, [models[a].1, models[b].1]))
            }
        }
    }
}
