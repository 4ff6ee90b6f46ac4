//! `dtdsim tree`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::Result;
use crate::diagnostics::Diagnostics;

/// Print the tree that dtdsim sees, in bracket notation
#[derive(clap::Args)]
pub struct Args {
    /// Documents, folders, archives or bracket files; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let trees = reader.trees(&self.read.inputs(&reader, &self.inputs)?)?;
        self.output.table(&["name", "tree"], |table| {
            trees
                .iter()
                .try_for_each(|named| table.row([(&named.name).into(), named.tree.to_string().into()]))
        })?;
        Ok(Outcome::Done)
    }
}
