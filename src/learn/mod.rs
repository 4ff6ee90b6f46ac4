//! Edit distances that are learned from examples.
//!
//! After Boyer, Habrard and Sebban, "Learning metrics between tree structured data: application to
//! image recognition" (ECML 2007), whose algorithms and equations the comments cite.

mod alphabet;
mod classes;
mod em;
mod embedding;
mod files;
mod kernel;
mod metric;
mod model;
mod neighbours;
mod score;
#[cfg(test)]
mod tests;
mod train;

pub use classes::{Pairing, Vote, Watch, classify, in_classes};
pub use metric::Metric;
pub use model::{Fate, Model, Objective, Settings};
pub use score::{Score, Scorer};
pub use train::{Progress, Start, Training};
