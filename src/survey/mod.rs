//! Questions about the documents of a collection: what they use, which are odd, and where one belongs.

mod documents;
#[cfg(test)]
mod samples;
mod unusual;

pub use documents::Documents;
pub use unusual::Unusual;
