//! One tree against many small ones.

use std::sync::OnceLock;

use super::columns::{Ceiling, Columns};
use super::indexed::Indexed;
use super::kept::Kept;
use super::plan::{Job, Plan};
use super::strategy::{Route, RowWork, Strategy};
use super::sweep::Sweeper;
use crate::edit::forest::Forest;
use crate::edit::gains::Gains;
use crate::edit::simd::{Kernels, Lane, with_lane};

/// A tree made ready to meet any [`Batch`]: a plan for each side, with its number of rows.
#[derive(Debug)]
pub struct Rows([(Plan, usize); 2]);

impl Rows {
    pub fn new(tree: &Forest) -> Self {
        let tree = Indexed::new(tree.clone());
        Self([Route::Left, Route::Right].map(|route| {
            let plan = Plan::new(&tree, &Strategy::new(&tree, RowWork::only(route)), 1);
            let rows = plan.sweep_rows();
            (plan, rows)
        }))
    }
}

/// Small trees that lie in one row, to meet other trees together.
pub struct Batch<'a> {
    trees: Indexed,
    gains: &'a Gains,
    ceiling: Ceiling,
    kernels: Kernels,
}

/// Gives a tree's gain against each tree of a [`Batch`].
pub type Meet<'a> = dyn FnMut(&Rows, &mut Vec<u64>) + 'a;

impl<'a> Batch<'a> {
    /// `trees` as the targets of edits under `gains`, none of which gains over `total`.
    pub fn new(trees: &[&Forest], gains: &'a Gains, total: u64, kernels: Kernels) -> Self {
        let ceiling = Ceiling::new(gains, trees.iter().map(|tree| tree.len()).max().unwrap_or(0), total);
        Self { trees: Indexed::new(Forest::joined(trees.iter().copied())), gains, ceiling, kernels }
    }

    /// How many columns make a good batch: long rows, and many of them in the cache.
    pub fn best_columns(gains: &Gains) -> u64 {
        const ROW_BYTES: u64 = 5000;
        const USUAL_NODES: usize = 50;
        ROW_BYTES / Ceiling::new(gains, USUAL_NODES, u64::MAX).width() as u64
    }

    /// Lays the trees out, and lets `work` bring other trees to meet them.
    pub fn open<T>(&self, work: impl FnOnce(&mut Meet) -> T) -> T {
        with_lane!(self.ceiling.width(), L => self.open_in::<L, T>(work))
    }

    fn open_in<L: Lane, T>(&self, work: impl FnOnce(&mut Meet) -> T) -> T {
        let layouts = [OnceLock::new(), OnceLock::new()];
        let widths = self.trees.sides.each_ref().map(|side| side.columns());
        let mut sweepers = [None, None];
        work(&mut |Rows(plans), totals| {
            let side = usize::from(plans[1].1 * widths[1] < plans[0].1 * widths[0]);
            let lay_out = || {
                Columns::<L>::new(&self.trees.sides[side], self.trees.class_count, self.ceiling, self.kernels)
            };
            let sweeper = sweepers[side].get_or_insert_with(|| {
                Sweeper::new(layouts[side].get_or_init(lay_out), self.gains, self.kernels)
            });
            let plan = &plans[side].0;
            let kept = Kept::new(&plan.is_kept, self.trees.class_count);
            for (index, (_, job)) in plan.jobs.iter().enumerate() {
                if let Job::Sweep(_, steps) = job {
                    sweeper.run(steps, &kept, index + 1 == plan.jobs.len());
                }
            }
            totals.clear();
            if side == 0 { totals.extend(sweeper.totals().rev()) } else { totals.extend(sweeper.totals()) }
        })
    }
}
