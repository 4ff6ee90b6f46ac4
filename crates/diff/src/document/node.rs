//! A handle on one node.

use std::ops::Range;

use dtdsim_core::Label;

use super::{Declaration, Document, Kind, Name, NodeId, Record, Walk};

/// A node of a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'d> {
    document: &'d Document,
    id: NodeId,
}

/// An attribute of an element. Namespace declarations are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'d> {
    /// Its name.
    pub name: &'d Name,
    /// Its value; see [`as_written`](super::as_written).
    pub value: &'d str,
}

impl<'d> Node<'d> {
    pub(super) fn new(document: &'d Document, id: NodeId) -> Self {
        Self { document, id }
    }

    fn record(self) -> &'d Record {
        &self.document.records[self.id]
    }

    /// The document that it is in.
    pub fn document(self) -> &'d Document {
        self.document
    }

    /// Its number.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.record().kind
    }

    /// Whether it is an element.
    pub fn is_element(self) -> bool {
        self.kind() == Kind::Element
    }

    /// Its name.
    pub fn name(self) -> &'d Name {
        &self.document.names[self.record().name as usize]
    }

    /// The line on which it starts.
    pub fn line(self) -> u32 {
        self.record().line
    }

    /// Its parent. The document node is its own.
    pub fn parent(self) -> Self {
        self.document.node(self.record().parent as usize)
    }

    /// Itself and the nodes around it, outwards, short of the document node.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| Some(node.parent())).take_while(|node| node.id != 0)
    }

    /// The numbers of itself and its descendants.
    pub fn subtree(self) -> Range<NodeId> {
        self.id..self.id + self.record().size as usize
    }

    /// Whether it holds no other node.
    pub fn is_leaf(self) -> bool {
        self.record().size == 1
    }

    /// Its children, in order.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.subtree().end;
        let child_at = move |id| (id < end).then(|| self.document.node(id));
        std::iter::successors(child_at(self.id + 1), move |child| child_at(child.subtree().end))
    }

    /// Itself and its descendants in document order, without the descendants of those that `enters` refuses.
    pub fn descend(self, enters: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let end = self.subtree().end;
        std::iter::successors(Some(self), move |&node| {
            let next = if enters(node) { node.id + 1 } else { node.subtree().end };
            (next < end).then(|| self.document.node(next))
        })
    }

    /// Walks what it holds.
    pub fn content(self) -> Walk<'d> {
        Walk::new(self)
    }

    /// Where the text within it lies in [`Document::text`].
    pub fn span(self) -> Range<usize> {
        self.record().text_start as usize..self.record().text_end as usize
    }

    /// All the text within it; see [`as_written`](super::as_written).
    pub fn text(self) -> &'d str {
        &self.document.text[self.span()]
    }

    /// Its own texts, empty ones too: the one before each child, and the one after the last.
    pub fn own_texts(self) -> impl Iterator<Item = &'d str> {
        let Range { mut start, end } = self.span();
        let child_spans = self.children().map(Self::span).chain(std::iter::once(end..end));
        child_spans
            .map(move |child| &self.document.text[std::mem::replace(&mut start, child.end)..child.start])
    }

    /// Whether one of its own texts is not blank.
    pub fn has_text(self) -> bool {
        self.record().has_text
    }

    /// Whether `xml:space="preserve"` is in force.
    pub fn preserves_space(self) -> bool {
        self.record().preserves_space
    }

    /// Whether its own blank texts are content. Otherwise they are indentation.
    pub fn keeps_space(self) -> bool {
        self.record().keeps_space
    }

    /// Its attributes, as they are written.
    pub fn attributes(self) -> impl ExactSizeIterator<Item = Attribute<'d>> + Clone {
        let slots = if self.is_element() { self.slots() } else { 0..0 };
        slots.map(move |slot| self.slot(slot))
    }

    /// The attribute at this place among [`Node::attributes`].
    pub fn attribute_at(self, index: usize) -> Attribute<'d> {
        self.slot(self.slots().start + index)
    }

    /// The value of the attribute that is written with this name.
    pub fn attribute(self, qualified: &str) -> Option<&'d str> {
        self.attributes().find(|found| found.name.qualified.as_str() == qualified).map(|found| found.value)
    }

    /// The value of its `xml:id` or `id`.
    pub fn identifier(self) -> Option<&'d str> {
        self.attributes().find(|attribute| attribute.is_identifier()).map(|attribute| attribute.value)
    }

    /// What a comment or instruction says. Other nodes have none.
    pub fn data(self) -> &'d str {
        match self.kind() {
            Kind::Comment | Kind::Instruction => self.attribute_at(0).value,
            Kind::Document | Kind::Element => "",
        }
    }

    /// The namespaces that its tag declares.
    pub fn declarations(self) -> &'d [Declaration] {
        if !self.record().has_declarations {
            return &[];
        }
        let all = &self.document.declarations;
        let rest = &all[all.partition_point(|found| (found.element as usize) < self.id)..];
        &rest[..rest.iter().take_while(|found| found.element as usize == self.id).count()]
    }

    /// What `prefix` is declared to mean here.
    pub(crate) fn namespace_of(self, prefix: &str) -> Option<&'d Label> {
        let mut in_scope = self.ancestors().flat_map(Self::declarations);
        in_scope.find(|found| found.prefix.as_str() == prefix).map(|found| &found.namespace)
    }

    /// Equal for subtrees that are the same but for namespaces and the white space around their texts.
    pub fn hash(self) -> u64 {
        self.record().hash
    }

    /// About how many nodes, attributes and words its subtree has.
    pub fn weight(self) -> u32 {
        self.record().weight
    }

    fn slots(self) -> Range<usize> {
        self.document.slots_of(&(self.id..self.id + 1))
    }

    fn slot(self, index: usize) -> Attribute<'d> {
        let Document { slots, names, values, .. } = self.document;
        let value = &values[self.document.values_of(&(index..index + 1))];
        Attribute { name: &names[slots[index].name as usize], value }
    }
}

impl Attribute<'_> {
    pub(crate) fn is_identifier(self) -> bool {
        self.name.local.as_str().eq_ignore_ascii_case("id")
    }

    pub(crate) fn hash(self) -> u64 {
        crate::hash::of_text_after(self.name.key, self.value)
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} (node {})", self.name().qualified, self.id)
    }
}
