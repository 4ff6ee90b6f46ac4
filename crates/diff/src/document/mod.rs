//! A whole document, held flat.
//!
//! Elements, comments and processing instructions are nodes, numbered in document order after the
//! document node 0. Text is no node. All of it lies in one string, and each node knows the part that
//! it spans, so the text between two siblings is what lies between their spans.

mod builder;
mod canonical;
mod node;
mod path;
mod reading;
mod verbatim;
mod view;
mod walk;
mod writer;

use std::borrow::Cow;

use dtdsim_core::Label;

pub use builder::{Builder, NameId};
pub use node::{Attribute, Node};
pub use path::{Locator, Notation, Spot};
pub(crate) use verbatim::Run;
pub use view::{Selection, Treatment};
pub use walk::{Step, Walk};
pub(crate) use writer::{Tag, XmlWriter};

/// A node's number in document order.
pub type NodeId = usize;

/// Stands for the `&` of a reference to an entity that could not be read. No XML text holds this character.
pub(crate) const REFERENCE: char = dtdsim_xml::UNEXPANDED;

/// `text` with its references to unread entities as they were written.
pub fn as_written(text: &str) -> Cow<'_, str> {
    if text.contains(REFERENCE) { text.replace(REFERENCE, "&").into() } else { text.into() }
}

/// All that an XML document says.
#[derive(Debug, Default)]
pub struct Document {
    records: Vec<Record>,
    names: Vec<Name>,
    /// All character data.
    text: String,
    slots: Vec<Slot>,
    /// The values of all slots, end to end.
    values: String,
    /// In the order of their elements.
    declarations: Vec<Declaration>,
    doctype: Option<Doctype>,
    /// What it was made from, if it is a view of another document.
    origin: Option<Box<view::Origin>>,
}

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Node 0, which holds the root element and what stands around it.
    Document,
    /// An element.
    Element,
    /// A comment.
    Comment,
    /// A processing instruction.
    Instruction,
}

/// The name of an element or attribute, or the target of an instruction. A comment is named `#comment`.
#[derive(Clone, Debug)]
pub struct Name {
    /// As written.
    pub qualified: Label,
    /// Empty if it has none, or one that nothing binds.
    pub prefix: Label,
    /// Without its prefix, unless nothing binds that.
    pub local: Label,
    /// Empty for none.
    pub namespace: Label,
    /// A hash of the local name.
    pub(crate) key: u64,
}

impl Name {
    /// The name that is written `qualified`, in `namespace`.
    pub fn new(qualified: &str, namespace: &str) -> Self {
        let bound_parts = qualified.split_once(':').filter(|_| !namespace.is_empty());
        let (prefix, local) = bound_parts.unwrap_or(("", qualified));
        Self {
            qualified: qualified.into(),
            prefix: prefix.into(),
            local: local.into(),
            namespace: namespace.into(),
            key: crate::hash::of_text(local),
        }
    }

    /// Its prefix, if nothing binds that.
    pub(crate) fn unbound_prefix(&self) -> Option<&str> {
        let (prefix, _) = self.local.as_str().split_once(':')?;
        self.namespace.as_str().is_empty().then_some(prefix)
    }
}

/// Names are equal whatever their prefixes.
impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.local == other.local && self.namespace == other.namespace
    }
}

impl Eq for Name {}

/// An `xmlns` attribute.
#[derive(Clone, Debug)]
pub struct Declaration {
    element: u32,
    /// Empty for the default namespace.
    pub prefix: Label,
    /// What it is bound to.
    pub namespace: Label,
}

#[derive(Debug)]
struct Doctype {
    written: String,
    /// How many comments and instructions stand before it.
    place: usize,
}

#[derive(Clone, Debug)]
struct Record {
    hash: u64,
    /// The nodes in its subtree, itself included.
    size: u32,
    parent: u32,
    name: u32,
    line: u32,
    text_start: u32,
    text_end: u32,
    first_slot: u32,
    weight: u32,
    kind: Kind,
    /// Whether one of its own texts is not blank.
    has_text: bool,
    preserves_space: bool,
    has_declarations: bool,
    /// Whether its own blank texts are content, and not indentation.
    keeps_space: bool,
}

/// An attribute, or the content of a comment or instruction.
#[derive(Clone, Copy, Debug)]
struct Slot {
    name: u32,
    value_end: u32,
}

impl Document {
    /// How many nodes it has, the document node included.
    pub fn node_count(&self) -> usize {
        self.records.len()
    }

    /// The node with this number.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    /// The document node.
    pub fn top(&self) -> Node<'_> {
        self.node(0)
    }

    /// The root element. Only a view may lack one.
    pub fn root(&self) -> Option<Node<'_>> {
        self.top().children().find(|child| child.is_element())
    }

    /// The DOCTYPE as written.
    pub fn doctype(&self) -> Option<&str> {
        self.doctype.as_ref().map(|doctype| doctype.written.as_str())
    }

    /// How many comments and instructions stand before the DOCTYPE.
    pub(crate) fn doctype_place(&self) -> usize {
        self.doctype.as_ref().map_or(0, |doctype| doctype.place)
    }

    /// Every name in it.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// All its character data, which [`Node::span`] and [`Step::Text`] point into.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The version of XML that can hold its characters: only 1.1 has references to control characters.
    pub(crate) fn xml_version(&self) -> &'static str {
        let is_control = |byte: u8| matches!(byte, 1..=8 | 11 | 12 | 14..=31);
        if self.text.bytes().chain(self.values.bytes()).any(is_control) { "1.1" } else { "1.0" }
    }
}
