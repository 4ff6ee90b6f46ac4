//! Saying where something is: its line, and an XPath that selects it.

use std::fmt::Write;
use std::ops::Range;

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::{Document, Kind, Name, Node, NodeId};

/// Something in a document, or the place of something that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// A node.
    Node(NodeId),
    /// An element's attribute, by its place in the tag.
    Attribute(NodeId, usize),
    /// The text that holds this offset of [`Document::text`].
    Text(usize),
    /// Nothing. The other document has something here.
    Absent {
        /// The node that would hold it.
        parent: NodeId,
        /// The last node that starts before it.
        after: NodeId,
    },
}

/// How a path writes names that are in a namespace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// XPath 1.0, with the prefixes that the root element declares. Any other name in a namespace, the
    /// default one too, is tested with `local-name()`.
    #[default]
    Portable,
    /// The same, but names in the root's default namespace stand bare, as XPath 2.0 allows.
    Short,
}

/// Writes paths into one document. It numbers each node's children once.
pub struct Locator<'d> {
    document: &'d Document,
    /// The namespace whose elements stand bare, which is empty for none.
    bare: Label,
    /// The prefix that the root gives each namespace.
    prefixes: FxHashMap<&'d Label, &'d Label>,
    ranks: FxHashMap<NodeId, Vec<Rank>>,
    /// The last node whose path was written, and its ancestors, each with the end of its step in `path`.
    steps: Vec<(NodeId, usize)>,
    path: String,
}

/// A node's place among its siblings.
#[derive(Clone, Copy)]
struct Rank {
    id: u32,
    /// Among those that its step selects, from 1; 0 if it is the only one.
    position: u32,
    /// How many of its parent's texts stand before it.
    texts_before: u32,
}

