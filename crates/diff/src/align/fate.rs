//! What becomes of each node, given the pairs.

use dtdsim_core::syntax;

use super::gap::Gaps;
use super::pairing::{Pair, Pairing};
use super::{Side, wrappers};
use crate::document::Node;
use crate::sequence;

/// What becomes of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It has a partner, in the same place.
    Stays,
    /// It has a partner elsewhere.
    Moves,
    /// It has no partner, but what it holds stays: it is unwrapped or wrapped.
    Wrapper,
    /// It has no partner, and is deleted or inserted along with what it holds.
    Lone,
}

pub fn settle(pairing: &Pairing) -> [Vec<Fate>; 2] {
    let mut fates = Side::BOTH.map(|side| {
        let mut fates = vec![Fate::Stays; pairing.documents[side as usize].node_count()];
        pairing.free(side).for_each(|node| fates[node.id()] = Fate::Lone);
        fates
    });
    let edited = pairing.unsettled(Side::A).filter(|&a| !pairing.is_whole(Side::A, a));
    let mut gaps = Gaps::entering_lone_nodes();
    for pair in edited.filter_map(|a| Some([a, pairing.partner(Side::A, a)?])) {
        if pair.iter().all(|node| node.is_leaf()) {
            continue;
        }
        find_moves(pairing, pair, &mut fates);
        gaps.start(pair);
        while let Some(gap) = gaps.next(&fates) {
            wrappers::find(gap, &mut fates);
        }
        if pair.iter().all(|node| node.has_text()) {
            find_moves_in_text(pairing, pair, &mut fates);
        }
    }
    fates
}

/// Of the paired nodes nearest beneath a pair, as many stay as can, and the heaviest among equally many.
fn find_moves(pairing: &Pairing, parents: Pair, fates: &mut [Vec<Fate>; 2]) {
    const ONE_NODE: u64 = 1 << 32;

    let [a_nodes, b_nodes] = Side::BOTH.map(|side| {
        let parent = parents[side as usize];
        let is_passed = |node: Node| node.id() == parent.id() || pairing.is_free(side, node);
        Vec::from_iter(parent.descend(is_passed).filter(|&node| !is_passed(node)))
    });
    let (mut pairs, mut items) = (Vec::new(), Vec::new());
    let mut expected = 0;
    for a in a_nodes {
        let Some(b) = pairing.partner(Side::A, a) else { continue };
        (fates[0][a.id()], fates[1][b.id()]) = (Fate::Moves, Fate::Moves);
        let guess = b_nodes.get(expected).filter(|next| next.id() == b.id()).map(|_| expected);
        if let Some(rank) = guess.or_else(|| b_nodes.binary_search_by_key(&b.id(), |node| node.id()).ok()) {
            pairs.push([a, b]);
            items.push((rank, ONE_NODE + u64::from(a.weight())));
            expected = rank + 1;
        }
    }
    let staying = pairs.into_iter().zip(sequence::heaviest_rising(&items, b_nodes.len()));
    for (pair, _) in staying.filter(|&(_, stays)| stays) {
        for (node, fates) in pair.into_iter().zip(fates.iter_mut()) {
            fates[node.id()] = Fate::Stays;
            let mut around = node.parent();
            while fates[around.id()] == Fate::Lone {
                fates[around.id()] = Fate::Wrapper;
                around = around.parent();
            }
        }
    }
}

/// Where words have passed from one side of a child to the other, it is the child that moved.
fn find_moves_in_text(pairing: &Pairing, parents: Pair, fates: &mut [Vec<Fate>; 2]) {
    let mut gaps = Gaps::default();
    gaps.start(parents);
    let mut unequal: Option<([String; 2], Pair)> = None;
    while let Some([a, b]) = gaps.next(fates) {
        if a.pieces().eq(b.pieces()) {
            unequal = None;
            continue;
        }
        let letters = [a, b].map(|gap| String::from_iter(gap.pieces().flat_map(syntax::words)));
        if let Some((before, [x, y])) = unequal.take()
            && before[0].bytes().chain(letters[0].bytes()).eq(before[1].bytes().chain(letters[1].bytes()))
        {
            (fates[0][x.id()], fates[1][y.id()]) = (Fate::Moves, Fate::Moves);
        } else if let Some(end) = a.end.and_then(|end| Some([end, pairing.partner(Side::A, end)?])) {
            let are_children = [0, 1].iter().all(|&side| end[side].parent().id() == parents[side].id());
            unequal = (are_children && letters[0] != letters[1]).then_some((letters, end));
        }
    }
}
