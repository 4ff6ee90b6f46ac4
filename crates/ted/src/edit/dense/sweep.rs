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
use super::repeats::Repeats;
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
    nothing_below: Row<L>,
    repeats: Repeats<L>,
    /// Stands in for a far row that is not wanted.
    spare: Row<L>,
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
            repeats: Repeats::new(columns.offsets.len()),
            spare: pool.take(),
            pool,
            tables: Vec::new(),
            open: 0,
            distant: Row::copy_of(&columns.borders),
            below: Row::zeroed(columns.less_offsets.len()),
            nothing_below: Row::zeroed(columns.less_offsets.len()),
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
        self.repeats.expect(steps);
        for (index, step) in steps.iter().enumerate() {
            self.cancellation.check()?;
            let next = steps.get(index + 1);
            if step.class == LEAF {
                self.add_leaf(step, next);
                if step.is_on_path {
                    self.open_table(step, if is_root && index == 0 { everything } else { inner_scope });
                }
            } else {
                // The root's table stays open for the root's own row.
                let closes = step.is_on_path && step.ends_path && !(is_root && index + 1 == steps.len());
                if let Some(subtree) = self.gain_subtree(step, kept, closes)? {
                    self.add_inner_node(step, next, &subtree);
                    self.repeats.put(step.class, subtree, &mut self.pool);
                }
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

    fn add_leaf(&mut self, step: &SweepStep, next: Option<&SweepStep>) {
        let ([gains], kernels) = (self.profiles.get([step.label]), self.kernels);
        let unread = unread_tables(next, self.open + usize::from(step.is_on_path));
        for (depth, Table { row, far, scope }) in self.tables[..self.open].iter_mut().enumerate() {
            for &(column, before) in &scope.long_looks {
                self.distant[column as usize] = row[before as usize];
            }
            let looks = LookBack { codes: &self.columns.codes, distant: &self.distant };
            far.extend((!step.ends_path).then(|| self.pool.take()));
            let rows: [&mut [L]; 2] =
                [row, far.last_mut().filter(|_| !step.ends_path).unwrap_or(&mut self.spare)];
            match (depth >= unread, !step.ends_path) {
                (true, true) => kernels.advance_leaf::<true, true, L>(rows, looks, gains, &scope.runs),
                (true, false) => kernels.advance_leaf::<true, false, L>(rows, looks, gains, &scope.runs),
                (false, true) => kernels.advance_leaf::<false, true, L>(rows, looks, gains, &scope.runs),
                (false, false) => kernels.advance_leaf::<false, false, L>(rows, looks, gains, &scope.runs),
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
        self.kernels.advance::<true, L>(&mut table.row, &self.columns.offsets, gains, &scope.runs);
        self.open += 1;
    }

    /// What the subtree of `step` gains against each column's, unless no table is left to need that.
    fn gain_subtree(
        &mut self,
        step: &SweepStep,
        kept: &Kept<L>,
        closes_table: bool,
    ) -> Result<Option<Row<L>>> {
        let (columns, kernels) = (self.columns, self.kernels);
        let own_row = step.is_on_path.then(|| &self.tables[self.open - 1].row);
        if let Some(row) = own_row {
            kept.offer(step.class, |by_class| {
                let inner_classes = by_class.iter_mut().zip(&columns.homes).skip(1);
                inner_classes.for_each(|(gain, &home)| *gain = columns.gain(row, home));
            });
        }
        self.open -= usize::from(closes_table);
        let repeated = self.repeats.take(step.class);
        if repeated.is_some() || self.open == 0 {
            return Ok(repeated);
        }
        match own_row {
            Some(row) => {
                columns.row_to_nodes.add(&mut self.below, &columns.less_offsets, row.overhanging(), kernels)
            }
            None => columns.classes_to_nodes.add(
                &mut self.below,
                &self.nothing_below,
                kept.wait(step.class)?,
                kernels,
            ),
        }
        let ([profile], mut subtree) = (self.profiles.get([step.label]), self.pool.take());
        columns.nodes_to_row.add(&mut subtree, profile, self.below.overhanging(), kernels);
        Ok(Some(subtree))
    }

    fn add_inner_node(&mut self, step: &SweepStep, next: Option<&SweepStep>, subtree: &[L]) {
        let unread = unread_tables(next, self.open);
        for (depth, Table { row, far, scope }) in self.tables[..self.open].iter_mut().enumerate() {
            let before = far.last().unwrap_or(&self.columns.offsets);
            match depth >= unread {
                true => self.kernels.advance::<true, L>(row, before, subtree, &scope.runs),
                false => self.kernels.advance::<false, L>(row, before, subtree, &scope.runs),
            }
            if step.ends_path {
                self.pool.give(far.pop());
            }
        }
    }
}

/// How many of the `open` tables, from the outermost, have a row that the `next` step does not read.
///
/// A leaf looks back in every table, but an inner node reads only the table of its own path.
fn unread_tables(next: Option<&SweepStep>, open: usize) -> usize {
    next.filter(|next| next.class != LEAF).map_or(0, |next| open - usize::from(next.is_on_path))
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
