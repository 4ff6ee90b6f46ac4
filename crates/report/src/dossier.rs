//! What the page needs to know about one collection.

use dtdsim_corpus::counting::CountedDocument;
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::Summary;
use dtdsim_corpus::profile::Tally;
use dtdsim_corpus::similarity::Evidence;
use dtdsim_read::Total;

/// A collection as a whole and, where lines were asked for, document by document.
#[derive(Default)]
pub struct Dossier {
    /// Its counts and examples.
    pub evidence: Evidence,
    /// Its documents.
    pub documents: Documents,
}

impl From<Tally> for Dossier {
    fn from(tally: Tally) -> Self {
        Self { evidence: tally.into(), ..Self::default() }
    }
}

impl Summary for Dossier {
    fn add_document(&mut self, document: &CountedDocument) {
        self.evidence.add_document(document);
        if document.wants.lines {
            self.documents.add_document(document);
        }
    }
}

impl Total for Dossier {
    fn merge(&mut self, other: Self) {
        self.evidence.merge(other.evidence);
        self.documents.merge(other.documents);
    }
}
