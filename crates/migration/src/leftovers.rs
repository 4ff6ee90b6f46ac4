//! Pairing the nodes that a script leaves out, where their content shows that they belong together.

use rustc_hash::FxHashMap;

use crate::conversion::{Conversion, are_alike};
use crate::events::Event;
use crate::observe::Partners;

/// Among more pairs of empty elements in one place, equal values say little.
const MOST_RIVAL_PAIRS: usize = 16;

/// Pairs the nodes with like content that the script left out, most often because they moved.
pub(crate) fn pair_lookalikes(
    conversion: &Conversion,
    partners: &mut Partners,
) -> Vec<((usize, usize), Event)> {
    let [a, b] = conversion.trees;
    let [a_rank, b_rank] = partners.each_ref().map(|partners| paired_before(partners));
    let mut pairs = Vec::new();
    let mut pair_if_free = |(i, j): (usize, usize), event| {
        let is_free = partners[0][i].is_none() && partners[1][j].is_none();
        if is_free {
            (partners[0][i], partners[1][j]) = (Some(j), Some(i));
            pairs.push(((i, j), event));
        }
        is_free
    };
    for &(i, j) in &conversion.lookalikes {
        let (a_first, b_first) = (a.first_descendant(i), b.first_descendant(j));
        let is_in_place = a_rank[i] == b_rank[j] && a_rank[a_first] == b_rank[b_first];
        let keeps_shape = a.sizes()[a_first..i] == b.sizes()[b_first..j];
        if !is_in_place && !keeps_shape && a.label(i) != b.label(j) {
            continue;
        }
        let event = if is_in_place { Event::Stays } else { Event::Moves };
        // What a node holds goes along with it.
        if pair_if_free((i, j), event) && keeps_shape {
            (a_first..i).zip(b_first..j).for_each(|pair| _ = pair_if_free(pair, Event::Stays));
        }
    }
    for pair in renamed_empty_elements(conversion, [&a_rank, &b_rank]) {
        pair_if_free(pair, Event::Stays);
    }
    pairs
}

/// For each node, how many earlier ones have a partner.
pub(crate) fn paired_before(partners: &[Option<usize>]) -> Vec<u32> {
    let count = |so_far: &mut u32, partner: &Option<usize>| {
        Some(std::mem::replace(so_far, *so_far + u32::from(partner.is_some())))
    };
    partners.iter().scan(0, count).collect()
}

/// Empty elements with the same values that follow the same kept node, by their `ranks` among those.
///
/// An alignment by content leaves them unpaired if their name changes.
fn renamed_empty_elements(conversion: &Conversion, ranks: [&[u32]; 2]) -> Vec<(usize, usize)> {
    let mut gaps: FxHashMap<u32, [Vec<usize>; 2]> = FxHashMap::default();
    for (side, ranks) in ranks.iter().enumerate() {
        let is_empty = |&node: &usize| {
            conversion.element(side, node).is_some_and(|element| element.is_leaf() && !element.has_text())
        };
        (0..ranks.len())
            .filter(is_empty)
            .for_each(|node| gaps.entry(ranks[node]).or_default()[side].push(node));
    }
    let mut candidates = Vec::new();
    for [old, new] in gaps.values().filter(|[old, new]| old.len() * new.len() <= MOST_RIVAL_PAIRS) {
        candidates.extend(old.iter().flat_map(|&i| new.iter().map(move |&j| (i, j))));
    }
    candidates.retain(|&(i, j)| {
        conversion.element(0, i).zip(conversion.element(1, j)).is_some_and(|pair| are_alike(pair.into()))
    });
    candidates.sort_unstable();
    candidates
}
