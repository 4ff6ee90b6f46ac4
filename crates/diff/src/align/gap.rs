//! What lies between the nodes that stay in place.
//!
//! Those nodes come in the same order within both members of a pair, so the gaps between them correspond.
//! Text is compared gap by gap, through the elements that merely wrap it.

use std::ops::Range;

use super::pairing::Pairing;
use super::{Fate, Side};
use crate::document::{Node, NodeId, Step, Walk};

/// The part of a node's content that lies between two nodes that stay.
#[derive(Debug, Default)]
pub struct Gap<'d> {
    /// The first node that starts in it or after it.
    pub first: NodeId,
    /// Its texts, each with its parent.
    pub texts: Vec<(Node<'d>, Range<usize>)>,
    /// The nodes that start in it, outside those that are passed over.
    pub nodes: Vec<Node<'d>>,
    /// The nodes that end in it, outside those that are passed over.
    pub closed: Vec<Node<'d>>,
    /// The node that stays and ends it, unless it is the last.
    pub end: Option<Node<'d>>,
}

impl<'d> Gap<'d> {
    pub fn pieces(&self) -> impl Iterator<Item = &'d str> {
        self.texts.iter().map(|(parent, span)| &parent.document().text()[span.clone()])
    }

    #[inline]
    fn read(
        &mut self,
        walk: &mut Walk<'d>,
        fates: &[Fate],
        enters_lone: bool,
        last_of: impl Fn(Node<'d>) -> Node<'d>,
    ) {
        self.first = walk.next_node();
        self.texts.clear();
        self.nodes.clear();
        self.closed.clear();
        self.end = None;
        while let Some(step) = walk.next() {
            match step {
                Step::Text(parent, span) => self.texts.push((parent, span)),
                Step::Close(node) => self.closed.push(node),
                Step::Open(node) => {
                    match fates[node.id()] {
                        Fate::Stays => {
                            walk.pass_over_to(last_of(node));
                            self.end = Some(node);
                            return;
                        }
                        Fate::Wrapper => {}
                        Fate::Lone if enters_lone => {}
                        Fate::Lone | Fate::Moves => walk.pass_over(),
                    }
                    self.nodes.push(node);
                }
            }
        }
    }
}

/// Reads the gaps of one pair after another, into the same memory.
#[derive(Default)]
pub struct Gaps<'d> {
    gaps: [Gap<'d>; 2],
    walks: Option<[Walk<'d>; 2]>,
    enters_lone: bool,
}

impl<'d> Gaps<'d> {
    /// Gaps that also hold the content of the nodes that have no partner.
    pub fn entering_lone_nodes() -> Self {
        Self { enters_lone: true, ..Self::default() }
    }

    pub fn start(&mut self, pair: [Node<'d>; 2]) {
        self.walks = Some(pair.map(Node::content));
    }

    /// The next gap on each side.
    pub(super) fn next(&mut self, pairing: &Pairing<'d>, fates: &[Vec<Fate>; 2]) -> Option<&[Gap<'d>; 2]> {
        let walks = self.walks.as_mut()?;
        for (at, side) in Side::BOTH.into_iter().enumerate() {
            let last_of = |node| pairing.stride(side, node).run.last;
            self.gaps[at].read(&mut walks[at], &fates[at], self.enters_lone, last_of);
        }
        if self.gaps[0].end.is_none() {
            self.walks = None;
        }
        Some(&self.gaps)
    }
}
