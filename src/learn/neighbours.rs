//! Costs that are trained for nearest-neighbour accuracy.
//!
//! `-ln alpha` under the weights `exp(-cost)` is a soft minimum over scripts, and its gradient by the
//! costs is the expected counts. Each tree picks a neighbour with odds that fall with this distance,
//! and training raises the chance that the neighbour has the tree's class.

use nalgebra::{DMatrix, DVector};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::alphabet::NO_NODE;
use super::classes::{Watch, members};
use super::embedding::Embedding;
use super::kernel::{Expectation, Layout, Pair, Weights, Workspace};
use super::model::Model;
use super::train::{Progress, Start, Training, alphabet};
use crate::diagnostics::Diagnostics;
use crate::edit::{Engine, Query};
use crate::tree::NamedTree;
use crate::{Error, Result};

/// A tree with its near neighbours.
struct Anchor {
    tree: usize,
    /// Nearest first, with their distances at the start of the pass.
    neighbours: Vec<(usize, f64)>,
}

struct Trainer<'a> {
    trees: &'a [NamedTree],
    layouts: Vec<Layout>,
    workspace: Workspace,
    unit: f64,
    sharpness: f64,
}

pub(super) fn train(
    training: &Training,
    trees: &[NamedTree],
    diagnostics: &Diagnostics,
    mut watch: impl FnMut(Progress, &Model) -> Result<()>,
) -> Result<Model> {
    if members(trees)?.len() < 2 {
        return Err(Error::usage(
            "the objective neighbours needs two classes or more; for one, use --objective joint",
        ));
    }
    let mut model = Model::blank(alphabet(trees), alphabet(trees), training.settings.clone())?;
    let layouts = training.lay_out(trees.iter(), &model.sources)?;
    let trainer = Trainer { trees, layouts, workspace: Workspace::default(), unit: 8.0, sharpness: 15.0 };
    let mut random = Pcg64::seed_from_u64(training.seed);
    let costs = first_costs(&training.start, &model, &mut random)?;
    let mut embedding = Embedding::new(&costs, trainer.frequencies(costs.nrows()), trainer.unit);
    set_costs(&mut model, &embedding.costs());

    let mut order = Vec::from_iter(0..trees.len());
    let batch = 32;
    for pass in 1..=training.passes {
        order.shuffle(&mut random);
        let anchors = trainer.anchors(&order[..order.len().min(1000)], &model, diagnostics)?;
        let (loss, accuracy) = trainer.assess(&anchors);
        if loss >= 0.01 {
            let rate = 0.05 * (1.0 - (pass - 1) as f64 / training.passes as f64);
            let bar = diagnostics.progress("training", anchors.len() as u64);
            for batch in anchors.chunks(batch.min(anchors.len().div_ceil(8))) {
                embedding.descend(&trainer.gradient(batch, &embedding.costs())?, rate);
                bar.inc(batch.len() as u64);
            }
            set_costs(&mut model, &embedding.costs());
        }
        watch(Progress::Neighbours { pass, log_likelihood: -loss, accuracy }, &model)?;
        if loss < 0.01 {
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
            let of = |a, b| costs.of((label(a), label(b)));
            model.table.map_with_location(|a, b, _| of(a, b).min(of(a, NO_NODE) + of(NO_NODE, b)))
        }
    };
    Ok(costs.map_with_location(|a, b, cost| if a == b { 0.0 } else { (cost + costs[(b, a)]) / 2.0 }))
}

