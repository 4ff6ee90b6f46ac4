//! `dtdsim explain`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::choices::choices;
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs};
use super::reading::ReadArgs;
use super::strays::StrayArgs;
use super::without::Without;
use crate::{Diagnostics, Explain, Measure, Result};

const EXAMPLES: &str = "\
Figures read A against B. The findings, the clearest kind first:
  substitution  an element or attribute that A has where B has another
  namespace     names that are in different namespaces
  attribute     how often an element has an attribute
  format        how values are written: 9 is a digit, and a is a word
  value         which values an attribute takes
  empty         how often an element is empty
  habit         a term of the measure; a higher divergence separates the two more
  rest          the habits not shown, so that the divergence column adds up to 1 - the measure
  element       with --measure cosine: how alike its children are; higher is closer
  zero          what makes the cosine exactly 0
  only          an element that just one side uses
  subset        whether one side's markup is part of the other's

Examples:
  dtdsim explain corpora/essays corpora/letters
  dtdsim explain old=v1/ new=v2/ --attr type --top 30
  dtdsim explain corpora/novelist-a corpora/novelist-b --measure cosine
  dtdsim explain dump.xml --root record --group-by year --groups 2001 2002";

/// Say which markup makes two collections differ
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from_file", |arg| arg.hide(true)), mut_arg("null", |arg| arg.hide(true)))]
pub struct Args {
    /// A and B, or any number to divide into groups: folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION", num_args = 1.., required_unless_present_any = ["from_file", "group_by"])]
    collections: Vec<PathBuf>,
    /// Explain js or local by habits, or any other measure by the cosine of each element
    #[arg(long, default_value = "js", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = choices::<Measure>())]
    measure: Measure,
    /// Print at most K findings of each kind
    #[arg(long, value_name = "K", default_value = "10")]
    top: NonZeroUsize,
    /// Compare these two groups, or this one with the rest [default: of more than two, each with the rest]
    #[arg(long = "groups", value_name = "NAME", num_args = 1..=2, help_heading = "Input")]
    chosen: Vec<String>,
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
        let explain = Explain {
            measure: self.measure,
            top: self.top.get(),
            grouping: self.groups.grouping()?,
            groups: self.chosen,
            strays: self.strays.into(),
        };
        let explanation = explain.run(&reader, &collections)?;
        match self.output.format() {
            // A person reads the rates in the detail.
            Format::Table => self.output.print(&Without(&explanation, &["rate_a", "rate_b", "rate_of"]))?,
            _ => self.output.print(&explanation)?,
        }
        Ok(Outcome::Done)
    }
}
