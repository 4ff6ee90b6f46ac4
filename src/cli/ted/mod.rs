//! `dtdsim ted`.

pub mod options;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::options::{EditArgs, not_negative};
use super::Outcome;
use super::grid::{GridArgs, Layout};
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;
use crate::{Diagnostics, Error, Lineup, PairDistance, Pairs, Pricing, Reader, Result, Score, Wanted};

const EXAMPLES: &str = "\
The distance is the cost of the cheapest way to turn tree a into tree b by deleting, inserting and
relabelling nodes. It is exact. Lower is closer, and 0 means equal trees.

Examples:
  dtdsim ted old.xml new.xml
  dtdsim ted plays/ --normalise --layout square --cluster
  dtdsim ted incoming/ --against archive/ --top 3
  dtdsim ted records.xml --root record --text=content --within 2
  dtdsim ted --pairs pairs.tsv --costs costs.tsv
  dtdsim ted ours/ --against theirs/ --model vendors.model --top 1";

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
    /// The distance that --model gives [default: normalised]
    #[arg(long, requires = "model", ignore_case = true, help_heading = "Edits")]
    #[arg(value_parser = choices::<Score>())]
    score: Option<Score>,
    #[command(flatten)]
    grid: GridArgs,
    /// Print only the pairs at distance D or less
    #[arg(long, value_name = "D", value_parser = not_negative, conflicts_with = "cluster", help_heading = "Pairs")]
    within: Option<f64>,
    /// Compare just the pairs in FILE: two columns of paths or bracket trees
    #[arg(long, value_name = "FILE", help_heading = "Pairs")]
    #[arg(conflicts_with_all = ["inputs", "from_file", "against", "top", "cluster"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let pricing = self.edit.pricing(&mut reader)?.with_score(self.score).normalised(self.normalise);
        match &self.pairs {
            Some(file) => self.print_pairs(&reader, &pricing, file),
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

    fn print_pairs(&self, reader: &Reader, pricing: &Pricing, file: &Path) -> Result<()> {
        if self.grid.layout == Some(Layout::Square) {
            return Err(Error::usage("a list of pairs has no square layout"));
        }
        let list = Pairs::read(reader, file)?;
        let distances = pricing.listed(&list, reader.diagnostics())?;
        self.output.table(&PairDistance::HEADER, |table| {
            distances.each_pair(self.within, self.grid.shard, |pair| table.row(pair.cells()))
        })
    }
}
