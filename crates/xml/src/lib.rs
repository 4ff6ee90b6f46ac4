//! One stream of events for every command: the document as written, with its entities and inclusions.
//!
//! quick-xml cuts the markup into tokens. Everything that it leaves out is here: the
//! well-formedness rules, entities, attribute defaults, namespaces and XInclude.

mod content;
pub mod dtd;
mod entity;
mod event;
mod include;
mod names;
mod place;
mod plain;
mod pointer;
mod source;
mod tag;
#[cfg(test)]
mod tests;
mod window;

use std::path::PathBuf;

use dtdsim_core::limits::ExpansionBudget;
use dtdsim_core::{Label, Result};
use dtdsim_files::{Resolver, Resource};
use fearless_simd::Level;
use rustc_hash::FxHashSet;

use crate::dtd::DtdLibrary;

pub use event::{Aside, Attribute, Element, Handler, Name, Prolog, Specification, UNEXPANDED};
pub use place::Place;
pub use source::{Emitter, Source};

/// Parses one document after another, keeping its buffers and the names it has met. One for each thread.
pub struct Parser<'r> {
    resolver: &'r Resolver,
    dtds: &'r DtdLibrary,
    sources: &'r [&'r dyn Source],
    /// The instruction set of the short cut through plain content. Tests turn that off.
    level: Option<Level>,
    names: names::Names,
    spare_buffers: Vec<Vec<u8>>,
    budget: ExpansionBudget,
    /// The entities and inclusions being read, outermost first.
    nesting: Vec<Nested>,
    included: FxHashSet<PathBuf>,
    root: Option<Label>,
}

#[derive(PartialEq, Eq)]
enum Nested {
    /// By address, since each included document has entities of its own.
    Entity(usize),
    Inclusion(PathBuf, Option<String>),
}

impl<'r> Parser<'r> {
    /// A parser that finds files with `resolver` and keeps DTDs in `dtds`.
    pub fn new(resolver: &'r Resolver, dtds: &'r DtdLibrary) -> Self {
        let (names, spare_buffers, budget, nesting, included, root) = Default::default();
        Self {
            resolver,
            dtds,
            sources: &[],
            level: Some(Level::new()),
            names,
            spare_buffers,
            budget,
            nesting,
            included,
            root,
        }
    }

    /// Leaves each file that one of `sources` claims to that source.
    #[must_use]
    pub fn with_sources(self, sources: &'r [&'r dyn Source]) -> Self {
        Self { sources, ..self }
    }

    /// Tells `handler` the content of `document`. After an error, what it was told must be discarded.
    pub fn parse(&mut self, document: &Resource, handler: &mut dyn Handler) -> Result<()> {
        self.budget = ExpansionBudget::default();
        self.nesting.clear();
        self.included.clear();
        self.root = None;
        let stream = self.resolver.open(document)?;
        let result = match self.sources.iter().find(|source| source.claims(document, stream.head())) {
            Some(source) => {
                let mut emitter = Emitter::new(document, handler);
                let result = source.read(stream, &mut emitter);
                self.root = emitter.root;
                result
            }
            None => content::Document::new(self, document, handler, None).read(stream, true),
        };
        result.map_err(|error| error.within(document.path()))
    }

    /// The name of the last document's root element, if it got that far.
    pub fn root(&self) -> Option<&Label> {
        self.root.as_ref()
    }

    /// The identities of the files that the last document pulled in as content.
    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.included.iter()
    }
}
