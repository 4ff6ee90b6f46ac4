//! Classifying trees by their nearest neighbours.

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Label, Result};

use super::metric::Metric;
use super::neighbours::UNIT;
use crate::edit::{Neighbour, Watch};

/// Who has a say in a tree's class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voting {
    /// How many of the nearest vote.
    pub voters: usize,
    /// A vote's weight falls with this power of its distance. At 0 all votes are equal.
    pub sharpness: f64,
}

impl Voting {
    /// Further neighbours have too little weight to change a result.
    const WEIGHTED_VOTERS: usize = 12;

    /// Votes under learned costs, whose weights fall with `sharpness`.
    pub fn weighted(sharpness: f64) -> Self {
        Self { voters: Self::WEIGHTED_VOTERS, sharpness }
    }

    /// The weight of a vote from `distance`, where one from the `least` distance has 1.
    pub(super) fn weight(self, distance: f64, least: f64) -> f64 {
        ((least + UNIT) / (distance + UNIT)).powf(self.sharpness)
    }

    /// The winner among `neighbours`, which come nearest first.
    pub(super) fn tally(self, trees: &[NamedTree], neighbours: &[Neighbour]) -> Option<Tally> {
        let class = |neighbour: &Neighbour| &trees[neighbour.tree].class;
        let support = |candidate: &Neighbour| self.support(trees, neighbours, class(candidate));
        let nearest = *neighbours.iter().rev().max_by(|a, b| support(a).total_cmp(&support(b)))?;
        let votes = neighbours.iter().filter(|other| class(other) == class(&nearest)).count();
        Some(Tally { class: class(&nearest).clone().unwrap_or_default(), votes, nearest })
    }

    /// The share of the weight of `neighbours` that goes to `class`.
    pub(super) fn support(self, trees: &[NamedTree], neighbours: &[Neighbour], class: &Option<Label>) -> f64 {
        let weight = |near: &Neighbour| self.weight(near.distance, neighbours[0].distance);
        let own: f64 = neighbours.iter().filter(|near| trees[near.tree].class == *class).map(weight).sum();
        own / neighbours.iter().map(weight).sum::<f64>().max(1.0)
    }
}

/// The class that a tree's neighbours give it.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The class with the most weight. Of equal ones, that with the nearest member.
    pub class: Label,
    /// How many of them have it.
    pub votes: usize,
    /// The nearest that has it.
    pub nearest: Neighbour,
}

/// Classifies each of `trees` from `first` on by its nearest among the first `known`, itself left out.
///
/// A tree that could be compared with none has no tally.
pub fn classify(
    trees: &[NamedTree],
    known: usize,
    first: usize,
    metric: &Metric,
    voting: Voting,
    diagnostics: &Diagnostics,
) -> Result<Vec<Option<Tally>>> {
    let (targets, queries) = (Vec::from_iter(0..known), Vec::from_iter(first..trees.len()));
    let meter = diagnostics.progress("comparing", (targets.len() * queries.len()) as u64);
    let nearest = metric.nearest(&queries, &targets, voting.voters, &Watch { trees, diagnostics, meter })?;
    Ok(nearest.iter().map(|neighbours| voting.tally(trees, neighbours)).collect())
}
