//! A document with some elements left out, which still knows where its parts came from.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::{Document, Name, Spot, Step};

/// What a view does with the elements of some name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// They stay.
    Keep,
    /// They go, with all that they hold.
    Ignore,
    /// They go, and what they hold stays.
    Unwrap,
    /// They stay, and are what a view with roots keeps.
    Root,
}

/// Which part of a document a view is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// Whether it has only what lies in a [`Treatment::Root`].
    pub has_roots: bool,
    /// The one outermost element to keep, counted from 1, if not all.
    pub record: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Origin {
    pub document: Document,
    /// The original of each node.
    nodes: Vec<usize>,
    /// Where each text starts, in the view and in the original.
    texts: Vec<(usize, usize)>,
}

impl Origin {
    pub fn of(&self, spot: Spot) -> Spot {
        match spot {
            Spot::Node(id) => Spot::Node(self.nodes[id]),
            Spot::Attribute(id, index) => Spot::Attribute(self.nodes[id], index),
            Spot::Absent { parent, after } => {
                Spot::Absent { parent: self.nodes[parent], after: self.nodes[after] }
            }
            Spot::Text(offset) => {
                let (start, original) = self.texts[self.texts.partition_point(|text| text.0 <= offset) - 1];
                Spot::Text(original + offset - start)
            }
        }
    }
}

impl Document {
    /// What `treat` leaves of it. That gives the treatment of each element name, and any new local name.
    /// Paths and lines in the result are those of the whole document.
    pub fn viewed(
        self,
        selection: Selection,
        mut treat: impl FnMut(&Name) -> (Treatment, Option<Label>),
    ) -> Self {
        let mut builder = Builder::default();
        let names = self.names.iter().map(|name| (std::ptr::from_ref(name), builder.add_name(name.clone())));
        let names = FxHashMap::from_iter(names);
        let name_id = |name: &Name| names[&std::ptr::from_ref(name)];
        let mut treatments = FxHashMap::default();
        let mut treatment = |name: &Name, builder: &mut Builder| {
            *treatments.entry(std::ptr::from_ref(name)).or_insert_with(|| {
                let (treatment, local) = treat(name);
                let renamed =
                    local.map(|local| builder.add_name(Name::new(local.as_str(), name.namespace.as_str())));
                (treatment, renamed.unwrap_or(name_id(name)))
            })
        };
        let (mut nodes, mut texts) = (vec![0], Vec::new());
        let (mut open, mut records) = (Vec::new(), 0);
        let mut walk = self.top().content();
        while let Some(step) = walk.next() {
            let is_in_view = !selection.has_roots || !open.is_empty();
            match step {
                Step::Open(node) if node.is_element() => match treatment(node.name(), &mut builder) {
                    (Treatment::Ignore, _) => walk.pass_over(),
                    (Treatment::Unwrap, _) => {}
                    (Treatment::Keep, _) if !is_in_view => {}
                    (Treatment::Keep | Treatment::Root, name) => {
                        records += u32::from(open.is_empty());
                        if selection.record.is_some_and(|wanted| wanted != records) {
                            walk.pass_over();
                            continue;
                        }
                        builder.open(name, node.line());
                        node.attributes()
                            .for_each(|found| builder.attribute(name_id(found.name), found.value));
                        nodes.push(node.id());
                        open.push(node.id());
                    }
                },
                Step::Open(node) if is_in_view => {
                    builder.leaf(node.kind(), name_id(node.name()), node.data(), node.line());
                    nodes.push(node.id());
                }
                Step::Text(parent, span) if is_in_view && parent.keeps_space() => {
                    texts.push((builder.text_len(), span.start));
                    builder.text(&self.text[span]);
                }
                Step::Close(node) if open.last() == Some(&node.id()) => {
                    open.pop();
                    builder.close();
                }
                Step::Open(_) | Step::Text(..) | Step::Close(_) => {}
            }
        }
        let view = builder.finish();
        Self { origin: Some(Box::new(Origin { document: self, nodes, texts })), ..view }
    }

    /// Whether it came from [`Document::viewed`].
    pub fn is_view(&self) -> bool {
        self.origin.is_some()
    }

    /// The whole document that this is a view of, or else itself.
    pub fn whole(&self) -> &Self {
        self.origin.as_ref().map_or(self, |origin| &origin.document)
    }
}
