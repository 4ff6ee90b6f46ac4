//! Which collection a document belongs to.

mod classification;
mod classifier;
mod estimate;
mod reading;
#[cfg(test)]
mod tests;

use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Label, Result};
use dtdsim_read::{Collection, Reader};

use self::classifier::{Classifier, Likeliest};
use self::reading::{Classified, Examples};
use crate::gathering::{Gathering, Grouping, Strays, Summary};
use crate::usage::Usage;

pub use self::classification::{Accuracy, Assignment, Classification, Confusion, Grounds};

/// How to classify by likelihood.
#[derive(Clone, Debug, Default)]
pub struct Classify {
    /// How the documents to learn from form collections.
    pub grouping: Grouping,
    /// What to do with the strays among them.
    pub strays: Strays,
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
}

impl Grounds for Likelihood {
    const COLUMNS: &'static [&'static str] = &["score", "runner_up", "margin", "unseen"];

    fn cells(&self) -> Vec<Cell<'_>> {
        let (runner_up, margin) = self.runner_up.as_ref().map(|(name, margin)| (name, *margin)).unzip();
        vec![self.score.into(), runner_up.into(), margin.into(), self.unseen.into()]
    }
}

impl Classify {
    /// Assigns each document of `inputs` to one of the collections in `train`.
    ///
    /// An input with the name of such a collection is taken to belong to it.
    pub fn run(
        &self,
        reader: &Reader,
        train: &[Collection],
        inputs: &[Collection],
    ) -> Result<Classification<Likelihood>> {
        let (names, usages) = self.gather::<Usage>(reader, &self.grouping.arrange(reader, train)?)?;
        let classified = Classifier::new(&Vec::from_iter(&usages)).classify_all(reader, inputs)?;
        let actual = |input: &Collection| names.iter().find(|name| name.as_str() == input.name);
        named(classified, &names, &Vec::from_iter(inputs.iter().map(actual)))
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
        named(classified, &names, &Vec::from_iter(names.iter().map(Some)))
    }

    /// The collections' names and summaries.
    fn gather<T: Summary>(&self, reader: &Reader, train: &[Collection]) -> Result<(Vec<Label>, Vec<T>)> {
        let gathering = Gathering { reader, strays: self.strays, wants_lines: false, beside_documents: true };
        let groups = gathering.grouped::<T>(train, &self.grouping)?;
        if groups.len() < 2 {
            return Err(Error::usage("classify needs at least two collections to choose among"));
        }
        Ok(groups.into_iter().map(|group| (Label::owned(&group.collection.name), group.summary)).unzip())
    }
}

/// `actual` has, for each source of documents, the collection that they are known to belong to.
fn named(
    classified: Vec<Classified>,
    names: &[Label],
    actual: &[Option<&Label>],
) -> Result<Classification<Likelihood>> {
    if classified.is_empty() {
        return Err(Error::usage("there is no document to classify"));
    }
    let assignment = |Classified { file, source, likeliest }| {
        let Likeliest { collection, score, runner_up, unseen } = likeliest;
        let runner_up = runner_up.map(|(next, margin)| (names[next].clone(), margin));
        Assignment {
            document: file,
            collection: names[collection].clone(),
            actual: actual[source].cloned(),
            grounds: Likelihood { score, runner_up, unseen },
        }
    };
    Ok(Classification { assignments: classified.into_iter().map(assignment).collect() })
}
