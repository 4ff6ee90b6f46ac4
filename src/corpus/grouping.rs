//! Which group each document counts for.

use std::collections::BTreeMap;

use super::selector::{Selecting, Selector};
use super::{ByRoot, CountedDocument, Counting};
use crate::Result;
use crate::input::{Collection, Total};
use crate::resource::Resource;
use crate::xml::Handler;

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

impl<K: Ord + Send, T: Total> Total for BTreeMap<K, T> {
    fn merge(&mut self, other: Self) {
        other.into_iter().for_each(|(key, total)| self.entry(key).or_default().merge(total));
    }
}
