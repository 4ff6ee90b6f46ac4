//! One pair of trees.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::columns::{Ceiling, Columns};
use super::heavy::Subforests;
use super::indexed::{Indexed, LEAF, Reading};
use super::kept::Kept;
use super::plan::{Job, Plan, Step};
use super::strategy::{Route, RowWork, Strategy};
use super::sweep::Sweeper;
use crate::edit::forest::{Forest, LabelId};
use crate::edit::gains::{Gains, STRANGERS};
use crate::edit::profiles::Profiles;
use crate::edit::simd::{Kernels, Lane, Width, with_lane};

/// The best gain by leftmost paths alone, for trees so small that planning would not pay.
pub fn unplanned(trees: [&Forest; 2], gains: &Gains, kernels: Kernels) -> u64 {
    let ceiling = Ceiling::of_pair(trees, gains);
    with_lane!(ceiling.width(), L => {
        let columns = Columns::<L>::new(&Reading::plain(trees[1]), trees[1].len(), ceiling, kernels);
        let mut sweeper = Sweeper::new(&columns, gains, kernels);
        sweeper.run(&Step::plain(trees[0]), &Kept::new(&[], 0), true);
        sweeper.totals().sum()
    })
}

/// What the descendants of a node of one tree gain against those of a node of the other.
pub type Below<'a> = Box<dyn Fn(usize, usize) -> u64 + 'a>;

/// One pair of trees, planned but not yet computed.
pub struct Pair<'a> {
    rows: Indexed,
    columns: Indexed,
    is_swapped: bool,
    gains: &'a Gains,
    plan: Plan,
    ceiling: Ceiling,
    pub width: Width,
}

impl<'a> Pair<'a> {
    /// Plans `trees` under `gains`, which are given in both directions. A `route` overrides the strategy.
    pub fn new(trees: [&Forest; 2], gains: &'a [Gains; 2], threads: usize, route: Option<Route>) -> Self {
        /// Less work than this, in cells, does not pay for a thread.
        const WORK_PER_THREAD: f64 = if cfg!(test) { 1.0 } else { 2e7 };
        let ceiling = Ceiling::of_pair(trees, &gains[0]);
        let mut indexed =
            [0, 1].map(|own| Indexed::new(estranged(trees[own], trees[1 - own], &gains[0], STRANGERS[own])));
        let row_work = |own: usize| route.map_or_else(|| RowWork::against(&indexed[1 - own]), RowWork::only);
        let strategies = [0, 1].map(|own| Strategy::new(&indexed[own], row_work(own)));
        let own = usize::from(strategies[1].work() < strategies[0].work());
        let threads = threads.min((strategies[own].work() / WORK_PER_THREAD) as usize).max(1);
        let plan = Plan::new(&indexed[own], &strategies[own], threads);
        indexed.swap(0, own);
        let [rows, columns] = indexed;
        Self {
            rows,
            columns,
            is_swapped: own == 1,
            gains: &gains[own],
            plan,
            ceiling,
            width: ceiling.width(),
        }
    }

    /// Makes [`Pair::solve`] keep what a script is traced from.
    pub fn keep_everything(&mut self) {
        self.plan.is_kept[1..].fill(true);
    }

    fn threads(&self) -> usize {
        self.plan.jobs.iter().map(|&(thread, _)| thread + 1).max().unwrap_or(1)
    }

    /// The memory that [`Pair::solve`] takes at most.
    pub fn bytes(&self) -> u64 {
        /// Labels, codes, offsets and moves, counted in rows of the widest lanes.
        const LAYOUT_ROWS: u64 = 5;
        let (lane, threads) = (self.width as u64, self.threads() as u64);
        let labels = self.rows.sides[0].forest.labels.iter().collect::<FxHashSet<_>>().len() as u64;
        let sweeps = (0..2)
            .map(|side| (side, self.plan.most_rows(side) as u64))
            .filter(|&(_, rows)| rows > 0)
            .map(|(side, rows)| {
                let columns = self.columns.sides[side].columns() as u64;
                let profiles = ((labels + 1) * columns * lane).min(Profiles::<u8>::MOST_BYTES as u64);
                LAYOUT_ROWS * columns * 8 + threads * ((rows + 4) * columns * lane + profiles)
            });
        let heavy = self.plan.jobs.iter().map(|(_, job)| match job {
            Job::Heavy(stages) => {
                with_lane!(self.width, L => Subforests::bytes::<L>(self.columns.len(), stages))
            }
            Job::Sweep(..) => 0,
        });
        let kept = self.plan.is_kept.iter().filter(|&&is_kept| is_kept).count() as u64;
        sweeps.sum::<u64>()
            + threads * heavy.max().unwrap_or(0)
            + kept * self.columns.class_count as u64 * lane
    }

    /// The best gain, and the gains below pairs of nodes as far as they were kept.
    pub fn solve(&self, kernels: Kernels) -> (u64, Below<'_>) {
        with_lane!(self.width, L => self.solve_in::<L>(kernels))
    }

    fn solve_in<L: Lane>(&self, kernels: Kernels) -> (u64, Below<'_>) {
        let kept = Kept::<L>::new(&self.plan.is_kept, self.columns.class_count);
        let (layouts, subforests) = ([OnceLock::new(), OnceLock::new()], OnceLock::new());
        let run_thread = |thread: usize| {
            let (mut sweepers, mut gain) = ([None, None], 0);
            for (index, (_, job)) in self.plan.jobs.iter().enumerate().filter(|(_, (own, _))| *own == thread)
            {
                match job {
                    Job::Heavy(stages) => {
                        let subforests = subforests.get_or_init(|| Subforests::new::<L>(&self.columns));
                        gain = subforests.run(stages, self.gains, &kept, kernels);
                    }
                    &Job::Sweep(side, ref steps) => {
                        let lay_out = || {
                            Columns::new(
                                &self.columns.sides[side],
                                self.columns.class_count,
                                self.ceiling,
                                kernels,
                            )
                        };
                        let sweeper = sweepers[side].get_or_insert_with(|| {
                            Sweeper::new(layouts[side].get_or_init(lay_out), self.gains, kernels)
                        });
                        sweeper.run(steps, &kept, index + 1 == self.plan.jobs.len());
                        gain = sweeper.totals().sum();
                    }
                }
            }
            gain
        };
        // The jobs wait for each other, so they need threads of their own rather than a pool's.
        let root_thread = self.plan.jobs.last().map_or(0, |&(thread, _)| thread);
        let gain = std::thread::scope(|scope| {
            for thread in (0..self.threads()).filter(|&thread| thread != root_thread) {
                scope.spawn(move || run_thread(thread));
            }
            run_thread(root_thread)
        });
        let below = move |a: usize, b: usize| {
            let (row, column) = if self.is_swapped { (b, a) } else { (a, b) };
            match self.rows.sides[0].classes[row] {
                LEAF => 0,
                class => kept.wait(class)[self.columns.sides[0].classes[column] as usize].units(),
            }
        };
        (gain, Box::new(below))
    }
}

/// `tree` with one label for all that are unlisted and not in `other`, so that more subtrees repeat.
fn estranged(tree: &Forest, other: &Forest, gains: &Gains, stranger: LabelId) -> Forest {
    let mut shared = FxHashSet::with_capacity_and_hasher(other.len().min(512), Default::default());
    shared.extend(other.labels.iter().copied());
    let label =
        |&label: &LabelId| if gains.is_listed(label) || shared.contains(&label) { label } else { stranger };
    Forest { labels: tree.labels.iter().map(label).collect(), sizes: tree.sizes.clone() }
}
