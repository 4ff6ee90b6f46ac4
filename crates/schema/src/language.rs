//! The seam behind which every schema language stands.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use dtdsim_core::remark::Remark;
use dtdsim_core::{Label, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_xml::dtd::Dtd;

use crate::differences::Comparable;
use crate::relaxng::Grammar;
use crate::{Diagram, Typer, Validator};

/// The content models that govern a document.
pub type Models = Arc<dyn Language>;

/// A schema that has been read, in any language. Threads share it.
pub trait Language: Debug + Send + Sync {
    /// The same for any two schemas that give the same content models in the same way.
    /// Saved profiles hold it, so it must never change.
    fn fingerprint(&self) -> u64;

    /// The same for two schemas only if one's typer and validator can serve for the other.
    /// It is never saved.
    fn identity(&self) -> u64;

    /// The elements declared.
    fn element_names(&self) -> BTreeSet<Label>;

    /// Whether elements are declared with their prefixes, as in a DTD, rather than by local name.
    fn declares_qualified_names(&self) -> bool {
        false
    }

    /// The language and the main file, such as `RELAX NG tei.rng`. A DTD has none: a DOCTYPE names it.
    fn description(&self) -> Option<String>;

    /// The automaton of each content model, by tag.
    fn diagrams(&self) -> Vec<Diagram>;

    /// What [`differences`](crate::differences()) compares.
    fn comparable(&self) -> &dyn Comparable;

    /// A typer for one thread.
    fn typer(self: Arc<Self>) -> Box<dyn Typer>;

    /// A validator for one thread.
    fn validator(self: Arc<Self>) -> Box<dyn Validator>;

    /// The rules that the schema breaks while still being of use, and the parts of it that are not applied.
    fn remarks(&self) -> &[Remark];

    /// The schema as a DTD, if it is one. A DTD also supplies entities and defaults to the parser.
    fn into_dtd(self: Arc<Self>) -> Option<Arc<Dtd>> {
        None
    }

    /// The schema as a RELAX NG grammar, if it was written as one.
    fn as_grammar(&self) -> Option<&Grammar> {
        None
    }
}

/// How the files of a language are known and read.
pub struct Registration {
    pub extensions: &'static [&'static str],
    /// Whether the text of a file with some other extension is in this language.
    pub recognises: fn(&str) -> bool,
    pub read: fn(&SchemaFile) -> Result<Models>,
}

/// The main file of a schema. Its text is read at most once, since it may come through a pipe.
pub struct SchemaFile<'f> {
    pub resolver: &'f Resolver,
    pub resource: &'f Resource,
    text: OnceCell<Result<String>>,
}

impl<'f> SchemaFile<'f> {
    pub fn new(resolver: &'f Resolver, resource: &'f Resource) -> Self {
        Self { resolver, resource, text: OnceCell::new() }
    }

    pub fn text(&self) -> Result<&str> {
        self.text.get_or_init(|| self.resolver.read_text(self.resource)).as_deref().map_err(Clone::clone)
    }
}
