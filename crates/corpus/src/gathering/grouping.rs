//! Which group each document counts for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader};
use dtdsim_xml::Handler;

use super::ByRoot;
use super::selector::{Selecting, Selector};
use crate::counting::{CountedDocument, Counting};

/// The group of the documents that lack the value to group by.
pub(super) const NO_VALUE: &str = "(none)";

/// How the documents of a collection are divided.
#[derive(Clone, Debug, Default)]
pub enum Grouping {
    /// Not at all.
    #[default]
    Whole,
    /// Each by itself, under its path.
    Each,
    /// By a value in each document.
    By(Selector),
    /// By a table of files and groups.
    Manifest(PathBuf),
}

/// Totals by group. An undivided collection has one, with an empty name.
pub(crate) type Groups<T> = BTreeMap<String, ByRoot<T>>;

impl Grouping {
    /// What `--group-by` means by `argument`: a manifest if there is such a file, and otherwise a [`Selector`].
    pub fn by(argument: &Path) -> Result<Self> {
        if argument == Path::new("-") || argument.metadata().is_ok_and(|found| !found.is_dir()) {
            Ok(Self::Manifest(argument.into()))
        } else if dtdsim_files::has_extension(argument, &["csv", "tsv", "txt"]) {
            Err(Error::usage("there is no such manifest").in_file(argument))
        } else {
            Ok(Self::By(argument.to_string_lossy().parse()?))
        }
    }

    /// The collections to read for `inputs`: a manifest's, or all as one if groups may draw on several.
    pub fn arrange(&self, reader: &Reader, inputs: &[Collection]) -> Result<Vec<Collection>> {
        match (self, inputs.first()) {
            (Grouping::Manifest(manifest), _) => reader.manifest(manifest, inputs),
            (Grouping::By(_), Some(first)) => Ok(vec![Collection::pooled(&first.name, inputs.to_vec())]),
            _ => Ok(inputs.to_vec()),
        }
    }

    /// Whether a document's group shows only as it is read.
    pub(crate) fn needs_documents(&self) -> bool {
        matches!(self, Grouping::Each | Grouping::By(_))
    }

    /// The option that asks for it.
    pub(crate) fn option(&self) -> String {
        match self {
            Grouping::Whole | Grouping::Manifest(_) => String::new(),
            Grouping::Each => "--each".into(),
            Grouping::By(selector) => format!("--group-by={selector}"),
        }
    }

    /// Counts `file`, which `parse` reads, and gives its group.
    pub(crate) fn count<'c>(
        &self,
        counting: &'c mut Counting,
        file: &Resource,
        parse: impl FnOnce(&mut dyn Handler) -> Result<()>,
    ) -> Result<(String, CountedDocument<'c>)> {
        let group = match self {
            Grouping::Whole | Grouping::Manifest(_) => parse(counting).map(|()| String::new())?,
            Grouping::Each => parse(counting).map(|()| file.path().display().to_string())?,
            Grouping::By(selector) => {
                let mut selecting = Selecting::new(selector, counting);
                parse(&mut selecting)?;
                selecting.value().unwrap_or_else(|| NO_VALUE.into())
            }
        };
        Ok((group, counting.counted()))
    }
}
