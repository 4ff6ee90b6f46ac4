//! One stream of events for every command: the document as written, with its entities and inclusions.
//!
//! quick-xml cuts the markup into tokens. Everything that it leaves out is here: the
//! well-formedness rules, entities, attribute defaults, namespaces and XInclude.

mod ahead;
mod attribute;
mod content;
pub mod dtd;
mod entity;
mod event;
mod include;
mod lines;
mod names;
mod namespaces;
mod parts;
mod pieces;
mod place;
mod plain;
mod scan;
mod source;
mod tag;
#[cfg(test)]
mod tests;
mod window;

use std::path::PathBuf;

use dtdsim_core::limits::ExpansionBudget;
use dtdsim_core::{Error, Label, Result};
use dtdsim_files::{Resolver, Resource};
use fearless_simd::Level;
use rustc_hash::FxHashSet;

use crate::dtd::DtdLibrary;
use crate::names::Scope;
use crate::scan::{Scanner, Tape};

pub use ahead::SpareThreads;
pub use event::{Aside, Attribute, Element, Handler, Name, Prolog, Specification, UNEXPANDED};
pub use place::Place;
pub use source::{Emitter, Source};

/// Parses one document after another, keeping its buffers and the names it has met. One for each thread.
pub struct Parser<'r> {
    resolver: &'r Resolver,
    dtds: &'r DtdLibrary,
    sources: &'r [&'r dyn Source],
    /// Those that may read ahead in a large file.
    pub spare_threads: SpareThreads,
    scopes: Scope,
    /// Tests do without it, to take the general path alone.
    scanner: Option<Scanner>,
    names: names::Names,
    spare_buffers: Vec<Vec<u8>>,
    spare_tapes: Vec<Tape>,
    budget: ExpansionBudget,
    /// The entities and inclusions being read, outermost first.
    nesting: Vec<Nested>,
    /// The identities of the files that the document holds whole, of those it has opened, and of those that
    /// pointers pick from.
    included: FxHashSet<PathBuf>,
    opened: FxHashSet<PathBuf>,
    excerpted: FxHashSet<PathBuf>,
    recordings: include::Recordings,
    /// What was wrong with the parts that the document went on without.
    failures: Vec<Error>,
    has_loop: bool,
    has_ended: bool,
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
        let names = names::Names::default();
        Self {
            resolver,
            dtds,
            sources: &[],
            spare_threads: SpareThreads::default(),
            scopes: Scope::default(),
            scanner: Some(Scanner::new(Level::new(), names.register.clone())),
            names,
            spare_tapes: Vec::new(),
            spare_buffers: Vec::new(),
            budget: ExpansionBudget::default(),
            nesting: Vec::new(),
            included: FxHashSet::default(),
            opened: FxHashSet::default(),
            excerpted: FxHashSet::default(),
            recordings: include::Recordings::default(),
            failures: Vec::new(),
            has_loop: false,
            has_ended: false,
            root: None,
        }
    }

    /// Offers `sources` the files that are not well-formed XML.
    #[must_use]
    pub fn with_sources(self, sources: &'r [&'r dyn Source]) -> Self {
        Self { sources, ..self }
    }

    /// Tells `handler` the content of `document`.
    ///
    /// It goes on past a broken entity or inclusion, and then fails with the first such error.
    pub fn parse(&mut self, document: &Resource, handler: &mut dyn Handler) -> Result<()> {
        self.budget = ExpansionBudget::default();
        self.nesting.clear();
        self.included.clear();
        self.opened.clear();
        self.excerpted.clear();
        self.recordings.begin_document();
        self.failures.clear();
        (self.root, self.has_loop, self.has_ended) = (None, false, false);
        let stream = self.resolver.open_document(document)?;
        let result = match self.sources.iter().find(|source| source.may_claim(document, stream.head())) {
            Some(&source) => self.read_as_xml_or_by(source, document, stream, handler),
            None => content::Document::new(self, document, handler, None).read(stream, true),
        };
        self.has_ended = result.is_ok();
        let within = |error: Error| error.within(document.path());
        let mut failures = Vec::from_iter(self.failures.drain(..).map(within));
        match result.map_err(within) {
            Err(error) if error.ends_the_run() => return Err(error),
            result => failures.extend(result.err()),
        }
        self.failures = failures;
        self.failures.first().cloned().map_or(Ok(()), Err)
    }

    /// All that is wrong with the last document and its parts, of which parsing gave the first.
    pub fn failures(&self) -> &[Error] {
        &self.failures
    }

    /// Whether the handler heard the last document to its end, though perhaps without some broken parts.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The name of the last document's root element, if it got that far.
    pub fn root(&self) -> Option<&Label> {
        self.root.as_ref()
    }

    /// The identities of the files that the last document holds whole.
    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.included.iter()
    }
}
