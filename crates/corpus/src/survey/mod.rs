//! Questions about the documents of a collection: what they use, which are odd, and where one belongs.

mod audit;
mod documents;
mod inventory;
mod likelihood;
#[cfg(test)]
mod samples;
mod unusual;

pub use audit::{Audit, Finding, FindingKind};
pub use documents::Documents;
pub use inventory::{Inventory, Listing, Row, RowKind};
pub use likelihood::{Classified, Classifier, Examples, Verdict};
pub use unusual::Unusual;
