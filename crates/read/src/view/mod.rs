//! Applying a [`View`] to documents.

mod sightings;
mod viewer;

use dtdsim_core::view::{TextLabel, View};

pub use sightings::Sightings;
pub use viewer::{Effect, NodeSink, TextLeaf, Viewer};
