//! Tables cut down to a band, under any costs: for close trees, and for tracing scripts.
//!
//! A script with few deletions and insertions maps only nodes whose postorder numbers are close
//! (Touzet). Cells outside the band are taken to gain no more than those inside, so every value
//! is the gain of some mapping, and the best one's if that stays in the band.

mod trace;

use std::ops::Range;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use smallvec::SmallVec;

use super::forest::{Forest, LabelId};
use super::gains::Gains;
use super::index::path_tops;

pub(super) use trace::{trace, trace_bytes};

/// The cells `(i, j)` with `j` in `i + start..i + start + width`, counting nodes from each tree's first.
#[derive(Clone, Copy, Debug)]
struct Band {
    start: isize,
    width: usize,
}

impl Band {
    /// Where scripts between two forests stay if they have at most `gaps` deletions and insertions.
    fn around(forests: &[Range<usize>; 2], gaps: usize) -> Self {
        let [first, last] = [(forests[0].start, forests[1].start), (forests[0].end, forests[1].end)]
            .map(|(i, j)| j as isize - i as isize);
        let spare = gaps.saturating_sub(first.abs_diff(last)) / 2;
        Self { start: first.min(last) - spare as isize, width: first.abs_diff(last) + 2 * spare + 1 }
    }

    /// Those of `columns` that lie in the band in row `i`.
    fn row(self, i: usize, columns: &Range<usize>) -> Range<usize> {
        let start = i as isize + self.start;
        let clamp = |j: isize| j.clamp(columns.start as isize, columns.end as isize) as usize;
        clamp(start)..clamp(start + self.width as isize)
    }

    fn offset(self, i: usize, j: usize) -> Option<usize> {
        usize::try_from(j as isize - i as isize - self.start).ok().filter(|&offset| offset < self.width)
    }
}

/// How the best gain of a cell comes about. Of equally good ways, the earlier reads better.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Keep,
    DeleteSubtree,
    InsertSubtree,
    Delete,
    Insert,
    Relabel,
}

/// What a table needs to know of other tables, and what it has to tell.
trait Surroundings {
    /// What the descendants of two inner nodes gain.
    fn below(&self, i: usize, j: usize) -> u64;
    /// The same, found for two nodes that both start where the table does.
    fn found_below(&mut self, _i: usize, _j: usize, _gain: u64) {}
    fn chose(&mut self, _choice: impl FnOnce() -> Choice) {}
}

/// The gains of the pairs of labels met lately, which is quicker than the cost table.
struct RecentGains<'a> {
    gains: &'a Gains,
    slots: [((LabelId, LabelId), u64); 256],
}

impl RecentGains<'_> {
    fn of(&mut self, from: LabelId, to: LabelId) -> u64 {
        let (labels, gain) = &mut self.slots[from.wrapping_mul(29).wrapping_add(to) as usize % 256];
        if *labels != (from, to) {
            (*labels, *gain) = ((from, to), self.gains.of(from, to));
        }
        *gain
    }
}

/// Fills one table at a time.
struct Filler<'a> {
    trees: [&'a Forest; 2],
    tops: Vec<u32>,
    gains: RecentGains<'a>,
    /// The row in hand. Cell `c` is for the forest that ends just before node `c`.
    row: Vec<u64>,
    /// For each subtree that has begun, the band of the row before it: its first cell and its place in `far`.
    begun: Vec<(usize, usize)>,
    far: Vec<u64>,
    cells: u64,
    cancellation: &'a Cancellation,
}

