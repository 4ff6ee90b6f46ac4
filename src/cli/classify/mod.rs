//! `dtdsim classify`.

mod by_likelihood;
mod by_ted;

use std::path::PathBuf;
use std::sync::Arc;

use self::by_likelihood::LikelihoodArgs;
use self::by_ted::TedArgs;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use super::strays::without_strays;
use super::table::{Style, TableWriter};
use super::view::with_picture_options;
use super::{Outcome, say};
use crate::{Classification, Diagnostics, Error, Grounds, Reader, Result, Tabular};

/// A wider confusion table is no use on standard error.
const MOST_COLLECTIONS_SHOWN: usize = 30;

const EXAMPLES: &str = "\
By likelihood, a higher score is closer, margin is the lead over the runner-up, and unseen is the
share of the document's markup that no collection has. The collection is none where departure is
over 1.5: the document then differs from the likeliest one far more than that one's own do.

With --leave-one-out, or where the inputs carry classes, the accuracy and a confusion table follow
on standard error. An input carries a class in a bracket or IDX file, or by having a collection's
name.

Examples:
  dtdsim classify --train corpora/* -- unknown.xml incoming/
  dtdsim classify --train corpora/* --leave-one-out
  dtdsim classify --train articles/ --group-by article@article-type --leave-one-out --confusion
  dtdsim classify --by ted --train letters/ essays/ -- unknown.xml
  dtdsim classify --by ted --model genres.model -k 3 --train train.bracket -- test.bracket";

/// Tell which collection each document belongs to
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(with_picture_options), mut_args(without_strays))]
pub struct Args {
    /// The documents to classify, after --
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The collections to choose among; with --by ted, a bracket file's classes stand for collections
    #[arg(long, value_name = "COLLECTION", num_args = 1.., required_unless_present_any = ["leave_one_out", "group_by"])]
    train: Vec<PathBuf>,
    /// Classify the collections' own documents, each as though it were missing from them
    #[arg(long)]
    leave_one_out: bool,
    /// How to choose [default: likelihood; ted if one of its options is given]
    #[arg(long, value_name = "METHOD", ignore_case = true)]
    by: Option<Method>,
    #[command(flatten)]
    likelihood: LikelihoodArgs,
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
    pub fn run(self, diagnostics: &Arc<Diagnostics>, is_quiet: bool) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let (train, inputs) = self.paths(&reader)?;
        match (self.by, self.ted.is_given()) {
            (Some(Method::Likelihood), true) => {
                return Err(Error::usage("-k, --costs, --model, --score and --ops go with --by ted"));
            }
            (Some(Method::Likelihood) | None, false) => {
                self.print(&self.likelihood.classify(&reader, &train, &inputs)?, is_quiet)?
            }
            _ if self.likelihood.is_grouped() => {
                return Err(Error::usage("--group-by and --each go with --by likelihood"));
            }
            _ => self.print(&self.ted.classify(&mut reader, &train, &inputs)?, is_quiet)?,
        }
        Ok(Outcome::Done)
    }

    fn print(&self, classification: &Classification<impl Grounds>, is_quiet: bool) -> Result<()> {
        let confusion = classification.confusion();
        match (&confusion, self.confusion) {
            (Some(confusion), true) => self.output.print(confusion)?,
            (None, true) => return Err(Error::usage("--confusion needs inputs that carry classes")),
            (_, false) => self.output.print(classification)?,
        }
        let Some(confusion) = confusion.filter(|_| !is_quiet) else { return Ok(()) };
        say(&format!("accuracy: {}", confusion.accuracy()));
        if !self.confusion && confusion.collections().len() <= MOST_COLLECTIONS_SHOWN {
            let mut text = Vec::new();
            let mut table = TableWriter::new(&mut text, Style::Aligned, &confusion.header())?;
            confusion.rows().try_for_each(|row| table.row(row))?;
            table.finish()?;
            String::from_utf8_lossy(&text).lines().for_each(say);
        }
        Ok(())
    }

    /// What to learn from, and what to classify, which is nothing else under `--leave-one-out`.
    fn paths(&self, reader: &Reader) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let inputs = self.read.optional_inputs(reader, &self.inputs)?;
        match (self.leave_one_out, self.train.is_empty(), inputs.is_empty()) {
            (true, true, _) => Ok((inputs, Vec::new())),
            (true, false, false) => Err(Error::usage(
                "--leave-one-out classifies the collections' own documents, and takes no others",
            )),
            (false, _, true) => {
                Err(Error::usage("name the documents to classify after --, or give --leave-one-out"))
            }
            _ => Ok((self.train.clone(), inputs)),
        }
    }
}
