//! The text and attributes behind a tree's nodes.

use std::sync::Arc;

use dtdsim_core::tree::{Tree, TreeBuilder};
use dtdsim_core::view::{TextLabel, View};
use dtdsim_core::{Label, Result};
use dtdsim_diff::document::{Builder, Name, NameId};
use dtdsim_diff::{Document, Node};
use dtdsim_read::view::Viewer;
use dtdsim_read::{Annotation, Visit};
use dtdsim_xml::{Aside, Element, Handler, Place, UNEXPANDED};
use rustc_hash::FxHashMap;

/// A document with an element for each node of a tree. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Content(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    document: Document,
    /// The number of each node's element.
    elements: Vec<u32>,
}

impl Content {
    pub(crate) fn document(&self) -> &Document {
        &self.0.document
    }

    /// The element behind a `node` of the tree.
    pub(crate) fn element(&self, node: usize) -> Node<'_> {
        self.0.document.node(self.0.elements[node] as usize)
    }

    /// The node of the tree for each element, by its number.
    pub(crate) fn nodes(&self) -> Vec<usize> {
        let mut nodes = vec![0; self.0.document.node_count()];
        self.0.elements.iter().enumerate().for_each(|(node, &element)| nodes[element as usize] = node);
        nodes
    }
}

impl Annotation for Content {
    fn parse(view: &View, viewer: &mut Viewer, document: &mut Visit) -> Result<Vec<(Tree, Self)>> {
        viewer.reset();
        let mut reading = Reading {
            viewer,
            draft: Draft::default(),
            text: String::new(),
            is_reference_next: false,
            are_texts_labels: view.text == Some(TextLabel::Content),
            finished: Vec::new(),
        };
        document.parse(&mut reading)?;
        Ok(reading.finished)
    }
}

/// A tree and its document, as far as they are read.
#[derive(Default)]
struct Draft {
    tree: TreeBuilder,
    document: Builder,
    names: FxHashMap<Label, NameId>,
    open: Vec<u32>,
    closed: Vec<u32>,
}

impl Draft {
    fn name(&mut self, name: &Label) -> NameId {
        *self
            .names
            .entry(name.clone())
            .or_insert_with(|| self.document.add_name(Name::new(name.as_str(), "")))
    }

    fn open(&mut self, label: Label, name: &Label, line: u32) {
        let name = self.name(name);
        self.document.open(name, line);
        self.tree.open(label, line);
        // The document node is number 0.
        self.open.push((1 + self.open.len() + self.closed.len()) as u32);
    }

    /// Closing the root gives the whole, and starts afresh.
    fn close(&mut self) -> Option<(Tree, Content)> {
        self.document.close();
        self.closed.extend(self.open.pop());
        let tree = self.tree.close()?;
        let Self { document, closed, .. } = std::mem::take(self);
        Some((tree, Content(Arc::new(Parts { document: document.finish(), elements: closed }))))
    }
}

struct Reading<'a, 'v> {
    viewer: &'a mut Viewer<'v>,
    draft: Draft,
    /// The text since a node last opened or closed.
    text: String,
    /// Whether the next text is a reference to an entity that could not be read.
    is_reference_next: bool,
    /// Whether leaves are labelled with their text, which a tag could be mistaken for.
    are_texts_labels: bool,
    finished: Vec<(Tree, Content)>,
}

impl Reading<'_, '_> {
    /// Adds the text that a node's tag ends.
    fn end_text(&mut self) {
        let leaf = self.viewer.take_text();
        let is_leaf = leaf.is_some();
        if let Some(leaf) = leaf {
            self.draft.open(leaf.label, &Label::new("#text"), leaf.line as u32);
            if self.are_texts_labels {
                self.draft.tree.mark_as_text();
            }
        }
        self.draft.document.text(&self.text);
        self.text.clear();
        if is_leaf {
            self.draft.close();
        }
    }
}

impl Handler for Reading<'_, '_> {
    fn start(&mut self, element: &Element) -> Result<()> {
        if !self.viewer.enter(element) {
            return Ok(());
        }
        self.end_text();
        let label = self.viewer.label(element).clone();
        self.draft.open(label.clone(), &label, element.line() as u32);
        // What a DTD adds would depend on whether that DTD is found.
        for attribute in element.written_attributes() {
            let name = self.draft.name(&attribute.name.qualified);
            self.draft.document.attribute(name, &attribute.value);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if self.viewer.leave() {
            self.end_text();
            self.draft.document.check_size()?;
            if let Some((tree, content)) = self.draft.close() {
                self.finished
                    .push((if self.are_texts_labels { tree.of_tags_and_texts() } else { tree }, content));
            }
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        let is_reference = std::mem::take(&mut self.is_reference_next);
        self.viewer.text(text, place);
        match text.strip_prefix('&').filter(|_| is_reference) {
            _ if !self.viewer.keeps_text() => {}
            Some(name) => self.text.extend([UNEXPANDED].into_iter().chain(name.chars())),
            None => self.text.push_str(text),
        }
    }

    fn ignores_content(&self) -> bool {
        self.viewer.ignores_content()
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn aside(&mut self, aside: Aside, _: Place) {
        self.is_reference_next = matches!(aside, Aside::UndeclaredEntity(_));
    }
}
