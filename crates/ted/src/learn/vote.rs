//! Classifying trees by their nearest neighbours.

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Label, Result};

use super::metric::Metric;
use crate::edit::{Neighbour, Watch};

/// The class that a tree's neighbours give it.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The commonest class among them. Of equally common ones, that with the nearest member.
    pub class: Label,
    /// How many of them have it.
    pub votes: usize,
    /// The nearest that has it.
    pub nearest: Neighbour,
}

/// Classifies each of `trees` from `first` on by its `k` nearest among the first `known`, itself left out.
///
/// A tree that could be compared with none has no vote.
pub fn classify(
    trees: &[NamedTree],
    known: usize,
    first: usize,
    metric: &Metric,
    k: usize,
    diagnostics: &Diagnostics,
) -> Result<Vec<Option<Tally>>> {
    let (targets, queries) = (Vec::from_iter(0..known), Vec::from_iter(first..trees.len()));
    let meter = diagnostics.progress("comparing", (targets.len() * queries.len()) as u64);
    let vote = |neighbours: Vec<Neighbour>| {
        let class = |neighbour: &Neighbour| &trees[neighbour.tree].class;
        let vote = |&nearest: &Neighbour| {
            let votes = neighbours.iter().filter(|&other| class(other) == class(&nearest)).count();
            Tally { class: class(&nearest).clone().unwrap_or_default(), votes, nearest }
        };
        neighbours.iter().rev().map(vote).max_by_key(|vote| vote.votes)
    };
    let nearest = metric.nearest(&queries, &targets, k, &Watch { trees, diagnostics, meter })?;
    Ok(nearest.into_iter().map(vote).collect())
}
