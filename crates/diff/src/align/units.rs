//! The content of a node as the exact kernel sees it: a forest of elements, attributes and words.

use super::Side;
use super::pairing::Pairing;
use crate::document::{Node, Step};
use crate::{hash, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A free element, which may be renamed.
    Element,
    /// A free comment or instruction.
    Remark,
    /// A leaf that stands for the whole of its parent, so that identical subtrees draw each other.
    Identity,
    /// An attribute or a word.
    Content,
    /// A node that has its partner already, as a leaf.
    Anchor,
}

/// A node of the forest. They are listed in preorder.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// Equal for units that match at no cost.
    pub key: u64,
    /// The document's node, or the one that it belongs to.
    pub node: u32,
    pub depth: u32,
    /// The units in its subtree, itself included.
    pub size: u32,
    pub role: Role,
}

impl Unit {
    pub fn is_free_node(&self) -> bool {
        matches!(self.role, Role::Element | Role::Remark)
    }

    pub fn label(&self) -> (Role, u64) {
        (self.role, self.key)
    }
}

/// The units within `parent`.
pub fn within<'d>(pairing: &Pairing<'d>, side: Side, parent: Node<'d>) -> Vec<Unit> {
    let mut forest = Forest::default();
    let mut walk = parent.content();
    while let Some(step) = walk.next() {
        match step {
            Step::Open(node) => match pairing.partner(side, node) {
                Some(partner) => {
                    let first = if side == Side::A { node } else { partner };
                    forest.leaf(Role::Anchor, first.id() as u64, node);
                    walk.pass_over_to(pairing.stride(side, node).run.last);
                }
                None => forest.open(node),
            },
            Step::Text(owner, span) => forest.words(&parent.document().text()[span], owner),
            Step::Close(_) => forest.close(),
        }
    }
    forest.units
}

#[derive(Default)]
struct Forest {
    units: Vec<Unit>,
    open: Vec<usize>,
}

impl Forest {
    fn leaf(&mut self, role: Role, key: u64, node: Node) {
        self.units.push(Unit { key, node: node.id() as u32, depth: self.open.len() as u32, size: 1, role });
    }

    fn open(&mut self, node: Node) {
        self.leaf(if node.is_element() { Role::Element } else { Role::Remark }, node.name().key, node);
        self.open.push(self.units.len() - 1);
        self.leaf(Role::Identity, node.hash(), node);
        let first_attribute = self.units.len();
        node.attributes().for_each(|attribute| self.leaf(Role::Content, attribute.hash(), node));
        self.units[first_attribute..].sort_unstable_by_key(|unit| unit.key);
        self.words(node.data(), node);
    }

    fn words(&mut self, text: &str, owner: Node) {
        words::words(text).for_each(|word| self.leaf(Role::Content, hash::of_text(word), owner));
    }

    fn close(&mut self) {
        if let Some(start) = self.open.pop() {
            self.units[start].size = (self.units.len() - start) as u32;
        }
    }
}
