//! The tables of pairs that `matrix` and `ted` print.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use dtdsim_core::progress::Meter;
use dtdsim_report::{Dendrogram, Matrix, write_newick, write_phylip, write_svg};

use super::output::{Format, OutputArgs};
use super::table::TableWriter;
use crate::grid::{Grid, Selection, Strip, Value};
use crate::{Error, Result, Shard};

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
    /// Prints `grid`. `values` gives each strip's values, and advances the meter by one a cell.
    pub fn print<V: Value>(
        &self,
        output: &OutputArgs,
        default_layout: Layout,
        grid: &Grid,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<()> {
        let (format, layout) = (output.format(), self.layout.unwrap_or(default_layout));
        if !self.cluster && format.style().is_some() {
            return self.stream(output, layout, grid, values);
        }
        if matches!(format, Format::Html | Format::Dot) {
            return Err(Error::usage("these pairs have no such format: for a picture, use --format svg"));
        }
        self.check_whole()?;
        if grid.against.is_some() && format != Format::Svg {
            return Err(Error::usage(
                "this format needs the inputs compared with one another: leave out --against",
            ));
        }
        let matrix = grid.whole(values)?;
        match format {
            Format::Newick => output.write(|out| write_newick(out, &matrix)),
            Format::Svg => output.write(|out| write_svg(out, &matrix)),
            Format::Phylip => {
                let order = if self.cluster {
                    Dendrogram::new(&matrix)?.order()
                } else {
                    (0..matrix.rows.len()).collect()
                };
                output.write(|out| write_phylip(out, &matrix, &order))
            }
            _ => {
                let Matrix { rows, values, .. } = matrix.clustered()?;
                let grid =
                    Grid { rows: rows.into_iter().map(|name| (name, 1)).collect(), against: None, ..*grid };
                let of_strip = |strip: &Strip| values[strip.row][strip.columns.clone()].to_vec();
                self.stream(output, layout, &grid, |strips, _| Ok(strips.iter().map(of_strip).collect()))
            }
        }
    }

    /// Refuses a choice of pairs, for a format that shows them all.
    pub fn check_whole(&self) -> Result<()> {
        if self.is_partial() { Err(Error::usage(ONLY_LONG)) } else { Ok(()) }
    }

    /// Writes a table with a row for each pair, which `fill` adds.
    pub fn long_table(
        &self,
        output: &OutputArgs,
        measure: &str,
        fill: impl FnOnce(&mut TableWriter) -> Result<()>,
    ) -> Result<()> {
        if self.layout == Some(Layout::Square) || output.format().style().is_none() {
            return Err(Error::usage(ONLY_LONG));
        }
        output.table(&["a", "b", measure], fill)
    }

    fn is_partial(&self) -> bool {
        self.top.is_some() || self.shard.is_some()
    }

    fn stream<V: Value>(
        &self,
        output: &OutputArgs,
        layout: Layout,
        grid: &Grid,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<()> {
        let (rows, columns) = (&grid.rows.names, &grid.columns().names);
        if self.is_partial() || layout == Layout::Long {
            let selection = Selection { top: self.top.map(usize::from), shard: self.shard };
            return self.long_table(output, grid.measure, |table| {
                grid.each_pair(selection, values, |row, column, value| {
                    table.row([rows[row].into(), columns[column].into(), value.cell()])
                })
            });
        }
        output.table(&[&["name"], &columns[..]].concat(), |table| {
            grid.each_row(values, |row, values| {
                table.row([rows[row].into()].into_iter().chain(values.into_iter().map(V::cell)))
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    Square,
    Long,
}
