//! Some runs of a tree, side by side as the columns of a table.

use std::ops::Range;

use super::layout::{Run, RunStep, Subtree};
use super::row::{Factors, LANES};

/// Runs share a panel up to this many columns, so that a row is long and yet stays in the cache.
const WIDTH: usize = 384;

#[derive(Debug)]
pub(super) struct Panel {
    /// With [`RunStep::before`] as a column. After the first, they fill whole vectors.
    pub columns: Vec<RunStep>,
    /// The columns that end in a leaf.
    pub short_steps: Vec<(u32, RunStep)>,
    /// The columns that end in a subtree of several nodes, and so reach further back than one column.
    pub long_steps: Vec<(u32, RunStep)>,
    /// The subtrees whose child forests are first met here.
    pub completes: Range<usize>,
    /// The column of each of those forests.
    pub child_forests: Vec<u32>,
    /// A scale of 0 for each column.
    pub no_scales: Vec<i32>,
    /// The factors of those scales.
    pub no_factors: Factors,
}

impl Panel {
    pub fn of_runs(runs: &[Run], steps: &[RunStep], subtrees: &[Subtree]) -> Vec<Self> {
        let (mut panels, mut rest) = (Vec::new(), runs);
        while let [first, ..] = rest {
            let fitting = rest.partition_point(|run| run.steps.end - first.steps.start <= WIDTH);
            let (runs, later) = rest.split_at(fitting.max(1));
            panels.push(Self::new(runs, steps, subtrees));
            rest = later;
        }
        panels
    }

    fn new(runs: &[Run], steps: &[RunStep], subtrees: &[Subtree]) -> Self {
        let mut columns = Vec::new();
        for run in runs {
            let start = columns.len() as u32;
            columns.extend(
                steps[run.steps.clone()].iter().map(|&step| RunStep { before: start + step.before, ..step }),
            );
        }
        while columns.len() % LANES != 1 {
            columns.push(RunStep { subtree: 0, before: columns.len() as u32 });
        }
        let (short_steps, long_steps) = ((0..).zip(columns.iter().copied()))
            .filter(|&(column, step)| !step.is_empty_at(column as usize))
            .partition(|(_, step)| subtrees[step.subtree as usize].is_leaf());
        let completes = runs[0].completes.start..runs[runs.len() - 1].completes.end;
        let column = |subtree: &Subtree| subtree.children - runs[0].steps.start as u32;
        let mut panel = Self {
            short_steps,
            long_steps,
            child_forests: subtrees[completes.clone()].iter().map(column).collect(),
            no_scales: vec![0; columns.len()],
            no_factors: Factors::default(),
            columns,
            completes,
        };
        panel.no_factors = Factors::new(&panel, &panel.no_scales);
        panel
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Each subtree that the panel completes, and the column of its child forest.
    pub fn completed(&self) -> impl Iterator<Item = (usize, usize)> {
        self.completes.clone().zip(self.child_forests.iter().map(|&column| column as usize))
    }
}
