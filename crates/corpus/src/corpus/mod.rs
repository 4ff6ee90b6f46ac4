//! Walking collections and counting their transitions.

mod counter;
mod counting;
mod gather;
mod grouping;
mod profile;
mod selector;
mod strays;
mod usage;

use dtdsim_core::Result;
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Total};

use crate::model::Counts;

pub use counter::CountedDocument;
pub use counting::Counting;
pub use gather::{Gathering, Summary};
pub use grouping::Grouping;
pub use profile::{Profile, Tally};
pub use strays::{ByRoot, Share, Strays};
pub use usage::{Moments, Occasion, Usage};

impl Total for Counts {
    fn merge(&mut self, other: Self) {
        if self.transitions.is_empty() { *self = other } else { self.add(&other) }
    }
}

impl From<Tally> for Counts {
    fn from(tally: Tally) -> Self {
        tally.counts
    }
}

impl Summary for Counts {
    const NEEDS_USAGE: bool = false;

    fn add_document(&mut self, _file: &Resource, document: &CountedDocument) {
        document.add_to(self);
    }
}

/// The counts of each collection. An empty one is an error.
pub fn count(reader: &Reader, collections: &[Collection], strays: Strays) -> Result<Vec<Counts>> {
    Gathering { reader, strays, wants_lines: false, beside_documents: false }.whole(collections)
}
