//! The schema that a document names in an `xml-model` instruction.

use std::path::{Path, PathBuf};

use dtdsim_core::Result;
use dtdsim_core::sync::Cache;
use dtdsim_core::syntax::{is_space, split_quoted};
use dtdsim_files::{ExternalId, Resolver, Resource, has_extension};
use dtdsim_xml::dtd::find_part;

use super::{Models, Schema, relaxng};

/// The schemas that `xml-model` instructions name, each read once a run and shared between threads.
#[derive(Debug, Default)]
pub struct ModelLibrary {
    /// By the instructions' text and their folder.
    instructions: Cache<(Vec<String>, Resource), Result<Option<Models>>>,
    files: Cache<PathBuf, Result<Option<Models>>>,
}

impl ModelLibrary {
    /// The content models of the first usable schema that `instructions` name in `document`.
    /// One that is missing, malformed or an XSD gets a note.
    pub fn named_by(
        &self,
        resolver: &Resolver,
        instructions: &[String],
        document: &Resource,
    ) -> Result<Option<Models>> {
        if instructions.is_empty() {
            return Ok(None);
        }
        self.instructions.get((instructions.into(), document.folder()), || {
            let addresses = instructions.iter().filter_map(|instruction| grammar_address(instruction));
            addresses
                .filter_map(|address| self.load(resolver, address, document).transpose())
                .next()
                .transpose()
        })
    }

    fn load(&self, resolver: &Resolver, system: String, document: &Resource) -> Result<Option<Models>> {
        if has_extension(Path::new(&system), &["xsd"]) {
            resolver
                .diagnostics()
                .note(format!("going on without {system}: W3C XML Schema (XSD) is not supported"));
            return Ok(None);
        }
        let id = ExternalId { public: None, system };
        let Some(file) = find_part(resolver, &id, document, "the schema of an xml-model instruction")? else {
            return Ok(None);
        };
        self.files.get(file.identity(), || match Schema::read(resolver, &file) {
            Ok(schema) => Ok(schema.models()),
            Err(error) if error.ends_the_run() => Err(error),
            Err(error) => {
                resolver
                    .diagnostics()
                    .note(format!("going on without a schema that cannot be read: {error}"));
                Ok(None)
            }
        })
    }
}

/// The `href` of an instruction that names a grammar, and not rules such as Schematron's.
fn grammar_address(instruction: &str) -> Option<String> {
    let value = |name| pseudo_attributes(instruction).find(|(own, _)| *own == name).map(|(_, value)| value);
    let address = value("href")?;
    let is_grammar = match (value("schematypens"), value("type")) {
        (Some(language), _) => [relaxng::NAMESPACE, relaxng::XSD_NAMESPACE].contains(&language),
        (None, Some("application/relax-ng-compact-syntax" | "application/xml-dtd")) => true,
        (None, _) => has_extension(Path::new(address), &["rng", "rnc", "dtd", "xsd"]),
    };
    let address = quick_xml::escape::unescape(address).ok()?;
    (is_grammar && value("group").is_none_or(str::is_empty)).then(|| address.into_owned())
}

fn pseudo_attributes(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = text.split_once('=')?;
        let (value, rest) = split_quoted(rest.trim_start_matches(is_space))?;
        text = rest;
        Some((name.trim_matches(is_space), value))
    })
}
