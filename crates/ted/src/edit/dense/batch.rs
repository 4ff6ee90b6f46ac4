//! One tree against many small ones.

use std::sync::OnceLock;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::anchors::Anchors;
use super::columns::{Ceiling, Columns};
use super::indexed::Indexed;
use super::kept::Kept;
use super::plan::{Job, Plan};
use super::strategy::{Route, RowWork, Strategy};
use super::sweep::Sweeper;
use crate::edit::forest::Forest;
use crate::edit::gains::{Gains, LARGEST_GAIN};
use crate::edit::simd::{Kernels, Lane, with_lane};

/// A tree's plans for meeting any [`Batch`], one for each direction, made when first needed.
#[derive(Debug, Default)]
pub struct Plans([OnceLock<Box<Plan>>; 2]);

impl Plans {
    fn get(&self, tree: &Forest, route: Route) -> &Plan {
        self.0[route.direction()].get_or_init(|| {
            let tree = Indexed::new(tree.clone());
            Box::new(Plan::new(&tree, &Strategy::new(&tree, RowWork::only(route)), 1))
        })
    }
}

/// A tree that comes to meet a [`Batch`].
pub struct Visitor<'a> {
    pub tree: &'a Forest,
    pub spans: [u64; 2],
    pub plans: &'a Plans,
}

/// Small trees that lie in one row, to meet other trees together.
pub struct Batch<'a> {
    trees: Indexed,
    gains: &'a Gains,
    ceiling: Ceiling,
    kernels: Kernels,
    cancellation: &'a Cancellation,
}

/// Gives a tree's gain against each tree of a [`Batch`].
pub type Meet<'a> = dyn FnMut(Visitor, &mut Vec<u64>) -> Result<()> + 'a;

impl<'a> Batch<'a> {
    /// `trees` as the targets of edits under `gains`.
    pub fn new(
        trees: &[&Forest],
        gains: &'a Gains,
        kernels: Kernels,
        cancellation: &'a Cancellation,
    ) -> Self {
        let ceiling =
            Ceiling::new(gains, trees.iter().map(|tree| tree.len()).max().unwrap_or(0), LARGEST_GAIN);
        Self {
            trees: Indexed::new(Forest::joined(trees.iter().copied())),
            gains,
            ceiling,
            kernels,
            cancellation,
        }
    }

    /// How many columns make a good batch: long rows, and many of them in the cache.
    pub fn best_columns(gains: &Gains) -> u64 {
        const ROW_BYTES: u64 = 5000;
        const USUAL_NODES: usize = 50;
        ROW_BYTES / Ceiling::new(gains, USUAL_NODES, LARGEST_GAIN).width() as u64
    }

    /// Lays the trees out, and lets `work` bring other trees to meet them.
    pub fn open<T>(&self, work: impl FnOnce(&mut Meet) -> T) -> T {
        with_lane!(self.ceiling.width(), L => self.open_in::<L, T>(work))
    }

    fn open_in<L: Lane, T>(&self, work: impl FnOnce(&mut Meet) -> T) -> T {
        let layouts = [OnceLock::new(), OnceLock::new()];
        let widths = self.trees.readings.each_ref().map(|direction| direction.columns() as u64);
        let mut sweepers = [None, None];
        work(&mut |Visitor { tree, spans, plans }, totals| {
            let route = if spans[1] * widths[1] < spans[0] * widths[0] { Route::Right } else { Route::Left };
            let (direction, plan) = (route.direction(), plans.get(tree, route));
            let lay_out = || {
                Columns::<L>::new(
                    &self.trees.readings[direction],
                    self.trees.class_count,
                    self.ceiling,
                    self.kernels,
                )
            };
            let sweeper = sweepers[direction].get_or_insert_with(|| {
                Sweeper::new(
                    layouts[direction].get_or_init(lay_out),
                    self.gains,
                    self.kernels,
                    self.cancellation,
                )
            });

            let kept = Kept::new(&plan.is_kept, self.trees.class_count);
            let anchors = Anchors::of(tree, &self.trees.readings[0].forest, self.gains);
            for (index, (_, job)) in plan.jobs.iter().enumerate() {
                if let Job::Sweep(_, steps) = job {
                    sweeper.run(steps, &kept, index + 1 == plan.jobs.len(), anchors)?;
                }
            }
            totals.clear();
            if direction == 0 {
                totals.extend(sweeper.totals().rev())
            } else {
                totals.extend(sweeper.totals())
            }
            Ok(())
        })
    }
}
