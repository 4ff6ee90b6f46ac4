//! Looking at a schema, and at how two differ.

mod changes;
mod diagrams;

use dtdsim_core::prose::nearest_hint;
use dtdsim_core::{Error, Result};

pub use changes::SchemaChanges;
pub use diagrams::SchemaDiagrams;
pub use dtdsim_core::remark::{Remark, RemarkKind};
pub use dtdsim_schema::{AttributeDifference, Diagram, DiagramState, Difference, Version};

/// The elements that a caller asks about. Naming none asks about all.
struct Chosen<'c>(&'c [String]);

impl<'c> Chosen<'c> {
    /// Fails if any of `elements` is not among `tags`.
    fn among<'t>(elements: &'c [String], tags: impl Iterator<Item = &'t str> + Clone) -> Result<Self> {
        match elements.iter().find(|element| !tags.clone().any(|tag| tag == *element)) {
            Some(unknown) => {
                Err(Error::usage(format!("no element is called {unknown}{}", nearest_hint(unknown, tags))))
            }
            None => Ok(Self(elements)),
        }
    }

    fn has(&self, tag: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|element| element == tag)
    }
}
