//! One pair of trees.

use std::sync::OnceLock;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use rustc_hash::FxHashSet;

use super::anchors::Anchors;
use super::columns::{Ceiling, Columns};
use super::heavy::Subforests;
use super::indexed::{Direction, Indexed, LEAF, Reading};
use super::kept::Kept;
use super::plan::{Job, Plan, SweepStep};
use super::repeats::Repeats;
use super::strategy::{Route, RowWork, Strategy};
use super::sweep::Sweeper;
use crate::edit::forest::{Forest, LabelId};
use crate::edit::gains::{Gains, STRANGERS};
use crate::edit::profiles::Profiles;
use crate::edit::simd::{Kernels, LINE, Lane, Width, with_lane};

/// The best gain by leftmost paths alone, for trees so small that planning would not pay.
pub fn unplanned(
    trees: [&Forest; 2],
    gains: &Gains,
    kernels: Kernels,
    cancellation: &Cancellation,
) -> Result<u64> {
    let ceiling = Ceiling::of_pair(trees, gains);
    let anchors = Anchors::of(trees[0], trees[1], gains);
    with_lane!(ceiling.width(), L => {
        let columns = Columns::<L>::new(&Reading::plain(trees[1]), trees[1].len(), ceiling, kernels);
        let mut sweeper = Sweeper::new(&columns, gains, kernels, cancellation);
        sweeper.run(&SweepStep::plain(trees[0]), &Kept::new(&[], 0), true, anchors)?;
        Ok(sweeper.totals().sum())
    })
}

/// What the descendants of a node of one tree gain against those of a node of the other.
pub type Below<'a> = Box<dyn Fn(usize, usize) -> u64 + 'a>;

/// One pair of trees, planned but not yet computed.
pub struct PlannedPair<'a> {
    rows: Indexed,
    columns: Indexed,
    is_swapped: bool,
    gains: &'a Gains,
    plan: Plan,
    anchors: Anchors,
    ceiling: Ceiling,
    pub width: Width,
}

impl<'a> PlannedPair<'a> {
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
            anchors: Anchors::of(trees[own], trees[1 - own], &gains[own]),
            ceiling,
            width: ceiling.width(),
        }
    }

    /// Makes [`PlannedPair::solve`] keep what a script is traced from.
    pub fn keep_everything(&mut self) {
        self.plan.is_kept[1..].fill(true);
        self.anchors = Anchors::default();
    }

    fn threads(&self) -> usize {
        self.plan.jobs.iter().map(|&(thread, _)| thread + 1).max().unwrap_or(1)
    }

    /// The memory that [`PlannedPair::solve`] takes at most.
    pub fn bytes(&self) -> u64 {
        let heavy_bytes = |(_, job): &(usize, Job)| match job {
            Job::Heavy(stages) => {
                with_lane!(self.width, L => Subforests::bytes::<L>(self.columns.len(), stages))
            }
            Job::Sweep(..) => 0,
        };
        let largest_heavy_path = self.plan.jobs.iter().map(heavy_bytes).max().unwrap_or(0);
        let kept_rows = self.plan.is_kept.iter().filter(|&&is_kept| is_kept).count() as u64;
        let kept =
            kept_rows * (self.columns.class_count * self.width as usize).next_multiple_of(2 * LINE) as u64;
        self.sweep_bytes(0) + self.sweep_bytes(1) + self.threads() as u64 * largest_heavy_path + kept
    }

    /// The memory that the sweeps in one direction take.
    fn sweep_bytes(&self, direction: Direction) -> u64 {
        /// Labels, codes, offsets and moves: ten rows of the widest lanes, which all threads share.
        const LAYOUT_BYTES_PER_COLUMN: u64 = 10 * Width::F64 as u64;
        /// The rows that a [`Sweeper`] has besides its tables, and one to spare.
        const SCRATCH_ROWS: u64 = 6;
        let table_rows = self.plan.most_rows(direction) as u64;
        if table_rows == 0 {
            return 0;
        }
        let columns = self.columns.readings[direction].columns() as u64;
        let row_bytes = columns * self.width as u64;
        let labels = self.rows.readings[0].forest.labels.iter().collect::<FxHashSet<_>>().len() as u64;
        let profiles = ((labels + 1) * row_bytes).min(Profiles::<u8>::MOST_BYTES as u64);
        let repeats = (self.rows.class_count as u64 * row_bytes).min(Repeats::<u8>::MOST_BYTES as u64);
        let per_thread = (table_rows + SCRATCH_ROWS) * row_bytes + profiles + repeats;
        LAYOUT_BYTES_PER_COLUMN * columns + self.threads() as u64 * per_thread
    }

    /// The best gain, and the gains below pairs of nodes as far as they were kept.
    pub fn solve(&self, kernels: Kernels, cancellation: &Cancellation) -> Result<(u64, Below<'_>)> {
        with_lane!(self.width, L => self.solve_in::<L>(kernels, cancellation))
    }

    fn solve_in<L: Lane>(&self, kernels: Kernels, cancellation: &Cancellation) -> Result<(u64, Below<'_>)> {
        let kept = Kept::<L>::new(&self.plan.is_kept, self.columns.class_count);
        let crew = Crew {
            pair: self,
            kernels,
            cancellation,
            kept: &kept,
            layouts: Default::default(),
            subforests: OnceLock::new(),
        };
        let gain = crew.run()?;
        let below = move |a: usize, b: usize| {
            let (row, column) = if self.is_swapped { (b, a) } else { (a, b) };
            let column_class = self.columns.readings[0].classes[column] as usize;
            match self.rows.readings[0].classes[row] {
                LEAF => 0,
                class => kept.wait(class).map_or(0, |by_class| by_class[column_class].units()),
            }
        };
        Ok((gain, Box::new(below)))
    }
}

