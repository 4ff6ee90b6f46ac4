//! A training run: where it starts, what it shows, and when it stops.

use std::collections::BTreeSet;
use std::fmt;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Label, Result};
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::alphabet::{Alphabet, NO_NODE};
use super::classes::{self, Pairing};
use super::corridor::Anchor;
use super::em::Example;
use super::extended::Extended;
use super::files::{is_conditional, is_joint};
use super::kernel::{IMPOSSIBLE, Layout, Pair, Workspace};
use super::model::{Model, Objective, Settings};
use super::{em, neighbours};
use crate::edit::Ops;

/// The table that training starts from.
#[derive(Clone, Debug)]
pub enum Start {
    /// Labels by their frequency, each likeliest to stay itself.
    Identity,
    /// Every operation alike.
    Uniform,
    /// Drawn from the seed.
    Random,
    /// An earlier model.
    From(Box<Model>),
}

/// How to train.
#[derive(Clone, Debug)]
pub struct Training {
    /// The settings of the model to be.
    pub settings: Settings,
    /// The first table.
    pub start: Start,
    /// The seed of every random choice.
    pub seed: u64,
    /// The most passes over the examples.
    pub passes: usize,
    /// A count that every operation has before any is seen.
    pub smoothing: f64,
    /// Training has converged once a pass gains less log-likelihood than this for each node.
    pub tolerance: f64,
    /// Whether EM sums over all scripts of a long pair, and not just those in the corridor where the probability lies.
    pub is_full: bool,
    /// The most bytes for tables, in place of what the system has free.
    pub memory: Option<u64>,
}

/// EM on single nodes from the identity, as `train-ed --pairs` does.
impl Default for Training {
    fn default() -> Self {
        let settings =
            Settings { objective: Objective::Joint, ops: Ops::Node, shape_weight: 0.25, view: None };
        Self {
            settings,
            start: Start::Identity,
            seed: 0,
            passes: 100,
            smoothing: 0.01,
            tolerance: 1e-5,
            is_full: false,
            memory: None,
        }
    }
}

/// How the model stood before a pass. It is shown as a line.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// A pass of EM.
    Pairs {
        /// Its number, from 1.
        pass: usize,
        /// The sum of ln p(x, y).
        log_likelihood: f64,
        /// The same with the smoothing's counts as data. No pass lowers it.
        smoothed: f64,
    },
    /// A pass for [`Objective::Neighbours`]. Its figures are for the held-out trees after the pass, if there are any.
    Neighbours {
        /// Its number, from 1.
        pass: usize,
        /// The mean log chance that a tree picks a neighbour of its class.
        log_likelihood: f64,
        /// The share of trees that are classified right.
        accuracy: f64,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Pairs { pass, log_likelihood, .. } | Self::Neighbours { pass, log_likelihood, .. }) =
            *self;
        write!(f, "pass {pass}: log-likelihood {log_likelihood:.6}")?;
        match *self {
            Self::Pairs { smoothed, .. } if smoothed == log_likelihood => Ok(()),
            Self::Pairs { smoothed, .. } => write!(f, " (smoothed {smoothed:.6})"),
            Self::Neighbours { accuracy, .. } => write!(f, " a tree, {:.1}% right", 100.0 * accuracy),
        }
    }
}

impl Training {
    /// Learns from trees in classes. `watch` sees the model after each pass.
    pub fn on_classes(
        &self,
        trees: &[NamedTree],
        pairing: Pairing,
        diagnostics: &Diagnostics,
        watch: impl FnMut(Progress, &Model) -> Result<()>,
    ) -> Result<Model> {
        if self.settings.objective == Objective::Neighbours {
            return neighbours::train(self, trees, diagnostics, watch);
        }
        let model = Model::blank(alphabet(trees), alphabet(trees), self.settings.clone())?;
        let pairs = classes::pairs(trees, pairing, self, diagnostics)?;
        let layouts = self.lay_out(trees.iter(), &model.sources)?;
        let example = |&(a, b): &(usize, usize)| {
            Example::new([&trees[a], &trees[b]], Pair { x: &layouts[a], y: &layouts[b] }, &[], self)
        };
        self.by_em(model, pairs.iter().map(example).collect(), diagnostics, watch)
    }

    /// Learns to edit the first tree of each pair into the second. `watch` sees the model after each pass.
    pub fn on_pairs(
        &self,
        trees: &[NamedTree],
        pairs: &[(usize, usize)],
        diagnostics: &Diagnostics,
        watch: impl FnMut(Progress, &Model) -> Result<()>,
    ) -> Result<Model> {
        self.on_anchored_pairs(trees, pairs, &[], diagnostics, watch)
    }

