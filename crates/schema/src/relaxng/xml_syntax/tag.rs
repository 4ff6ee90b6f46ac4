//! The elements of the XML syntax, with the attributes that they inherit.

use dtdsim_datatypes::{Prefixes, is_local_name, is_uri, trim};
use dtdsim_files::uri;

use super::tree::{Tree, TreeNode};
use crate::relaxng::syntax::{Fault, Place, Result};
use crate::relaxng::{ExpandedName, NAMESPACE, NameClass};

/// An element of the RELAX NG namespace, with the attributes that it inherits.
#[derive(Clone, Copy)]
pub struct Tag<'d> {
    tree: &'d Tree,
    pub node: &'d TreeNode,
    pub at: Place,
    pub namespace: &'d str,
    pub library: &'d str,
}

/// In a value, a name without a prefix is in the namespace of the `ns` attribute.
impl Prefixes for Tag<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        if prefix.is_empty() {
            return Some(self.namespace).filter(|uri| !uri.is_empty());
        }
        let mut bindings = self.ancestors().flat_map(|node| &node.bindings);
        bindings.find(|(bound, _)| bound.as_str() == prefix).map(|(_, uri)| uri.as_str())
    }
}

impl<'d> Tag<'d> {
    pub fn root(tree: &'d Tree, file: usize, namespace: &'d str) -> Self {
        Self { tree, node: &tree.nodes[0], at: Place { file, offset: 0 }, namespace, library: "" }
    }

    pub fn name(self) -> &'d str {
        self.node.name.local.as_str()
    }

    /// Its own node first.
    fn ancestors(self) -> impl Iterator<Item = &'d TreeNode> {
        std::iter::successors(Some(self.node), move |node| node.parent.map(|parent| &self.tree.nodes[parent]))
    }

    pub fn fault(self, cause: &str) -> Fault {
        self.at.fault(format!("<{}> {cause}", self.name()))
    }

    pub fn child(self, node: &'d TreeNode) -> Result<Self> {
        let mut child = Self { node, at: Place { offset: node.position, ..self.at }, ..self };
        for (name, value) in &node.attributes {
            match (name.namespace.as_str(), name.local.as_str(), child.name()) {
                ("", "ns", _) => child.namespace = value,
                ("", "datatypeLibrary", _) if is_library(value) => child.library = value,
                ("", "datatypeLibrary", _) => {
                    return Err(child.fault("needs an absolute URI with no fragment for its datatypeLibrary"));
                }
                ("", "name", "element" | "attribute" | "ref" | "parentRef" | "define" | "param")
                | ("", "type", "value" | "data")
                | ("", "href", "externalRef" | "include")
                | ("", "combine", "start" | "define") => {}
                ("" | NAMESPACE, name, _) => {
                    return Err(child.fault(&format!("has no attribute '{name}'")));
                }
                _ => {}
            }
        }
        Ok(child)
    }

    /// The children that are not annotations.
    pub fn children(self) -> Result<Vec<Self>> {
        if let Some(offset) = self.node.words {
            return Err(Self { at: Place { offset, ..self.at }, ..self }.fault("cannot hold text"));
        }
        self.node.children.iter().map(|&child| self.child(&self.tree.nodes[child])).collect()
    }

    pub fn no_children(self) -> Result<()> {
        self.children()?.first().map_or(Ok(()), |child| Err(child.misplaced()))
    }

    pub fn misplaced(self) -> Fault {
        let parent = self.ancestors().nth(1).map(|parent| &parent.name.local);
        self.fault(
            &parent.map_or("is not a pattern".into(), |name| format!("is not allowed here in <{name}>")),
        )
    }

    pub fn text(self) -> Result<String> {
        if self.node.has_annotation || !self.node.children.is_empty() {
            return Err(self.fault("can hold only text"));
        }
        Ok(self.node.text.clone())
    }

    pub fn attribute(self, name: &str) -> Option<&'d str> {
        attribute(self.node, name)
    }

    fn required(self, name: &str) -> Result<&'d str> {
        self.attribute(name).ok_or_else(|| self.fault(&format!("needs the attribute '{name}'")))
    }

    /// The value of an attribute that must be a name without a prefix.
    pub fn local_name(self, attribute: &str) -> Result<&'d str> {
        self.checked(trim(self.required(attribute)?))
    }

    fn checked(self, name: &str) -> Result<&str> {
        if is_local_name(name) { Ok(name) } else { Err(self.at.fault(format!("'{name}' is not a name"))) }
    }

    /// Expands `name`, which is in `namespace` unless it has a prefix.
    pub fn expand(self, name: &str, namespace: &str) -> Result<NameClass> {
        let (namespace, local) = match trim(name).split_once(':') {
            None => (namespace, trim(name)),
            Some((prefix, local)) => {
                match Prefixes::namespace(&self, prefix).filter(|_| !prefix.is_empty()) {
                    Some(uri) => (uri, local),
                    None => return Err(self.at.fault(format!("the prefix '{prefix}' is not declared"))),
                }
            }
        };
        Ok(NameClass::Name(ExpandedName::new(namespace.into(), self.checked(local)?)))
    }

    /// The `href` attribute, under any `xml:base`.
    pub fn href(self) -> Result<String> {
        let bases = self.ancestors().filter_map(|node| attribute(node, "xml:base"));
        Ok(bases.fold(self.required("href")?.into(), uri::rebased))
    }
}

fn attribute<'d>(node: &'d TreeNode, name: &str) -> Option<&'d str> {
    node.attributes.iter().find(|(own, _)| own.qualified.as_str() == name).map(|(_, value)| &**value)
}

/// Where the scheme of an absolute URI ends.
fn scheme_end(uri: &str) -> Option<usize> {
    let end = uri.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))?;
    (uri.starts_with(|c: char| c.is_ascii_alphabetic()) && uri[end..].starts_with(':')).then_some(end + 1)
}

fn is_library(uri: &str) -> bool {
    let is_absolute = scheme_end(uri).is_some_and(|end| end < uri.len());
    uri.is_empty() || is_absolute && !uri.contains('#') && is_uri(uri)
}
