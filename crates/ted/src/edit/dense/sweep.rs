//! Filling the tables of leftmost paths against the long row.
//!
//! All the tables that hold a node take its row at the same time. So what a node gains against
//! each subtree is used at once and dropped, and there is no matrix of subtree distances.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::anchors::Anchors;
use super::columns::{Columns, Scope};
use super::indexed::LEAF;
use super::kept::Kept;
use super::plan::SweepStep;
use crate::edit::gains::Gains;
use crate::edit::profiles::Profiles;
use crate::edit::simd::{Kernels, Lane, LookBack, Pool, Row};

struct Table<'a, L> {
    /// The gains of the forest so far against each column, with the columns' offsets.
    row: Row<L>,
    /// For each subtree that has begun, the row before it, each column looking back past its own.
    far: Vec<Row<L>>,
    scope: &'a Scope,
}

/// One thread's memory for sweeps against one layout of columns.
pub struct Sweeper<'a, L> {
    columns: &'a Columns<L>,
    kernels: Kernels,
    cancellation: &'a Cancellation,
    profiles: Profiles<'a, L>,
    pool: Pool<L>,
    /// The open tables are the first `open` of these.
    tables: Vec<Table<'a, L>>,
    open: usize,
    /// See [`LookBack::distant`].
    distant: Row<L>,
    /// What the current node's descendants gain against those of each node.
    below: Row<L>,
    /// What the current node's subtree gains against each column's.
    subtree: Row<L>,
}

impl<'a, L: Lane> Sweeper<'a, L> {
    pub fn new(
        columns: &'a Columns<L>,
        gains: &'a Gains,
        kernels: Kernels,
        cancellation: &'a Cancellation,
    ) -> Self {
        let mut pool = Pool::new(columns.offsets.len());
        Self {
            columns,
            kernels,
            cancellation,
            profiles: Profiles::new(&columns.spelling, gains, 1),
            subtree: pool.take(),
            pool,
            tables: Vec::new(),
            open: 0,
            distant: Row::copy_of(&columns.borders),
            below: Row::zeroed(columns.home_offsets.len()),
        }
    }

    /// Runs `steps`, and stores in `kept` what later jobs need.
    pub fn run(
        &mut self,
        steps: &[SweepStep],
        kept: &Kept<L>,
        is_root: bool,
        anchors: Anchors,
    ) -> Result<()> {
        let Columns { everything, whole_trees, below_roots, .. } = self.columns;
        let inner_scope = if anchors.column_roots { below_roots } else { everything };
        let narrows_at = (is_root && anchors.row_root).then(|| first_child_of_root(steps));
        self.open = 0;
        for (index, step) in steps.iter().enumerate() {
            self.cancellation.check()?;
            if step.class == LEAF {
                self.add_leaf(step);
                if step.is_on_path {
                    self.open_table(step, if is_root && index == 0 { everything } else { inner_scope });
                }
            } else {
                // The root's table stays open for the root's own row.
                let closes = step.is_on_path && step.ends_path && !(is_root && index + 1 == steps.len());
                self.gain_subtree(step, kept, closes)?;
                self.add_inner_node(step);
            }
            if narrows_at == Some(index) {
                self.tables[0].scope = whole_trees;
            }
        }
        Ok(())
    }

    /// After the root's job, its gain against each whole tree, in this direction's reverse order.
    pub fn totals(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.columns.wholes.iter().map(|&column| self.columns.gain(&self.tables[0].row, column).units())
    }

    fn add_leaf(&mut self, step: &SweepStep) {
        let [gains] = self.profiles.get([step.label]);
        for Table { row, far, scope } in &mut self.tables[..self.open] {
            scope.long_looks.apply(&mut self.distant, row);
            let looks = LookBack { codes: &self.columns.codes, distant: &self.distant };
            if step.ends_path {
                self.kernels.advance_leaf::<false, L>([row, &mut self.subtree], looks, gains, &scope.runs);
            } else {
                let mut before = self.pool.take();
                self.kernels.advance_leaf::<true, L>([row, &mut before], looks, gains, &scope.runs);
                far.push(before);
            }
        }
    }

    fn open_table(&mut self, leaf: &SweepStep, scope: &'a Scope) {
        if self.open == self.tables.len() {
            self.tables.push(Table { row: self.pool.take(), far: Vec::new(), scope });
        }
        let (table, [gains]) = (&mut self.tables[self.open], self.profiles.get([leaf.label]));
        table.scope = scope;
        table.row.copy_from_slice(&self.columns.offsets);
        self.kernels.advance(&mut table.row, &self.columns.offsets, gains, &scope.runs);
        self.open += 1;
    }

    fn gain_subtree(&mut self, step: &SweepStep, kept: &Kept<L>, closes_table: bool) -> Result<()> {
        let (columns, kernels) = (self.columns, self.kernels);
        let own_row = step.is_on_path.then(|| &self.tables[self.open - 1].row);
        if let Some(row) = own_row {
            kept.offer(step.class, |by_class| {
                let inner_classes = by_class.iter_mut().zip(&columns.homes).skip(1);
                inner_classes.for_each(|(gain, &home)| *gain = columns.gain(row, home));
            });
        }
        self.open -= usize::from(closes_table);
        match own_row {
            _ if self.open == 0 => return Ok(()),
            Some(row) => {
                columns.row_to_nodes.apply(&mut self.below, row.overhanging(), kernels);
                kernels.subtract(&mut self.below, &columns.home_offsets);
            }
            None => columns.classes_to_nodes.apply(&mut self.below, kept.wait(step.class)?, kernels),
        }
        let [profile] = self.profiles.get([step.label]);
        kernels.spread(&mut self.subtree, profile, &self.below, &columns.pieces);
        Ok(())
    }

    fn add_inner_node(&mut self, step: &SweepStep) {
        for Table { row, far, scope } in &mut self.tables[..self.open] {
            self.kernels.advance(
                row,
                far.last().unwrap_or(&self.columns.offsets),
                &self.subtree,
                &scope.runs,
            );
            if step.ends_path {
                self.pool.give(far.pop());
            }
        }
    }
}

/// In the `steps` of a whole tree, the last node before the root that is on the root's path.
fn first_child_of_root(steps: &[SweepStep]) -> usize {
    let (mut open_paths, mut first_child) = (0, 0);
    for (index, step) in steps[..steps.len() - 1].iter().enumerate() {
        open_paths += usize::from(step.class == LEAF);
        if open_paths == 1 {
            first_child = index;
        }
        open_paths -= usize::from(step.ends_path);
    }
    first_child
}
