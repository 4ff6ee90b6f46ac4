//! Reading the collections to learn from, and the documents to classify.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::prose::counted;
use dtdsim_read::{Collection, Reader, Total, Totals};
use rayon::prelude::*;

use super::classifier::{Classifier, Likeliest};
use crate::choice::merged;
use crate::counting::{CountedDocument, Counting, DocumentName, Wants};
use crate::documents::{Documents, Index};
use crate::gathering::{Grouping, Summary};
use crate::profile::Tally;
use crate::usage::Usage;

/// So many documents repay the sums that a judge keeps.
const LEAST_TASK: usize = 32;

/// A document and its likeliest collection.
#[derive(Clone, Debug, PartialEq)]
pub struct Classified {
    /// The document.
    pub name: DocumentName,
    /// The collection that it is known to belong to, if any.
    pub actual: Option<usize>,
    /// Where it belongs.
    pub likeliest: Likeliest,
}

impl From<Tally> for Usage {
    fn from(tally: Tally) -> Self {
        tally.usage
    }
}

/// A collection whose own documents are to be classified.
#[derive(Default)]
pub struct Examples {
    usage: Usage,
    documents: Documents,
}

impl Total for Examples {
    fn merge(&mut self, other: Self) {
        self.usage.merge(other.usage);
        self.documents.merge(other.documents);
    }
}

impl From<Tally> for Examples {
    fn from(tally: Tally) -> Self {
        Self { usage: tally.into(), documents: Documents::default() }
    }
}

impl Summary for Examples {
    fn add_document(&mut self, document: &CountedDocument) {
        let choices = merged(document.choices());
        self.usage.add_choices(&choices);
        self.documents.add_choices(document.name(), choices.into_iter());
    }
}

impl Examples {
    /// Classifies each document as though it alone were missing from the collections.
    pub fn leave_one_out(collections: &[Self], cancellation: &Cancellation) -> Result<Vec<Classified>> {
        let classifier = &Classifier::new(collections.iter().map(|one| &one.usage).collect());
        let of_collection = |(own, examples): (usize, &Self)| {
            let index = Index::new(&examples.documents);
            let documents = (0..index.len()).into_par_iter().with_min_len(LEAST_TASK);
            let classified = documents.map_init(
                || classifier.judge(Some(own)),
                |judge, document| {
                    cancellation.check().ok()?;
                    let likeliest = judge.classify(index.made(document))?;
                    Some(Classified { name: index.name(document).clone(), actual: Some(own), likeliest })
                },
            );
            classified.flatten().collect::<Vec<_>>()
        };
        let classified = collections.par_iter().enumerate().flat_map_iter(of_collection).collect();
        cancellation.check().map(|()| classified)
    }
}

impl Classifier<'_> {
    /// Classifies the documents of `inputs`: by input, and then by name.
    ///
    /// `actual` gives the collection of this name, if there is one. A document's own is named by its
    /// value under `grouping`, or else as its input is.
    pub fn classify_all(
        &self,
        reader: &Reader,
        inputs: &[Collection],
        grouping: &Grouping,
        actual: impl Fn(&str) -> Option<usize> + Sync,
    ) -> Result<Vec<Classified>> {
        let found = reader.walk(
            inputs,
            || (Counting::new(reader, Wants::CHOICES, grouping), self.judge(None)),
            |(counting, judge), visit, found: &mut Totals<Vec<_>>| {
                let (file, input) = (visit.file, &inputs[visit.collection].name);
                let mut own = Vec::new();
                let mut classify = |document: &CountedDocument| {
                    let likeliest =
                        (document.nodes > 0).then(|| judge.classify(merged(document.choices()))).flatten();
                    let actual = document.selected().and_then(&actual).or_else(|| actual(input));
                    own.push(likeliest.map(|likeliest| Classified {
                        name: document.name(),
                        actual,
                        likeliest,
                    }));
                };
                let last = counting.each_document(file, |handler| visit.parse(handler), &mut classify)?;
                classify(&last);
                found.of(visit).append(&mut own);
                Ok(())
            },
        )?;
        let (read, mut classified) = (found.iter().map(Vec::len).sum::<usize>(), Vec::<Classified>::new());
        for of_input in found {
            let start = classified.len();
            classified.extend(of_input.into_iter().flatten());
            classified[start..].sort_unstable_by(|a, b| a.name.cmp(&b.name));
        }
        if classified.len() < read {
            let blank = counted(read - classified.len(), "document");
            reader.diagnostics().note(format!("left out {blank} with nothing in this view"));
        }
        Ok(classified)
    }
}
