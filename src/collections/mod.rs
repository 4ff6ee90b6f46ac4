//! Questions about collections.

pub use dtdsim_corpus::corpus::{Strays, count};
pub use dtdsim_corpus::model::Counts;
pub use dtdsim_corpus::similarity::{Comparison, Measure, Smoothing};
pub use dtdsim_corpus::solve::Wide;
