//! Trees in classes: pairing them for training, and classifying by the nearest.

use super::metric::Metric;
use super::model::{Model, Settings};
use super::score::{Score, Scorer};
use super::train::alphabet;
use crate::diagnostics::Diagnostics;
use crate::edit::{Costs, Engine, Neighbour, Observer, Query, Wanted};
use crate::tree::NamedTree;
use crate::{Error, Label, Result};

/// How a tree's partner is chosen among the others of its class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Pairing {
    /// The nearest under unit costs
    #[default]
    Nearest,
    /// The likeliest when all operations are equally likely, as in the paper
    Paper,
}

/// The trees of some named inputs. One with no class of its own takes its input's name.
pub fn in_classes(inputs: Vec<(String, Vec<NamedTree>)>) -> Vec<NamedTree> {
    let of_input = |(name, trees): (String, Vec<NamedTree>)| {
        trees
            .into_iter()
            .map(move |named| NamedTree { class: named.class.or(Some(Label::new(&name))), ..named })
    };
    inputs.into_iter().flat_map(of_input).collect()
}

/// The places of the trees of each class.
pub(super) fn members(trees: &[NamedTree]) -> Result<Vec<Vec<usize>>> {
    let mut places = Vec::from_iter(0..trees.len());
    places.sort_by_key(|&place| trees[place].class);
    let classes: Vec<_> = places.chunk_by(|&a, &b| trees[a].class == trees[b].class).map(Vec::from).collect();
    if classes.len() == trees.len() {
        return Err(Error::usage(
            "no class has two trees; give a folder for each class, or a bracket file with a class and a tab \
             before each tree",
        ));
    }
    Ok(classes)
}

/// Each tree that is not alone in its class, with its partner.
pub(super) fn pairs(
    trees: &[NamedTree],
    pairing: Pairing,
    settings: &Settings,
    diagnostics: &Diagnostics,
) -> Result<Vec<(usize, usize)>> {
    let forest = Vec::from_iter(trees.iter().map(|named| &named.tree));
    let metric = match pairing {
        Pairing::Nearest => Metric::Exact(Engine::new(&forest, &Costs::default(), settings.ops).into()),
        Pairing::Paper => {
            let mut uniform = Model::blank(alphabet(trees), alphabet(trees), settings.clone())?;
            uniform.table.fill(1.0 / uniform.table.len() as f64);
            Metric::Stochastic(Scorer::new(&forest, &uniform, Score::Joint).into())
        }
    };
    let classes = members(trees)?;
    let bar = diagnostics.progress("pairing", classes.iter().map(|class| class.len().pow(2) as u64).sum());
    let (watch, mut pairs) = (Watch { trees, diagnostics, bar }, Vec::new());
    for class in &classes {
        let partners = nearest(&metric, class, class, 1, &watch);
        pairs.extend(
            class.iter().zip(partners).filter_map(|(&tree, found)| Some((tree, found.first()?.tree))),
        );
    }
    Ok(pairs)
}

fn nearest(
    metric: &Metric,
    queries: &[usize],
    targets: &[usize],
    count: usize,
    watch: &Watch,
) -> Vec<Vec<Neighbour>> {
    let queries = Vec::from_iter(queries.iter().map(|&tree| Query { tree, among: 0..targets.len() }));
    metric.search(&queries, targets, Wanted { count: Some(count), within: None }, watch)
}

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
    nearest(metric, &queries, &targets, k, &Watch { trees, diagnostics, bar }).into_iter().map(vote).collect()
}

/// Shows progress, and reports the pairs that fail.
pub struct Watch<'a> {
    /// The trees, for their names.
    pub trees: &'a [NamedTree],
    /// Where failures go.
    pub diagnostics: &'a Diagnostics,
    /// Counts pairs.
    pub bar: indicatif::ProgressBar,
}

impl Observer for Watch<'_> {
    fn advanced(&self, pairs: usize) {
        self.bar.inc(pairs as u64);
    }

    fn failed(&self, a: usize, b: usize, error: Error) {
        let pair = format!("{} and {}", self.trees[a].name, self.trees[b].name);
        self.diagnostics.broken(error.in_file(pair));
    }
}
