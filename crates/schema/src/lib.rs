//! Schema languages: reading them, and running documents through them.

mod diagram;
mod dot;
mod dtd;
mod glushkov;
pub mod relaxng;
mod shelf;
mod typer;
mod violation;
mod xml_model;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use dtdsim_core::{Label, Result};
use dtdsim_files::{Resolver, Resource, has_extension};
use dtdsim_xml::dtd::{Content, Declarations, Dtd, DtdLibrary, DtdPolicy, Particle};

use glushkov::{Glushkov, Successors};
use typer::occurrence_number;

pub use diagram::{Diagram, diagrams};
pub use dot::write_dot;
pub use dtd::{DtdTyper, DtdValidator};
pub use relaxng::matching::{Difference, Event, GrammarTyper, Side, differences};
pub use typer::Placement;
pub use violation::Violation;
pub use xml_model::ModelLibrary;

/// Where documents get their content models.
#[derive(Clone, Debug, Default)]
pub enum Schema {
    /// From the schema that each names, if it can be found.
    #[default]
    Own,
    /// Nowhere.
    None,
    /// From this DTD.
    Dtd(Arc<Dtd>),
    /// From this RELAX NG grammar.
    RelaxNg(Arc<relaxng::Grammar>),
}

impl Schema {
    /// Reads the schema at `path`, in whichever language it is written.
    pub fn load(resolver: &Resolver, path: &Path) -> Result<Self> {
        Self::read(resolver, &Resource::named(path))
    }

    fn read(resolver: &Resolver, file: &Resource) -> Result<Self> {
        if !has_extension(file.path(), &["dtd", "ent", "mod"]) {
            let text = resolver.read_text(file)?;
            if has_extension(file.path(), &["rng", "rnc"]) || !starts_like_dtd(&text) {
                return Ok(Self::RelaxNg(Arc::new(relaxng::Grammar::parse(resolver, file, &text)?)));
            }
        }
        Ok(Self::Dtd(Arc::new(DtdLibrary::load(resolver, file)?)))
    }

    /// What documents' own DTDs are wanted for under this choice.
    pub fn dtd_policy(&self) -> DtdPolicy {
        match self {
            Self::Own => DtdPolicy::AsSchema,
            Self::Dtd(dtd) => DtdPolicy::IfUsable { fallback: Some(dtd.clone()) },
            _ => DtdPolicy::IfUsable { fallback: None },
        }
    }

    /// The content models of a schema that was loaded, unless it is a DTD that declares no element.
    pub fn models(&self) -> Option<Models> {
        match self {
            Self::Own | Self::None => None,
            Self::Dtd(dtd) => Models::of_dtd(dtd),
            Self::RelaxNg(grammar) => Some(Models::RelaxNg(grammar.clone())),
        }
    }
}

/// Whether the first thing in `text` but comments and instructions is a markup declaration.
fn starts_like_dtd(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let skipped = |(open, close)| Some(text.strip_prefix(open)?.split_once(close)?.1);
        match [("<!--", "-->"), ("<?", "?>")].into_iter().find_map(skipped) {
            Some(rest) => text = rest,
            None => return text.starts_with('%') || text.starts_with("<!") && !text.starts_with("<!DOCTYPE"),
        }
    }
}

/// The content models that govern a document.
#[derive(Clone, Debug)]
pub enum Models {
    /// A DTD's.
    Dtd(Arc<Declarations>),
    /// A RELAX NG grammar's.
    RelaxNg(Arc<relaxng::Grammar>),
}

impl Models {
    /// Those of `dtd`, if it declares any element.
    pub fn of_dtd(dtd: &Dtd) -> Option<Self> {
        Some(dtd.declarations()).filter(|declarations| !declarations.is_empty()).cloned().map(Self::Dtd)
    }

    /// The same for any two schemas that say the same in the same way.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::Dtd(declarations) => declarations.fingerprint(),
            Self::RelaxNg(grammar) => grammar.fingerprint(),
        }
    }

    /// The elements declared: a DTD's by qualified name, and a grammar's by local name.
    pub fn element_names(&self) -> BTreeSet<Label> {
        match self {
            Self::Dtd(declarations) => declarations.iter().map(|(name, _)| name).collect(),
            Self::RelaxNg(grammar) => grammar
                .elements()
                .flat_map(|(_, element)| element.names.names())
                .map(|name| name.local)
                .collect(),
        }
    }
}
