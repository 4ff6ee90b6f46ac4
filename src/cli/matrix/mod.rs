//! `dtdsim matrix`.

mod notes;

use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::progress::Meter;
use dtdsim_core::{Error, Result};
use dtdsim_corpus::corpus::{Gathering, Grouping};
use dtdsim_corpus::model::Counts;
use dtdsim_corpus::similarity::{Comparison, Evidence, Measure, Scratch, Smoothing};
use dtdsim_corpus::solve::Wide;
use dtdsim_corpus::survey::Documents;
use dtdsim_read::{Collection, Reader};
use dtdsim_report::{Dossier, Report};
use rayon::prelude::*;

use super::Outcome;
use super::grid::{Axis, Grid, GridArgs, Layout, Sense, Strip};
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::strays::StrayArgs;
use notes::Zeros;

/// The name of the pooled collection.
const ALL: &str = "All";

const EXAMPLES: &str = "\
Higher is closer, except for --measure quadratic. A cosine of 1 means the same distribution over
trees, and 0 that no tree fits both collections; `dtdsim explain A B` says why.

Examples:
  dtdsim matrix corpora/*
  dtdsim matrix corpora/* --all --measure js --cluster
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
    /// Treat every document as a collection
    #[arg(long, conflicts_with = "group_by")]
    each: bool,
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
}

fn pseudo_counts(text: &str) -> Result<f64, String> {
    let range = Smoothing::PSEUDO_COUNTS;
    let count = text.trim().parse().ok().filter(|count| *count == 0.0 || range.contains(count));
    count.ok_or_else(|| format!("expected 0, or a number from {:e} to {:e}", range.start(), range.end()))
}

/// The collections of a run: the rows, and then any columns that are not rows.
struct Inputs {
    collections: Vec<Collection>,
    evidence: Vec<Evidence>,
    /// Empty unless the result is a page.
    documents: Vec<Documents>,
    rows: usize,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let mut inputs = self.read_inputs(&reader)?;
        let pool = self.pool(&inputs.evidence, diagnostics);
        if self.all {
            inputs.add_pooled_row()?;
        }
        if self.measure != Measure::Js {
            notes::rulers(&reader, &inputs)?;
        }
        let smoothing = pool.as_ref().map(|pool| Smoothing { pseudo_counts: self.smooth, pool });
        let counts: Vec<_> = inputs.evidence.iter().map(|evidence| &evidence.counts).collect();
        let comparison = Comparison::new(&counts, self.measure, smoothing)?;
        self.print(&reader, &inputs, &comparison)?;
        Ok(Outcome::Done)
    }

    fn print(&self, reader: &Reader, inputs: &Inputs, comparison: &Comparison) -> Result<()> {
        let grid = self.grid(inputs, reader.diagnostics());
        let first_column = if grid.against.is_some() { inputs.rows } else { 0 };
        let mut zeros = Zeros::default();
        let values = |strips: &[Strip], progress: &Meter| {
            let rows = compare(comparison, strips, first_column, progress)?;
            for (strip, row) in strips.iter().zip(&rows) {
                zeros.scan(strip.row, first_column + strip.columns.start, row);
            }
            Ok(rows)
        };
        if self.is_page() {
            let (collections, documents) = (&inputs.evidence, &inputs.documents);
            let report = Report { matrix: grid.whole(values)?, collections, documents };
            self.output.write(|out| report.write(out))?;
        } else {
            grid.print(values)?;
        }
        if grid.sense == Sense::Similarity { zeros.note(reader, inputs, self.measure) } else { Ok(()) }
    }

    fn is_page(&self) -> bool {
        self.output.format() == Format::Html
    }

    fn read_inputs(&self, reader: &Reader) -> Result<Inputs> {
        let paths = self.groups.inputs(reader, &self.read, &self.collections)?;
        let [rows, columns] = reader.collection_groups([&paths, &self.grid.against])?;
        let grouping = if self.each { Grouping::Each } else { self.groups.grouping()? };
        let [rows, columns] = [self.groups.regroup(reader, rows)?, columns].map(|side| grouping.pool(side));
        let (given_rows, given) = (rows.len(), [rows, columns].concat());
        let groups = Gathering {
            reader,
            strays: self.strays.into(),
            wants_lines: self.is_page(),
            beside_documents: false,
        }
        .grouped::<Dossier>(&given, &grouping)?;

        let rows = groups.partition_point(|group| group.input < given_rows);
        if rows == 0 || (rows == groups.len() && given.len() > given_rows) {
            return Err(Error::usage("there are no readable documents to compare"));
        }
        if self.is_page() && rows > Report::MOST_ROWS {
            let most = Report::MOST_ROWS;
            return Err(Error::limit(format!(
                "a page holds at most {most} collections; --format svg takes more"
            )));
        }
        let parts = groups
            .into_iter()
            .map(|group| (group.collection, group.summary.evidence, group.summary.documents));
        let (collections, evidence, documents) = parts.collect();
        Ok(Inputs { collections, evidence, documents, rows })
    }

    /// The counts to smooth towards, if any.
    fn pool(&self, evidence: &[Evidence], diagnostics: &Diagnostics) -> Option<Counts> {
        if self.smooth > 0.0 && self.measure == Measure::Js {
            diagnostics.note("--smooth has no effect on js, which is never 0 for a shared habit");
            return None;
        }
        (self.smooth > 0.0).then(|| Evidence::pooled(evidence).counts)
    }

    fn grid<'a>(&'a self, inputs: &'a Inputs, diagnostics: &'a Diagnostics) -> Grid<'a> {
        let (rows, columns) = inputs.collections.split_at(inputs.rows);
        let axis = |side: &'a [Collection]| {
            Axis::from_iter(side.iter().map(|collection| (collection.name.as_str(), 1)))
        };
        Grid {
            args: &self.grid,
            output: &self.output,
            diagnostics,
            rows: axis(rows),
            against: (!columns.is_empty()).then(|| axis(columns)),
            measure: self.measure.name(),
            sense: if self.measure == Measure::Quadratic { Sense::Distance } else { Sense::Similarity },
            is_symmetric: true,
            default_layout: Layout::Square,
        }
    }
}

impl Inputs {
    fn add_pooled_row(&mut self) -> Result<()> {
        if self.collections.iter().any(|collection| collection.name == ALL) {
            return Err(Error::usage(format!(
                "a collection is already called {ALL}: rename it with NAME=PATH"
            )));
        }
        self.evidence.insert(self.rows, Evidence::pooled(&self.evidence[..self.rows]));
        self.collections.insert(self.rows, Collection { name: ALL.into(), sources: Vec::new() });
        self.rows += 1;
        Ok(())
    }
}

fn compare(
    comparison: &Comparison,
    strips: &[Strip],
    first_column: usize,
    progress: &Meter,
) -> Result<Vec<Vec<Wide>>> {
    let row = |strip: &Strip| {
        let value =
            |scratch: &mut Scratch, column| comparison.value(strip.row, first_column + column, scratch);
        let values = strip
            .columns
            .clone()
            .into_par_iter()
            .with_min_len(64)
            .map_init(Scratch::default, value)
            .collect();
        progress.advance(strip.columns.len() as u64);
        values
    };
    strips.par_iter().map(row).collect()
}
