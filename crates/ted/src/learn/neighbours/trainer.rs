//! Passes of gradient descent over some of the trees.

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::embedding::{Embedding, UNIT};
use super::leanings;
use super::neighbourhood::{Near, Neighbourhood};
use crate::edit::{Costs, Engine, Query, Watch};
use crate::learn::alphabet::NO_NODE;
use crate::learn::kernel::{Expectation, Layout, Pair, Weights, Workspace};
use crate::learn::model::Model;
use crate::learn::train::{Progress, Start, Training, alphabet};

/// A pass draws this many trees and finds their neighbours among them, so it takes no longer on more.
const POOL: usize = 1000;

/// The trees in a step, unless that would give a pass fewer than [`LEAST_STEPS`].
const BATCH: usize = 32;
const LEAST_STEPS: usize = 8;

/// The length of the first steps. It falls to 0 over the passes.
const RATE: f64 = 0.1;

/// A loss, or a pull on one neighbour, that is not worth a gradient.
const SLIGHT: f64 = 0.01;

/// Where the first costs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// [`Training::start`].
    AsAsked,
    /// See [`leanings`].
    Leanings,
}

/// Training in progress.
pub(super) struct Run<'a> {
    pub model: Model,
    /// How many passes are done.
    pub passes: usize,
    trainer: &'a Trainer<'a>,
    embedding: Embedding,
    trees: Vec<usize>,
    random: Pcg64,
    are_classes_apart: bool,
}

impl Run<'_> {
    /// Makes a pass, unless training is over, and tells how the training trees did before it.
    pub fn pass(&mut self) -> Result<Option<Progress>> {
        let most_passes = self.trainer.training.passes;
        if self.are_classes_apart || self.passes == most_passes {
            return Ok(None);
        }
        let pool = self.trees.partial_shuffle(&mut self.random, POOL).0;
        let neighbourhoods = self.trainer.neighbourhoods(pool, &self.model)?;
        let mean = |of: fn(&Neighbourhood) -> f64| {
            neighbourhoods.iter().map(of).sum::<f64>() / neighbourhoods.len().max(1) as f64
        };
        let (loss, accuracy) = (mean(Neighbourhood::loss), mean(|own| own.neighbours[0].is_friend.into()));
        self.are_classes_apart = loss < SLIGHT;
        if !self.are_classes_apart {
            let rate = RATE * (most_passes - self.passes) as f64 / most_passes as f64;
            self.trainer.improve(&mut self.embedding, &neighbourhoods, rate)?;
            set_costs(&mut self.model, &self.embedding.costs());
        }
        self.passes += 1;
        Ok(Some(Progress::Neighbours { pass: self.passes, log_likelihood: -loss, accuracy }))
    }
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

pub(super) struct Trainer<'a> {
    training: &'a Training,
    trees: &'a [NamedTree],
    class_numbers: Vec<usize>,
    blank: Model,
    layouts: Vec<Layout>,
    workspace: Workspace,
    diagnostics: &'a Diagnostics,
}

impl<'a> Trainer<'a> {
    pub fn new(
        training: &'a Training,
        trees: &'a [NamedTree],
        classes: &[Vec<usize>],
        diagnostics: &'a Diagnostics,
    ) -> Result<Self> {
        let blank = Model::blank(alphabet(trees), alphabet(trees), training.settings.clone())?;
        let layouts = training.lay_out(trees, &blank.sources)?;
        let mut class_numbers = vec![0; trees.len()];
        for (number, class) in classes.iter().enumerate() {
            class.iter().for_each(|&tree| class_numbers[tree] = number);
        }
        let workspace = Workspace::new(training.memory, diagnostics.cancellation());
        Ok(Self { training, trees, class_numbers, blank, layouts, workspace, diagnostics })
    }

