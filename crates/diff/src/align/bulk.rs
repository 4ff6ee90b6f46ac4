//! A first pass over very large documents, so that the later ones see only what lies near a change.

use super::Side;
use super::pairing::{Pair, Pairing};
use crate::document::Node;
use crate::sequence::{self, Ranges};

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
        let differences = differences(&children);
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

/// Where two lists of nodes differ. Long lists that are mostly the same are compared in one pass: after each
/// mismatch, only as much is given to the general algorithm as it takes to fall into step again.
fn differences([a, b]: &[Vec<Node>; 2]) -> Vec<Ranges> {
    const FIRST_LOOK: usize = 256;
    /// This many equal nodes in a row show that the lists are in step.
    const IN_STEP: usize = 32;

    let mut found = Vec::new();
    let (mut at, mut look) = ([0, 0], FIRST_LOOK);
    loop {
        let equal = a[at[0]..].iter().zip(&b[at[1]..]).take_while(|(a, b)| a.hash() == b.hash()).count();
        at = at.map(|at| at + equal);
        let rests = [&a[at[0]..], &b[at[1]..]];
        let seen = rests.map(|rest| &rest[..rest.len().min(look)]);
        let [a_hashes, b_hashes] = seen.map(|seen| seen.iter().map(|node| node.hash()));
        let nearby = sequence::differences(a_hashes, b_hashes);
        let shifted =
            |ranges: &Ranges| [0, 1].map(|side| at[side] + ranges[side].start..at[side] + ranges[side].end);
        if rests.iter().all(|rest| rest.len() <= look) {
            found.extend(nearby.iter().map(shifted));
            return found;
        }
        let runs = sequence::common_runs(&nearby, seen.map(<[Node]>::len));
        match runs.iter().find(|[run, _]| run.len() >= IN_STEP) {
            Some(run) => {
                let is_earlier = |ranges: &&Ranges| ranges[0].end <= run[0].start;
                found.extend(nearby.iter().take_while(is_earlier).map(shifted));
                (at, look) = (shifted(run).map(|run| run.end), FIRST_LOOK);
            }
            None => look *= 4,
        }
    }
}
