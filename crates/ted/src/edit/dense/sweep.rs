//! Filling the tables of leftmost paths against the long row.
//!
//! All the tables that hold a node take its row at the same time. So what a node gains against
//! each subtree is used at once and dropped, and there is no matrix of subtree distances.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::columns::Columns;
use super::indexed::LEAF;
use super::kept::Kept;
use super::plan::SweepStep;
use crate::edit::gains::Gains;
use crate::edit::profiles::Profiles;
use crate::edit::simd::{Kernels, Lane, Pool, Row};

struct Table<L> {
    /// The gains of the forest so far against each column.
    row: Row<L>,
    /// For each subtree that has begun, the row before it, each column looking back past its own.
    far: Vec<Row<L>>,
}

/// One thread's memory for sweeps against one layout of columns.
pub struct Sweeper<'a, L> {
    columns: &'a Columns<L>,
    kernels: Kernels,
    cancellation: &'a Cancellation,
    profiles: Profiles<'a, L>,
    pool: Pool<L>,
    /// The open tables are the first `open` of these.
    tables: Vec<Table<L>>,
    open: usize,
    zeros: Row<L>,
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
        let profiles = Profiles::new(&columns.spelling, gains, &columns.offsets, 1);
        let (zeros, subtree, below) = (pool.take(), pool.take(), Row::zeroed(columns.nodes));
        Self {
            columns,
            kernels,
            cancellation,
            profiles,
            pool,
            tables: Vec::new(),
            open: 0,
            zeros,
            below,
            subtree,
        }
    }

    /// Runs `steps`, and stores in `kept` what later jobs need.
    pub fn run(&mut self, steps: &[SweepStep], kept: &Kept<L>, is_root: bool) -> Result<()> {
        self.open = 0;
        for (index, step) in steps.iter().enumerate() {
            self.cancellation.check()?;
            if step.class == LEAF {
                self.begin_subtree(step.is_on_path);
            } else {
                // The root's table stays open for the root's own row.
                let closes = step.is_on_path && step.ends_path && !(is_root && index + 1 == steps.len());
                self.gain_subtree(step, kept, closes)?;
            }
            self.advance(step);
        }
        Ok(())
    }

    /// After the root's job, its gain against each whole tree, in this direction's reverse order.
    pub fn totals(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.columns.wholes.iter().map(|&column| self.tables[0].row[column as usize].units())
    }

    fn begin_subtree(&mut self, opens_table: bool) {
        for table in &mut self.tables[..self.open] {
            let mut far = self.pool.take();
            self.kernels.look_back(&mut far, &table.row, &self.columns.codes);
            self.columns.long_looks.apply(&mut far, &table.row);
            table.far.push(far);
        }
        if opens_table {
            if self.open == self.tables.len() {
                self.tables.push(Table { row: self.pool.take(), far: Vec::new() });
            }
            self.tables[self.open].row.fill(L::default());
            self.open += 1;
        }
    }

    fn gain_subtree(&mut self, step: &SweepStep, kept: &Kept<L>, closes_table: bool) -> Result<()> {
        let own_row = step.is_on_path.then(|| &self.tables[self.open - 1].row);
        if let Some(row) = own_row {
            kept.offer(step.class, |by_class| self.columns.row_to_classes.apply(by_class, row));
        }
        self.open -= usize::from(closes_table);
        match own_row {
            _ if self.open == 0 => return Ok(()),
            Some(row) => self.columns.row_to_nodes.apply(&mut self.below, row),
            None => self.columns.classes_to_nodes.apply(&mut self.below, kept.wait(step.class)?),
        }
        let [profile] = self.profiles.get([step.label]);
        self.kernels.spread(&mut self.subtree, profile, &self.below, &self.columns.pieces);
        Ok(())
    }

    fn advance(&mut self, step: &SweepStep) {
        let gains = if step.class == LEAF { self.profiles.get([step.label])[0] } else { &self.subtree };
        for table in &mut self.tables[..self.open] {
            let far = table.far.last().unwrap_or(&self.zeros);
            self.kernels.advance(&mut table.row, far, gains, &self.columns.offsets, &self.columns.ends);
            if step.ends_path {
                self.pool.give(table.far.pop());
            }
        }
    }
}
