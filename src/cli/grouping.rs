//! `--group-by` and `--each`.

use std::path::PathBuf;

use super::reading::ReadArgs;
use crate::{Grouping, Reader, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GroupArgs {
    /// Form collections from a manifest of file and group, or from a value in each document, such as
    /// titleStmt/author or article@article-type
    #[arg(long, value_name = "MANIFEST|PATH")]
    group_by: Option<PathBuf>,
    /// Treat every document as a collection; with --root, every record
    #[arg(long, conflicts_with = "group_by")]
    each: bool,
}

impl GroupArgs {
    pub fn is_given(&self) -> bool {
        self.each || self.group_by.is_some()
    }

    pub fn grouping(&self) -> Result<Grouping> {
        match &self.group_by {
            Some(argument) => Grouping::by(argument),
            None if self.each => Ok(Grouping::Each),
            None => Ok(Grouping::Whole),
        }
    }

    /// The inputs, of which a manifest needs none.
    pub fn inputs(&self, reader: &Reader, read: &ReadArgs, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        match self.grouping()? {
            Grouping::Manifest(_) => read.optional_inputs(reader, arguments),
            _ => read.inputs(reader, arguments),
        }
    }
}
