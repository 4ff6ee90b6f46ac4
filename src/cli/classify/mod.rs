//! `dtdsim classify`.

mod by_ted;
mod verdicts;

use std::path::PathBuf;
use std::sync::Arc;

use self::by_ted::TedArgs;
use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::diagnostics::Diagnostics;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Where the inputs carry classes, the accuracy and a confusion table follow on standard error. An input
carries a class in a bracket or IDX file, or by being a folder with a collection's name.

Examples:
  dtdsim classify --by ted --train letters/ essays/ -- unknown.xml
  dtdsim classify --by ted --model genres.model -k 3 --train train.bracket -- test.bracket";

/// Tell which collection each document belongs to
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The documents to classify, after --
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The collections to choose among; with --by ted, a bracket file's classes stand for collections
    #[arg(long, value_name = "COLLECTION", num_args = 1.., required = true)]
    train: Vec<PathBuf>,
    /// How to choose [default: likelihood; ted if one of its options is given]
    #[arg(long, value_name = "METHOD", ignore_case = true)]
    by: Option<Method>,
    #[command(flatten)]
    ted: TedArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Print the confusion table as the result, in place of the documents
    #[arg(long, help_heading = "Output")]
    confusion: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    /// The collection whose model makes the document likeliest
    Likelihood,
    /// The collection of the nearest documents by tree edit distance
    Ted,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let inputs = self.read.inputs(&reader, &self.inputs)?;
        let verdicts = match (self.by, self.ted.is_given()) {
            (Some(Method::Ted), _) | (None, true) => self.ted.classify(&mut reader, &self.train, &inputs)?,
            (Some(Method::Likelihood), true) => {
                return Err(Error::usage("-k, --costs, --model, --score and --ops go with --by ted"));
            }
            (_, false) => return Err(Error::usage("--by likelihood is not built yet")),
        };
        verdicts.print(&self.output, self.confusion, diagnostics)?;
        Ok(Outcome::Done)
    }
}
