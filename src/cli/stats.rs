//! `dtdsim stats`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::choices::choices;
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use super::strays::{StrayArgs, without_strays};
use crate::{Diagnostics, Report, Result, StatisticKind, Stats};

const EXAMPLES: &str = "\
Each collection has two columns: how often a thing occurs, and in how many documents.

Examples:
  dtdsim stats corpora/* --show element --top 20
  dtdsim stats novels/ --show rare,unused --schema eltec-1.rng
  dtdsim stats records.xml --fields
  dtdsim stats old=v1/ new=v2/ -o markup.csv
  dtdsim stats dump.xml --root record --group-by year --show element";

/// Count the elements, attributes and values that collections use
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(without_strays))]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Html]))))]
pub struct Args {
    /// Folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// Print only these kinds of rows [default: all]
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = choices::<StatisticKind>())]
    show: Vec<StatisticKind>,
    /// Print a row for each attribute and leaf: how often it is filled, its datatype, range and formats
    #[arg(long, conflicts_with_all = ["show", "top", "values", "group_by", "each"])]
    fields: bool,
    /// Print at most K rows of each kind
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// List at most N values of each attribute
    #[arg(long, value_name = "N", default_value_t = Stats::default().values)]
    values: usize,
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    strays: StrayArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let collections =
            reader.collections(&self.groups.inputs(&reader, &self.read, &self.collections)?)?;
        if self.fields {
            return self.output.print(&crate::fields(&reader, &collections)?).map(|()| Outcome::Done);
        }
        let stats =
            Stats { kinds: self.show, top: self.top, values: self.values, grouping: self.groups.grouping()? };
        let statistics = stats.run(&reader, &collections)?;
        match self.output.format() {
            Format::Html => {
                self.output.write(|out| Report::default().write_statistics(&reader, &statistics, out))?
            }
            _ => self.output.print(&statistics)?,
        }
        Ok(Outcome::Done)
    }
}
