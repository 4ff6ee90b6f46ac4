//! The tree that html5ever builds, and its replay as events.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use dtdsim_core::progress::Cancellation;
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::Resource;
use dtdsim_xml::{Aside, Emitter};
use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeMut, Tree};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, ParseOpts, QualName, ns};

use crate::limits;

/// The limits are checked after so many bytes.
const CHUNK: usize = 2048;

pub struct Dom {
    tree: RefCell<Tree<Node>>,
    line: Cell<u64>,
    /// The greatest depth at which a node was added.
    deepest: Cell<usize>,
}

struct Node {
    content: Content,
    line: u64,
    depth: usize,
}

enum Content {
    Document,
    Doctype(String),
    Element { name: QualName, attributes: Vec<Attribute>, holds_html: bool },
    Text(StrTendril),
    Comment(StrTendril),
    Instruction { target: StrTendril, data: StrTendril },
}

impl Dom {
    pub fn parse(mut text: &str, file: &Resource, cancellation: &Cancellation) -> Result<Self> {
        let root = Node { content: Content::Document, line: 1, depth: 0 };
        let dom = Self { tree: Tree::new(root).into(), line: 1.into(), deepest: 0.into() };
        // Without scripts, `noscript` holds elements, as it does in XHTML.
        let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
        let mut parser = html5ever::parse_document(dom, ParseOpts { tree_builder, ..ParseOpts::default() });
        let most_nodes = text.len() + limits::SPARE_NODES;
        while !text.is_empty() {
            cancellation.check()?;
            let (chunk, rest) = text.split_at(text.floor_char_boundary(CHUNK));
            parser.process(chunk.into());
            parser.tokenizer.sink.sink.check_limits(most_nodes, file)?;
            text = rest;
        }
        Ok(parser.finish())
    }

    fn check_limits(&self, most_nodes: usize, file: &Resource) -> Result<()> {
        let cause = if self.deepest.get() > limits::DEPTH {
            format!("HTML elements nest more than {} deep", limits::DEPTH)
        } else if self.tree.borrow().values().len() > most_nodes {
            "unclosed elements would be repeated too often; close them".into()
        } else {
            return Ok(());
        };
        Err(Error::limit(cause).at(Location::new(file.path(), self.line.get(), 0)))
    }

    pub fn emit(self, emitter: &mut Emitter) -> Result<()> {
        for edge in self.tree.into_inner().root().traverse() {
            match edge {
                Edge::Open(node) => node.value().emit(emitter)?,
                Edge::Close(node) if matches!(node.value().content, Content::Element { .. }) => {
                    emitter.end()?
                }
                Edge::Close(_) => {}
            }
        }
        Ok(())
    }

    fn create(&self, content: Content) -> NodeId {
        self.tree.borrow_mut().orphan(Node { content, line: self.line.get(), depth: 0 }).id()
    }

    fn with_node<T>(&self, id: NodeId, change: impl FnOnce(&mut NodeMut<Node>) -> T) -> T {
        change(&mut self.tree.borrow_mut().get_mut(id).expect("nodes are never freed"))
    }

    /// The node for `child`, which is about to be added at `depth`.
    fn arriving(&self, child: NodeOrText<NodeId>, depth: usize) -> NodeId {
        let id = match child {
            NodeOrText::AppendNode(id) => id,
            NodeOrText::AppendText(text) => self.create(Content::Text(text)),
        };
        self.with_node(id, |node| node.value().depth = depth);
        self.deepest.set(self.deepest.get().max(depth));
        id
    }
}

impl Node {
    fn emit(&self, emitter: &mut Emitter) -> Result<()> {
        emitter.move_to(self.line, 0);
        match &self.content {
            Content::Document => {}
            Content::Doctype(written) => emitter.aside(Aside::Doctype(written)),
            Content::Element { name, attributes, .. } => {
                let names = Vec::from_iter(attributes.iter().map(|attribute| written_name(&attribute.name)));
                let values = attributes.iter().map(|attribute| &*attribute.value);
                emitter.start(&name.local, names.iter().map(AsRef::as_ref).zip(values))?;
            }
            Content::Text(text) => emitter.text(text),
            Content::Comment(text) => emitter.aside(Aside::Comment(text)),
            Content::Instruction { target, data } => emitter.aside(Aside::Instruction { target, data }),
        }
        Ok(())
    }
}

