//! The schemas that a document names in `xml-model` instructions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_core::sync::Cache;
use dtdsim_core::syntax::{is_space, split_quoted};
use dtdsim_files::{ExternalId, Resolver, Resource, has_extension};
use dtdsim_xml::dtd::find_part;

use super::{HintLibrary, Models, Schema, relaxng};

/// A schema that a document names.
#[derive(Clone, Debug)]
pub struct NamedSchema {
    /// Its address, as written.
    pub address: String,
    /// What came of it.
    pub outcome: Outcome,
}

/// What came of looking for a schema.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It can be used.
    Loaded(Models),
    /// No file was found, or none that the document may read.
    Missing,
    /// The file cannot be used, for this reason.
    Unusable(String),
    /// It is in this language, which is not supported.
    Unsupported(&'static str),
}

impl NamedSchema {
    /// Its content models, if it was loaded.
    pub fn models(&self) -> Option<&Models> {
        if let Outcome::Loaded(models) = &self.outcome { Some(models) } else { None }
    }
}

/// The schemas that documents name, each read once a run and shared between threads.
#[derive(Debug, Default)]
pub struct ModelLibrary {
    /// By the instruction's text and its folder.
    instructions: Cache<(String, Resource), Result<Option<Arc<NamedSchema>>>>,
    files: Cache<PathBuf, Result<Outcome>>,
    /// Those that documents name in `xsi:` attributes, or by their namespace.
    pub hints: HintLibrary,
}

impl ModelLibrary {
    /// The schema that each of `instructions` names in `document`, loaded as the iterator reaches it.
    /// A grammar that is missing or malformed gets a note.
    pub fn named_by(
        &self,
        resolver: &Resolver,
        instructions: &[String],
        document: &Resource,
    ) -> impl Iterator<Item = Result<Arc<NamedSchema>>> {
        instructions.iter().filter_map(move |instruction| {
            let follow = || self.follow(resolver, instruction, document);
            self.instructions.get((instruction.clone(), document.folder()), follow).transpose()
        })
    }

    /// `None` for an instruction with no address, or one in a group, which applies only when asked for.
    fn follow(
        &self,
        resolver: &Resolver,
        instruction: &str,
        document: &Resource,
    ) -> Result<Option<Arc<NamedSchema>>> {
        let value =
            |name| pseudo_attributes(instruction).find(|(own, _)| *own == name).map(|(_, value)| value);
        let Some(written) = value("href").filter(|_| value("group").is_none_or(str::is_empty)) else {
            return Ok(None);
        };
        let address = quick_xml::escape::unescape(written).unwrap_or(written.into()).into_owned();
        let outcome = match unsupported_language(&address, value("schematypens"), value("type")) {
            Some(language) => Outcome::Unsupported(language),
            None => self.load(resolver, &address, document)?,
        };
        Ok(Some(Arc::new(NamedSchema { address, outcome })))
    }

    fn load(&self, resolver: &Resolver, address: &str, document: &Resource) -> Result<Outcome> {
        let id = ExternalId { public: None, system: address.into() };
        let Some(file) = find_part(resolver, &id, document, "the schema of an xml-model instruction")? else {
            return Ok(Outcome::Missing);
        };
        self.files.get(file.identity(), || match Schema::read(resolver, &file) {
            Ok(schema) => Ok(schema
                .models()
                .map_or(Outcome::Unusable("it declares no element".into()), Outcome::Loaded)),
            Err(error) if error.ends_the_run() => Err(error),
            Err(error) => {
                resolver
                    .diagnostics()
                    .note(format!("going on without a schema that cannot be read: {error}"));
                Ok(Outcome::Unusable(error.to_string()))
            }
        })
    }
}

/// The language of an instruction with this address, namespace and media type, unless it names a grammar.
fn unsupported_language(
    address: &str,
    namespace: Option<&str>,
    media_type: Option<&str>,
) -> Option<&'static str> {
    let ends_in = |extensions| has_extension(Path::new(address), extensions);
    match (namespace, media_type) {
        (Some(relaxng::NAMESPACE | relaxng::XSD_NAMESPACE), _) => None,
        (None, Some("application/relax-ng-compact-syntax" | "application/xml-dtd")) => None,
        (None, _) if ends_in(&["rng", "rnc", "dtd", "xsd"]) => None,
        (Some(namespace), _) if relaxng::SCHEMATRON_NAMESPACES.contains(&namespace) => Some("Schematron"),
        (None, _) if ends_in(&["sch", "isosch"]) => Some("Schematron"),
        (Some("http://purl.oclc.org/dsdl/nvdl/ns/structure/1.0"), _) => Some("NVDL"),
        _ => Some("an unknown language"),
    }
}

fn pseudo_attributes(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = text.split_once('=')?;
        let (value, rest) = split_quoted(rest.trim_start_matches(is_space))?;
        text = rest;
        Some((name.trim_matches(is_space), value))
    })
}