/// Gives `model` the table, and the shape weight, whose [`Model::costs`] are `costs`.
fn set_costs(model: &mut Model, costs: &DMatrix<f64>) {
    // One decimal place lets the exact distance run in narrow lanes.
    let weights = costs.map(|cost| (-(cost * 10.0).round() / 10.0).exp());
    model.settings.shape_weight = weights.sum();
    model.table = weights / model.settings.shape_weight;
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

    fn is_friend(&self, anchor: &Anchor, tree: usize) -> bool {
        self.trees[anchor.tree].class == self.trees[tree].class
    }

    /// Each of `pool` that has neighbours there, both in its class and outside.
    fn anchors(&self, pool: &[usize], model: &Model, diagnostics: &Diagnostics) -> Result<Vec<Anchor>> {
        let forest = Vec::from_iter(self.trees.iter().map(|named| &named.tree));
        let engine = Engine::new(&forest, &model.costs()?, model.settings.ops);
        let queries =
            Vec::from_iter(pool.iter().zip(0..).map(|(&tree, place)| Query { tree, among: 0..place }));
        let bar = diagnostics.progress("comparing", (pool.len() * (pool.len() - 1) / 2) as u64);
        let triangle = engine.table(&queries, pool, &Watch { trees: self.trees, diagnostics, bar });
        let (same, other) = (4_usize, 8);
        let anchor = |(place, &tree): (usize, &usize)| {
            let others = (0..pool.len()).filter(|&other| other != place);
            let mut neighbours = Vec::from_iter(
                others.map(|other| (pool[other], triangle[place.max(other)][place.min(other)])),
            );
            neighbours.sort_by(|(_, a), (_, b)| a.total_cmp(b));
            let mut wanted = [other, same];
            neighbours.retain(|&(other, distance)| {
                let wanted = &mut wanted[usize::from(self.trees[tree].class == self.trees[other].class)];
                !distance.is_nan() && wanted.checked_sub(1).map(|rest| *wanted = rest).is_some()
            });
            neighbours.shrink_to_fit();
            (wanted[0] < other && wanted[1] < same).then_some(Anchor { tree, neighbours })
        };
        Ok(pool.par_iter().enumerate().filter_map(anchor).collect())
    }

    /// The chance of picking each neighbour at these distances, and that of picking a friend.
    fn chances(&self, anchor: &Anchor, distances: &[f64]) -> (Vec<f64>, f64) {
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let odds = |distance: &f64| ((nearest + self.unit) / (distance + self.unit)).powf(self.sharpness);
        let total: f64 = distances.iter().map(odds).sum();
        let chances = Vec::from_iter(distances.iter().map(|distance| odds(distance) / total));
        let of_friends =
            anchor.neighbours.iter().zip(&chances).filter(|&(&(tree, _), _)| self.is_friend(anchor, tree));
        let of_friends = of_friends.map(|(_, chance)| chance).sum();
        (chances, of_friends)
    }

    fn assess(&self, anchors: &[Anchor]) -> (f64, f64) {
        let loss = |anchor: &Anchor| {
            -self.chances(anchor, &Vec::from_iter(anchor.neighbours.iter().map(|n| n.1))).1.ln()
        };
        let right = anchors.iter().filter(|anchor| self.is_friend(anchor, anchor.neighbours[0].0)).count();
        (anchors.iter().map(loss).sum::<f64>() / anchors.len() as f64, right as f64 / anchors.len() as f64)
    }

    /// The gradient of the loss of `anchors` by `costs`.
    fn gradient(&self, anchors: &[Anchor], costs: &DMatrix<f64>) -> Result<DMatrix<f64>> {
        let weights = Weights::new(&costs.map(|cost| (-cost).exp()), 1.0);
        let mut gradient = costs.map(|_| 0.0);
        for slopes in
            anchors.par_iter().with_max_len(1).map(|anchor| self.slopes(anchor, &weights)).collect::<Vec<_>>()
        {
            slopes?.into_iter().for_each(|(counts, slope)| counts.add_to(&mut gradient, slope));
        }
        Ok(gradient)
    }

    /// The pairs that matter to the loss of `anchor`, each with the slope of that loss by its distance.
    fn slopes(&self, anchor: &Anchor, weights: &Weights) -> Result<Vec<(Expectation<'_>, f64)>> {
        if self.chances(anchor, &Vec::from_iter(anchor.neighbours.iter().map(|n| n.1))).1 > 0.99 {
            return Ok(Vec::new());
        }
        let pair = |tree: usize| Pair { x: &self.layouts[anchor.tree], y: &self.layouts[tree] };
        let distance =
            |&(tree, _): &(usize, f64)| Ok((-self.workspace.ln_probability(pair(tree), weights)?).max(0.0));
        let distances: Vec<f64> = anchor.neighbours.iter().map(distance).collect::<Result<_>>()?;
        let (chances, of_friends) = self.chances(anchor, &distances);
        let mut slopes = Vec::new();
        for ((&(tree, _), chance), distance) in anchor.neighbours.iter().zip(chances).zip(distances) {
            let ideal = if self.is_friend(anchor, tree) { chance / of_friends.max(1e-300) } else { 0.0 };
            let pull = ideal - chance;
            if pull.abs() > 0.01 {
                slopes
                    .push((self.workspace.expectation(pair(tree), weights)?, pull / (distance + self.unit)));
            }
        }
        Ok(slopes)
    }
}
