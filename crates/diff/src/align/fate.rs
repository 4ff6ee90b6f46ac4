//! What becomes of each node, given the pairs.

use dtdsim_core::syntax;

use super::gap::Gaps;
use super::pairing::{Pair, Pairing, Stride};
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
    let edited = || {
        let firsts = pairing.edited.iter().map(|&id| pairing.documents[0].node(id));
        let pairs = firsts.filter_map(|a| Some([a, pairing.partner(Side::A, a)?]));
        pairs.filter(|pair| !pair.iter().all(|node| node.is_leaf()))
    };
    edited().for_each(|pair| find_moves(pairing, pair, &mut fates));
    let mut gaps = Gaps::entering_lone_nodes();
    for pair in edited() {
        gaps.start(pair);
        while let Some(gap) = gaps.next(pairing, &fates) {
            wrappers::find(gap, &mut fates);
        }
        if pair.iter().all(|node| node.has_text()) {
            find_moves_in_text(pairing, pair, &mut fates);
        }
    }
    fates
}

/// Of the paired nodes nearest beneath a pair, as many stay as can, and the heaviest among equally many.
fn find_moves<'d>(pairing: &Pairing<'d>, parents: Pair<'d>, fates: &mut [Vec<Fate>; 2]) {
    const ONE_NODE: u64 = 1 << 32;

    let [a_strides, b_strides] = Side::BOTH.map(|side| {
        let is_free = move |node: Node| pairing.is_free(side, node);
        let strides = pairing.strides(side, parents[side as usize], is_free);
        Vec::from_iter(strides.filter(|stride| !is_free(stride.run.first)))
    });
    let mut set_moving = |a: Stride<'d>| {
        for a in a.run.siblings() {
            fates[0][a.id()] = Fate::Moves;
            pairing.partner(Side::A, a).into_iter().for_each(|b| fates[1][b.id()] = Fate::Moves);
        }
    };
    let (mut candidates, mut items) = (Vec::new(), Vec::new());
    let mut expected = 0;
    for a in a_strides {
        let Some(b) = pairing.partner(Side::A, a.run.first) else { continue };
        let guess = b_strides.get(expected).filter(|next| next.run.first.id() == b.id()).map(|_| expected);
        match guess.or_else(|| b_strides.binary_search_by_key(&b.id(), |stride| stride.run.first.id()).ok()) {
            Some(rank) => {
                candidates.push((a, b));
                items.push((rank, a.siblings as u64 * ONE_NODE + u64::from(a.weight)));
                expected = rank + 1;
            }
            None => set_moving(a),
        }
    }
    let stays = sequence::heaviest_rising(&items, b_strides.len());
    let judged = || candidates.iter().zip(&stays);
    judged().filter(|&(_, &stays)| !stays).for_each(|(&(a, _), _)| set_moving(a));
    for (&(a, b), _) in judged().filter(|&(_, &stays)| stays) {
        for (node, fates) in [a.run.first, b].into_iter().zip(fates.iter_mut()) {
            let mut around = node.parent();
            while fates[around.id()] == Fate::Lone {
                fates[around.id()] = Fate::Wrapper;
                around = around.parent();
            }
        }
    }
}

/// Where words have passed from one side of a child to the other, it is the child that moved.
fn find_moves_in_text<'d>(pairing: &Pairing<'d>, parents: Pair<'d>, fates: &mut [Vec<Fate>; 2]) {
    let mut gaps = Gaps::default();
    gaps.start(parents);
    let mut unequal: Option<([String; 2], Pair)> = None;
    while let Some([a, b]) = gaps.next(pairing, fates) {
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
