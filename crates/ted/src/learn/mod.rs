//! Edit distances that are learned from examples.
//!
//! After Boyer, Habrard and Sebban, "Learning metrics between tree structured data: application to
//! image recognition" (ECML 2007), whose algorithms and equations the comments cite.

mod alphabet;
mod classes;
mod corridor;
mod costs;
mod em;
mod extended;
mod fates;
mod files;
mod habits;
mod kernel;
mod many;
mod mapping;
mod metric;
mod model;
mod neighbours;
mod printed;
mod score;
mod spelling;
mod square;
mod stand_ins;
#[cfg(test)]
mod tests;
mod train;
mod vote;

pub use classes::{Pairing, in_classes};
pub use corridor::Anchor;
pub use fates::{Fate, Fates};
pub use habits::{Answers, Habits, Question};
pub use mapping::Mapper;
pub use metric::Metric;
pub use model::{Model, Objective, Settings};
pub use neighbours::Trial;
pub use score::{Score, Scorer};
pub use train::{Progress, Start, Training};
pub use vote::{Tally, Voting, classify};
