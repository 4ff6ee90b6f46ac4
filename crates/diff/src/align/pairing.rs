//! The pairs that have been made so far.

use rustc_hash::FxHashMap;

use super::Side;
use crate::document::{Document, Node, NodeId, Run};

/// A node of each document.
pub type Pair<'d> = [Node<'d>; 2];

const NONE: u32 = u32::MAX;

/// How much was paired along with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    /// Nothing.
    Itself,
    /// Its descendants, though they may differ in namespaces or white space.
    Whole,
    /// Its descendants, which differ in nothing.
    Verbatim,
    /// Those, and the siblings up to the last of its run. Later steps take them all as one node.
    Run,
}

#[derive(Debug)]
pub struct Pairing<'d> {
    pub documents: [&'d Document; 2],
    partners: [Vec<u32>; 2],
    extents: [Vec<Extent>; 2],
    /// Each run, by its first node.
    runs: [FxHashMap<NodeId, Stride<'d>>; 2],
    /// The first nodes of the pairs that are not whole, in the order in which they were made.
    pub edited: Vec<NodeId>,
}

/// A node, or a run of siblings that goes as one.
#[derive(Clone, Copy, Debug)]
pub struct Stride<'d> {
    pub run: Run<'d>,
    pub siblings: usize,
    pub weight: u32,
}

impl<'d> Pairing<'d> {
    /// Only the document nodes are paired.
    pub fn new(documents: [&'d Document; 2]) -> Self {
        let mut pairing = Self {
            documents,
            partners: documents.map(|document| vec![NONE; document.node_count()]),
            extents: documents.map(|document| vec![Extent::Itself; document.node_count()]),
            runs: Default::default(),
            edited: Vec::new(),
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
    pub fn pair(&mut self, pair @ [a, b]: Pair) -> bool {
        if !self.is_free(Side::A, a) || !self.is_free(Side::B, b) || a.kind() != b.kind() {
            return false;
        }
        let have_one_shape = || {
            let mut nodes = a.descend(|_| true).zip(b.descend(|_| true));
            nodes.all(|(a, b)| a.subtree().len() == b.subtree().len() && a.kind() == b.kind())
        };
        let extent = match a.hash() == b.hash() && self.are_all_free(pair.map(Run::from)) {
            true if Run::from(a).is_verbatim(b.into()) => Extent::Verbatim,
            true if have_one_shape() => Extent::Whole,
            _ => Extent::Itself,
        };
        if extent == Extent::Itself {
            self.edited.push(a.id());
        }
        self.link(pair, if extent == Extent::Itself { 1 } else { a.subtree().len() }, extent);
        true
    }

    /// Pairs two lists of consecutive siblings, one by one, and as a run if they are the same verbatim.
    pub fn pair_siblings(&mut self, a: &[Node<'d>], b: &[Node<'d>], weight: u32) {
        let runs = [a, b].map(|nodes| Run { first: nodes[0], last: nodes[nodes.len() - 1] });
        if !(self.are_all_free(runs) && runs[0].is_verbatim(runs[1])) {
            return a.iter().zip(b).for_each(|(&a, &b)| _ = self.pair([a, b]));
        }
        self.link(runs.map(|run| run.first), runs[0].nodes().len(), Extent::Run);
        for (side, run) in runs.into_iter().enumerate() {
            self.runs[side].insert(run.first.id(), Stride { run, siblings: a.len(), weight });
        }
    }

    fn are_all_free(&self, runs: [Run; 2]) -> bool {
        runs.iter()
            .zip(&self.partners)
            .all(|(run, partners)| partners[run.nodes()].iter().all(|&partner| partner == NONE))
    }

    /// Pairs `count` nodes, from these on.
    fn link(&mut self, firsts: Pair, count: usize, extent: Extent) {
        for (side, other) in [(0, 1), (1, 0)] {
            let first = firsts[side].id();
            let partners = self.partners[side][first..first + count].iter_mut();
            partners.zip(firsts[other].id() as u32..).for_each(|(partner, id)| *partner = id);
            self.extents[side][first] = extent;
        }
    }

    /// Whether all its descendants were paired along with it.
    pub fn is_whole(&self, side: Side, node: Node) -> bool {
        self.extents[side as usize][node.id()] >= Extent::Whole
    }

    /// Whether nothing in the stride that it starts differs from its partner.
    pub fn is_verbatim(&self, side: Side, node: Node) -> bool {
        self.extents[side as usize][node.id()] >= Extent::Verbatim
    }

    /// The run that `node` starts, or else `node` alone.
    #[inline]
    pub fn stride(&self, side: Side, node: Node<'d>) -> Stride<'d> {
        match self.extents[side as usize][node.id()] {
            Extent::Run => self.runs[side as usize][&node.id()],
            _ => Stride { run: node.into(), siblings: 1, weight: node.weight() },
        }
    }

    /// The strides within `parent`, in order, and within those nodes that `enters` admits.
    pub fn strides(
        &self,
        side: Side,
        parent: Node<'d>,
        enters: impl Fn(Node) -> bool,
    ) -> impl Iterator<Item = Stride<'d>> {
        let at = move |id| (id < parent.subtree().end).then(|| self.stride(side, parent.document().node(id)));
        std::iter::successors(at(parent.id() + 1), move |&Stride { run, .. }| {
            at(if enters(run.first) { run.first.id() + 1 } else { run.nodes().end })
        })
    }

    /// The strides of one side in order, without those that lie within one that was paired whole.
    pub fn unsettled(&self, side: Side) -> impl Iterator<Item = Stride<'d>> {
        self.strides(side, self.documents[side as usize].top(), move |node| !self.is_whole(side, node))
    }

    /// The nodes of one side that have no partner, in order.
    pub fn free(&self, side: Side) -> impl Iterator<Item = Node<'d>> {
        self.unsettled(side).map(|stride| stride.run.first).filter(move |&node| self.is_free(side, node))
    }
}
