//! The pairs that have been made so far.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Side;
use crate::document::{Document, Node, NodeId};

/// A node of each document.
pub type Pair<'d> = [Node<'d>; 2];

const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub struct Pairing<'d> {
    pub documents: [&'d Document; 2],
    partners: [Vec<u32>; 2],
    /// Whether a node was paired along with all its descendants.
    is_whole: [Vec<bool>; 2],
    /// The first nodes of the pairs whose content is still to be aligned.
    pub pending: Vec<NodeId>,
}

impl<'d> Pairing<'d> {
    /// Only the document nodes are paired.
    pub fn new(documents: [&'d Document; 2]) -> Self {
        let mut pairing = Self {
            documents,
            partners: documents.map(|document| vec![NONE; document.node_count()]),
            is_whole: documents.map(|document| vec![false; document.node_count()]),
            pending: Vec::new(),
        };
        pairing.pair(documents.map(Document::top));
        pairing
    }

    pub fn partner(&self, side: Side, node: Node) -> Option<Node<'d>> {
        let partner = self.partners[side as usize][node.id()];
        (partner != NONE).then(|| self.documents[side.other() as usize].node(partner as usize))
    }

    pub fn is_free(&self, side: Side, node: Node) -> bool {
        self.partners[side as usize][node.id()] == NONE
    }

    /// Pairs two nodes, and their descendants too if they are identical. It does nothing, and says so, if
    /// one is taken or they are of different kinds.
    pub fn pair(&mut self, [a, b]: Pair) -> bool {
        if !self.is_free(Side::A, a) || !self.is_free(Side::B, b) || a.kind() != b.kind() {
            return false;
        }
        let is_whole = a.hash() == b.hash() && self.have_one_free_shape([a, b]);
        let count = if is_whole { a.subtree().len() } else { 1 };
        for (a, b) in a.subtree().zip(b.subtree()).take(count) {
            (self.partners[0][a], self.partners[1][b]) = (b as u32, a as u32);
        }
        (self.is_whole[0][a.id()], self.is_whole[1][b.id()]) = (is_whole, is_whole);
        if !is_whole {
            self.pending.push(a.id());
        }
        true
    }

    fn have_one_free_shape(&self, [a, b]: Pair) -> bool {
        a.descend(|_| true).zip(b.descend(|_| true)).all(|(a, b)| {
            let are_free = self.is_free(Side::A, a) && self.is_free(Side::B, b);
            are_free && a.subtree().len() == b.subtree().len() && a.kind() == b.kind()
        })
    }

    pub fn is_whole(&self, side: Side, node: Node) -> bool {
        self.is_whole[side as usize][node.id()]
    }

    /// The nodes of one side in order, without those that lie within a subtree that was paired whole.
    pub fn unsettled(&self, side: Side) -> impl Iterator<Item = Node<'d>> {
        self.documents[side as usize].top().descend(move |node| !self.is_whole(side, node))
    }

    /// The nodes of one side that have no partner, in order.
    pub fn free(&self, side: Side) -> impl Iterator<Item = Node<'d>> {
        self.unsettled(side).filter(move |&node| self.is_free(side, node))
    }
}

/// The items whose key each side has exactly once, in the order of the first side.
pub fn unique_pairs<K: Hash + Eq, T: Copy>(
    [a, b]: [impl Iterator<Item = (K, T)>; 2],
) -> impl Iterator<Item = [T; 2]> {
    #[derive(Clone, Copy)]
    enum Found<T> {
        Alone(T),
        Pair([T; 2]),
        Repeated,
    }
    let mut places = FxHashMap::default();
    let mut found = Vec::new();
    for (key, item) in a {
        let place = *places.entry(key).or_insert(found.len());
        match found.get_mut(place) {
            Some(earlier) => *earlier = Found::Repeated,
            None => found.push(Found::Alone(item)),
        }
    }
    for (key, item) in b {
        if let Some(&place) = places.get(&key) {
            found[place] = if let Found::Alone(first) = found[place] {
                Found::Pair([first, item])
            } else {
                Found::Repeated
            };
        }
    }
    found.into_iter().filter_map(|found| if let Found::Pair(pair) = found { Some(pair) } else { None })
}
