//! `dtdsim ted --teds`.

use std::path::PathBuf;

use dtdsim_read::Source;
use rayon::prelude::*;

use super::Args;
use super::options::pairs_input;
use crate::cli::grid::Layout;
use crate::grid::{Axis, Grid, Sense, Strip};
use crate::teds::TEDS;
use crate::{Error, PairsInput, Reader, Result, TableFile, TablePairs, Teds, View};

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct TedsArgs {
    /// Print PubTabNet's similarity of HTML tables (1: equal); two folders are predictions and truth
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "content")]
    #[arg(conflicts_with_all = ["normalise", "costs", "model", "ops", "memory", "within", "schema"])]
    teds: Option<Compared>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Compared {
    /// The structure, and the content of cells
    Content,
    /// The structure alone
    Structure,
}

impl TedsArgs {
    pub fn chosen(&self, reader: &mut Reader) -> Option<Teds> {
        let mut teds = Teds::default();
        teds.structure_only = self.teds? == Compared::Structure;
        teds.unwrap = std::mem::take(&mut reader.view.unwrap);
        Some(teds)
    }
}

impl Args {
    pub(super) fn print_teds(&self, reader: &Reader, teds: &Teds) -> Result<()> {
        if reader.view != View::default() {
            return Err(Error::usage("of the view options, only --unwrap goes with --teds"));
        }
        let pairs = match pairs_input(&self.pairs)? {
            Some(PairsInput::File(file)) => TablePairs::listed(reader, file)?,
            Some(PairsInput::Folders(predicted, truth)) => TablePairs::by_name(reader, predicted, truth)?,
            None => match &self.read.inputs(reader, &self.inputs)?[..] {
                inputs @ [predicted, truth]
                    if self.grid.against.is_empty() && are_folders(reader, inputs)? =>
                {
                    TablePairs::by_name(reader, predicted, truth)?
                }
                inputs => return self.print_teds_grid(reader, teds, &TableFile::read_all(reader, inputs)?),
            },
        };
        let grid = &self.grid;
        if grid.layout == Some(Layout::Square) || grid.top.is_some() || grid.shard.is_some() || grid.cluster {
            return Err(Error::usage(
                "--layout square, --top, --shard and --cluster are not for paired tables",
            ));
        }
        self.output.print(&pairs.scores(teds, reader.diagnostics())?)
    }

    fn print_teds_grid(&self, reader: &Reader, teds: &Teds, rows: &[TableFile]) -> Result<()> {
        let against = &self.grid.against;
        let against = (!against.is_empty()).then(|| TableFile::read_all(reader, against)).transpose()?;
        let columns = against.as_deref().unwrap_or(rows);
        if rows.is_empty() || columns.len() < if against.is_some() { 1 } else { 2 } {
            return Err(Error::usage("there is no pair of tables to compare"));
        }
        let diagnostics = reader.diagnostics();
        let grid = Grid {
            diagnostics,
            rows: axis(rows),
            against: against.as_deref().map(axis),
            measure: TEDS,
            sense: Sense::Similarity,
            is_symmetric: true,
        };
        self.grid.print(&self.output, Layout::Long, &grid, |strips, meter| {
            let of_strip = |strip: &Strip| {
                let score =
                    |truth| rows[strip.row].score(truth, teds, diagnostics).inspect(|_| meter.advance(1));
                columns[strip.columns.clone()].par_iter().map(score).collect()
            };
            strips.par_iter().map(of_strip).collect()
        })
    }
}

fn are_folders(reader: &Reader, inputs: &[PathBuf]) -> Result<bool> {
    let mut sources = reader.collections(inputs)?.into_iter().flat_map(|collection| collection.sources);
    Ok(sources.all(|source| matches!(source, Source::Folder(_))))
}

fn axis(files: &[TableFile]) -> Axis<'_> {
    files.iter().map(|file| (file.name.as_str(), file.html.len() as u64)).collect()
}
