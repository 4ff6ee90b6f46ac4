//! Which group each document counts for.

use std::collections::BTreeMap;

use dtdsim_core::Result;
use dtdsim_files::Resource;
use dtdsim_read::Collection;
use dtdsim_xml::Handler;

use super::selector::{Selecting, Selector};
use super::{ByRoot, CountedDocument, Counting};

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
}

/// Totals by group. An undivided collection has one, with an empty name.
pub(super) type Groups<T> = BTreeMap<String, ByRoot<T>>;

impl Grouping {
    /// `inputs` as one collection, if groups may draw on several of them.
    pub fn pool(&self, inputs: Vec<Collection>) -> Vec<Collection> {
        match (self, inputs.first()) {
            (Grouping::By(_), Some(first)) => vec![Collection::pooled(&first.name.clone(), inputs)],
            _ => inputs,
        }
    }

    /// The option that asks for it.
    pub(super) fn option(&self) -> String {
        match self {
            Grouping::Whole => String::new(),
            Grouping::Each => "--each".into(),
            Grouping::By(selector) => format!("--group-by={selector}"),
        }
    }

    /// Counts `file`, which `parse` reads, and gives its group.
    pub(super) fn count<'c>(
        &self,
        counting: &'c mut Counting,
        file: &Resource,
        parse: impl FnOnce(&mut dyn Handler) -> Result<()>,
    ) -> Result<(String, CountedDocument<'c>)> {
        let group = match self {
            Grouping::Whole => parse(counting).map(|()| String::new())?,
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
