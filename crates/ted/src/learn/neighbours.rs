//! Costs that are trained for nearest-neighbour accuracy.
//!
//! `-ln alpha` under the weights `exp(-cost)` is a soft minimum over scripts, and its gradient by the
//! costs is the expected counts. Each tree picks a neighbour with odds that fall with this distance,
//! and training raises the chance that it picks a *friend*: one of its own class.

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use nalgebra::{DMatrix, DVector};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::alphabet::NO_NODE;
use super::classes::members;
use super::embedding::{Embedding, UNIT};
use super::kernel::{Expectation, Layout, Pair, Weights, Workspace};
use super::model::Model;
use super::train::{Progress, Start, Training, alphabet};
use crate::edit::{Engine, Query, Watch};

/// A pass draws this many trees and finds their neighbours among them, so it takes no longer on more.
const POOL: usize = 1000;

/// How many neighbours a tree picks among: of other classes, and of its own.
const NEIGHBOURS: [usize; 2] = [8, 4];

/// The trees in a step, unless that would give a pass fewer than [`LEAST_STEPS`].
const BATCH: usize = 32;
const LEAST_STEPS: usize = 8;

/// The length of the first steps. It falls to 0 over the passes.
const RATE: f64 = 0.1;

/// The odds of picking a neighbour fall with this power of its distance.
const SHARPNESS: i32 = 15;

/// A loss, or a pull on one neighbour, that is not worth a gradient.
const SLIGHT: f64 = 0.01;

pub(super) fn train(
    training: &Training,
    trees: &[NamedTree],
    diagnostics: &Diagnostics,
    mut watch: impl FnMut(Progress, &Model) -> Result<()>,
) -> Result<Model> {
    if members(trees)?.len() < 2 {
        return Err(Error::usage(
            "the objective neighbours needs two classes; for one, use --objective joint",
        ));
    }
    let mut model = Model::blank(alphabet(trees), alphabet(trees), training.settings.clone())?;
    let layouts = training.lay_out(trees, &model.sources)?;
    let trainer =
        Trainer { trees, layouts, workspace: Workspace::stopped_by(diagnostics.cancellation()), diagnostics };
    let mut random = Pcg64::seed_from_u64(training.seed);
    let costs = first_costs(&training.start, &model, &mut random)?;
    let mut embedding = Embedding::new(&costs, trainer.frequencies(costs.nrows()));
    set_costs(&mut model, &embedding.costs());

    let mut order = Vec::from_iter(0..trees.len());
    for pass in 1..=training.passes {
        let anchors = trainer.anchors(order.partial_shuffle(&mut random, POOL).0, &model)?;
        let mean = |of: fn(&Anchor) -> f64| anchors.iter().map(of).sum::<f64>() / anchors.len().max(1) as f64;
        let (loss, accuracy) = (mean(Anchor::loss), mean(|anchor| anchor.neighbours[0].is_friend.into()));
        if loss >= SLIGHT {
            let rate = RATE * (training.passes + 1 - pass) as f64 / training.passes as f64;
            trainer.improve(&mut embedding, &anchors, rate)?;
            set_costs(&mut model, &embedding.costs());
        }
        watch(Progress::Neighbours { pass, log_likelihood: -loss, accuracy }, &model)?;
        if loss < SLIGHT {
            break;
        }
    }
    Ok(model)
}

fn first_costs(start: &Start, model: &Model, random: &mut Pcg64) -> Result<DMatrix<f64>> {
    let costs = match start {
        Start::Identity | Start::Uniform => model.table.map(|_| 1.0),
        Start::Random => model.table.map(|_| random.random_range(0.5..1.5)),
        Start::From(earlier) => {
            let (costs, label) = (earlier.costs()?, |code| model.sources.label(code));
            let of = |a, b| costs.between(label(a), label(b));
            // No two points lie further apart than this.
            let widest = |a, b| (of(a, NO_NODE).sqrt() + of(NO_NODE, b).sqrt()).powi(2);
            model.table.map_with_location(|a, b, _| of(a, b).min(widest(a, b)))
        }
    };
    Ok(costs.map_with_location(|a, b, cost| if a == b { 0.0 } else { (cost + costs[(b, a)]) / 2.0 }))
}

/// Gives `model` the table, and the shape weight, whose [`Model::costs`] are `costs`.
fn set_costs(model: &mut Model, costs: &DMatrix<f64>) {
    // One decimal place lets the exact distance run in narrow lanes, and the cap keeps a probability possible.
    let weights = costs.map(|cost| (-(cost.min(5.0 * UNIT) * 10.0).round() / 10.0).exp());
    model.settings.shape_weight = weights.sum();
    model.table = weights / model.settings.shape_weight;
}

/// A tree with its near neighbours, nearest first.
#[derive(Clone)]
struct Anchor {
    tree: usize,
    neighbours: Vec<Near>,
}

#[derive(Clone, Copy)]
struct Near {
    tree: usize,
    is_friend: bool,
    distance: f64,
}

