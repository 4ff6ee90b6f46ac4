//! Distances between trees under a model.

use std::sync::OnceLock;

use fearless_simd::Level;
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::alphabet::{Alphabet, NO_NODE};
use super::kernel::{Layout, Pair, Weights, Workspace};
use super::model::{Extended, Model};
use crate::edit::{Costs, Memory, Ops, Unlisted};
use crate::tree::{Tree, TreeBuilder, Visit};
use crate::{Label, Result};

/// Which distance a model gives. Smaller is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Score {
    /// -ln p(a, b), summed over all scripts; it grows with the trees' sizes
    Joint,
    /// The joint score, less what each tree scores against its own likeliest partner
    #[value(alias = "normalized")]
    Normalised,
    /// Like normalised, but of the likeliest script alone; much the fastest
    Best,
}

/// A model's table over all its labels as both sources and targets, with one more code for the unseen.
#[derive(Debug)]
struct Square {
    alphabet: Alphabet,
    table: DMatrix<f64>,
    /// The probability that an unseen label is kept.
    kept: f64,
}

impl Square {
    fn new(model: &Model) -> Self {
        let alphabet: Alphabet =
            model.sources.labels().iter().chain(model.targets.labels()).copied().collect();
        let (extended, unseen) = (Extended::new(model), alphabet.codes());
        let known = |from, to| extended.probability((alphabet.label(from), alphabet.label(to)));
        let deleted = |from| if from == unseen { extended.deleted } else { known(from, NO_NODE) };
        let inserted = |to| if to == unseen { extended.inserted } else { known(NO_NODE, to) };
        let table = DMatrix::from_fn(unseen + 1, unseen + 1, |from, to| match (from, to) {
            (_, NO_NODE) => deleted(from),
            (NO_NODE, _) => inserted(to),
            _ if from == unseen || to == unseen => deleted(from) * inserted(to),
            _ => known(from, to),
        });
        Self { alphabet, table, kept: extended.kept }
    }

    fn unseen(&self) -> usize {
        self.alphabet.codes()
    }

    fn code(&self, label: Label) -> usize {
        self.alphabet.code(Some(label)).unwrap_or(self.unseen())
    }

    /// For each code, the likeliest code on the other side. Ties go to the label itself.
    fn partners(&self, side: Side) -> Vec<(usize, f64)> {
        let likeliest = |own: usize| {
            let with =
                |other| (other, self.table[if side == Side::Source { (own, other) } else { (other, own) }]);
            let candidates = (0..self.unseen()).chain([own]).map(with);
            candidates.max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
        };
        (0..self.unseen()).map(likeliest).chain([(self.unseen(), self.kept)]).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Source,
    Target,
}

impl Model {
    /// The costs whose cheapest script is the model's likeliest: [`Score::Best`].
    ///
    /// An operation costs minus the log of its weight, less half of what each of its labels' likeliest
    /// operations would. That takes the same sum off every script of a pair, and leaves no cost below 0.
    pub fn costs(&self) -> Result<Costs> {
        let square = Square::new(self);
        let surprise = |probability: f64| -(probability * self.settings.shape_weight).ln();
        let halves = |side| -> Vec<f64> {
            let halves = square.partners(side).into_iter().map(|(_, likeliest)| surprise(likeliest) / 2.0);
            std::iter::once(0.0).chain(halves.skip(1)).collect()
        };
        let (of_sources, of_targets) = (halves(Side::Source), halves(Side::Target));
        let cost = |from: usize, to: usize| {
            let cost = surprise(square.table[(from, to)]) - of_sources[from] - of_targets[to];
            // The digits past these are noise, and would keep round costs out of narrow lanes.
            (cost.max(0.0) * 1e12).round() / 1e12
        };
        let unseen = square.unseen();
        // These two are rough guesses, whose further digits would widen the lanes of every distance.
        let [delete, insert] =
            [cost(unseen, NO_NODE), cost(NO_NODE, unseen)].map(|cost| (cost * 10.0).round() / 10.0);
        let mut costs = Costs::with_unlisted(Unlisted { delete, insert, relabel: f64::INFINITY, keep: 0.0 })?;
        for (from, to) in (0..unseen).flat_map(|from| (0..unseen).map(move |to| (from, to))).skip(1) {
            costs.set((square.alphabet.label(from), square.alphabet.label(to)), cost(from, to))?;
        }
        Ok(costs)
    }
}

/// The stochastic distances, [`Score::Joint`] and [`Score::Normalised`], among some trees.
#[derive(Debug)]
pub struct Scorer<'a> {
    trees: Vec<&'a Tree>,
    layouts: Vec<Result<Layout>>,
    /// The trees as strings, for bounds.
    strings: Vec<OnceLock<Layout>>,
    square: Square,
    ops: Ops,
    weights: Weights,
    workspace: Workspace,
    /// By [`Side`], if the score is normalised.
    references: Option<[References; 2]>,
}

