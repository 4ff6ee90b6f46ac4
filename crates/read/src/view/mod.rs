//! Applying a [`View`] to documents.

mod labels;
mod record;
mod sightings;
mod viewer;

use dtdsim_core::view::{TextLabel, View};

pub(crate) use record::OneRecord;
pub use sightings::{Sightings, spellings};
pub use viewer::{NodeSink, Rule, TextLeaf, Viewer};