/// What the threads that work on one pair share. Each layout is made by the first to need it.
struct Crew<'a, L> {
    pair: &'a PlannedPair<'a>,
    kernels: Kernels,
    cancellation: &'a Cancellation,
    kept: &'a Kept<'a, L>,
    layouts: [OnceLock<Columns<L>>; 2],
    subforests: OnceLock<Subforests<'a>>,
}

impl<L: Lane> Crew<'_, L> {
    /// Runs every job, and gives the gain of the last, which is the root's.
    fn run(&self) -> Result<u64> {
        let work = |thread| self.run_jobs_of(thread).inspect_err(|error| self.kept.abandon(error));
        let root_thread = self.pair.plan.jobs.last().map_or(0, |&(thread, _)| thread);
        // The jobs wait for each other, so they need threads of their own rather than a pool's.
        let gain = std::thread::scope(|scope| {
            for thread in (0..self.pair.threads()).filter(|&thread| thread != root_thread) {
                scope.spawn(move || work(thread));
            }
            work(root_thread)
        });
        self.cancellation.check().and(gain)
    }

    /// The gain of the last job of `thread`.
    fn run_jobs_of(&self, thread: usize) -> Result<u64> {
        let PlannedPair { plan, columns, gains, .. } = self.pair;
        let (mut sweepers, mut gain) = ([None, None], 0);
        for (index, (_, job)) in plan.jobs.iter().enumerate().filter(|(_, (own, _))| *own == thread) {
            gain = match *job {
                Job::Heavy(ref stages) => {
                    let subforests = self.subforests.get_or_init(|| Subforests::new::<L>(columns));
                    subforests.run(stages, gains, self.kept, self.kernels, self.cancellation)?
                }
                Job::Sweep(direction, ref steps) => {
                    let sweeper = sweepers[direction].get_or_insert_with(|| self.sweeper(direction));
                    let is_root = index + 1 == plan.jobs.len();
                    sweeper.run(steps, self.kept, is_root, self.pair.anchors)?;
                    sweeper.totals().sum()
                }
            };
        }
        Ok(gain)
    }

    fn sweeper(&self, direction: Direction) -> Sweeper<'_, L> {
        let PlannedPair { columns, gains, ceiling, .. } = self.pair;
        let lay_out =
            || Columns::new(&columns.readings[direction], columns.class_count, *ceiling, self.kernels);
        Sweeper::new(self.layouts[direction].get_or_init(lay_out), gains, self.kernels, self.cancellation)
    }
}

/// `tree` with one label for those that are unlisted and not in `other`, so that more subtrees repeat.
fn estranged(tree: &Forest, other: &Forest, gains: &Gains, stranger: LabelId) -> Forest {
    /// Labels that share a slot are taken to be shared, which costs only a repeat.
    const SLOTS_PER_NODE: usize = 16;
    let slots = (SLOTS_PER_NODE * other.len()).min(gains.delete.len()).next_power_of_two();
    let slot = |label: LabelId| label as usize & (slots - 1);
    let mut is_shared = vec![false; slots];
    other.labels.iter().for_each(|&label| is_shared[slot(label)] = true);
    let label =
        |&label: &LabelId| if gains.is_listed(label) | is_shared[slot(label)] { label } else { stranger };
    Forest { labels: tree.labels.iter().map(label).collect(), sizes: tree.sizes.clone() }
}
