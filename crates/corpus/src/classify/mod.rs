//! Which collection a document belongs to.

mod classification;
mod classifier;
mod departure;
mod estimate;
mod reading;
mod table;
#[cfg(test)]
mod tests;

use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Label, Result};
use dtdsim_read::{Collection, Reader};
use rustc_hash::FxHashMap;

use self::classifier::{Classifier, Likeliest};
use self::departure::MOST_DEPARTURE;
use self::reading::{Classified, Examples};
use crate::counting::Wants;
use crate::gathering::{Gathering, Grouping, Strays, Summary};
use crate::profile::Tally;
use crate::usage::Usage;

pub use self::classification::{Accuracy, Assignment, Classification, Confusion, Grounds};

/// How to classify by likelihood.
#[derive(Clone, Debug, Default)]
pub struct Classify {
    /// How the documents to learn from form collections.
    pub grouping: Grouping,
    /// Whether to give each document its likeliest collection, however poorly it fits, and never [`Classify::NONE`].
    pub closest: bool,
}

/// Why a collection was chosen by likelihood.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likelihood {
    /// Its score, in nats. Higher is closer; only one document's scores compare.
    pub score: f64,
    /// The next likeliest collection, and by how much it falls short.
    pub runner_up: Option<(Label, f64)>,
    /// The share of the document's markup that no collection has.
    pub unseen: f64,
    /// The likeliest collection, which is the one chosen unless the document departs too far from it.
    pub likeliest: Label,
    /// Its departures from that collection, over those expected of the collection's own documents.
    pub departure: f64,
}

impl Grounds for Likelihood {
    const COLUMNS: &'static [&'static str] = &["score", "runner_up", "margin", "unseen"];
    const LATER_COLUMNS: &'static [&'static str] = &["likeliest", "departure"];

    fn cells(&self) -> Vec<Cell<'_>> {
        let (runner_up, margin) = self.runner_up.as_ref().map(|(name, margin)| (name, *margin)).unzip();
        vec![
            self.score.into(),
            runner_up.into(),
            margin.into(),
            self.unseen.into(),
            (&self.likeliest).into(),
            self.departure.into(),
        ]
    }
}

impl Classify {
    /// The collection of a document that belongs to none.
    pub const NONE: &str = "none";

    /// Assigns each document of `inputs` to one of the collections in `train`.
    ///
    /// An input with the name of such a collection is taken to belong to it, as is a document with
    /// that value under [`Grouping::By`].
    pub fn run(
        &self,
        reader: &Reader,
        train: &[Collection],
        inputs: &[Collection],
    ) -> Result<Classification<Likelihood>> {
        let (names, usages) = self.gather::<Usage>(reader, &self.grouping.arrange(reader, train)?)?;
        if let Some(old) = usages.iter().position(|usage| usage.lacks_attributes) {
            let name = &names[old];
            reader.diagnostics().note(format!("{name} is from a profile of format version 1, which has no attributes, so only elements count; fit it again"));
        }
        let numbers: FxHashMap<&str, usize> = names.iter().map(Label::as_str).zip(0..).collect();
        let actual = |name: &str| numbers.get(name).copied();
        let classified =
            Classifier::new(usages.iter().collect()).classify_all(reader, inputs, &self.grouping, actual)?;
        self.named(classified, &names)
    }

    /// Assigns each document of `collections` as though it alone were missing from them.
    pub fn leave_one_out(
        &self,
        reader: &Reader,
        collections: &[Collection],
    ) -> Result<Classification<Likelihood>> {
        let collections = &self.grouping.arrange(reader, collections)?;
        if let Some(Collection { name, .. }) = collections.iter().find(|one| one.has_profile()) {
            return Err(Error::usage(format!(
                "{name} is a profile, which holds only counts; --leave-one-out needs the documents"
            )));
        }
        let (names, examples) = self.gather::<Examples>(reader, collections)?;
        let classified = Examples::leave_one_out(&examples, reader.diagnostics().cancellation())?;
        self.named(classified, &names)
    }

    /// The collections' names and summaries.
    fn gather<T: Summary + From<Tally>>(
        &self,
        reader: &Reader,
        train: &[Collection],
    ) -> Result<(Vec<Label>, Vec<T>)> {
        let gathering =
            Gathering { reader, strays: Strays::KEPT, wants: Wants::CHOICES, beside_documents: true };
        let groups = gathering.grouped::<T>(train, &self.grouping)?;
        if groups.len() < 2 {
            return Err(Error::usage("classify needs at least two collections to choose among"));
        }
        Ok(groups.into_iter().map(|group| (Label::owned(&group.collection.name), group.summary)).unzip())
    }

    fn named(&self, classified: Vec<Classified>, names: &[Label]) -> Result<Classification<Likelihood>> {
        if classified.is_empty() {
            return Err(Error::usage("there is no document to classify"));
        }
        let assignment = |Classified { name, actual, likeliest }| {
            let Likeliest { collection, score, runner_up, unseen, departure } = likeliest;
            let runner_up = runner_up.map(|(next, margin)| (names[next].clone(), margin));
            let (likeliest, fits) = (names[collection].clone(), self.closest || departure <= MOST_DEPARTURE);
            Assignment {
                document: name.to_string(),
                collection: if fits { likeliest.clone() } else { Self::NONE.into() },
                actual: actual.map(|actual| names[actual].clone()),
                grounds: Likelihood { score, runner_up, unseen, likeliest, departure },
            }
        };
        Ok(Classification { assignments: classified.into_iter().map(assignment).collect() })
    }
}
