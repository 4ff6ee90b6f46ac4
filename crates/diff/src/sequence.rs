//! What two sequences have in common.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::hash;

/// A range of the first sequence and one of the second.
pub type Ranges = [Range<usize>; 2];

/// The most items a side that Myers's algorithm is given, since its time can grow with their square.
const WINDOW: usize = 1024;

/// The parts in which two sequences differ, in order. Long ones are cut at phrases that each has once, and
/// what lies between is compared through a sliding window.
pub fn differences<T: Hash + Eq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> Vec<Ranges> {
    let sequences = [Vec::from_iter(a), Vec::from_iter(b)];
    let sequences @ [a, b] = [&sequences[0][..], &sequences[1][..]];
    let cuts = if a.len().max(b.len()) > WINDOW { landmarks(sequences) } else { Vec::new() };
    let (mut found, mut start) = (Vec::new(), [0, 0]);
    for end in cuts.into_iter().chain([[a.len(), b.len()]]) {
        slide(sequences, [start[0]..end[0], start[1]..end[1]], &mut found);
        start = end;
    }
    found.dedup_by(|next, last| {
        let touches = last[0].end == next[0].start;
        if touches {
            (last[0].end, last[1].end) = (next[0].end, next[1].end);
        }
        touches
    });
    found
}

/// Places, in order on both sides, where a phrase starts that each sequence has once.
fn landmarks<T: Hash>(sequences: [&[T]; 2]) -> Vec<[usize; 2]> {
    const PHRASE: usize = 4;
    /// One phrase in so many is looked at. Its hash decides, so both sides choose alike.
    const SAMPLING: u64 = 16;

    let phrases = sequences.map(|items| {
        let hash = |phrase: &[T]| phrase.iter().map(|item| FxBuildHasher.hash_one(item)).fold(1, hash::then);
        items.windows(PHRASE).map(hash).zip(0..).filter(|(hash, _)| hash % SAMPLING == 0)
    });
    let places: Vec<[usize; 2]> = unique_pairs(phrases).collect();
    let is_in_order =
        heaviest_rising(&Vec::from_iter(places.iter().map(|place| (place[1], 1))), sequences[1].len());
    let mut cuts = Vec::from_iter(
        places.into_iter().zip(is_in_order).filter_map(|(place, is_in)| is_in.then_some(place)),
    );
    cuts.dedup_by(|next, last| next[0] - last[0] < WINDOW / 4 && next[1] - last[1] < WINDOW / 4);
    cuts
}

/// Adds the differences within these ranges to `found`.
fn slide<T: Hash + Eq>([a, b]: [&[T]; 2], [mut i, mut j]: Ranges, found: &mut Vec<Ranges>) {
    let count_equal = |pairs: &mut dyn Iterator<Item = (&T, &T)>| pairs.take_while(|(x, y)| x == y).count();
    loop {
        let equal = count_equal(&mut a[i.clone()].iter().zip(&b[j.clone()]));
        (i.start, j.start) = (i.start + equal, j.start + equal);
        let equal = count_equal(&mut a[i.clone()].iter().rev().zip(b[j.clone()].iter().rev()));
        (i.end, j.end) = (i.end - equal, j.end - equal);
        if i.is_empty() || j.is_empty() {
            return found.extend(Some([i, j]).filter(|[i, j]| i.len() + j.len() > 0));
        }
        let seen = [i.len(), j.len()].map(|len| len.min(WINDOW));
        let mut nearby = by_myers(&a[i.start..][..seen[0]], &b[j.start..][..seen[1]]);
        if seen != [i.len(), j.len()] {
            // The far half of a window is compared without knowing what follows it.
            let near_half = nearby.iter().skip(1).take_while(|[x, y]| x.end + y.end <= WINDOW).count();
            nearby.truncate(1 + near_half);
        }
        let shifted =
            |[x, y]: Ranges| [i.start + x.start..i.start + x.end, j.start + y.start..j.start + y.end];
        found.extend(nearby.into_iter().map(shifted));
        let Some([x, y]) = found.last() else { return };
        (i.start, j.start) = (x.end, y.end);
    }
}

fn by_myers<T: Hash + Eq>(a: &[T], b: &[T]) -> Vec<Ranges> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(a.len()) };
    input.update_before(a.iter());
    input.update_after(b.iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widened = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [widened(hunk.before), widened(hunk.after)]).collect()
}

