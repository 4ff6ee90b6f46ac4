//! Schema languages: reading them, and running documents through them.
//!
//! Each language is a module that implements [`Language`], [`Typer`] and [`Validator`], and has a line in
//! `LANGUAGES`. Callers load a [`Schema`] and drive a [`Typing`] or a [`Validation`], and never ask which
//! language they have.

mod diagram;
mod differences;
mod dot;
mod dtd;
mod language;
pub mod relaxng;
mod report;
mod shelf;
mod terms;
mod typer;
mod typing;
mod validation;
mod validator;
mod xml_model;
mod xsd;

use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_files::{Resolver, Resource, has_extension};
use dtdsim_xml::dtd::{DtdPolicy, glushkov};

use language::{Registration, SchemaFile};

pub use diagram::{Diagram, DiagramState};
pub use differences::{AttributeDifference, Difference, Version, differences};
pub use dot::write_dot;
pub use dtd::dtd_models;
pub use language::{Language, Models};
pub use report::{Allowed, Report, Site, Violation, quoted};
pub use typer::{Placement, Typer};
pub use typing::{Event, Typing};
pub use validation::Validation;
pub use validator::Validator;
pub use xml_model::{ModelLibrary, NamedSchema, Outcome};
pub use xsd::{HintLibrary, find_part as find_xsd_part};

/// A file is in the language that its extension names, or else in the first that recognises its text.
const LANGUAGES: &[Registration] = &[dtd::REGISTRATION, relaxng::REGISTRATION, xsd::REGISTRATION];

/// Where documents get their content models.
#[derive(Clone, Debug, Default)]
pub enum Schema {
    /// From the schema that each names, if it can be found.
    #[default]
    Own,
    /// Nowhere.
    None,
    /// From this schema, which [`Schema::load`] gives.
    Loaded(Models),
}

impl Schema {
    /// Reads the schema at `path`, in whichever language it is written.
    pub fn load(resolver: &Resolver, path: &Path) -> Result<Self> {
        Self::read(resolver, &resolver.named(path))
    }

    /// Reads the one schema that `paths` make. Only XSD files can be several.
    pub fn load_all(resolver: &Resolver, paths: &[PathBuf]) -> Result<Self> {
        if let [only] = paths {
            return Self::load(resolver, only);
        }
        let files: Vec<_> = paths.iter().map(|path| resolver.named(path)).collect();
        for file in &files {
            if language_of(&SchemaFile::new(resolver, file))?.extensions != xsd::REGISTRATION.extensions {
                return Err(Error::usage("only XSD files can make one schema together").in_file(file.path()));
            }
        }
        Ok(Self::Loaded(xsd::Xsd::load(resolver, &files)?))
    }

    fn read(resolver: &Resolver, resource: &Resource) -> Result<Self> {
        let file = SchemaFile::new(resolver, resource);
        (language_of(&file)?.read)(&file).map(Self::Loaded)
    }

    /// What documents' own DTDs are wanted for under this choice.
    pub fn dtd_policy(&self) -> DtdPolicy {
        match self {
            Self::Own => DtdPolicy::AsSchema,
            Self::None => DtdPolicy::IfUsable { fallback: None },
            Self::Loaded(models) => DtdPolicy::IfUsable { fallback: models.clone().into_dtd() },
        }
    }

    /// The content models of a schema that was loaded, unless it is a DTD that declares no element.
    pub fn models(&self) -> Option<Models> {
        let Self::Loaded(models) = self else { return None };
        match models.clone().into_dtd() {
            Some(dtd) => dtd_models(&dtd),
            None => Some(models.clone()),
        }
    }
}

fn language_of(file: &SchemaFile) -> Result<&'static Registration> {
    let by_extension =
        LANGUAGES.iter().find(|language| has_extension(file.resource.path(), language.extensions));
    if let Some(language) = by_extension {
        return Ok(language);
    }
    let text = file.text()?;
    // The compact syntax has no mark by which to know it.
    Ok(LANGUAGES.iter().find(|language| (language.recognises)(text)).unwrap_or(&relaxng::REGISTRATION))
}
