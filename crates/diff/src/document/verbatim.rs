//! Telling quickly that two stretches of documents are the same, down to their indentation.

use std::ops::Range;

use super::{Document, Node, NodeId};

/// Consecutive siblings, with the text between them.
#[derive(Clone, Copy, Debug)]
pub struct Run<'d> {
    pub first: Node<'d>,
    pub last: Node<'d>,
}

impl<'d> From<Node<'d>> for Run<'d> {
    fn from(node: Node<'d>) -> Self {
        Self { first: node, last: node }
    }
}

impl<'d> Run<'d> {
    pub fn siblings(self) -> impl Iterator<Item = Node<'d>> {
        let next = move |node: &Node<'d>| {
            (node.id() < self.last.id()).then(|| node.document().node(node.subtree().end))
        };
        std::iter::successors(Some(self.first), next)
    }

    pub fn nodes(self) -> Range<NodeId> {
        self.first.id()..self.last.subtree().end
    }

    /// Whether the two differ in nothing that a change or a patch could concern. It compares their stored
    /// forms, so it also says no if only the order of attributes differs.
    pub fn is_verbatim(self, other: Run) -> bool {
        let ([a, b], [a_nodes, b_nodes]) =
            ([self, other].map(|run| run.first.document()), [self, other].map(Run::nodes));
        let [a_text, b_text] = [self, other].map(|run| run.first.span().start..run.last.span().end);
        let [a_slots, b_slots] = [a.slots_of(&a_nodes), b.slots_of(&b_nodes)];
        let [a_values, b_values] = [a.values_of(&a_slots), b.values_of(&b_slots)];
        let shift = |a: &Range<usize>, b: &Range<usize>| (b.start as u32).wrapping_sub(a.start as u32);
        let (text_shift, slot_shift, value_shift) =
            (shift(&a_text, &b_text), shift(&a_slots, &b_slots), shift(&a_values, &b_values));
        let have_one_name = |x: u32, y: u32| a.names[x as usize] == b.names[y as usize];
        let declared = |document: &'_ Document, id| {
            let declarations = document.node(id).declarations().iter();
            Vec::from_iter(declarations.map(|found| (found.prefix.clone(), found.namespace.clone())))
        };
        let are_nodes_alike = |(i, j): (NodeId, NodeId)| {
            let (x, y) = (&a.records[i], &b.records[j]);
            x.size == y.size
                && x.kind == y.kind
                && x.text_start.wrapping_add(text_shift) == y.text_start
                && x.text_end.wrapping_add(text_shift) == y.text_end
                && x.first_slot.wrapping_add(slot_shift) == y.first_slot
                && have_one_name(x.name, y.name)
                && (!(x.has_declarations || y.has_declarations) || declared(a, i) == declared(b, j))
        };
        let are_slots_alike = |(i, j): (usize, usize)| {
            let (x, y) = (a.slots[i], b.slots[j]);
            x.value_end.wrapping_add(value_shift) == y.value_end && have_one_name(x.name, y.name)
        };
        a_nodes.len() == b_nodes.len()
            && a_slots.len() == b_slots.len()
            && a_nodes.zip(b_nodes).all(are_nodes_alike)
            && a_slots.zip(b_slots).all(are_slots_alike)
            && (a_text.is_empty() || a.text[a_text] == b.text[b_text])
            && (a_values.is_empty() || a.values[a_values] == b.values[b_values])
    }
}

impl Document {
    pub(super) fn slots_of(&self, nodes: &Range<NodeId>) -> Range<usize> {
        let first_slot =
            |id: NodeId| self.records.get(id).map_or(self.slots.len(), |record| record.first_slot as usize);
        first_slot(nodes.start)..first_slot(nodes.end)
    }

    pub(super) fn values_of(&self, slots: &Range<usize>) -> Range<usize> {
        let start =
            |slot: usize| slot.checked_sub(1).map_or(0, |previous| self.slots[previous].value_end as usize);
        start(slots.start)..start(slots.end)
    }
}