impl<'a> Filler<'a> {
    fn new(trees: [&'a Forest; 2], gains: &'a Gains, cancellation: &'a Cancellation) -> Self {
        let (tops, row) = (path_tops(&trees[0].sizes), vec![0; trees[1].len() + 1]);
        let gains = RecentGains { gains, slots: [((LabelId::MAX, 0), 0); 256] };
        Self { trees, tops, gains, row, begun: Vec::new(), far: Vec::new(), cells: 0, cancellation }
    }

    /// Fills the table of two forests, and gives the gain of the last cell in the band.
    ///
    /// It has a row for each of `nodes`, which may leave out all the descendants of some.
    fn fill(
        &mut self,
        [rows, columns]: [Range<usize>; 2],
        nodes: impl Iterator<Item = usize>,
        band: Band,
        around: &mut impl Surroundings,
    ) -> Result<u64> {
        self.begun.clear();
        self.far.clear();
        let (mut filled, mut next) = (columns.start, rows.start);
        self.row[filled] = 0;
        for i in nodes {
            self.cancellation.check()?;
            let (first, cells) = (self.trees[0].first(i), band.row(i, &columns));
            if first == next {
                let before = band.row(first, &columns);
                self.widen_row(&mut filled, &before);
                self.begun.push((before.start, self.far.len()));
                self.far.extend(&self.row[before.start..=before.end]);
            }
            if cells.start == columns.end {
                break;
            }
            self.widen_row(&mut filled, &cells);
            self.fill_row(i, cells, [rows.start, columns.start], around);
            if self.tops[first] as usize == i {
                self.far.truncate(self.begun.pop().map_or(0, |(_, place)| place));
            }
            next = i + 1;
        }
        Ok(self.row[filled])
    }

    /// Gives those of `cells` that lie past the last `filled` one its gain.
    fn widen_row(&mut self, filled: &mut usize, cells: &Range<usize>) {
        if *filled < cells.end {
            let gain = self.row[*filled];
            self.row[cells.start.max(*filled + 1)..=cells.end].fill(gain);
            *filled = cells.end;
        }
    }

    fn fill_row(
        &mut self,
        i: usize,
        cells: Range<usize>,
        starts: [usize; 2],
        around: &mut impl Surroundings,
    ) {
        let [a, b] = self.trees;
        let (far_start, place) = self.begun[self.begun.len() - 1];
        let far = &self.far[place..];
        let (label, is_inner, is_on_path) = (a.labels[i], a.size(i) > 1, a.first(i) == starts[0]);
        let (mut left, mut diagonal) = (self.row[cells.start], self.row[cells.start]);
        self.cells += cells.len() as u64 + 4;
        let nodes = b.labels[cells.clone()].iter().zip(&b.sizes[cells.clone()]).zip(cells.clone());
        for ((&other, &size), j) in nodes {
            let first = j + 1 - size as usize;
            let below = if !is_inner || size == 1 {
                0
            } else if is_on_path && first == starts[1] {
                around.found_below(i, j, diagonal);
                diagonal
            } else {
                around.below(i, j)
            };
            let before = far.get(first.wrapping_sub(far_start)).copied().unwrap_or(0);
            let mapping = before + below + self.gains.of(label, other);
            let above = self.row[j + 1];
            let best = left.max(above).max(mapping);
            around.chose(|| match best {
                _ if best == mapping && label == other => Choice::Keep,
                _ if far.get(j + 1 - far_start) == Some(&best) => Choice::DeleteSubtree,
                _ if first >= cells.start && self.row[first] == best => Choice::InsertSubtree,
                _ if best == above => Choice::Delete,
                _ if best == left => Choice::Insert,
                _ => Choice::Relabel,
            });
            (self.row[j + 1], left, diagonal) = (best, best, above);
        }
    }
}

/// Makes `nodes` those from `top` down that `gaps` deletions can bring next to its leftmost path, in postorder.
///
/// A deeper node is mapped only along with one of these, which has a table of its own. So the tables of a
/// deep tree do not each have a row for all that lies below them (Touzet).
fn exposed_nodes(tree: &Forest, top: usize, gaps: usize, nodes: &mut Vec<usize>) {
    nodes.clear();
    let (start, mut end) = (tree.first(top), top + 1);
    // The first leaves of the ancestors that are off the path.
    let mut ancestors: SmallVec<[usize; 32]> = SmallVec::new();
    while end > start {
        let (node, first) = (end - 1, tree.first(end - 1));
        while ancestors.last().is_some_and(|&ancestor_first| ancestor_first > node) {
            ancestors.pop();
        }
        nodes.push(node);
        end = node;
        if first != start && first != node {
            if ancestors.len() < gaps { ancestors.push(first) } else { end = first }
        }
    }
    nodes.reverse();
}

/// What the descendants of each pair of inner nodes in a band gain.
pub(super) struct Banded {
    band: Band,
    /// Each node's number among the inner nodes of the first tree.
    ranks: Vec<u32>,
    gains: Vec<u64>,
}

impl Surroundings for Banded {
    fn below(&self, i: usize, j: usize) -> u64 {
        self.slot(i, j).map_or(0, |slot| self.gains[slot])
    }

    fn found_below(&mut self, i: usize, j: usize, gain: u64) {
        self.slot(i, j).into_iter().for_each(|slot| self.gains[slot] = gain);
    }
}

impl Banded {
    pub fn bytes([a, _]: [&Forest; 2], gaps: usize) -> u64 {
        (a.sizes.iter().filter(|&&size| size > 1).count() * size_of::<u64>()) as u64 * (gaps as u64 + 1)
    }

    /// The best gain with at most `gaps` deletions and insertions, or more, unless that takes
    /// over `allowed` cells.
    pub fn solve(
        trees: [&Forest; 2],
        gains: &Gains,
        gaps: usize,
        allowed: u64,
        cancellation: &Cancellation,
    ) -> Result<Option<(u64, Self)>> {
        let [a, b] = trees;
        let band = Band::around(&trees.map(|tree| 0..tree.len()), gaps);
        let count_inner =
            |count: &mut u32, &size: &u32| Some(std::mem::replace(count, *count + u32::from(size > 1)));
        let ranks: Vec<u32> = a.sizes.iter().scan(0, count_inner).collect();
        let mut banded = Self { band, gains: vec![0; (ranks[a.len() - 1] as usize + 1) * band.width], ranks };
        let (mut filler, tops) = (Filler::new(trees, gains, cancellation), path_tops(&b.sizes));
        let mut nodes = Vec::new();
        // A table needs those that start later in both trees, or later in one and alike in the other.
        for i in (0..a.len()).rev() {
            let top = filler.tops[i] as usize;
            let firsts = if top > i { band.row(i, &(0..b.len())) } else { 0..0 };
            if !firsts.is_empty() {
                exposed_nodes(a, top, gaps, &mut nodes);
            }
            for j in firsts.rev().filter(|&j| tops[j] as usize > j && (i, j) != (0, 0)) {
                filler.fill(
                    [i..top + 1, j..tops[j] as usize + 1],
                    nodes.iter().copied(),
                    band,
                    &mut banded,
                )?;
            }
            if filler.cells > allowed {
                return Ok(None);
            }
        }
        let gain = filler.fill(trees.map(|tree| 0..tree.len()), 0..a.len(), band, &mut banded)?;
        Ok(Some((gain, banded)))
    }

    pub fn gain_below(&self, i: usize, j: usize) -> u64 {
        self.below(i, j)
    }

    fn slot(&self, i: usize, j: usize) -> Option<usize> {
        Some(self.ranks[i] as usize * self.band.width + self.band.offset(i, j)?)
    }
}
