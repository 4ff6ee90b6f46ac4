//! `--group-by`.

use std::path::PathBuf;

use super::reading::ReadArgs;
use crate::{Grouping, Reader, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GroupArgs {
    /// Form collections from a manifest of file and group, or from a value in each document, such as
    /// titleStmt/author or article@article-type
    #[arg(long, value_name = "MANIFEST|PATH")]
    pub group_by: Option<PathBuf>,
}

impl GroupArgs {
    pub fn grouping(&self) -> Result<Grouping> {
        self.group_by.as_deref().map_or(Ok(Grouping::Whole), Grouping::by)
    }

    /// The inputs, of which a manifest needs none.
    pub fn inputs(&self, reader: &Reader, read: &ReadArgs, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        match self.grouping()? {
            Grouping::Manifest(_) => read.optional_inputs(reader, arguments),
            _ => read.inputs(reader, arguments),
        }
    }
}
