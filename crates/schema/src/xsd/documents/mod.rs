//! Running documents through a schema, as they stream by.

mod attributes;
mod complaints;
mod keys;
mod selection;
mod typer;
mod validator;
mod walker;

use dtdsim_core::Label;
use dtdsim_datatypes::{Prefixes, is_local_name, trim};
use dtdsim_xml::Element;

pub use self::typer::XsdTyper;
pub use self::validator::XsdValidator;
use super::components::{Components, TypeId};

/// The namespace bindings at a start tag.
struct InScope<'e>(&'e Element<'e>);

impl Prefixes for InScope<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        let mut bindings = self.0.namespaces_in_scope();
        bindings.find(|(own, _)| own.as_str() == prefix).map(|(_, uri)| uri.as_str())
    }
}

/// The type that `written`, the `xsi:type` of `element`, names.
fn named_type(schema: &Components, element: &Element, written: &str) -> Option<TypeId> {
    let (uri, local) = match trim(written).split_once(':') {
        None => (element.namespace_of(&Label::default()), trim(written)),
        Some((prefix, local)) if is_local_name(prefix) => {
            (Some(element.namespace_of(&Label::new(prefix))).filter(|uri| !uri.as_str().is_empty())?, local)
        }
        Some(_) => return None,
    };
    schema.global_types.get(&schema.names.find(uri, &Label::new(local))).copied()
}
