//! `--group-by`, which `matrix` and `fit` share.

use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_corpus::corpus::Grouping;
use dtdsim_read::{Collection, Reader};

use super::reading::ReadArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GroupArgs {
    /// Form collections from a manifest of file and group, or from a value in each document, such as
    /// titleStmt/author or article@article-type
    #[arg(long, value_name = "MANIFEST|PATH")]
    pub group_by: Option<PathBuf>,
}

impl GroupArgs {
    pub fn manifest(&self) -> Option<&Path> {
        let is_file =
            |path: &&Path| *path == Path::new("-") || path.metadata().is_ok_and(|found| !found.is_dir());
        self.group_by.as_deref().filter(is_file)
    }

    /// How documents are divided as they are read. A manifest divides them beforehand.
    pub fn grouping(&self) -> Result<Grouping> {
        match self.group_by.as_ref().filter(|_| self.manifest().is_none()) {
            Some(path) if dtdsim_files::has_extension(path, &["csv", "tsv", "txt"]) => {
                Err(Error::usage("there is no such manifest").in_file(path))
            }
            Some(path) => Ok(Grouping::By(path.to_string_lossy().parse()?)),
            None => Ok(Grouping::Whole),
        }
    }

    /// The inputs, of which a manifest needs none.
    pub fn inputs(&self, reader: &Reader, read: &ReadArgs, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if self.manifest().is_some() {
            read.optional_inputs(reader, arguments)
        } else {
            read.inputs(reader, arguments)
        }
    }

    /// The manifest's collections, if there is one, and otherwise `inputs`.
    pub fn regroup(&self, reader: &Reader, inputs: Vec<Collection>) -> Result<Vec<Collection>> {
        match self.manifest() {
            Some(manifest) => reader.manifest(manifest, &inputs),
            None => Ok(inputs),
        }
    }
}
