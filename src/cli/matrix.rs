//! `dtdsim matrix`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::choices::choices;
use super::grid::{GridArgs, Layout};
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use super::report::ReportArgs;
use super::strays::StrayArgs;
use crate::{ClusterCount, Compare, Diagnostics, Error, Measure, Report, Result, Smoothing};

const EXAMPLES: &str = "\
Higher is closer, except for --measure quadratic. A cosine of 1 means the same distribution over
trees, and 0 that no tree fits both collections; `dtdsim explain A B` says why. Between
collections from different sources most cosines are 0: use --measure local.

Examples:
  dtdsim matrix corpora/*
  dtdsim matrix corpora/* --all --measure local --cluster
  dtdsim matrix dump.xml --root record --group-by year --measure local --clusters auto
  dtdsim matrix new=incoming/ --against archive/* --top 3
  dtdsim matrix novels/ --group-by titleStmt/author
  dtdsim matrix journals/* --catalog dtds/catalog.xml --smooth 1 -o report.html";

/// Measure how alike the structure of collections is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Phylip, Format::Newick, Format::Svg, Format::Html]))))]
pub struct Args {
    /// Folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// What to compute for each pair
    #[arg(long, default_value = "cosine", ignore_case = true)]
    #[arg(value_parser = choices::<Measure>())]
    measure: Measure,
    /// Add the collections pooled, as one more called All
    #[arg(long)]
    all: bool,
    /// Give each state K pseudo-counts, spread as in all the collections pooled, so that no value is 0
    #[arg(long, value_name = "K", value_parser = pseudo_counts, default_value_t, allow_negative_numbers = true)]
    smooth: f64,
    /// Print each collection's cluster, of K or of as many as fit best, in place of the values
    #[arg(long, value_name = "K|auto", conflicts_with_all = ["against", "shard", "top", "layout", "cluster"])]
    clusters: Option<ClusterCount>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    strays: StrayArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,
}

fn pseudo_counts(text: &str) -> Result<f64, String> {
    let range = Smoothing::PSEUDO_COUNTS;
    let count = text.trim().parse().ok().filter(|count| *count == 0.0 || range.contains(count));
    count.ok_or_else(|| format!("expected 0, or a number from {:e} to {:e}", range.start(), range.end()))
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let paths = self.groups.inputs(&reader, &self.read, &self.collections)?;
        let [rows, against] = reader.collection_groups([&paths, &self.grid.against])?;
        let compare = Compare {
            measure: self.measure,
            all: self.all,
            smooth: self.smooth,
            grouping: self.groups.grouping()?,
            strays: self.strays.into(),
        };
        if self.output.format() == Format::Html && self.clusters.is_none() {
            self.grid.check_whole()?;
            if !against.is_empty() {
                return Err(Error::usage(
                    "this format needs the inputs compared with one another: leave out --against",
                ));
            }
            self.output
                .write(|out| Report::from(self.report).write_comparison(&reader, &compare, &rows, out))?;
            return Ok(Outcome::Done);
        }
        let similarities = compare.prepare(&reader, &rows, &against)?;
        if let Some(count) = self.clusters {
            self.output.print(&similarities.matrix()?.clusters(count)?)?;
        } else {
            let values = |strips: &_, progress: &_| similarities.values(strips, progress);
            self.grid.print(&self.output, Layout::Square, &similarities.grid(), values)?;
            similarities.note_zeros()?;
        }
        Ok(Outcome::Done)
    }
}
