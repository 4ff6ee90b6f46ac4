//! Pairing elements by the clues that they share, wherever they are.
//!
//! Two elements are alike by Dice's coefficient: twice the clues that link them, over all the clues in both.

use super::clues::{self, Clues};
use super::pairing::{Pair, Pairing};
use super::{Fate, Side, anchors};
use crate::document::{Node, NodeId};

/// Elements this alike are a pair whatever their names and identifiers say.
const SURE: f32 = 0.75;
/// Elements of one name are a pair if most of their clues link them.
const LIKELY: f32 = 0.5;
/// The share of some links that counts as all of them, since a few arise by chance.
const NEARLY_ALL: f32 = 0.85;
/// Fewer links may be chance.
const FEWEST_LINKS: f32 = 4.0;
/// How far above the middle of its links an element's partner is looked for.
const HIGHEST_CLIMB: usize = 32;

pub struct Overlap {
    clues: [Clues; 2],
}

struct Proposal<'d> {
    pair: Pair<'d>,
    likeness: f32,
    links: f32,
    /// Whether neither has links that lead elsewhere.
    is_exclusive: bool,
    /// Whether the links all lie in one child, which may have moved by itself.
    rests_on_one_child: bool,
}

impl Proposal<'_> {
    fn is_good(&self) -> bool {
        let [a, b] = self.pair;
        self.links >= FEWEST_LINKS && (self.likeness >= SURE || a.name().local == b.name().local)
    }

    /// Whether it holds whatever the places of the two may say.
    fn is_plain(&self) -> bool {
        self.is_good() && self.is_exclusive && !self.rests_on_one_child
    }
}

impl Overlap {
    /// `None` if one side has nothing left to pair.
    pub fn new(pairing: &Pairing) -> Option<Self> {
        Side::BOTH
            .iter()
            .all(|&side| pairing.free(side).next().is_some())
            .then(|| Self { clues: clues::link(pairing) })
    }

    /// Makes the pairs that content or an identifier leaves no doubt about.
    pub fn pair_the_plain(&self, pairing: &mut Pairing) {
        let mut is_claimed = pairing.documents.map(|document| vec![false; document.node_count()]);
        for proposal in self.proposals(pairing).into_iter().filter(|found| found.likeness >= SURE) {
            let [a, b] = proposal.pair;
            (is_claimed[0][a.id()], is_claimed[1][b.id()]) = (true, true);
            if proposal.is_plain() {
                pairing.pair([a, b]);
            }
        }
        // Identifiers yield to content, since an insertion may have renumbered them.
        for pair @ [a, b] in anchors::with_same_identifier(pairing) {
            if !is_claimed[0][a.id()] && !is_claimed[1][b.id()] {
                pairing.pair(pair);
            }
        }
        self.proposals(pairing)
            .into_iter()
            .filter(Proposal::is_plain)
            .for_each(|found| _ = pairing.pair(found.pair));
    }

    /// Makes the other pairs, once the elements' places have had their say, and says whether there were any.
    /// A wrapper whose content has been shared out among several stays one.
    pub fn pair_the_rest(&self, pairing: &mut Pairing, fates: &[Vec<Fate>; 2]) -> bool {
        let are_lone = |[a, b]: Pair| fates[0][a.id()] == Fate::Lone && fates[1][b.id()] == Fate::Lone;
        let is_taken = |found: &Proposal| found.is_good() && (found.is_exclusive || are_lone(found.pair));
        self.proposals(pairing).into_iter().filter(is_taken).filter(|found| pairing.pair(found.pair)).count()
            > 0
    }

    /// The free nodes that are each other's best candidates.
    fn proposals<'d>(&self, pairing: &Pairing<'d>) -> Vec<Proposal<'d>> {
        let mut samples = Vec::new();
        let mutual = |a: Node<'d>| {
            let own =
                self.best_for(pairing, Side::A, a, &mut samples).filter(|found| found.likeness >= LIKELY)?;
            let answer = self.best_for(pairing, Side::B, own.pair[1], &mut samples)?;
            (answer.pair[1].id() == a.id()).then_some(Proposal {
                is_exclusive: own.is_exclusive && answer.is_exclusive,
                rests_on_one_child: own.rests_on_one_child || answer.rests_on_one_child,
                ..own
            })
        };
        pairing.free(Side::A).filter_map(mutual).collect()
    }

    /// `node` with its best candidate: among the free nodes that hold most of its links, the one most like it.
    /// One of the same name comes before any other.
    fn best_for<'d>(
        &self,
        pairing: &Pairing<'d>,
        side: Side,
        node: Node<'d>,
        samples: &mut Vec<(NodeId, f32)>,
    ) -> Option<Proposal<'d>> {
        let (own, other) = (&self.clues[side as usize], &self.clues[side.other() as usize]);
        own.sample(node, samples);
        let linked: f32 = samples.iter().map(|&(_, weight)| weight).sum();
        let mut passed = 0.0;
        let &(middle, _) = samples.iter().find(|&&(_, weight)| {
            passed += weight;
            2.0 * passed >= linked
        })?;
        let middle = pairing.documents[side.other() as usize].node(middle);
        let mut best: Option<((bool, f32, bool), Proposal)> = None;
        let mut links = 0.0;
        for candidate in middle.ancestors().take(HIGHEST_CLIMB) {
            let inside = samples.iter().filter(|(target, _)| candidate.subtree().contains(target));
            let links_in_child = std::mem::replace(&mut links, inside.map(|&(_, weight)| weight).sum());
            if 2.0 * links <= linked
                || !pairing.is_free(side.other(), candidate)
                || candidate.kind() != node.kind()
            {
                continue;
            }
            let likeness = 2.0 * links / (own.weight(node) + other.weight(candidate));
            let is_namesake = candidate.name().local == node.name().local;
            let merit = (is_namesake, likeness, candidate.attributes().eq(node.attributes()));
            if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                let is_exclusive = links >= NEARLY_ALL * linked;
                let rests_on_one_child = links_in_child >= NEARLY_ALL * links;
                best = Some((
                    merit,
                    Proposal { pair: [node, candidate], likeness, links, is_exclusive, rests_on_one_child },
                ));
            }
        }
        best.map(|(_, proposal)| proposal)
    }
}
