//! From the paths that a user names to documents and trees.

mod annotated;
mod collection;
mod image;
mod listing;
mod manifest;
mod models;
mod pairs;
mod pictures;
mod totals;
mod trees;
pub mod view;
mod walk;

use std::path::Path;
use std::sync::OnceLock;

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::view::{Encoding, View};
use dtdsim_files::Resolver;
use dtdsim_schema::{ModelLibrary, Schema};
use dtdsim_xml::Parser;
use dtdsim_xml::dtd::DtdLibrary;

use crate::view::{Sightings, Viewer};

pub use annotated::{Annotated, Annotation};
pub use collection::{Collection, Source};
pub use collection::{PROFILE_MAGIC, distinct_names};
pub use pairs::{AnnotatedPairs, InlinePairs, PairBlock, Pairs, PairsInput};
pub use totals::{Total, Totals};
pub use walk::Visit;

/// The formats of documents besides XML.
const SOURCES: &[&dyn dtdsim_xml::Source] = &[&dtdsim_html::Html];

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
    schema: Schema,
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
            dtds: DtdLibrary::new(schema.dtd_policy()),
            schema,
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

    /// Whether the globs, if there are any, take the file at this path within a folder or archive.
    pub fn globs_take(&self, relative: &Path) -> bool {
        self.lister.globs_take(relative)
    }

    /// Where notes and broken files go.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.resolver.diagnostics()
    }

    /// Where content models come from.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// A parser for one thread.
    pub fn parser(&self) -> Parser<'_> {
        Parser::new(&self.resolver, &self.dtds).with_sources(SOURCES)
    }

    /// A viewer for one thread.
    pub fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.view, &self.sightings)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let notes = self.sightings.unmatched(&self.view).into_iter().chain(self.lister.passed_over_note());
        notes.for_each(|note| self.diagnostics().note(note));
    }
}
