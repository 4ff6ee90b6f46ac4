//! A value for each pair of inputs, computed a block of rows at a time.
//!
//! The caller says how to compute the values of some [`Strip`]s, advancing a meter by one a cell.

mod plan;

use std::cmp::Ordering;

use dtdsim_core::progress::Meter;
use dtdsim_core::{Diagnostics, Error, Result, Shard};
use dtdsim_report::Matrix;

pub use dtdsim_report::{Sense, Value};
pub use plan::{Strip, cut_list};

/// 20,000 inputs against themselves, which takes 5 to 8 GB.
const MOST_CELLS_HELD: usize = 400_000_000;

/// The inputs along one side of a grid.
#[derive(Clone, Debug, Default)]
pub struct Axis<'a> {
    pub names: Vec<&'a str>,
    weights: Vec<u64>,
}

/// From names and weights. Shards take the work on a pair to be the product of its weights.
impl<'a> FromIterator<(&'a str, u64)> for Axis<'a> {
    fn from_iter<I: IntoIterator<Item = (&'a str, u64)>>(inputs: I) -> Self {
        let (names, weights) = inputs.into_iter().unzip();
        Self { names, weights }
    }
}

/// Which pairs to list. By default, each pair once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// Only this many for each row, closest first.
    pub top: Option<usize>,
    /// Only this part of the list.
    pub shard: Option<Shard>,
}

/// The shape of a table of pairs.
#[derive(Clone, Debug)]
pub struct Grid<'a> {
    pub diagnostics: &'a Diagnostics,
    pub rows: Axis<'a>,
    /// The columns, unless they are the rows again.
    pub against: Option<Axis<'a>>,
    /// The heading of the values.
    pub measure: &'a str,
    pub sense: Sense,
    /// Whether (a, b) always equals (b, a), so that a square needs only one of them.
    pub is_symmetric: bool,
}

impl<'a> Grid<'a> {
    pub fn columns(&self) -> &Axis<'a> {
        self.against.as_ref().unwrap_or(&self.rows)
    }

    /// Hands `take` each whole row. A mirrored value is computed once, and held until its second use.
    pub fn each_row<V: Value>(
        &self,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
        mut take: impl FnMut(usize, Vec<V>) -> Result<()>,
    ) -> Result<()> {
        let is_mirrored = self.is_symmetric && self.against.is_none();
        let mut row_starts = vec![Vec::new(); self.rows.names.len()];
        self.each_strip(&self.strips(is_mirrored.then_some(0)), values, |row, rest| {
            if is_mirrored {
                row_starts[row..].iter_mut().zip(&rest).skip(1).for_each(|(start, &value)| start.push(value));
            }
            take(row, [std::mem::take(&mut row_starts[row]), rest].concat())
        })
    }

    /// Hands `take` the row, column and value of each selected pair.
    pub fn each_pair<V: Value>(
        &self,
        selection: Selection,
        mut values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
        take: impl FnMut(usize, usize, V) -> Result<()>,
    ) -> Result<()> {
        let every_cell = |strips: &[Strip], meter: &Meter| {
            let rows = strips.iter().zip(values(strips, meter)?);
            Ok(rows.map(|(strip, row)| strip.columns.clone().zip(row)).collect())
        };
        self.each_found(selection, every_cell, take)
    }

    /// The same for just the cells that `search` finds in each strip, as (column, value).
    ///
    /// With [`Selection::top`] a strip is a whole row, of which `search` need only give the closest,
    /// the row's own column aside; ties go to the earlier column.
    pub fn each_found<V: Value, Found: IntoIterator<Item = (usize, V)>>(
        &self,
        selection: Selection,
        search: impl FnMut(&[Strip], &Meter) -> Result<Vec<Found>>,
        mut take: impl FnMut(usize, usize, V) -> Result<()>,
    ) -> Result<()> {
        let is_triangle = self.against.is_none() && selection.top.is_none();
        let mut strips = self.strips(is_triangle.then_some(1));
        if let Some(shard) = selection.shard {
            let weights = [&self.rows.weights[..], &self.columns().weights];
            strips = plan::cut(shard, strips, weights, selection.top.is_some());
        }
        self.each_strip(&strips, search, |row, found| {
            let mut others = found.into_iter().filter(|&(column, _)| self.against.is_some() || column != row);
            let take = |(column, value)| take(row, column, value);
            match selection.top {
                Some(top) => self.closest(others, top).into_iter().try_for_each(take),
                None => others.try_for_each(take),
            }
        })
    }

    /// Every value, in memory.
    pub fn whole<V: Value>(
        &self,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<Matrix<'a, V>> {
        let (height, width) = (self.rows.names.len(), self.columns().names.len());
        if height.saturating_mul(width) > MOST_CELLS_HELD {
            let advice = "print a plain table, which streams, or use --top";
            return Err(Error::limit(format!(
                "{height} by {width} values are too many to hold at once: {advice}"
            )));
        }
        let mut rows = Vec::with_capacity(height);
        self.each_row(values, |_, row| {
            rows.push(row);
            Ok(())
        })?;
        let against = self.against.as_ref().map(|axis| axis.names.clone());
        Ok(Matrix {
            rows: self.rows.names.clone(),
            against,
            measure: self.measure,
            sense: self.sense,
            values: rows,
        })
    }

    /// A strip for each row: all of it, or from `past_diagonal` cells past the diagonal.
    fn strips(&self, past_diagonal: Option<usize>) -> Vec<Strip> {
        let columns = |row| past_diagonal.map_or(0, |gap| row + gap)..self.columns().names.len();
        let strips = (0..self.rows.names.len()).map(|row| Strip { row, columns: columns(row) });
        strips.filter(|strip| !strip.columns.is_empty()).collect()
    }

    fn each_strip<T>(
        &self,
        strips: &[Strip],
        mut compute: impl FnMut(&[Strip], &Meter) -> Result<Vec<T>>,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let cells = strips.iter().map(|strip| strip.columns.len() as u64).sum();
        let meter = self.diagnostics.progress("comparing", cells);
        plan::blocks(strips).try_for_each(|block| {
            self.diagnostics.cancellation().check()?;
            block.iter().zip(compute(block, &meter)?).try_for_each(|(strip, found)| take(strip.row, found))
        })
    }

    fn closest<V: Value>(&self, cells: impl Iterator<Item = (usize, V)>, top: usize) -> Vec<(usize, V)> {
        let closer = |a: &(usize, V), b: &(usize, V)| {
            let order = a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal);
            (if self.sense == Sense::Distance { order } else { order.reverse() }).then(a.0.cmp(&b.0))
        };
        let mut cells: Vec<_> = cells.filter(|(_, value)| value.partial_cmp(value).is_some()).collect();
        if top < cells.len() {
            cells.select_nth_unstable_by(top, closer);
            cells.truncate(top);
        }
        cells.sort_unstable_by(closer);
        cells
    }
}