/// What a step asks of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Test<'d> {
    Name {
        prefix: Option<&'d Label>,
        local: &'d Label,
    },
    LocalName(&'d Label),
    /// For a name whose prefix nothing binds.
    WrittenName(&'d Label),
    Comment,
    Instruction(&'d Label),
}

impl<'d> Locator<'d> {
    /// A locator for the spots of `document`.
    pub fn new(document: &'d Document, notation: Notation) -> Self {
        let (mut bare, mut prefixes) = (Label::default(), FxHashMap::default());
        for declaration in document.whole().root().map_or(&[][..], Node::declarations) {
            match declaration.prefix.as_str() {
                "" if notation == Notation::Short => bare = declaration.namespace.clone(),
                "" => {}
                _ => _ = prefixes.entry(&declaration.namespace).or_insert(&declaration.prefix),
            }
        }
        Self { document, bare, prefixes, ranks: FxHashMap::default(), steps: Vec::new(), path: String::new() }
    }

    /// The line of `spot`.
    pub fn line(&self, spot: Spot) -> u32 {
        let document = self.document.whole();
        match self.original(spot) {
            Spot::Node(id) | Spot::Attribute(id, _) | Spot::Absent { after: id, .. } => {
                document.node(id).line()
            }
            Spot::Text(offset) => {
                let line_ends = |span: Range<usize>| {
                    memchr::memchr_iter(b'\n', &document.text.as_bytes()[span]).count() as u32
                };
                let next = first_node_after(document, offset);
                let previous = document.node(next - 1);
                let data_lines = previous.data().matches('\n').count() as u32;
                match document.records.get(next).filter(|next| next.parent != 0) {
                    // Counting back is the surer way, since a start tag may take several lines.
                    Some(next) => next
                        .line
                        .saturating_sub(line_ends(offset..next.text_start as usize))
                        .max(previous.line()),
                    None => previous.line() + data_lines + line_ends(previous.span().start..offset),
                }
            }
        }
    }

    /// An XPath that selects `spot` and nothing else. For one that is absent, it selects the parent.
    pub fn path(&mut self, spot: Spot) -> String {
        let document = self.document.whole();
        match self.original(spot) {
            Spot::Node(0) | Spot::Absent { parent: 0, .. } => "/".into(),
            Spot::Node(id) | Spot::Absent { parent: id, .. } => self.path_of(document.node(id)).into(),
            Spot::Attribute(id, index) => {
                let element = document.node(id);
                let step = self.attribute_step(element.attribute_at(index).name);
                format!("{}/@{step}", self.path_of(element))
            }
            Spot::Text(offset) => {
                let (parent, previous) = around_text(document, offset);
                let position = 1 + previous.map_or(0, |previous| self.rank(previous).texts_before);
                let is_only =
                    position == 1 && parent.own_texts().filter(|text| !text.is_empty()).nth(1).is_none();
                let path = self.path_of(parent);
                if is_only { format!("{path}/text()") } else { format!("{path}/text()[{position}]") }
            }
        }
    }

    fn original(&self, spot: Spot) -> Spot {
        self.document.origin.as_ref().map_or(spot, |origin| origin.of(spot))
    }

    /// Goes on from the last path, which mostly starts alike.
    fn path_of(&mut self, node: Node<'d>) -> &str {
        let document = node.document();
        while self.steps.pop_if(|(id, _)| !document.node(*id).subtree().contains(&node.id())).is_some() {}
        let (shared, end) = self.steps.last().copied().unwrap_or((0, 0));
        self.path.truncate(end);
        let missing = Vec::from_iter(node.ancestors().take_while(|ancestor| ancestor.id() != shared));
        for &step in missing.iter().rev() {
            let (test, position) = (self.test(step), self.rank(step).position);
            // Writing to a string cannot fail.
            let _ = write!(self.path, "/{test}");
            if position > 0 {
                let _ = write!(self.path, "[{position}]");
            }
            self.steps.push((step.id(), self.path.len()));
        }
        &self.path
    }

    fn test(&self, node: Node<'d>) -> Test<'d> {
        let name = node.name();
        let local = &name.local;
        match node.kind() {
            Kind::Comment => Test::Comment,
            Kind::Instruction => Test::Instruction(local),
            _ if name.unbound_prefix().is_some() => Test::WrittenName(local),
            _ if name.namespace == self.bare => Test::Name { prefix: None, local },
            _ => match self.prefixes.get(&name.namespace) {
                Some(prefix) => Test::Name { prefix: Some(prefix), local },
                None => Test::LocalName(local),
            },
        }
    }

    fn attribute_step(&self, name: &Name) -> String {
        let is_plain = name.namespace.as_str().is_empty() && name.unbound_prefix().is_none();
        match self.prefixes.get(&name.namespace) {
            _ if is_plain || name.prefix.as_str() == "xml" => name.qualified.to_string(),
            Some(prefix) => format!("{prefix}:{}", name.local),
            None => Test::WrittenName(&name.qualified).to_string(),
        }
    }

    fn rank(&mut self, node: Node<'d>) -> Rank {
        let parent = node.parent();
        if !self.ranks.contains_key(&parent.id()) {
            self.ranks.insert(parent.id(), self.ranks_within(parent));
        }
        let ranks = &self.ranks[&parent.id()];
        ranks[ranks.partition_point(|rank| (rank.id as usize) < node.id())]
    }

    fn ranks_within(&self, parent: Node<'d>) -> Vec<Rank> {
        let mut counts: FxHashMap<Test, u32> = FxHashMap::default();
        let mut ranks = Vec::new();
        let mut texts_before = 0;
        for (child, text) in parent.children().zip(parent.own_texts()) {
            texts_before += u32::from(!text.is_empty());
            let test = self.test(child);
            if let Test::Name { local, .. } = test {
                // A step by local name selects this element too.
                *counts.entry(Test::LocalName(local)).or_default() += 1;
            }
            let count = counts.entry(test).or_default();
            *count += 1;
            ranks.push(Rank { id: child.id() as u32, position: *count, texts_before });
        }
        for rank in ranks.iter_mut().filter(|rank| rank.position == 1) {
            if counts[&self.test(parent.document().node(rank.id as usize))] == 1 {
                rank.position = 0;
            }
        }
        ranks
    }
}

impl std::fmt::Display for Test<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Test::Name { prefix: None, local } => write!(f, "{local}"),
            Test::Name { prefix: Some(prefix), local } => write!(f, "{prefix}:{local}"),
            Test::LocalName(local) => write!(f, "*[local-name()='{local}']"),
            Test::WrittenName(written) => write!(f, "*[name()='{written}']"),
            Test::Comment => f.write_str("comment()"),
            Test::Instruction(target) => write!(f, "processing-instruction('{target}')"),
        }
    }
}

fn first_node_after(document: &Document, offset: usize) -> NodeId {
    document.records.partition_point(|record| record.text_start as usize <= offset)
}

/// The parent of the text at `offset`, and the child of it that the text follows.
fn around_text(document: &Document, offset: usize) -> (Node<'_>, Option<Node<'_>>) {
    let last_opened = document.node(first_node_after(document, offset) - 1);
    let previous = last_opened.ancestors().take_while(|node| node.span().end <= offset).last();
    (previous.map_or(last_opened, Node::parent), previous)
}

impl Document {
    /// The node that `spot` is, or else the element that it lies in.
    pub fn node_at(&self, spot: Spot) -> Node<'_> {
        match spot {
            Spot::Node(id) | Spot::Attribute(id, _) | Spot::Absent { parent: id, .. } => self.node(id),
            Spot::Text(offset) => around_text(self, offset).0,
        }
    }
}