impl Anchor {
    /// `tree` with the nearest of `others`, unless it lacks either friends or strangers.
    fn new(tree: usize, mut others: Vec<Near>) -> Option<Self> {
        others.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut met = [0, 0];
        let is_wanted = |near: &Near| {
            let kind = usize::from(near.is_friend);
            met[kind] += 1;
            met[kind] <= NEIGHBOURS[kind]
        };
        let neighbours =
            others.iter().copied().filter(|near| near.distance.is_finite()).filter(is_wanted).collect();
        (!met.contains(&0)).then_some(Self { tree, neighbours })
    }

    fn odds(&self, near: &Near) -> f64 {
        ((self.neighbours[0].distance + UNIT) / (near.distance + UNIT)).powi(SHARPNESS)
    }

    /// The odds of all neighbours together, and of the friends.
    fn total_odds(&self) -> (f64, f64) {
        let friends = self.neighbours.iter().filter(|near| near.is_friend);
        (self.neighbours.iter().map(|near| self.odds(near)).sum(), friends.map(|near| self.odds(near)).sum())
    }

    /// Minus the log of the chance of picking a friend.
    fn loss(&self) -> f64 {
        let (all, friends) = self.total_odds();
        (all / friends).ln()
    }

    /// The slope of the loss by the log of each neighbour's distance, over [`SHARPNESS`].
    fn pulls(&self) -> impl Iterator<Item = (&Near, f64)> {
        let (all, friends) = self.total_odds();
        let per_odds = move |near: &Near| f64::from(near.is_friend) / friends - 1.0 / all;
        self.neighbours.iter().map(move |near| (near, self.odds(near) * per_odds(near)))
    }
}

struct Trainer<'a> {
    trees: &'a [NamedTree],
    layouts: Vec<Layout>,
    workspace: Workspace,
    diagnostics: &'a Diagnostics,
}

impl Trainer<'_> {
    fn frequencies(&self, codes: usize) -> DVector<f64> {
        let mut nodes = DVector::<f64>::zeros(codes);
        self.layouts
            .iter()
            .flat_map(|layout| &layout.labels)
            .for_each(|label| nodes[label.code] += label.nodes);
        &nodes / nodes.sum()
    }

    /// The trees of `pool` with their neighbours there, by the best script under `model`.
    fn anchors(&self, pool: &[usize], model: &Model) -> Result<Vec<Anchor>> {
        let Self { trees, diagnostics, .. } = *self;
        let forest = Vec::from_iter(trees.iter().map(|named| &named.tree));
        let engine = Engine::new(&forest, &model.costs()?, model.settings.ops)
            .with_cancellation(diagnostics.cancellation());
        let queries =
            Vec::from_iter(pool.iter().zip(0..).map(|(&tree, place)| Query { tree, among: 0..place }));
        let meter = diagnostics.progress("comparing", (pool.len() * (pool.len() - 1) / 2) as u64);
        let triangle = engine.table(&queries, pool, &Watch { trees, diagnostics, meter });
        diagnostics.cancellation().check()?;
        let anchor = |own: usize| {
            let near = |other: usize| Near {
                tree: pool[other],
                is_friend: trees[pool[other]].class == trees[pool[own]].class,
                distance: triangle[own.max(other)][own.min(other)],
            };
            Anchor::new(pool[own], (0..pool.len()).filter(|&other| other != own).map(near).collect())
        };
        Ok((0..pool.len()).into_par_iter().filter_map(anchor).collect())
    }

    /// Takes a step for each batch of `anchors`.
    fn improve(&self, embedding: &mut Embedding, anchors: &[Anchor], rate: f64) -> Result<()> {
        let meter = self.diagnostics.progress("training", anchors.len() as u64);
        for batch in anchors.chunks(BATCH.min(anchors.len().div_ceil(LEAST_STEPS))) {
            let costs = embedding.costs();
            let weights = Weights::new(&costs.map(|cost| (-cost).exp()), 1.0);
            let unsure = batch.par_iter().with_max_len(1).filter(|anchor| anchor.loss() >= SLIGHT);
            let mut gradient = costs.map(|_| 0.0);
            for slopes in unsure.map(|anchor| self.slopes(anchor.clone(), &weights)).collect::<Vec<_>>() {
                slopes?.into_iter().for_each(|(counts, slope)| counts.add_to(&mut gradient, slope));
            }
            embedding.descend(&gradient, rate);
            meter.advance(batch.len() as u64);
        }
        Ok(())
    }

    /// The pairs that matter to the loss of `anchor`, each with the slope of that loss by its distance.
    fn slopes(&self, mut anchor: Anchor, weights: &Weights) -> Result<Vec<(Expectation<'_>, f64)>> {
        let x = &self.layouts[anchor.tree];
        let pair = |near: &Near| Pair { x, y: &self.layouts[near.tree] };
        for near in &mut anchor.neighbours {
            near.distance = (-self.workspace.ln_probability(pair(near), weights)?).max(0.0);
        }
        let slope = |(near, pull): (&Near, f64)| {
            Ok((self.workspace.expectation(pair(near), weights)?, pull / (near.distance + UNIT)))
        };
        anchor.pulls().filter(|(_, pull)| pull.abs() >= SLIGHT).map(slope).collect()
    }
}
