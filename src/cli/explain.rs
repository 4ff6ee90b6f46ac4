//! `dtdsim explain`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::choices::choices;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use super::strays::StrayArgs;
use crate::{Diagnostics, Explain, Measure, Result};

const EXAMPLES: &str = "\
Figures read A against B. The findings:
  habit    a habit that differs; a higher divergence separates the two more
  rest     the habits not shown, so that the divergence column adds up to 1 - js
  element  with --measure cosine: how alike its children are; higher is closer
  zero     what makes the cosine exactly 0
  only     an element that just one side uses
  subset   whether one side's markup is part of the other's

Examples:
  dtdsim explain corpora/essays corpora/letters
  dtdsim explain old=v1/ new=v2/ --attr type --top 30
  dtdsim explain corpora/novelist-a corpora/novelist-b --measure cosine";

/// Say which markup makes two collections differ
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from_file", |arg| arg.hide(true)), mut_arg("null", |arg| arg.hide(true)))]
pub struct Args {
    /// Two folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_names = ["A", "B"], num_args = 2, required_unless_present = "from_file")]
    collections: Vec<PathBuf>,
    /// Explain js by habits, or any other measure by the cosine of each element
    #[arg(long, default_value = "js", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = choices::<Measure>())]
    measure: Measure,
    /// Print at most K findings of each kind
    #[arg(long, value_name = "K", default_value = "10")]
    top: NonZeroUsize,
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
        let collections = reader.collections(&self.read.inputs(&reader, &self.collections)?)?;
        let explain = Explain { measure: self.measure, top: self.top.get(), strays: self.strays.into() };
        self.output.print(&explain.run(&reader, &collections)?)?;
        Ok(Outcome::Done)
    }
}
