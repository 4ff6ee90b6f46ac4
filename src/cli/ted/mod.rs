//! `dtdsim ted`.

pub mod options;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::progress::Meter;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use dtdsim_read::Pairs;
use dtdsim_read::Reader;
use dtdsim_ted::edit::{Query, Wanted, Watch};
use dtdsim_ted::learn::{Metric, Score};

use self::options::{EditArgs, Edits, not_negative};
use super::Outcome;
use super::grid::{Axis, Grid, GridArgs, Layout, Sense, Strip, Value};
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;

/// How many rows of a pairs file are computed before they are printed.
const PAIRS_AT_ONCE: usize = 1 << 14;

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
        let edits = self.edit.load(&mut reader)?;
        match &self.pairs {
            Some(file) => self.print_pairs(&reader, &edits, file),
            None => self.print_grid(&reader, &edits, &self.read.inputs(&reader, &self.inputs)?),
        }?;
        Ok(Outcome::Done)
    }

    fn metric<'t>(&self, reader: &Reader, edits: &Edits, trees: &'t [NamedTree]) -> Result<Metric<'t>> {
        edits.metric(reader, trees, self.score.unwrap_or(Score::Normalised), self.normalise)
    }

    fn print_grid(&self, reader: &Reader, edits: &Edits, inputs: &[PathBuf]) -> Result<()> {
        let mut trees = reader.trees(inputs)?;
        let (rows, has_against) = (trees.len(), !self.grid.against.is_empty());
        if has_against {
            trees.extend(reader.trees(&self.grid.against)?);
        }
        if rows == 0 || trees.len() < if has_against { rows + 1 } else { 2 } {
            return Err(Error::usage("there is no pair of trees to compare"));
        }
        let metric = self.metric(reader, edits, &trees)?;
        let targets = Vec::from_iter(if has_against { rows } else { 0 }..trees.len());
        let grid = Grid {
            args: &self.grid,
            output: &self.output,
            diagnostics: reader.diagnostics(),
            rows: axis(&trees[..rows]),
            against: has_against.then(|| axis(&trees[rows..])),
            measure: "distance",
            sense: Sense::Distance,
            is_symmetric: metric.is_symmetric(),
            default_layout: Layout::Long,
        };
        let queries = |strips: &[Strip]| {
            Vec::from_iter(strips.iter().map(|strip| Query { tree: strip.row, among: strip.columns.clone() }))
        };
        let watch =
            |bar: &Meter| Watch { trees: &trees, diagnostics: reader.diagnostics(), bar: bar.clone() };
        let wanted = Wanted { count: self.grid.top.map(usize::from), within: self.within };
        if wanted.count.is_none() && wanted.within.is_none() {
            return grid
                .print(|strips, progress| Ok(metric.table(&queries(strips), &targets, &watch(progress))));
        }
        grid.print_found(|strips, progress| {
            let rows = metric.search(&queries(strips), &targets, wanted, &watch(progress)).into_iter();
            Ok(rows.map(|row| row.into_iter().map(|found| (found.column, found.distance))).collect())
        })
    }

    fn print_pairs(&self, reader: &Reader, edits: &Edits, file: &Path) -> Result<()> {
        if self.grid.layout == Some(Layout::Square) {
            return Err(Error::usage("a list of pairs has no square layout"));
        }
        let Pairs { trees, mut pairs } = Pairs::read(reader, file)?;
        if let Some(shard) = self.grid.shard {
            let work = Vec::from_iter(
                pairs.iter().map(|&(a, b)| (trees[a].tree.len() * trees[b].tree.len()) as u64),
            );
            let own = super::grid::cut(
                shard,
                vec![Strip { row: 0, columns: 0..pairs.len() }],
                [&[1], &work],
                false,
            );
            pairs = own.into_iter().flat_map(|strip| pairs[strip.columns].to_vec()).collect();
        }
        let metric = self.metric(reader, edits, &trees)?;
        let bar = reader.diagnostics().progress("comparing", pairs.len() as u64);
        let watch = Watch { trees: &trees, diagnostics: reader.diagnostics(), bar };
        self.output.table(&["a", "b", "distance"], |table| {
            let rows = pairs
                .chunks(PAIRS_AT_ONCE)
                .flat_map(|pairs| pairs.iter().zip(metric.distances(pairs, &watch)));
            rows.filter(|&(_, distance)| self.within.is_none_or(|within| distance <= within)).try_for_each(
                |(&(a, b), distance)| {
                    table.row([(&trees[a].name).into(), (&trees[b].name).into(), distance.cell()])
                },
            )
        })
    }
}

fn axis(trees: &[NamedTree]) -> Axis<'_> {
    trees.iter().map(|named| (named.name.as_str(), named.tree.len() as u64)).collect()
}
