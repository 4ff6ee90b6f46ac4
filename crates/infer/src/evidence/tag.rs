//! The names of elements and attributes.

use std::fmt;

use dtdsim_core::Label;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_schema::relaxng::ExpandedName;
use dtdsim_xml::{Element, Name};
use serde::{Deserialize, Serialize};

/// The namespace that is given to namespace declarations, which are attributes to a DTD.
pub const XMLNS_NAMESPACE: &str = "http://www.w3.org/2000/xmlns/";
/// The namespace of `xsi:type` and `xsi:nil`.
pub const XSI_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";

/// The name of an element or attribute, with all that any schema language knows it by.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tag {
    pub local: Label,
    /// Empty for none.
    pub namespace: Label,
    /// Empty for none.
    pub prefix: Label,
}

impl Tag {
    pub fn of(name: &Name) -> Self {
        let prefix = QualifiedName::new(name.qualified.as_str()).prefix.unwrap_or_default();
        Self { local: name.local.clone(), namespace: name.namespace.clone(), prefix }
    }

    /// The tag of an attribute of `element`, which may be a namespace declaration.
    pub fn of_attribute(name: &QualifiedName, element: &Element) -> Self {
        let namespace = match (&name.binds, &name.prefix) {
            (Some(_), _) => XMLNS_NAMESPACE.into(),
            (None, Some(prefix)) => element.namespace_of(prefix).clone(),
            (None, None) => Label::default(),
        };
        Self { local: name.local.clone(), namespace, prefix: name.prefix.clone().unwrap_or_default() }
    }

    /// As RELAX NG and XSD see it, to which a prefix means nothing.
    pub fn without_prefix(&self) -> Self {
        Self { prefix: Label::default(), ..self.clone() }
    }

    /// As a DTD sees it, to which a prefix is part of the name.
    pub fn as_written(&self) -> Self {
        Self { local: Label::new(&self.to_string()), ..Self::default() }
    }

    pub fn expanded(&self) -> ExpandedName {
        ExpandedName { local: self.local.clone(), namespace: self.namespace.clone() }
    }

    pub fn is_namespace_declaration(&self) -> bool {
        let local = self.local.as_str();
        self.namespace.as_str() == XMLNS_NAMESPACE || local == "xmlns" || local.starts_with("xmlns:")
    }

    /// Whether it has a prefix that nothing binds.
    pub fn is_unbound(&self) -> bool {
        self.namespace.as_str().is_empty() && !self.prefix.as_str().is_empty()
    }
}

/// As written in a document.
impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.prefix.as_str() {
            "" => self.local.fmt(f),
            prefix => write!(f, "{prefix}:{}", self.local),
        }
    }
}