    /// The same, where the `anchors` of each pair, as far as they go, are nodes that belong together.
    ///
    /// Only scripts that substitute them count. Anchors that contradict most others are dropped, and
    /// [`Ops::Subtree`] ignores all.
    pub fn on_anchored_pairs(
        &self,
        trees: &[NamedTree],
        pairs: &[(usize, usize)],
        anchors: &[Vec<Anchor>],
        diagnostics: &Diagnostics,
        watch: impl FnMut(Progress, &Model) -> Result<()>,
    ) -> Result<Model> {
        if self.settings.objective == Objective::Neighbours {
            return Err(Error::usage(
                "the objective neighbours needs --classes, since pairs show no contrast",
            ));
        }
        let (sources, targets): (BTreeSet<usize>, BTreeSet<usize>) = pairs.iter().copied().unzip();
        let of = |side: &BTreeSet<usize>| Vec::from_iter(side.iter().map(|&tree| &trees[tree]));
        let model = Model::blank(alphabet(of(&sources)), alphabet(of(&targets)), self.settings.clone())?;
        let laid_out = |side: &BTreeSet<usize>, alphabet| -> Result<FxHashMap<usize, Layout>> {
            Ok(side.iter().copied().zip(self.lay_out(of(side), alphabet)?).collect())
        };
        let (xs, ys) = (laid_out(&sources, &model.sources)?, laid_out(&targets, &model.targets)?);
        let example = |(place, &(a, b)): (usize, &(usize, usize))| {
            let anchors = anchors.get(place).map_or(&[][..], Vec::as_slice);
            Example::new([&trees[a], &trees[b]], Pair { x: &xs[&a], y: &ys[&b] }, anchors, self)
        };
        self.by_em(model, pairs.par_iter().enumerate().map(example).collect(), diagnostics, watch)
    }

    /// Algorithm 5.
    fn by_em(
        &self,
        mut model: Model,
        mut examples: Vec<Example>,
        diagnostics: &Diagnostics,
        mut watch: impl FnMut(Progress, &Model) -> Result<()>,
    ) -> Result<Model> {
        let pairs = Vec::from_iter(examples.iter().map(|example| example.pair));
        if pairs.is_empty() {
            return Err(Error::usage("there is no pair to learn from"));
        }
        let workspace = Workspace::new(self.memory, diagnostics.cancellation());
        examples.iter().try_for_each(|example| example.check(&workspace))?;
        model.table = self.first_table(&model, &pairs);
        let nodes: f64 = pairs.iter().map(|pair| pair.x.nodes + pair.y.nodes).sum();
        let mut previous = f64::NEG_INFINITY;
        for pass in 1..=self.passes {
            let (log_likelihood, counts) = em::expect(&model, &mut examples, &workspace, diagnostics)?;
            let smoothed =
                log_likelihood + self.smoothing * model.table.map(|p| p.max(IMPOSSIBLE).ln()).sum();
            model.table = em::maximise(counts.add_scalar(self.smoothing), self.settings.objective);
            model.counts = Some(counts);
            watch(Progress::Pairs { pass, log_likelihood, smoothed }, &model)?;
            let gain = smoothed - std::mem::replace(&mut previous, smoothed);
            if gain < self.tolerance * nodes && examples.iter().all(Example::is_safe) {
                return Ok(model);
            }
        }
        diagnostics.note("training reached --iterations before it converged; --init resumes from its model");
        Ok(model)
    }

    pub(super) fn lay_out<'t>(
        &self,
        trees: impl IntoIterator<Item = &'t NamedTree>,
        alphabet: &Alphabet,
    ) -> Result<Vec<Layout>> {
        let code = |label: &Label| alphabet.code(Some(label)).expect("the alphabet is of these trees");
        let lay_out = |named: &NamedTree| {
            Layout::new(&named.tree, self.settings.ops, code).map_err(|error| error.in_file(&named.name))
        };
        Vec::from_iter(trees).into_par_iter().map(lay_out).collect::<Vec<_>>().into_iter().collect()
    }

    fn first_table(&self, model: &Model, pairs: &[Pair]) -> DMatrix<f64> {
        let Model { sources, targets, table: blank, .. } = model;
        let mut random = Pcg64::seed_from_u64(self.seed);
        let table = match &self.start {
            Start::Identity => favouring_identity(model, pairs),
            Start::Uniform => blank.map(|_| 1.0),
            Start::Random => blank.map(|_| 1.0 - random.random::<f64>()),
            Start::From(earlier) => {
                let earlier = Extended::new(earlier);
                blank.map_with_location(|a, b, _| earlier.probability(sources.label(a), targets.label(b)))
            }
        };
        let objective = self.settings.objective;
        let is_resumed = objective == Objective::Conditional && is_conditional(&table) && !is_joint(&table);
        if is_resumed { table } else { em::maximise(table, objective) }
    }
}

pub(super) fn alphabet<'t>(trees: impl IntoIterator<Item = &'t NamedTree>) -> Alphabet {
    trees.into_iter().flat_map(|named| named.tree.labels()).collect()
}

/// The counts of a process that keeps some labels, draws others afresh, and drops or adds a few nodes.
fn favouring_identity(model: &Model, pairs: &[Pair]) -> DMatrix<f64> {
    const KEPT: f64 = 0.3;
    const REDRAWN: f64 = 0.6;
    const DROPPED: f64 = 0.1;
    let (mut sources, mut targets) = (vec![0.0; model.sources.codes()], vec![0.0; model.targets.codes()]);
    for pair in pairs {
        pair.x.labels.iter().for_each(|label| sources[label.code] += label.nodes);
        pair.y.labels.iter().for_each(|label| targets[label.code] += label.nodes);
    }
    let target_nodes: f64 = targets.iter().sum();
    model.table.map_with_location(|from, to, _| match (from, to) {
        (NO_NODE, NO_NODE) => pairs.len() as f64,
        (NO_NODE, _) | (_, NO_NODE) => DROPPED * (sources[from] + targets[to]),
        _ => {
            let kept = if model.sources.label(from) == model.targets.label(to) { KEPT } else { 0.0 };
            kept * sources[from].min(targets[to]) + REDRAWN * sources[from] * targets[to] / target_nodes
        }
    })
}
