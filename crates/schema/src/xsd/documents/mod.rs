//! Running documents through a schema, as they stream by.

mod attributes;
mod complaints;
mod keys;
mod selection;
mod typer;
mod validator;
mod values;
mod walker;
mod xsi;

use dtdsim_datatypes::Prefixes;
use dtdsim_xml::Element;

pub use self::typer::XsdTyper;
pub use self::validator::XsdValidator;

/// The namespace bindings at a start tag.
struct InScope<'e>(&'e Element<'e>);

impl Prefixes for InScope<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        let mut bindings = self.0.namespaces_in_scope();
        bindings.find(|(own, _)| own.as_str() == prefix).map(|(_, uri)| uri.as_str())
    }
}
