//! Classifying trees by their nearest neighbours.

use dtdsim_core::Label;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;

use super::metric::Metric;
use crate::edit::{Neighbour, Watch};

/// The class that a tree's neighbours give it.
#[derive(Clone, Copy, Debug)]
pub struct Vote {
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
) -> Vec<Option<Vote>> {
    let (targets, queries) = (Vec::from_iter(0..known), Vec::from_iter(first..trees.len()));
    let bar = diagnostics.progress("comparing", (targets.len() * queries.len()) as u64);
    let vote = |neighbours: Vec<Neighbour>| {
        let class = |neighbour: &Neighbour| trees[neighbour.tree].class.unwrap_or_default();
        let vote = |&nearest: &Neighbour| {
            let votes = neighbours.iter().filter(|&other| class(other) == class(&nearest)).count();
            Vote { class: class(&nearest), votes, nearest }
        };
        neighbours.iter().rev().map(vote).max_by_key(|vote| vote.votes)
    };
    metric.nearest(&queries, &targets, k, &Watch { trees, diagnostics, bar }).into_iter().map(vote).collect()
}
