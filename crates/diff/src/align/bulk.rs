//! A first pass over very large documents, so that the later ones see only what lies near a change.

use super::Side;
use super::pairing::{Pair, Pairing};
use crate::document::Node;
use crate::sequence;

/// A shorter run of identical children, by weight, may be a coincidence.
const LIGHTEST_RUN: u32 = 64;

/// Pairs runs of identical children, in elements of at least `size` nodes that stand in the same place.
/// Those elements are only searched: whether they are a pair is for later steps to say.
pub fn pair_runs<'d>(pairing: &mut Pairing<'d>, size: usize) {
    let is_large = |node: &Node| node.subtree().len() >= size;
    let mut searched: Vec<Pair<'d>> = vec![pairing.documents.map(|document| document.top())];
    while let Some(parents) = searched.pop() {
        let is_settled = pairing.is_whole(Side::A, parents[0]);
        if is_settled || !parents.iter().all(|parent| is_large(parent) && !parent.has_text()) {
            continue;
        }
        let children = parents.map(|parent| Vec::from_iter(parent.children()));
        let [a_hashes, b_hashes] =
            children.each_ref().map(|children| children.iter().map(|node| node.hash()));
        let differences = sequence::differences(a_hashes, b_hashes);
        let runs = sequence::common_runs(&differences, [children[0].len(), children[1].len()]);
        let common: usize = runs.iter().map(|[a, _]| a.len()).sum();
        if 2 * common >= children[0].len().min(children[1].len()) {
            for [a, b] in runs {
                let (a, b) = (&children[0][a], &children[1][b]);
                let weight = a.iter().map(|node| node.weight()).fold(0, u32::saturating_add);
                if weight >= LIGHTEST_RUN {
                    pairing.pair_siblings(a, b, weight);
                }
            }
        }
        for ranges in differences {
            let [a, b] =
                [0, 1].map(|side| children[side][ranges[side].clone()].iter().copied().filter(is_large));
            if a.clone().count() == b.clone().count() {
                searched.extend(a.zip(b).map(Pair::from));
            }
        }
    }
}
