//! Pairs that need no weighing: each side has just one candidate.

use rustc_hash::FxHashMap;

use super::Side;
use super::pairing::{Pair, Pairing};
use crate::document::Node;
use crate::sequence::unique_pairs;

/// A lighter subtree, such as `<hi>so</hi>`, may turn up in two unrelated places by chance.
const LIGHTEST_ANCHOR: u32 = 8;

/// Pairs the subtrees that each document has once, wherever they are.
pub fn pair_unique_subtrees(pairing: &mut Pairing) {
    let heavy = |side| pairing.free(side).filter(|node| node.weight() >= LIGHTEST_ANCHOR);
    let keyed = Side::BOTH.map(|side| heavy(side).map(|node| (node.hash(), node)));
    for pair in Vec::from_iter(unique_pairs(keyed)) {
        pairing.pair(pair);
    }
}

/// The free elements whose identifier each document has once.
pub fn with_same_identifier<'d>(pairing: &Pairing<'d>) -> Vec<Pair<'d>> {
    let keyed = |side| pairing.free(side).filter_map(|node| Some((node.identifier()?, node)));
    unique_pairs(Side::BOTH.map(keyed)).collect()
}

/// Pairs the children with which two `parents` start alike, those that are the only ones with their content,
/// and then those that are the only ones with their name, like the fields of a record.
pub fn pair_unique_children<'d>(pairing: &mut Pairing<'d>, parents: Pair<'d>) {
    let strides =
        Side::BOTH.map(|side| Vec::from_iter(pairing.strides(side, parents[side as usize], |_| false)));
    let children = |side: Side| strides[side as usize].iter().map(|stride| stride.run.first);
    let from_start = children(Side::A).zip(children(Side::B)).take_while(|(a, b)| a.hash() == b.hash());
    from_start.for_each(|(a, b)| _ = pairing.pair([a, b]));

    let free = Side::BOTH.map(|side| {
        let pairing = &*pairing;
        children(side).filter(move |&child| pairing.is_free(side, child)).map(|child| (child.hash(), child))
    });
    Vec::from_iter(unique_pairs(free)).into_iter().for_each(|pair| _ = pairing.pair(pair));

    // A run hides the names of its members.
    if strides.iter().flatten().all(|stride| stride.siblings == 1) {
        let named =
            |side| children(side).filter(|child| child.is_element()).map(|child| (child.name().key, child));
        let are_free = |&[a, b]: &Pair| pairing.is_free(Side::A, a) && pairing.is_free(Side::B, b);
        let pairs = Vec::from_iter(unique_pairs(Side::BOTH.map(named)).filter(are_free));
        let count_free = |side| named(side).filter(|&(_, child)| pairing.is_free(side, child)).count();
        // With other children unaccounted for, one of the two may be a wrapper of the same name.
        let are_all = Side::BOTH.map(count_free) == [pairs.len(); 2];
        let is_sure = |&pair: &Pair| {
            !have_other_identifiers(pair) && (are_all || pair.iter().all(|node| node.is_leaf()))
        };
        pairs.into_iter().filter(is_sure).for_each(|pair| _ = pairing.pair(pair));
    }
}

pub fn have_other_identifiers(pair: Pair) -> bool {
    matches!(pair.map(Node::identifier), [Some(a), Some(b)] if a != b)
}

/// Says which nodes have a sibling of their name. It counts each parent's children once.
#[derive(Default)]
pub struct Namesakes(FxHashMap<usize, FxHashMap<u64, u32>>);

impl Namesakes {
    pub fn has_one(&mut self, node: Node) -> bool {
        let counts = self.0.entry(node.parent().id()).or_insert_with(|| {
            let mut counts = FxHashMap::default();
            node.parent().children().for_each(|child| *counts.entry(child.name().key).or_default() += 1);
            counts
        });
        counts[&node.name().key] > 1
    }
}
