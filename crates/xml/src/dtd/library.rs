//! Parsing each DTD once a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use dtdsim_core::sync::Cache;
use dtdsim_core::{Location, Result};
use dtdsim_files::{ExternalId, Resolver, Resource};

use super::Declarations;
use super::attribute_list::KnownAttributes;
use super::first::First;
use super::parser::Parser;
use super::{Dtd, EntityValue, Parameter, Subset, find_part};

/// The DTDs of a run, shared between threads.
#[derive(Debug, Default)]
pub struct DtdLibrary {
    /// By the DOCTYPE's text and its folder.
    doctypes: Cache<(String, Resource), Option<Parsed>>,
    /// By the DOCTYPE's text alone, as parsed in the first folder that had it.
    firsts: Cache<String, Option<Arc<First>>>,
    /// By file, and the parameter entities with which an internal subset changes its meaning.
    external_subsets: Cache<(Resource, Parameters), Result<Arc<Subset>>>,
    known_attributes: KnownAttributes,
    policy: DtdPolicy,
}

/// What a document's own DTD is wanted for.
#[derive(Debug, Default)]
pub enum DtdPolicy {
    /// As its schema, so a missing one gets a note and a broken one is an error.
    #[default]
    AsSchema,
    /// Only for its entities and attribute defaults, since the user has chosen a schema.
    IfUsable {
        /// The chosen schema, if it is a DTD. It serves the documents that lack their own.
        fallback: Option<Arc<Dtd>>,
    },
}

/// A DTD and the length of its DOCTYPE.
pub type Parsed = (Arc<Dtd>, usize);
type Parameters = BTreeMap<Arc<str>, Meaning>;

/// What a parameter entity means, whichever folder declares it.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Meaning {
    Text(Arc<str>),
    File(ExternalId, Option<Resource>),
}

impl DtdLibrary {
    /// An empty library.
    pub fn new(policy: DtdPolicy) -> Self {
        Self { policy, ..Self::default() }
    }

    /// Parses a DTD file by itself.
    pub fn load(resolver: &Resolver, file: &Resource) -> Result<Dtd> {
        let subset =
            Parser::external_subset(resolver, &KnownAttributes::default(), file, &Subset::default())?;
        Ok(Dtd { declarations: subset.declarations(), subsets: vec![Arc::new(subset)], ..Dtd::default() })
    }

    /// The DTD of a document that has no DOCTYPE.
    pub fn without_doctype(&self) -> Arc<Dtd> {
        match &self.policy {
            DtdPolicy::IfUsable { fallback: Some(dtd) } => dtd.clone(),
            _ => Arc::default(),
        }
    }

    /// The DTD and the length of the DOCTYPE that `text` starts with, which lies at `start` in `document`.
    pub fn of_doctype(
        &self,
        resolver: &Resolver,
        text: &str,
        document: &Resource,
        start: impl Fn() -> Location,
    ) -> Result<Parsed> {
        let parse = || self.parse(resolver, text, document, start());
        let shared_or_parsed = || {
            let folder = document.folder();
            let first =
                self.firsts.get(text.into(), || Some(Arc::new(First::new(parse().ok()?, folder.clone()))));
            first
                .filter(|first| first.suits(resolver, &folder))
                .map(|first| first.parsed.clone())
                .or_else(|| parse().ok())
        };
        // An error names its document, so each document gets its own.
        self.doctypes.get((text.into(), document.folder()), shared_or_parsed).map_or_else(parse, Ok)
    }

    fn parse(&self, resolver: &Resolver, text: &str, document: &Resource, start: Location) -> Result<Parsed> {
        let (doctype, internal, len) =
            Parser::doctype(resolver, &self.known_attributes, text, document, start)?;
        let file = match (&doctype.id, &self.policy) {
            (None, _) => None,
            (Some(id), DtdPolicy::AsSchema) => find_part(resolver, id, document, "a DTD")?,
            // A user who has chosen a schema needs no advice on supplying one.
            (Some(id), _) => resolver.resolve(id, document).ok(),
        };
        let own = match file.map(|file| self.external_subset(resolver, &file, &internal)).transpose() {
            // Choosing a schema is the way past a DTD that is broken, or SGML.
            Err(error) if !error.ends_the_run() && !matches!(self.policy, DtdPolicy::AsSchema) => {
                resolver.diagnostics().note(format!("going on without a DTD: {error}"));
                None
            }
            own => own?,
        };
        let lacks_external_subset = doctype.id.is_some() && own.is_none();
        let external = own.or_else(|| self.without_doctype().subsets.first().cloned());
        let declarations = match &external {
            None => internal.declarations(),
            Some(external) if internal.elements.is_empty() => external.declarations(),
            Some(external) => Arc::new(Declarations::new(internal.contents().chain(external.contents()))),
        };
        let subsets = std::iter::once(Arc::new(internal)).chain(external).collect();
        Ok((
            Arc::new(Dtd {
                doctype: Some(doctype),
                subsets,
                declarations,
                lacks_external_subset,
                ..Dtd::default()
            }),
            len,
        ))
    }

    fn external_subset(
        &self,
        resolver: &Resolver,
        file: &Resource,
        internal: &Subset,
    ) -> Result<Arc<Subset>> {
        let meaning = |entity: &Parameter| match &entity.value {
            EntityValue::Internal(text) => Some(Meaning::Text(text.clone())),
            EntityValue::External { id, base } => {
                Some(Meaning::File(id.clone(), resolver.resolve(id, base).ok()))
            }
            EntityValue::Unparsed => None,
        };
        let parameters =
            internal.parameters.iter().filter_map(|(name, entity)| Some((name.clone(), meaning(entity)?)));
        let parse =
            || Parser::external_subset(resolver, &self.known_attributes, file, internal).map(Arc::new);
        self.external_subsets.get((file.clone(), parameters.collect()), parse)
    }
}
