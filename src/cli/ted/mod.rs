//! `dtdsim ted`.

pub mod options;
mod teds;

use std::path::PathBuf;
use std::sync::Arc;

use self::options::{EditArgs, not_negative, pairs_input};
use super::Outcome;
use super::grid::{GridArgs, Layout};
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;
use crate::grid::Value;
use crate::{Diagnostics, Error, Lineup, PairDistance, PairsInput, Pricing, Reader, Result, Score, Wanted};

const EXAMPLES: &str = "\
The distance is the cost of the cheapest way to turn tree a into tree b by deleting, inserting and
relabelling nodes. It is exact. Lower is closer, and 0 means equal trees.

Examples:
  dtdsim ted old.xml new.xml
  dtdsim ted plays/ --normalise --layout square --cluster
  dtdsim ted incoming/ --against archive/ --top 3
  dtdsim ted records.xml --root record --text=content --within 2
  dtdsim ted --pairs pairs.tsv --costs costs.tsv
  dtdsim ted ours/ --against theirs/ --model vendors.model --top 1
  dtdsim ted --pairs old/ new/ --model migration.model";

/// Measure the tree edit distance between documents
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Phylip, Format::Newick, Format::Svg]))))]
#[command(mut_args(with_picture_options))]
pub struct Args {
    /// Documents, folders, archives or bracket files; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print 2d / (cost of deleting a + cost of inserting b + d), which lies between 0 and 1
    #[arg(long, alias = "normalize")]
    normalise: bool,
    #[command(flatten)]
    edit: EditArgs,
    /// The distance that --model gives [default: normalised; for --pairs, how oddly each was converted]
    #[arg(long, requires = "model", ignore_case = true, help_heading = "Edits")]
    #[arg(value_parser = choices::<Score>())]
    score: Option<Score>,
    #[command(flatten)]
    grid: GridArgs,
    /// Print only the pairs at distance D or less
    #[arg(long, value_name = "D", value_parser = not_negative, conflicts_with = "cluster", help_heading = "Pairs")]
    within: Option<f64>,
    /// Compare just the pairs in a file of two columns, or the namesakes in two folders
    #[arg(long, value_name = "FILE|FOLDER", num_args = 1..=2, action = clap::ArgAction::Set, help_heading = "Pairs")]
    #[arg(conflicts_with_all = ["inputs", "from_file", "against", "top", "cluster"])]
    pairs: Vec<PathBuf>,
    #[command(flatten)]
    teds: teds::TedsArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        if let Some(teds) = self.teds.chosen(&mut reader) {
            return self.print_teds(&reader, &teds).map(|()| Outcome::Done);
        }
        let pricing = self.edit.pricing(&mut reader)?.with_score(self.score).normalised(self.normalise);
        match pairs_input(&self.pairs)? {
            Some(input) => self.print_pairs(&reader, &pricing, input),
            None => self.print_grid(&reader, &pricing),
        }?;
        Ok(Outcome::Done)
    }

    fn print_grid(&self, reader: &Reader, pricing: &Pricing) -> Result<()> {
        let lineup = Lineup::read(reader, &self.read.inputs(reader, &self.inputs)?, &self.grid.against)?;
        let distances = pricing.distances(&lineup, reader.diagnostics())?;
        let wanted = Wanted { count: self.grid.top.map(usize::from), within: self.within };
        if wanted.count.is_some() || wanted.within.is_some() {
            return self.grid.long_table(&self.output, distances.grid.measure, |table| {
                distances.each_pair(wanted, self.grid.shard, |pair| table.row(pair.cells()))
            });
        }
        self.grid.print(&self.output, Layout::Long, &distances.grid, |strips, meter| {
            distances.values(strips, meter)
        })
    }

    fn print_pairs(&self, reader: &Reader, pricing: &Pricing, input: PairsInput) -> Result<()> {
        if self.grid.layout == Some(Layout::Square) {
            return Err(Error::usage("a list of pairs has no square layout"));
        }
        let has_habits = pricing.model().is_some_and(|model| model.habits().is_some());
        if has_habits && self.score.is_none() && !self.normalise {
            return self.print_ranking(reader, pricing, input);
        }
        if let PairsInput::File(file) = input
            && let Some(distances) = pricing.streamed(reader, file)?
        {
            return self.output.table(&PairDistance::HEADER, |table| {
                distances.each_pair(self.within, self.grid.shard, |[a, b], distance| {
                    table.row([a.into(), b.into(), distance.cell()])
                })
            });
        }
        let list = input.read(reader)?;
        let distances = pricing.listed(&list, reader.diagnostics())?;
        self.output.table(&PairDistance::HEADER, |table| {
            distances.each_pair(self.within, self.grid.shard, |pair| table.row(pair.cells()))
        })
    }

    /// A person sees the oddest first. A program gets the pairs in the order in which it gave them.
    fn print_ranking(&self, reader: &Reader, pricing: &Pricing, input: PairsInput) -> Result<()> {
        let mut ranking = pricing.rank(reader, input, self.grid.shard)?;
        ranking.0.retain(|pair| self.within.is_none_or(|within| pair.review.oddness() <= within));
        if self.output.format() == Format::Table {
            ranking.0.sort_by_key(|pair| pair.rank);
        }
        self.output.print(&ranking)
    }
}
