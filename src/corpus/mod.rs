//! Walking collections and counting their transitions.

mod counter;
mod counting;
mod strays;
mod usage;

pub use counter::{CountedDocument, Taken};
pub use counting::Counting;
pub use strays::{ByRoot, Share, Strays};
pub use usage::{Choice, Moments, Occasion, Usage};

use crate::Result;
use crate::input::{Collection, Reader, Total};
use crate::model::Counts;

impl Total for Counts {
    fn merge(&mut self, other: Self) {
        if self.transitions.is_empty() { *self = other } else { self.add(&other) }
    }
}

/// The counts of each collection. An empty one is an error.
pub fn count(reader: &Reader, collections: &[Collection], strays: Strays) -> Result<Vec<Counts>> {
    let totals = reader.walk(
        collections,
        || Counting::new(reader),
        |counting, visit, total: &mut ByRoot<Counts>| {
            let document = counting.count(visit)?;
            document.add_to(total.entry(visit.file, document.root, document.nodes));
            Ok(())
        },
    )?;
    let settle = |(total, collection): (ByRoot<Counts>, &Collection)| {
        total.settle(&collection.name, strays, reader.diagnostics())
    };
    totals.into_iter().zip(collections).map(settle).collect()
}
