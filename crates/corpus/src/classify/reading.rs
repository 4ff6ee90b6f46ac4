//! Reading the collections to learn from, and the documents to classify.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::prose::counted;
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Total, Totals};
use rayon::prelude::*;

use super::classifier::{Classifier, Likeliest};
use crate::counting::{CountedDocument, Counting};
use crate::documents::{Documents, Index};
use crate::gathering::Summary;
use crate::profile::Tally;
use crate::usage::Usage;

/// A document and its likeliest collection.
#[derive(Clone, Debug, PartialEq)]
pub struct Classified {
    /// The document.
    pub file: String,
    /// The index of the input or collection that it came from.
    pub source: usize,
    /// Where it belongs.
    pub likeliest: Likeliest,
}

impl From<Tally> for Usage {
    fn from(tally: Tally) -> Self {
        tally.usage
    }
}

impl Summary for Usage {
    fn add_document(&mut self, _file: &Resource, document: &CountedDocument) {
        self.merge(Usage::of(document));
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
    fn add_document(&mut self, file: &Resource, document: &CountedDocument) {
        self.usage.add_document(file, document);
        self.documents.add(file, document);
    }
}

impl Examples {
    /// Classifies each document as though it alone were missing from the collections.
    pub fn leave_one_out(collections: &[Self], cancellation: &Cancellation) -> Result<Vec<Classified>> {
        let classifier = &Classifier::new(&Vec::from_iter(collections.iter().map(|one| &one.usage)));
        let of_collection = |(source, training): (usize, &Self)| {
            let index = Index::new(&training.documents);
            let classify = |document| {
                let events = index
                    .uses(document)
                    .into_iter()
                    .map(|used| (index.events[used.event as usize].0.clone(), used.count));
                let likeliest = classifier.classify(&Usage::of_events(events), Some(source))?;
                Some(Classified { file: index.file(document).into(), source, likeliest })
            };
            (0..index.len())
                .into_par_iter()
                .filter(|_| !cancellation.is_cancelled())
                .filter_map(classify)
                .collect::<Vec<_>>()
        };
        let classified = collections.par_iter().enumerate().flat_map_iter(of_collection).collect();
        cancellation.check().map(|()| classified)
    }
}

impl Classifier {
    /// Classifies the documents of `inputs`: by input, and then by name.
    pub fn classify_all(&self, reader: &Reader, inputs: &[Collection]) -> Result<Vec<Classified>> {
        let found = reader.walk(
            inputs,
            || Counting::new(reader).without_schema(),
            |counting, visit, found: &mut Totals<Vec<_>>| {
                let document = counting.count(visit)?;
                let likeliest =
                    (document.nodes > 0).then(|| self.classify(&Usage::of(&document), None)).flatten();
                let file = visit.file.path().display().to_string();
                found.of(visit).push(likeliest.map(|likeliest| Classified {
                    file,
                    source: visit.collection,
                    likeliest,
                }));
                Ok(())
            },
        )?;
        let read: usize = found.iter().map(Vec::len).sum();
        let mut classified: Vec<Classified> = found.into_iter().flatten().flatten().collect();
        if classified.len() < read {
            let blank = counted(read - classified.len(), "document");
            reader.diagnostics().note(format!("left out {blank} with nothing in this view"));
        }
        classified.sort_unstable_by(|a, b| (a.source, &a.file).cmp(&(b.source, &b.file)));
        Ok(classified)
    }
}
