//! Which node of one document is which of the other.
//!
//! Pairs are made from the surest evidence to the weakest, and a pair once made stands:
//!
//! 1. `bulk`: runs of identical children in very large elements.
//! 2. `anchors`: subtrees that each document has exactly once.
//! 3. `overlap`: elements that share most of their rare phrases and attributes; and identifiers.
//! 4. `region`: what is left within each pair, by exact tree edit distance over elements and words.
//! 5. `overlap` again, and `leftovers`: a deleted subtree and an inserted one that are much alike.
//!
//! Then `fate` says which pairs moved, and which unpaired elements merely wrap what stays. Any pairing
//! gives a correct list of changes, so these steps decide only how short and natural it is.

mod anchors;
mod bulk;
mod clues;
mod cutting;
mod fate;
mod gap;
mod kernel;
mod leftovers;
mod mapping;
mod overlap;
mod pairing;
mod region;
mod units;
mod wrappers;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

pub use fate::Fate;
pub(crate) use gap::{Gap, Gaps};

use self::pairing::Pairing;
use crate::document::{Document, Node};

/// One of the two documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The one to start from.
    A,
    /// The one to arrive at.
    B,
}

impl Side {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The other one.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// The sizes at which the methods change. Tests lower them, to reach every method with small documents.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    /// The nodes in an element whose children are compared in bulk.
    pub bulk: usize,
    /// The units on each side that the exact kernel is given at once.
    pub window: usize,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { bulk: 20_000, window: 500 }
    }
}

/// The nodes of two documents, paired by their content.
#[derive(Debug)]
pub struct Alignment<'d> {
    pairing: Pairing<'d>,
    fates: [Vec<Fate>; 2],
}

impl<'d> Alignment<'d> {
    /// Aligns `a` with `b`.
    pub fn new(a: &'d Document, b: &'d Document) -> Result<Self> {
        Self::cancellable(a, b, &Cancellation::default())
    }

    /// The same, unless `cancellation` stops it.
    pub fn cancellable(a: &'d Document, b: &'d Document, cancellation: &Cancellation) -> Result<Self> {
        Self::with_sizes([a, b], Sizes::default(), cancellation)
    }

    pub(crate) fn with_sizes(
        documents: [&'d Document; 2],
        sizes: Sizes,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let mut pairing = Pairing::new(documents);
        if let [Some(a), Some(b)] = documents.map(Document::root)
            && a.name().local == b.name().local
            && !documents[0].is_view()
        {
            pairing.pair([a, b]);
        }
        bulk::pair_runs(&mut pairing, sizes.bulk);
        anchors::pair_unique_subtrees(&mut pairing);
        let overlap = overlap::Overlap::new(&pairing);
        overlap.iter().for_each(|overlap| overlap.pair_the_plain(&mut pairing));
        let mut regions = region::Regions::new(sizes.window, cancellation.clone())?;
        regions.solve_pending(&mut pairing)?;

        let mut fates = fate::settle(&pairing);
        if overlap.is_some_and(|overlap| overlap.pair_the_rest(&mut pairing, &fates)) {
            regions.solve_pending(&mut pairing)?;
            fates = fate::settle(&pairing);
        }
        if leftovers::pair_moved(&mut pairing, &fates) {
            regions.solve_pending(&mut pairing)?;
            fates = fate::settle(&pairing);
        }
        Ok(Self { pairing, fates })
    }

    /// The two documents.
    pub fn documents(&self) -> [&'d Document; 2] {
        self.pairing.documents
    }

    /// What `node`, which is on `side`, is in the other document.
    pub fn partner(&self, side: Side, node: Node) -> Option<Node<'d>> {
        self.pairing.partner(side, node)
    }

    /// What becomes of `node`, which is on `side`.
    pub fn fate(&self, side: Side, node: Node) -> Fate {
        self.fates[side as usize][node.id()]
    }

    /// Every pair, in the order of the second document.
    pub fn pairs(&self) -> impl Iterator<Item = [Node<'d>; 2]> {
        self.documents()[1].top().descend(|_| true).filter_map(|b| Some([self.partner(Side::B, b)?, b]))
    }

    /// Those pairs, without the ones that stay in place and differ in nothing.
    pub(crate) fn pairs_to_compare(&self) -> impl Iterator<Item = [Node<'d>; 2]> {
        let (document, mut next) = (self.documents()[1], 0);
        let nodes = std::iter::from_fn(move || {
            while next < document.node_count() {
                let b = document.node(next);
                if !(self.pairing.is_verbatim(Side::B, b) && self.fate(Side::B, b) == Fate::Stays) {
                    next += 1;
                    return Some(b);
                }
                next = self.pairing.stride(Side::B, b).run.nodes().end;
            }
            None
        });
        nodes.filter_map(|b| Some([self.partner(Side::B, b)?, b]))
    }

    /// The next of `gaps` on each side.
    pub(crate) fn next_gaps<'g>(&self, gaps: &'g mut Gaps<'d>) -> Option<&'g [Gap<'d>; 2]> {
        gaps.next(&self.pairing, &self.fates)
    }
}