/// The items whose key each side has exactly once, in the order of the first side.
pub fn unique_pairs<K: Hash + Eq, T: Copy>(
    [a, b]: [impl Iterator<Item = (K, T)>; 2],
) -> impl Iterator<Item = [T; 2]> {
    #[derive(Clone, Copy)]
    enum Found<T> {
        Alone(T),
        Pair([T; 2]),
        Repeated,
    }
    let mut places = FxHashMap::default();
    let mut found = Vec::new();
    for (key, item) in a {
        let place = *places.entry(key).or_insert(found.len());
        match found.get_mut(place) {
            Some(earlier) => *earlier = Found::Repeated,
            None => found.push(Found::Alone(item)),
        }
    }
    for (key, item) in b {
        if let Some(&place) = places.get(&key) {
            found[place] = if let Found::Alone(first) = found[place] {
                Found::Pair([first, item])
            } else {
                Found::Repeated
            };
        }
    }
    found.into_iter().filter_map(|found| if let Found::Pair(pair) = found { Some(pair) } else { None })
}

/// The runs that lie around the `differences` of two sequences with these lengths. None is empty.
pub fn common_runs(differences: &[Ranges], [a_len, b_len]: [usize; 2]) -> Vec<Ranges> {
    let mut runs = Vec::new();
    let mut start = [0, 0];
    for [a, b] in differences.iter().chain([&[a_len..a_len, b_len..b_len]]) {
        if start[0] < a.start {
            runs.push([start[0]..a.start, start[1]..b.start]);
        }
        start = [a.end, b.end];
    }
    runs
}

/// Which items to choose so that their ranks rise and their weights add up to the most.
/// Each item is a rank of its own below `rank_count`, and a weight.
pub fn heaviest_rising(items: &[(usize, u64)], rank_count: usize) -> Vec<bool> {
    if items.is_sorted_by_key(|&(rank, _)| rank) {
        return vec![true; items.len()];
    }
    // A Fenwick tree over ranks, of the heaviest chain that ends there: its weight and its last item.
    let mut chains: Vec<(u64, Option<usize>)> = vec![(0, None); rank_count + 1];
    let heaviest_below = |chains: &[(u64, Option<usize>)], rank: usize| {
        let cells = std::iter::successors(Some(rank), |&cell| (cell > 0).then(|| cell & (cell - 1)));
        cells.map(|cell| chains[cell]).max().unwrap_or_default()
    };
    let mut previous = Vec::with_capacity(items.len());
    for (item, &(rank, weight)) in items.iter().enumerate() {
        let (earlier_weight, earlier) = heaviest_below(&chains, rank);
        previous.push(earlier);
        let mut cell = rank + 1;
        while cell <= rank_count {
            chains[cell] = chains[cell].max((earlier_weight + weight, Some(item)));
            cell += cell & cell.wrapping_neg();
        }
    }
    let mut is_chosen = vec![false; items.len()];
    let (_, last) = heaviest_below(&chains, rank_count);
    std::iter::successors(last, |&item| previous[item]).for_each(|item| is_chosen[item] = true);
    is_chosen
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(300))]

        #[test]
        fn what_lies_between_the_differences_is_equal_and_a_few_edits_stay_few(
            seed in any::<u64>(),
            alphabet in prop::sample::select(&[2, 50, 1_000_000_u64][..]),
            edits in prop::collection::vec((0..3 * WINDOW, 0..20_usize, 0..20_usize), 0..6),
        ) {
            let mut items = (0..).map(|at| hash::then(seed, at) % alphabet);
            let a = Vec::from_iter(items.by_ref().take(4 * WINDOW));
            let mut b = a.clone();
            for &(at, removed, added) in &edits {
                b.splice(at..at + removed, items.by_ref().take(added));
            }
            let found = differences(a.iter(), b.iter());
            let runs = common_runs(&found, [a.len(), b.len()]);
            prop_assert!(runs.into_iter().all(|[i, j]| a[i] == b[j]));
            let size: usize = found.iter().map(|[i, j]| i.len() + j.len()).sum();
            let planted: usize = edits.iter().map(|(_, removed, added)| removed + added).sum();
            prop_assert!(size <= 2 * planted, "{} for {}", size, planted);
        }

        #[test]
        fn no_rising_choice_is_heavier(
            ranks in Just(Vec::from_iter(0..9_usize)).prop_shuffle(),
            weights in prop::collection::vec(1..6_u64, 0..9),
        ) {
            let items = Vec::from_iter(ranks.into_iter().zip(weights));
            let weight_if_rising = |is_chosen: &dyn Fn(usize) -> bool| {
                let chosen = Vec::from_iter((0..items.len()).filter(|&at| is_chosen(at)).map(|at| items[at]));
                chosen.is_sorted().then(|| chosen.iter().map(|item| item.1).sum::<u64>())
            };
            let best = (0..1 << items.len()).filter_map(|set| weight_if_rising(&|at| set >> at & 1 == 1)).max();
            let found = heaviest_rising(&items, 9);
            prop_assert_eq!(weight_if_rising(&|at| found[at]), best);
        }
    }
}