/// What trees on one side of a pair score against their likeliest partners.
#[derive(Debug)]
struct References {
    partners: Vec<(usize, f64)>,
    scores: Vec<OnceLock<Result<f64>>>,
}

impl<'a> Scorer<'a> {
    /// Prepares `trees`, which are then named by their places.
    pub fn new(trees: &[&'a Tree], model: &Model, score: Score) -> Self {
        let (square, ops, shape_weight) =
            (Square::new(model), model.settings.ops, model.settings.shape_weight);
        let weights = Weights::new(&square.table, shape_weight)
            .with_unknown(square.unseen(), square.kept * shape_weight);
        let layouts =
            trees.par_iter().map(|tree| Layout::new(tree, ops, |label| square.code(label))).collect();
        let strings = trees.iter().map(|_| OnceLock::new()).collect();
        let references = |side| References {
            partners: square.partners(side),
            scores: trees.iter().map(|_| OnceLock::new()).collect(),
        };
        let references = (score != Score::Joint).then(|| [Side::Source, Side::Target].map(references));
        Self {
            trees: trees.into(),
            layouts,
            strings,
            square,
            ops,
            weights,
            workspace: Workspace::default(),
            references,
        }
    }

    /// Keeps the tables within `bytes`, in place of what the system has free.
    #[must_use]
    pub fn with_memory(self, bytes: Option<u64>) -> Self {
        Self {
            workspace: Workspace::new(Level::new(), bytes.map_or_else(Memory::default, Memory::limited_to)),
            ..self
        }
    }

    /// Whether every score is the same in both directions.
    pub fn is_symmetric(&self) -> bool {
        self.square.table == self.square.table.transpose()
    }

    /// The score of editing tree `a` into tree `b`.
    pub fn distance(&self, a: usize, b: usize) -> Result<f64> {
        self.score(a, b, self.joint(self.layout(a)?, self.layout(b)?)?)
    }

    /// A number that [`Self::distance`] is not below, for a fraction of its work.
    pub(super) fn bound(&self, a: usize, b: usize) -> f64 {
        let string = |tree: usize| {
            self.strings[tree]
                .get_or_init(|| Layout::of_string(self.trees[tree], |label| self.square.code(label)))
        };
        // The margin is for rounding, since two chains are their own strings.
        let of_strings = || self.score(a, b, self.joint(string(a), string(b))? * (1.0 - 1e-12) - 1e-9);
        if self.ops == Ops::Node { of_strings().unwrap_or(f64::MIN) } else { f64::MIN }
    }

    fn score(&self, a: usize, b: usize, joint: f64) -> Result<f64> {
        let Some([sources, targets]) = &self.references else { return Ok(joint) };
        let expected =
            (self.reference(a, Side::Source, sources)? + self.reference(b, Side::Target, targets)?) / 2.0;
        Ok((joint - expected).max(0.0))
    }

    fn layout(&self, tree: usize) -> Result<&Layout> {
        self.layouts[tree].as_ref().map_err(Clone::clone)
    }

    /// Definition 7.
    fn joint(&self, x: &Layout, y: &Layout) -> Result<f64> {
        Ok(-self.workspace.ln_probability(Pair { x, y }, &self.weights)?)
    }

    fn reference(&self, tree: usize, side: Side, references: &References) -> Result<f64> {
        let score = || {
            let partner = self.partner(self.trees[tree], &references.partners);
            let partner = Layout::new(&partner, self.ops, |label| self.square.code(label))?;
            match side {
                Side::Source => self.joint(self.layout(tree)?, &partner),
                Side::Target => self.joint(&partner, self.layout(tree)?),
            }
        };
        references.scores[tree].get_or_init(score).clone()
    }

    /// `tree` with each label turned into its likeliest partner, or left out if that is no node.
    fn partner(&self, tree: &Tree, partners: &[(usize, f64)]) -> Tree {
        let label = |node| match partners[self.square.code(tree.label(node))] {
            (code, _) if code == self.square.unseen() => Some(tree.label(node)),
            (code, _) => self.square.alphabet.label(code),
        };
        let mut builder = TreeBuilder::default();
        // A tree keeps its root.
        builder.open(label(tree.root()).unwrap_or(tree.label(tree.root())), 0);
        let mut dropped_above = 0;
        for visit in tree.walk(tree.root()) {
            let (Visit::Open(node) | Visit::Close(node)) = visit;
            match (visit, label(node)) {
                _ if node == tree.root() => {}
                (Visit::Open(_), None) => dropped_above += 1,
                (Visit::Close(_), None) => dropped_above -= 1,
                _ if dropped_above > 0 && self.ops == Ops::Subtree => {}
                (Visit::Open(_), Some(label)) => builder.open(label, 0),
                (Visit::Close(_), Some(_)) => _ = builder.close(),
            }
        }
        builder.close().expect("only the root is still open")
    }
}
