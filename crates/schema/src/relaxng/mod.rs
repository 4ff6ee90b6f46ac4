//! RELAX NG, in XML and compact syntax. Section numbers are those of the OASIS specification of 2001.

mod compact;
mod datatype;
mod grammar;
mod load;
pub(crate) mod matching;
mod name_class;
mod restrictions;
mod scope;
mod simplify;
mod syntax;
mod values;
mod xml_syntax;

use dtdsim_core::{Label, Result, syntax as xml};
use dtdsim_files::{Resolver, Resource};

use self::load::Loader;

pub use datatype::Datatype;
pub use grammar::{Element, ElementId, Grammar, Operator, Pattern, PatternId};
pub use name_class::{ExpandedName, NameClass};

/// The namespace of the XML syntax.
pub const NAMESPACE: &str = "http://relaxng.org/ns/structure/1.0";
/// The namespace of W3C XML Schema, which is known only to be declined.
pub const XSD_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema";

impl Grammar {
    /// Reads the schema `text`, which is what `resource` holds, with the files that it includes.
    pub fn parse(resolver: &Resolver, resource: &Resource, text: &str) -> Result<Self> {
        let mut loader = Loader::new(resolver);
        let grammar = loader.parse(resource, text, Label::default()).and_then(|mut root| {
            let definitions = scope::resolve(&mut root)?;
            let (mut grammar, places) = simplify::simplify(&root, &definitions)?;
            grammar.name = resource.path().file_name().unwrap_or_default().to_string_lossy().into();
            restrictions::check(&grammar, &places).map(|()| grammar)
        });
        grammar.map_err(|fault| loader.locate(fault))
    }
}

/// NCName: a name without a colon.
fn is_local_name(text: &str) -> bool {
    xml::is_name(text) && !text.contains(':')
}

#[cfg(test)]
mod tests;
