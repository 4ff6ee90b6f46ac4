//! The tables of pairs that `matrix` and `ted` print.

mod plan;
mod whole;

use std::cmp::Ordering;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use dtdsim_core::Shard;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::progress::Meter;
use dtdsim_core::{Error, Result};

use super::output::OutputArgs;

pub use dtdsim_report::{Sense, Value};
pub use plan::{Strip, cut};

const ONLY_LONG: &str =
    "a choice of pairs prints only in the long layout, as a table, tsv, csv, json or markdown";

#[derive(clap::Args)]
#[command(next_help_heading = "Pairs")]
pub struct GridArgs {
    /// Compare each input with each of these, in place of the inputs with one another
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    pub against: Vec<PathBuf>,
    /// A row for each input, or a row for each pair
    #[arg(long, ignore_case = true)]
    pub layout: Option<Layout>,
    /// Print only the K closest to each input, closest first
    #[arg(long, value_name = "K")]
    pub top: Option<NonZeroUsize>,
    /// Compute part K of N equal parts; their rows, in order, are the whole long table
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Order the inputs by average linkage, so that like stands beside like
    #[arg(long, conflicts_with_all = ["against", "shard", "top"])]
    pub cluster: bool,
}

impl GridArgs {
    fn is_partial(&self) -> bool {
        self.top.is_some() || self.shard.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    Square,
    Long,
}

/// The inputs along one side of a grid.
#[derive(Clone, Default)]
pub struct Axis<'a> {
    names: Vec<&'a str>,
    weights: Vec<u64>,
}

/// From names and weights. `--shard` takes the work on a pair to be the product of its weights.
impl<'a> FromIterator<(&'a str, u64)> for Axis<'a> {
    fn from_iter<I: IntoIterator<Item = (&'a str, u64)>>(inputs: I) -> Self {
        let (names, weights) = inputs.into_iter().unzip();
        Self { names, weights }
    }
}

/// A table with a value for each pair, computed and printed a block of rows at a time.
pub struct Grid<'a> {
    pub args: &'a GridArgs,
    pub output: &'a OutputArgs,
    pub diagnostics: &'a Diagnostics,
    pub rows: Axis<'a>,
    /// The columns, unless they are the rows again.
    pub against: Option<Axis<'a>>,
    /// The heading of the values.
    pub measure: &'a str,
    pub sense: Sense,
    /// Whether (a, b) always equals (b, a), so that a square needs only one of them.
    pub is_symmetric: bool,
    pub default_layout: Layout,
}

impl Grid<'_> {
    /// Prints the table. `values` gives each strip's values, and advances the bar by one a cell.
    pub fn print<V: Value>(&self, values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>) -> Result<()> {
        if self.args.cluster || self.output.format().style().is_none() {
            return self.print_whole(values);
        }
        self.stream(values)
    }

    fn stream<V: Value>(
        &self,
        mut values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<()> {
        if self.args.is_partial() || self.args.layout.unwrap_or(self.default_layout) == Layout::Long {
            return self.print_found(|strips, progress| {
                let rows = strips.iter().zip(values(strips, progress)?);
                Ok(rows.map(|(strip, row)| strip.columns.clone().zip(row)).collect())
            });
        }
        let header = [&["name"], &self.columns().names[..]].concat();
        self.output.table(&header, |table| {
            self.each_row(values, |name, row| {
                table.row([name.into()].into_iter().chain(row.into_iter().map(V::cell)))
            })
        })
    }

    /// Prints the long table of just the cells that `search` finds in each strip, as (column, value).
    ///
    /// With `--top K` a strip is a whole row, of which `search` need only give the K closest,
    /// the row's own column aside; ties go to the earlier column.
    pub fn print_found<V: Value, Found: IntoIterator<Item = (usize, V)>>(
        &self,
        mut search: impl FnMut(&[Strip], &Meter) -> Result<Vec<Found>>,
    ) -> Result<()> {
        if self.args.layout == Some(Layout::Square) || self.output.format().style().is_none() {
            return Err(Error::usage(ONLY_LONG));
        }
        let mut strips = self.strips((self.against.is_none() && self.args.top.is_none()).then_some(1));
        if let Some(shard) = self.args.shard {
            strips =
                cut(shard, strips, [&self.rows.weights, &self.columns().weights], self.args.top.is_some());
        }
        self.output.table(&["a", "b", self.measure], |table| {
            self.each_strip(&strips, &mut search, |row, found| {
                let mut others =
                    found.into_iter().filter(|&(column, _)| self.against.is_some() || column != row);
                let print = |(column, value): (usize, V)| {
                    table.row([
                        self.rows.names[row].into(),
                        self.columns().names[column].into(),
                        value.cell(),
                    ])
                };
                match self.args.top {
                    Some(top) => self.closest(others, top.get()).into_iter().try_for_each(print),
                    None => others.try_for_each(print),
                }
            })
        })
    }

    fn columns(&self) -> &Axis<'_> {
        self.against.as_ref().unwrap_or(&self.rows)
    }

    fn is_mirrored(&self) -> bool {
        self.is_symmetric && self.against.is_none()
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
        let progress = self.diagnostics.progress("comparing", cells);
        plan::blocks(strips).try_for_each(|block| {
            block.iter().zip(compute(block, &progress)?).try_for_each(|(strip, found)| take(strip.row, found))
        })
    }

    /// Hands `take` each whole row. A mirrored value is computed once, and held until its second use.
    fn each_row<V: Value>(
        &self,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
        mut take: impl FnMut(&str, Vec<V>) -> Result<()>,
    ) -> Result<()> {
        let mut row_starts = vec![Vec::new(); self.rows.names.len()];
        self.each_strip(&self.strips(self.is_mirrored().then_some(0)), values, |row, rest| {
            if self.is_mirrored() {
                row_starts[row..].iter_mut().zip(&rest).skip(1).for_each(|(start, &value)| start.push(value));
            }
            take(self.rows.names[row], [std::mem::take(&mut row_starts[row]), rest].concat())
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
