//! What two sequences have in common.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

/// A range of the first sequence and one of the second.
pub type Ranges = [Range<usize>; 2];

/// The parts in which two sequences differ, in order, by Myers's algorithm.
pub fn differences<T: Hash + Eq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> Vec<Ranges> {
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(a.size_hint().0) };
    input.update_before(a);
    input.update_after(b);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widened = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [widened(hunk.before), widened(hunk.after)]).collect()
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