    /// A run that learns from `trees` alone.
    pub fn start(&self, origin: Origin, trees: &[usize], mut random: Pcg64) -> Result<Run<'_>> {
        let mut model = self.blank.clone();
        let costs = match origin {
            Origin::AsAsked => first_costs(&self.training.start, &model, &mut random)?,
            Origin::Leanings => {
                let examples =
                    Vec::from_iter(trees.iter().map(|&tree| (&self.layouts[tree], self.class_numbers[tree])));
                leanings::costs(model.sources.labels(), &examples, self.diagnostics.cancellation())?
            }
        };
        let embedding = Embedding::new(&costs, self.frequencies(costs.nrows()));
        set_costs(&mut model, &embedding.costs());
        model.goes_by_spelling =
            matches!(&self.training.start, Start::From(earlier) if earlier.goes_by_spelling);
        Ok(Run {
            model,
            passes: 0,
            trainer: self,
            embedding,
            trees: trees.into(),
            random,
            are_classes_apart: false,
        })
    }

    /// An engine for all the trees.
    pub fn engine(&self, costs: &Costs) -> Engine {
        let forest = Vec::from_iter(self.trees.iter().map(|named| &named.tree));
        Engine::new(&forest, costs, self.training.settings.ops)
            .with_memory(self.training.memory)
            .with_cancellation(self.diagnostics.cancellation())
    }

    fn frequencies(&self, codes: usize) -> DVector<f64> {
        let mut nodes = DVector::<f64>::zeros(codes);
        self.layouts
            .iter()
            .flat_map(|layout| &layout.labels)
            .for_each(|label| nodes[label.code] += label.nodes);
        &nodes / nodes.sum()
    }

    /// The trees of `pool` with their neighbours there, by the best script under `model`.
    fn neighbourhoods(&self, pool: &[usize], model: &Model) -> Result<Vec<Neighbourhood>> {
        let Self { trees, diagnostics, .. } = *self;
        let engine = self.engine(&model.costs()?);
        let queries =
            Vec::from_iter(pool.iter().zip(0..).map(|(&tree, place)| Query { tree, among: 0..place }));
        let meter = diagnostics.progress("comparing", (pool.len() * (pool.len() - 1) / 2) as u64);
        let triangle = engine.table(&queries, pool, &Watch { trees, diagnostics, meter });
        diagnostics.cancellation().check()?;
        let neighbourhood = |own: usize| {
            let near = |other: usize| Near {
                tree: pool[other],
                is_friend: trees[pool[other]].class == trees[pool[own]].class,
                distance: triangle[own.max(other)][own.min(other)],
            };
            Neighbourhood::new(pool[own], (0..pool.len()).filter(|&other| other != own).map(near).collect())
        };
        Ok((0..pool.len()).into_par_iter().filter_map(neighbourhood).collect())
    }

    /// Takes a step for each batch of `neighbourhoods`.
    fn improve(&self, embedding: &mut Embedding, neighbourhoods: &[Neighbourhood], rate: f64) -> Result<()> {
        let meter = self.diagnostics.progress("training", neighbourhoods.len() as u64);
        for batch in neighbourhoods.chunks(BATCH.min(neighbourhoods.len().div_ceil(LEAST_STEPS))) {
            let costs = embedding.costs();
            let weights = Weights::new(&costs.map(|cost| (-cost).exp()), 1.0);
            let unsure =
                batch.par_iter().with_max_len(1).filter(|neighbourhood| neighbourhood.loss() >= SLIGHT);
            let mut gradient = costs.map(|_| 0.0);
            for slopes in
                unsure.map(|neighbourhood| self.slopes(neighbourhood.clone(), &weights)).collect::<Vec<_>>()
            {
                slopes?.into_iter().for_each(|(counts, slope)| counts.add_to(&mut gradient, slope));
            }
            embedding.descend(&gradient, rate);
            meter.advance(batch.len() as u64);
        }
        Ok(())
    }

    /// The pairs that matter to the loss of `neighbourhood`, each with the slope of that loss by its distance.
    fn slopes(
        &self,
        mut neighbourhood: Neighbourhood,
        weights: &Weights,
    ) -> Result<Vec<(Expectation<'_>, f64)>> {
        let x = &self.layouts[neighbourhood.tree];
        let pair = |near: &Near| Pair { x, y: &self.layouts[near.tree] };
        for near in &mut neighbourhood.neighbours {
            near.distance = (-self.workspace.ln_probability(pair(near), weights)?).max(0.0);
        }
        let slope = |(near, pull): (&Near, f64)| {
            Ok((self.workspace.expectation(pair(near), weights)?, pull / (near.distance + UNIT)))
        };
        neighbourhood.pulls().filter(|(_, pull)| pull.abs() >= SLIGHT).map(slope).collect()
    }
}
