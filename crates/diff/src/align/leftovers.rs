//! Moves that are too small or too common to have been anchors: a deletion here, and its like inserted there.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::pairing::Pairing;
use super::{Fate, Side};
use crate::document::{Node, Step};
use crate::sequence::unique_pairs;
use crate::{hash, words};

/// How much of their content, by Dice's coefficient, a deleted and an inserted subtree share if they are one.
const LEAST_LIKENESS: f64 = 2.0 / 3.0;
/// One shared word is no evidence.
const FEWEST_SHARED: usize = 2;
/// A lighter subtree within a deleted or inserted one is not looked for elsewhere.
const LIGHTEST_PART: u32 = 2;
/// The steps that may be spent on comparing subtrees that are not identical.
const EFFORT: usize = 20_000_000;

/// Pairs deleted subtrees with inserted ones, and says whether it found any.
pub fn pair_moved(pairing: &mut Pairing, fates: &[Vec<Fate>; 2]) -> bool {
    let [mut deleted, mut inserted] = Side::BOTH.map(|side| {
        let is_outermost = |node: &Node| {
            let fates = &fates[side as usize];
            fates[node.id()] == Fate::Lone && fates[node.parent().id()] != Fate::Lone
        };
        Vec::from_iter(pairing.free(side).filter(is_outermost))
    });
    let count = deleted.len();
    let mut waiting: FxHashMap<u64, VecDeque<Node>> = FxHashMap::default();
    inserted.iter().for_each(|&b| waiting.entry(b.hash()).or_default().push_back(b));
    deleted.retain(|&a| {
        !waiting.get_mut(&a.hash()).and_then(VecDeque::pop_front).is_some_and(|b| pairing.pair([a, b]))
    });
    inserted.retain(|&b| pairing.is_free(Side::B, b));
    let mut has_paired = deleted.len() < count;
    for pair in alike(&deleted, &inserted) {
        has_paired |= pairing.pair(pair);
    }
    has_paired | pair_with_parts(pairing, fates)
}

/// Pairs a deleted or inserted subtree with its only double, if that is part of a larger one.
fn pair_with_parts(pairing: &mut Pairing, fates: &[Vec<Fate>; 2]) -> bool {
    let is_lone = |side: Side, node: Node| fates[side as usize][node.id()] == Fate::Lone;
    let keyed = Side::BOTH.map(|side| {
        let parts =
            pairing.free(side).filter(move |&node| is_lone(side, node) && node.weight() >= LIGHTEST_PART);
        parts.map(|node| (node.hash(), node))
    });
    let is_outermost = |side: Side, node: Node| !is_lone(side, node.parent());
    let pairs = Vec::from_iter(
        unique_pairs(keyed).filter(|&[a, b]| is_outermost(Side::A, a) || is_outermost(Side::B, b)),
    );
    pairs.into_iter().filter(|&pair| pairing.pair(pair)).count() > 0
}

/// An inserted subtree, with its [`contents`] once they are needed.
type Candidate<'d> = (Node<'d>, Option<Vec<u64>>);

/// The subtrees of one name that are much alike, the likest first.
fn alike<'d>(deleted: &[Node<'d>], inserted: &[Node<'d>]) -> Vec<[Node<'d>; 2]> {
    let mut namesakes: FxHashMap<u64, Vec<Candidate>> = FxHashMap::default();
    inserted.iter().for_each(|&b| namesakes.entry(b.name().key).or_default().push((b, None)));
    let mut found = Vec::new();
    let mut effort = 0;
    for &a in deleted {
        let Some(candidates) = namesakes.get_mut(&a.name().key).filter(|_| effort < EFFORT) else { continue };
        let own = contents(a);
        let mut best: Option<(f64, [Node; 2])> = None;
        for (b, other) in candidates {
            let other = other.get_or_insert_with(|| contents(*b));
            effort += 1 + own.len() + other.len();
            let shared = count_shared(&own, other);
            let likeness = 2.0 * shared as f64 / (own.len() + other.len()) as f64;
            if shared >= FEWEST_SHARED
                && likeness >= LEAST_LIKENESS
                && best.is_none_or(|(best, _)| likeness > best)
            {
                best = Some((likeness, [a, *b]));
            }
        }
        found.extend(best);
    }
    found.sort_by(|x, y| y.0.total_cmp(&x.0));
    found.into_iter().map(|(_, pair)| pair).collect()
}

/// The sorted hashes of the attributes, words and empty elements within `node`.
fn contents(node: Node) -> Vec<u64> {
    let mut found = Vec::new();
    for step in std::iter::once(Step::Open(node)).chain(node.content()) {
        match step {
            Step::Open(inner) if inner.weight() == 1 => found.push(inner.hash()),
            Step::Open(inner) => {
                found.extend(inner.attributes().map(|attribute| attribute.hash()));
                found.extend(words::words(inner.data()).map(hash::of_text));
            }
            Step::Text(_, span) => {
                found.extend(words::words(&node.document().text()[span]).map(hash::of_text))
            }
            Step::Close(_) => {}
        }
    }
    found.sort_unstable();
    found
}

fn count_shared(a: &[u64], b: &[u64]) -> usize {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        shared += usize::from(x == y);
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    shared
}
