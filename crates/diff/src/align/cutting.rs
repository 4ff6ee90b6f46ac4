//! Cutting two forests into pairs of pieces that the exact kernel can take.
//!
//! Any range of a preorder is a forest, so a cut may fall anywhere. An element that a cut runs through is
//! judged by its start.

use rustc_hash::FxHashMap;

use super::units::{Role, Unit};
use crate::sequence::{self, Ranges};

/// The stretches between the anchors that stand, in order, at the top of both forests. No best mapping
/// that keeps those anchors crosses these cuts.
pub fn at_anchors([a, b]: [&[Unit]; 2]) -> Vec<Ranges> {
    let is_anchor = |(_, unit): &(usize, &Unit)| unit.role == Role::Anchor;
    let b_anchors = Vec::from_iter(b.iter().enumerate().filter(is_anchor).map(|(at, _)| at));
    let mut ranks = None;
    let (mut places, mut items) = (Vec::new(), Vec::new());
    let mut expected = 0;
    for (at, unit) in a.iter().enumerate().filter(is_anchor) {
        // Nearly every anchor follows the same one on both sides.
        let rank = if b_anchors.get(expected).is_some_and(|&next| b[next].key == unit.key) {
            Some(expected)
        } else {
            let by_key =
                || FxHashMap::from_iter(b_anchors.iter().enumerate().map(|(rank, &at)| (b[at].key, rank)));
            ranks.get_or_insert_with(by_key).get(&unit.key).copied()
        };
        if let Some(rank) = rank {
            places.push([at, b_anchors[rank]]);
            items.push((rank, 1));
            expected = rank + 1;
        }
    }
    let in_order = places.into_iter().zip(sequence::heaviest_rising(&items, b_anchors.len()));
    let cuts = in_order.filter(|&([i, j], is_in_order)| is_in_order && a[i].depth == 0 && b[j].depth == 0);
    let anchors = Vec::from_iter(cuts.map(|([i, j], _)| [i..i + 1, j..j + 1]));
    let mut start = [0, 0];
    let mut stretches = Vec::new();
    for [i, j] in anchors.into_iter().chain([[a.len()..a.len(), b.len()..b.len()]]) {
        if start[0] < i.start || start[1] < j.start {
            stretches.push([start[0]..i.start, start[1]..j.start]);
        }
        start = [i.end, j.end];
    }
    stretches
}

/// Where a few anchors part a surplus of nodes on one side from a surplus on the other, it may be the
/// anchors that moved. This joins such `stretches`, and gives only the joined ones.
pub fn across_doubtful_anchors([a, b]: [&[Unit]; 2], stretches: &[Ranges]) -> Vec<Ranges> {
    struct Group {
        ranges: Ranges,
        /// How many more outermost free nodes the first side has.
        surplus: isize,
        is_joined: bool,
    }
    let count =
        |units: &[Unit]| units.iter().filter(|unit| unit.depth == 0 && unit.is_free_node()).count() as isize;
    let mut groups: Vec<Group> = Vec::new();
    for [i, j] in stretches.iter().cloned() {
        let mut group =
            Group { surplus: count(&a[i.clone()]) - count(&b[j.clone()]), ranges: [i, j], is_joined: false };
        let outweighs_anchors = |last: &Group, next: &Group| {
            let anchors = next.ranges[0].start - last.ranges[0].end;
            last.surplus * next.surplus < 0
                && last.surplus.unsigned_abs().min(next.surplus.unsigned_abs()) > anchors
        };
        while let Some(last) = groups.pop_if(|last| outweighs_anchors(last, &group)) {
            let ranges = [0, 1].map(|side| last.ranges[side].start..group.ranges[side].end);
            group = Group { ranges, surplus: last.surplus + group.surplus, is_joined: true };
        }
        if group.surplus != 0 || group.is_joined {
            groups.push(group);
        }
    }
    groups.into_iter().filter(|group| group.is_joined).map(|group| group.ranges).collect()
}

/// Pieces of about `window` units a side. Cuts fall where the two preorders agree, as near to the top of
/// the forests and as deep within a run of agreement as can be.
pub fn into_windows([a, b]: [&[Unit]; 2], window: usize) -> Vec<Ranges> {
    /// Agreement for this many units is no coincidence.
    const CONVINCING_RUN: usize = 6;

    let fits =
        |start: [usize; 2], end: [usize; 2]| (end[0] - start[0]) * (end[1] - start[1]) <= window * window;
    let end = [a.len(), b.len()];
    if fits([0, 0], end) {
        return vec![[0..a.len(), 0..b.len()]];
    }
    let differences = sequence::differences(a.iter().map(Unit::label), b.iter().map(Unit::label));
    let runs = sequence::common_runs(&differences, end);
    let cuts = Vec::from_iter(runs.into_iter().flat_map(|[i, j]| {
        let run = i.len().min(CONVINCING_RUN);
        i.zip(j).map(move |(i, j)| ([i, j], run))
    }));
    let mut pieces = Vec::new();
    let (mut start, mut ahead) = ([0, 0], &cuts[..]);
    while !fits(start, end) {
        ahead = &ahead[ahead.partition_point(|(cut, _)| cut[0] <= start[0])..];
        // Where nothing agrees within reach, the piece runs on to the next place that does.
        let reach = ahead.partition_point(|&(cut, _)| fits(start, cut)).max(1).min(ahead.len());
        let merit =
            |&&([i, j], run): &&([usize; 2], usize)| (run, std::cmp::Reverse(a[i].depth + b[j].depth));
        let Some(&(cut, _)) = ahead[reach / 4..reach].iter().max_by_key(merit) else { break };
        split_evenly(start, cut, window, &mut pieces);
        start = cut;
    }
    split_evenly(start, end, window, &mut pieces);
    pieces
}

/// Adds the piece from `start` to `end`, or equal parts of it if it is far too large.
fn split_evenly(start: [usize; 2], end: [usize; 2], window: usize, pieces: &mut Vec<Ranges>) {
    let lengths = [end[0] - start[0], end[1] - start[1]];
    let parts = (lengths[0] * lengths[1]).isqrt().div_ceil(4 * window).max(1);
    let edge = |side: usize, part: usize| start[side] + lengths[side] * part / parts;
    pieces.extend((0..parts).map(|part| [0, 1].map(|side| edge(side, part)..edge(side, part + 1))));
}
