//! From the paths that a user names to documents and trees.

mod collection;
mod listing;
mod manifest;
mod models;
mod pictures;
mod shard;
mod totals;
mod trees;
mod walk;

use std::sync::OnceLock;

pub use collection::{Collection, Source};
pub(crate) use collection::{PROFILE_MAGIC, distinct_names};
pub use shard::Shard;
pub use totals::{Total, Totals};
pub use walk::Visit;

use crate::Result;
use crate::diagnostics::Diagnostics;
use crate::image::Encoding;
use crate::resource::Resolver;
use crate::schema::dtd::DtdLibrary;
use crate::schema::{ModelLibrary, Schema};
use crate::view::{Sightings, View, Viewer};
use crate::xml::Parser;

/// Reads inputs, all in the same way.
///
/// Notes that concern a whole run, such as a view option that matched nothing, reach the diagnostics
/// when the reader is dropped.
#[derive(Debug, Default)]
pub struct Reader {
    /// Finds and opens files.
    pub resolver: Resolver,
    /// How documents become trees.
    pub view: View,
    dtds: DtdLibrary,
    xml_models: ModelLibrary,
    lister: listing::Lister,
    sightings: Sightings,
    /// How pictures become trees, once the first have been read.
    encoding: OnceLock<Encoding>,
}

impl Reader {
    /// A reader that takes content models from `schema`.
    pub fn new(resolver: Resolver, view: View, schema: Schema) -> Self {
        let (xml_models, lister, encoding, sightings) = Default::default();
        Self {
            resolver,
            view: view.normalised(),
            dtds: DtdLibrary::new(schema),
            xml_models,
            lister,
            sightings,
            encoding,
        }
    }

    /// Takes as a folder's documents the files that match any of `globs`, whatever their extension.
    pub fn choose_documents(&mut self, globs: &[String]) -> Result<()> {
        self.lister = listing::Lister::new(globs)?;
        Ok(())
    }

    /// Where notes and broken files go.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.resolver.diagnostics()
    }

    /// Where content models come from.
    pub fn schema(&self) -> &Schema {
        self.dtds.schema()
    }

    /// A parser for one thread.
    pub(crate) fn parser(&self) -> Parser<'_> {
        Parser::new(&self.resolver, &self.dtds)
    }

    /// A viewer for one thread.
    pub(crate) fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.view, &self.sightings)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let notes = self.sightings.unmatched(&self.view).into_iter().chain(self.lister.passed_over_note());
        notes.for_each(|note| self.diagnostics().note(note));
    }
}
