//! Distances between trees under a model.

use std::sync::OnceLock;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::tree::{Tree, TreeBuilder, Visit};
use rayon::prelude::*;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::kernel::{Layout, Pair, Weights, Workspace};
use super::model::Model;
use super::square::{Role, Square};
use crate::edit::{Memory, Ops};

/// Which distance a model gives. Smaller is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Score {
    /// -ln p(a, b), summed over all scripts; it grows with the trees' sizes
    Joint,
    /// The joint score, less what each tree scores against its own likeliest partner
    #[strum(to_string = "normalised", serialize = "normalized")]
    Normalised,
    /// Like normalised, but of the likeliest script alone; much the fastest
    Best,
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
    /// By [`Role`], if the score is normalised.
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
        let (square, ops) = (Square::new(model), model.settings.ops);
        let weights = square.weights(model.settings.shape_weight);
        let layouts =
            trees.par_iter().map(|tree| Layout::new(tree, ops, |label| square.code(label))).collect();
        let strings = trees.iter().map(|_| OnceLock::new()).collect();
        let references = |role| References {
            partners: square.partners(role),
            scores: trees.iter().map(|_| OnceLock::new()).collect(),
        };
        let references = (score != Score::Joint).then(|| [Role::Source, Role::Target].map(references));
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
    pub fn with_memory(mut self, bytes: Option<u64>) -> Self {
        self.workspace.memory = Memory::limited_to(bytes);
        self
    }

    /// Lets `cancellation` stop the work, even within one pair.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: &Cancellation) -> Self {
        self.workspace.cancellation = cancellation.clone();
        self
    }

    pub(super) fn cancellation(&self) -> &Cancellation {
        &self.workspace.cancellation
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
            (self.reference(a, Role::Source, sources)? + self.reference(b, Role::Target, targets)?) / 2.0;
        Ok((joint - expected).max(0.0))
    }

    fn layout(&self, tree: usize) -> Result<&Layout> {
        self.layouts[tree].as_ref().map_err(Clone::clone)
    }

    /// Definition 7.
    fn joint(&self, x: &Layout, y: &Layout) -> Result<f64> {
        Ok(-self.workspace.ln_probability(Pair { x, y }, &self.weights)?)
    }

    fn reference(&self, tree: usize, role: Role, references: &References) -> Result<f64> {
        let score = || {
            let partner = self.partner(self.trees[tree], &references.partners);
            let partner = Layout::new(&partner, self.ops, |label| self.square.code(label))?;
            match role {
                Role::Source => self.joint(self.layout(tree)?, &partner),
                Role::Target => self.joint(&partner, self.layout(tree)?),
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
        builder.open(label(tree.root()).unwrap_or(tree.label(tree.root())).clone(), 0);
        let mut dropped_above = 0;
        for visit in tree.walk(tree.root()) {
            let (Visit::Open(node) | Visit::Close(node)) = visit;
            match (visit, label(node)) {
                _ if node == tree.root() => {}
                (Visit::Open(_), None) => dropped_above += 1,
                (Visit::Close(_), None) => dropped_above -= 1,
                _ if dropped_above > 0 && self.ops == Ops::Subtree => {}
                (Visit::Open(_), Some(label)) => builder.open(label.clone(), 0),
                (Visit::Close(_), Some(_)) => _ = builder.close(),
            }
        }
        builder.close().expect("only the root is still open")
    }
}
