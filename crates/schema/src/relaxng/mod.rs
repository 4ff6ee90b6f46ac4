//! RELAX NG, in XML and compact syntax. Section numbers are those of the OASIS specification of 2001.

mod compact;
mod datatype;
mod grammar;
mod load;
mod matching;
mod name_class;
mod restrictions;
mod scope;
mod simplify;
mod syntax;
mod values;
mod xml_syntax;

use std::collections::BTreeSet;
use std::sync::Arc;

use dtdsim_core::remark::Remark;
use dtdsim_core::{Label, Result};
use dtdsim_files::{Resolver, Resource};

use self::load::Loader;
use self::matching::{GrammarTyper, GrammarValidator};
use crate::differences::Comparable;
use crate::language::Registration;
use crate::{Diagram, Language, Typer, Validator};

pub use datatype::{Context, Datatype, Literal};
pub use grammar::{Element, ElementId, Grammar, Operator, Pattern, PatternId};
pub use name_class::{ExpandedName, NameClass};

/// The namespace of the XML syntax.
pub const NAMESPACE: &str = "http://relaxng.org/ns/structure/1.0";
/// The namespace of W3C XML Schema, which is known only to be declined.
pub const XSD_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema";

/// The namespaces of ISO Schematron and of its forerunner.
pub(crate) const SCHEMATRON_NAMESPACES: [&str; 2] =
    ["http://purl.oclc.org/dsdl/schematron", "http://www.ascc.net/xml/schematron"];

pub(crate) const REGISTRATION: Registration = Registration {
    extensions: &["rng", "rnc"],
    recognises: |text| text.contains(NAMESPACE),
    read: |file| Ok(Arc::new(Grammar::parse(file.resolver, file.resource, file.text()?)?)),
};

impl Grammar {
    /// Reads the schema `text`, which is what `resource` holds, with the files that it includes.
    pub fn parse(resolver: &Resolver, resource: &Resource, text: &str) -> Result<Self> {
        let mut loader = Loader::new(resolver);
        let grammar = loader.parse(resource, text, Label::default()).and_then(|mut root| {
            let definitions = scope::resolve(&mut root)?;
            let (mut grammar, places) = simplify::simplify(&root, &definitions)?;
            grammar.name = resource.path().file_name().unwrap_or_default().to_string_lossy().into();
            grammar.remarks = std::mem::take(&mut loader.remarks);
            restrictions::check(&grammar, &places).map(|()| grammar)
        });
        grammar.map_err(|fault| loader.locate(fault))
    }
}

impl Language for Grammar {
    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn identity(&self) -> u64 {
        self.identity
    }

    fn element_names(&self) -> BTreeSet<Label> {
        self.elements().flat_map(|(_, element)| element.names.names()).map(|name| name.local).collect()
    }

    fn description(&self) -> Option<String> {
        Some(format!("RELAX NG {}", self.name))
    }

    fn diagrams(&self) -> Vec<Diagram> {
        matching::diagrams(self)
    }

    fn as_grammar(&self) -> Option<&Grammar> {
        Some(self)
    }

    fn comparable(&self) -> &dyn Comparable {
        self
    }

    fn typer(self: Arc<Self>) -> Box<dyn Typer> {
        Box::new(GrammarTyper::new(self))
    }

    fn validator(self: Arc<Self>) -> Box<dyn Validator> {
        Box::new(GrammarValidator::new(self))
    }

    fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}

#[cfg(test)]
mod tests;