/// In SVG and MathML, the parser takes names such as `xlink:href` apart.
fn written_name(name: &QualName) -> Cow<'_, str> {
    match &name.prefix {
        Some(prefix) if name.ns != ns!() && !prefix.is_empty() => format!("{prefix}:{}", name.local).into(),
        _ => Cow::Borrowed(&name.local),
    }
}

impl TreeSink for Dom {
    type Handle = NodeId;
    type Output = Self;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Self {
        self
    }

    fn parse_error(&self, _message: Cow<'static, str>) {}

    fn set_quirks_mode(&self, _mode: QuirksMode) {}

    fn set_current_line(&self, line: u64) {
        self.line.set(line);
    }

    fn get_document(&self) -> NodeId {
        self.tree.borrow().root().id()
    }

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        *template
    }

    fn allow_declarative_shadow_roots(&self, _parent: &NodeId) -> bool {
        false
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn elem_name<'a>(&'a self, element: &'a NodeId) -> Ref<'a, QualName> {
        Ref::map(self.tree.borrow(), |tree| match tree.get(*element).map(|node| &node.value().content) {
            Some(Content::Element { name, .. }) => name,
            _ => unreachable!("html5ever asks only elements for their names"),
        })
    }

    fn is_mathml_annotation_xml_integration_point(&self, element: &NodeId) -> bool {
        self.with_node(*element, |node| {
            matches!(node.value().content, Content::Element { holds_html: true, .. })
        })
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, flags: ElementFlags) -> NodeId {
        let holds_html = flags.mathml_annotation_xml_integration_point;
        self.create(Content::Element { name, attributes, holds_html })
    }

    fn create_comment(&self, text: StrTendril) -> NodeId {
        self.create(Content::Comment(text))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> NodeId {
        self.create(Content::Instruction { target, data })
    }

    fn append_doctype_to_document(&self, name: StrTendril, public: StrTendril, system: StrTendril) {
        let identifiers = match (&*public, &*system) {
            ("", "") => String::new(),
            ("", _) => format!(" SYSTEM \"{system}\""),
            (_, "") => format!(" PUBLIC \"{public}\""),
            _ => format!(" PUBLIC \"{public}\" \"{system}\""),
        };
        let doctype = self.create(Content::Doctype(format!("<!DOCTYPE {name}{identifiers}>")));
        self.append(&self.get_document(), NodeOrText::AppendNode(doctype));
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        let child = self.arriving(child, self.with_node(*parent, |parent| parent.value().depth) + 1);
        self.with_node(*parent, |parent| _ = parent.append_id(child));
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        let child = self.arriving(child, self.with_node(*sibling, |sibling| sibling.value().depth));
        self.with_node(*sibling, |sibling| _ = sibling.insert_id_before(child));
    }

    fn append_based_on_parent_node(&self, table: &NodeId, above_table: &NodeId, child: NodeOrText<NodeId>) {
        if self.with_node(*table, |table| table.parent().is_some()) {
            self.append_before_sibling(table, child);
        } else {
            self.append(above_table, child);
        }
    }

    fn add_attrs_if_missing(&self, element: &NodeId, more: Vec<Attribute>) {
        self.with_node(*element, |node| {
            let Content::Element { attributes, .. } = &mut node.value().content else { return };
            for attribute in more {
                if attributes.iter().all(|present| present.name != attribute.name) {
                    attributes.push(attribute);
                }
            }
        });
    }

    fn remove_from_parent(&self, node: &NodeId) {
        self.with_node(*node, |node| node.detach());
    }

    fn reparent_children(&self, old_parent: &NodeId, new_parent: &NodeId) {
        while let Some(child) =
            self.with_node(*old_parent, |parent| parent.first_child().map(|child| child.id()))
        {
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }
}
