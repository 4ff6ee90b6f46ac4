//! A document while a patch is applied to it. Only the elements that selectors pass through are copied.

mod children;
mod select;

use dtdsim_core::Label;

pub use children::{Body, Child, Children, Class};

use crate::document::{Document, Name, Node, Tag, XmlWriter};

pub struct Draft<'d> {
    original: &'d Document,
    /// The document node comes first.
    pub elements: Vec<Element<'d>>,
}

/// An element that has been opened for editing.
pub struct Element<'d> {
    pub name: Name,
    /// Each prefix with its namespace.
    pub declarations: Vec<(Label, Label)>,
    pub attributes: Vec<(Name, &'d str)>,
    pub children: Children<'d>,
    is_added: bool,
}

/// A child of an opened element.
#[derive(Clone, Copy)]
pub struct Position {
    pub parent: usize,
    pub index: usize,
}

impl<'d> Draft<'d> {
    pub fn new(original: &'d Document) -> Self {
        let mut draft = Self { original, elements: Vec::new() };
        draft.copy(original.top());
        draft
    }

    pub fn child(&self, at: Position) -> Option<&Child<'d>> {
        self.elements[at.parent].children.get(at.index)
    }

    /// The number of the element at `at`, if that is one.
    pub fn open(&mut self, at: Position) -> Option<usize> {
        match self.child(at)?.body {
            Body::Opened(element) => Some(element),
            Body::Untouched(node) if node.is_element() => {
                let element = self.copy(node);
                self.put_back(at, element);
                Some(element)
            }
            _ => None,
        }
    }

    /// Puts `element` at `at`, under the name that it has now.
    pub fn put_back(&mut self, at: Position, element: usize) {
        let child = Child { class: Class::named(&self.elements[element].name), body: Body::Opened(element) };
        self.elements[at.parent].children.splice(at.index, 1, [child]);
    }

    fn copy(&mut self, node: Node<'d>) -> usize {
        let declarations =
            node.declarations().iter().map(|found| (found.prefix.clone(), found.namespace.clone()));
        self.elements.push(Element {
            name: node.name().clone(),
            declarations: declarations.collect(),
            attributes: node.attributes().map(|found| (found.name.clone(), found.value)).collect(),
            children: Children::of(node),
            is_added: self.is_added(node),
        });
        self.elements.len() - 1
    }

    fn is_added(&self, node: Node) -> bool {
        !std::ptr::eq(node.document(), self.original)
    }

    /// The document as UTF-8 text, in this `version` of XML.
    pub fn write(&self, version: &str, mut doctype: Option<&str>) -> String {
        let mut writer = XmlWriter::default();
        writer.out = format!("<?xml version=\"{version}\" encoding=\"UTF-8\"?>\n");
        for (place, child) in self.elements[0].children.iter().enumerate() {
            let is_due =
                place == self.original.doctype_place() || matches!(child.class, Class::Element { .. });
            if let Some(doctype) = doctype.take_if(|_| is_due) {
                writer.out.extend([doctype, "\n"]);
            }
            self.write_child(child, &mut writer);
            writer.out.push('\n');
        }
        writer.out
    }

    fn write_child(&self, child: &Child<'d>, writer: &mut XmlWriter) {
        let (mut next, mut open) = (Some(child), Vec::new());
        loop {
            match next.map(|child| &child.body) {
                Some(Body::Text(text)) => writer.text(text),
                Some(&Body::Untouched(node)) => {
                    writer.drops_repeats = self.is_added(node);
                    writer.node(node);
                }
                Some(&Body::Opened(element)) => {
                    let Element { name, declarations, attributes, children, is_added } =
                        &self.elements[element];
                    writer.drops_repeats = *is_added;
                    writer.start(&Tag {
                        name,
                        declarations: declarations
                            .iter()
                            .map(|(prefix, namespace)| (prefix, namespace))
                            .collect(),
                        attributes: attributes.iter().map(|(name, value)| (name, *value)).collect(),
                    });
                    open.push(children.iter());
                }
                None => {
                    writer.end();
                    open.pop();
                }
            }
            let Some(siblings) = open.last_mut() else { return };
            next = siblings.next();
        }
    }
}
