//! Unit-cost distance in time that depends on the edits rather than on the trees.
//!
//! Let `D(x, y)` be the distance between the first `x` nodes of one forest and the first `y` of
//! another, in postorder. Under unit costs `D` never falls along a diagonal `x - y`, so it is
//! enough to know how far each cost reaches on each diagonal, and equal subtrees are passed for
//! free. That is Ukkonen's method for strings, taken in Wu, Manber and Myers's order, in which a
//! difference in size costs no search. Mapping two unequal subtrees to each other opens a table
//! of their own, which is worked only as far as the question at hand needs. All the
//! levels of a [`Spine`] share one table, and are passed in one step.

use std::ops::Range;

use dtdsim_core::progress::Cancellation;
use rustc_hash::FxHashMap;

use super::forest::Forest;
use super::script::Mapping;
use super::spine::{self, Spine};

/// The reach of a cost that gets nowhere on a diagonal.
const NOWHERE: i32 = i32::MIN / 2;

/// The reaches for one pair of forests.
struct Table {
    starts: [usize; 2],
    lens: [i32; 2],
    /// Level by level. A cell's level is the cost of reaching it and then the last diagonal, less
    /// the difference in size.
    reaches: Vec<i32>,
    /// The levels that are complete, and the diagonals that are complete in the next.
    levels: i32,
    visited: i32,
    distance: Option<i32>,
}

impl Table {
    fn new(forests: [Range<usize>; 2]) -> Self {
        let (starts, lens) =
            (forests.each_ref().map(|nodes| nodes.start), forests.map(|nodes| nodes.len() as i32));
        Self { starts, lens, reaches: Vec::new(), levels: 0, visited: 0, distance: None }
    }

    fn last_diagonal(&self) -> i32 {
        self.lens[0] - self.lens[1]
    }

    /// The distance is at least this.
    fn least(&self) -> i32 {
        self.distance.unwrap_or(self.last_diagonal().abs() + self.levels)
    }

    fn diagonals(&self, level: i32) -> Range<i32> {
        self.last_diagonal().min(0) - level / 2..self.last_diagonal().max(0) + level / 2 + 1
    }

    fn slot(&self, level: i32, diagonal: i32) -> usize {
        let (gap, below) =
            (self.last_diagonal().unsigned_abs() as usize, (level - 1).unsigned_abs() as usize);
        level as usize * (gap + 1) + below * below / 4 * 2 + (diagonal - self.diagonals(level).start) as usize
    }

    /// The largest `x` on `diagonal` that costs `cost` or less.
    fn reach(&self, cost: i32, diagonal: i32) -> i32 {
        let level = cost + (diagonal - self.last_diagonal()).abs() - self.last_diagonal().abs();
        if cost < diagonal.abs() { NOWHERE } else { self.reaches[self.slot(level, diagonal)] }
    }

    /// `D(x, y)`, if it is `most` or less.
    fn cost(&self, [x, y]: [i32; 2], most: i32) -> Option<i32> {
        if self.reach(most, x - y) < x {
            return None;
        }
        let (mut too_little, mut enough) = ((x - y).abs() - 1, most);
        // The answer is usually close to `most`, so gallop down before bisecting.
        let mut stride = 1;
        while enough - too_little > 1 {
            let tried = (enough - stride).max(too_little.midpoint(enough)).max(too_little + 1);
            if self.reach(tried, x - y) >= x {
                enough = tried
            } else {
                too_little = tried
            }
            stride = stride.saturating_mul(2);
        }
        Some(enough)
    }

    /// The next diagonal of the level in hand: from either edge inwards, the last diagonal last.
    fn next_diagonal(&self) -> Option<i32> {
        let diagonals = self.diagonals(self.levels);
        let below = self.last_diagonal() - diagonals.start;
        let diagonal = if self.visited < below {
            diagonals.start + self.visited
        } else {
            diagonals.end - 1 - (self.visited - below)
        };
        ((self.visited as usize) < diagonals.len()).then_some(diagonal)
    }

    /// How far `cost` gets on `diagonal` if its last edit is a deletion or an insertion, or none.
    fn reach_by_gap(&self, cost: i32, diagonal: i32) -> i32 {
        if !(-self.lens[1]..=self.lens[0]).contains(&diagonal) {
            return NOWHERE;
        }
        let reach = |diagonal| self.reach(cost - 1, diagonal);
        let furthest =
            (reach(diagonal - 1) + 1).max(reach(diagonal)).max(reach(diagonal + 1)).max(diagonal).max(0);
        furthest.min(self.lens[0]).min(self.lens[1] + diagonal)
    }

    /// The nodes at which cell `(x, y)` ends.
    fn nodes(&self, cell: [i32; 2]) -> [usize; 2] {
        [self.starts[0] + cell[0] as usize - 1, self.starts[1] + cell[1] as usize - 1]
    }
}

/// Whether a cell can be reached by mapping its last nodes to each other.
enum Reached {
    Yes,
    /// Yes, by the distance in this table.
    Through(usize),
    No,
    /// This table has to be worked further first.
    Ask(usize),
}

/// How a search ended.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Found {
    Distance(u64),
    /// The distance is over the limit.
    Beyond,
    /// The trees differ too much for this method to pay.
    GaveUp,
}

pub(super) struct Diagonals<'a> {
    trees: [&'a Forest; 2],
    /// The first is for the whole trees, and the others for the descendants of two nodes.
    tables: Vec<Table>,
    /// For each table but the first, the pairs of nodes that it serves.
    spines: Vec<Spine>,
    table_of: FxHashMap<[u32; 2], u32>,
    /// The unequal nodes found last, which save a search in each of their ancestors.
    mismatch: [usize; 2],
    /// The work so far. A step takes some nanoseconds and at most [`Self::STEP_BYTES`].
    steps: u64,
}

impl<'a> Diagonals<'a> {
    pub const STEP_BYTES: u64 = 16;
    const STEPS_PER_TABLE: u64 = 14;
    const STEPS_PER_SPINE_LEVEL: u64 = 3;
    const COMPARISONS_PER_STEP: u64 = 24;

    pub fn new(trees: [&'a Forest; 2]) -> Self {
        let tables = vec![Table::new(trees.map(|tree| 0..tree.len()))];
        let (spines, table_of) = Default::default();
        Self { trees, tables, spines, table_of, mismatch: [usize::MAX; 2], steps: 0 }
    }

    /// Looks for a distance of `limit` or less, in about `allowed` steps. It gives up if cancelled.
    pub fn search(&mut self, limit: u64, allowed: u64, cancellation: &Cancellation) -> Found {
        loop {
            let whole = &self.tables[0];
            if whole.least() as u64 > limit {
                return Found::Beyond;
            }
            if let Some(distance) = whole.distance {
                return Found::Distance(distance as u64);
            }
            let must_stop = |steps| steps > allowed || cancellation.is_cancelled();
            if self.is_hopeless(limit, allowed) || !self.raise(0, must_stop) {
                return Found::GaveUp;
            }
        }
    }

    /// Whether, at the rate so far, the search would take far more than `allowed` steps.
    fn is_hopeless(&self, limit: u64, allowed: u64) -> bool {
        let whole = &self.tables[0];
        if self.steps < allowed / 32 || whole.levels < 2 {
            return false;
        }
        let newest = &whole.reaches[whole.slot(whole.levels - 1, whole.diagonals(whole.levels - 1).start)..];
        let furthest = newest.iter().copied().max().unwrap_or(0).max(1);
        let to_limit = (limit - whole.last_diagonal().unsigned_abs() as u64) as f64 / f64::from(whole.levels);
        let growth = (f64::from(whole.lens[0]) / f64::from(furthest)).min(to_limit);
        // Cells grow as the square of the levels, and the inner tables make it nearer the cube.
        self.steps as f64 * growth.powi(3) > 2.0 * allowed as f64
    }

    /// Completes one more level of a table, unless it `must_stop` at some number of steps.
    fn raise(&mut self, table: usize, must_stop: impl Fn(u64) -> bool) -> bool {
        let mut waiting = vec![table];
        while let Some(&table) = waiting.last() {
            if must_stop(self.steps) {
                return false;
            }
            match self.work_on(table) {
                Some(inner) => waiting.push(inner),
                None => drop(waiting.pop()),
            }
        }
        true
    }

    /// Goes on with a table's next level, until that is complete or needs another table.
    fn work_on(&mut self, id: usize) -> Option<usize> {
        let table = &mut self.tables[id];
        let level = table.levels;
        table.reaches.resize(table.slot(level, table.diagonals(level).end), NOWHERE);
        while let Some(diagonal) = self.tables[id].next_diagonal() {
            let table = &self.tables[id];
            let cost = table.least() - (diagonal - table.last_diagonal()).abs();
            let slot = table.slot(level, diagonal);
            let start = table.reaches[slot].max(table.reach_by_gap(cost, diagonal));
            let (reach, wanted) =
                if start < 0 { (NOWHERE, None) } else { self.extend(id, cost, [start, start - diagonal]) };
            self.steps += 1;
            self.tables[id].reaches[slot] = reach;
            if wanted.is_some() {
                return wanted;
            }
            self.tables[id].visited += 1;
        }
        let table = &mut self.tables[id];
        let is_through = table.reach(table.least(), table.last_diagonal()) == table.lens[0];
        table.distance = is_through.then_some(table.least());
        (table.levels, table.visited) = (level + 1, 0);
        None
    }

    /// Moves down the diagonal from cell `from` as far as `cost` allows, or until another table is needed.
    fn extend(&mut self, id: usize, cost: i32, from: [i32; 2]) -> (i32, Option<usize>) {
        let [mut x, mut y] = from;
        loop {
            let table = &self.tables[id];
            let room = (table.lens[0] - x).min(table.lens[1] - y);
            let free = self.equal_subtrees(table.nodes([x + 1, y + 1]), room as usize);

            (x, y) = (x + free as i32, y + free as i32);
            if free as i32 == room {
                return (x, None);
            }
            self.steps += 1;
            match self.can_map(id, cost, [x + 1, y + 1]) {
                Reached::Yes => (x, y) = (x + 1, y + 1),
                Reached::Through(inner) => {
                    // What lies before a higher pair is on the same diagonal, so it costs no more.
                    // The highest pair itself may need a relabelling, so the step ends just below it.
                    let table = &self.tables[id];
                    let ends = table.nodes(table.lens).map(|last| last + 1);
                    let [here, _] = table.nodes([x + 1, y + 1]);
                    let top = self.spines[inner - 1].highest_before(ends).map_or(here, |[top, _]| top);
                    let passed = (top - here).max(1) as i32;
                    (x, y) = (x + passed, y + passed);
                }
                Reached::No => return (x, None),
                Reached::Ask(inner) => return (x, Some(inner)),
            }
        }
    }

    /// How many of the `room` nodes from `from` on have equal subtrees.
    fn equal_subtrees(&mut self, [i, j]: [usize; 2], room: usize) -> usize {
        let [a, b] = self.trees;
        let agree = |i: usize, j: usize| a.labels[i] == b.labels[j] && a.sizes[i] == b.sizes[j];
        let (mut ahead, mut behind) = (0, 0);
        'ahead: while ahead < room && agree(i + ahead, j + ahead) {
            let (first, [x, y]) = (a.first(i + ahead), self.mismatch);
            if (first..i).contains(&x) && x + j == y + i {
                break;
            }
            while i - behind > first {
                behind += 1;
                if !agree(i - behind, j - behind) {
                    self.mismatch = [i - behind, j - behind];
                    break 'ahead;
                }
            }
            ahead += 1;
        }
        self.steps += (ahead + behind) as u64 / Self::COMPARISONS_PER_STEP;
        ahead
    }

    /// Whether `cost` reaches `cell`, whose subtrees differ, by mapping them to each other.
    fn can_map(&mut self, id: usize, cost: i32, cell: [i32; 2]) -> Reached {
        let table = &self.tables[id];
        let nodes = table.nodes(cell);
        let sizes = [self.trees[0].sizes[nodes[0]] as i32, self.trees[1].sizes[nodes[1]] as i32];
        let relabel = i32::from(self.trees[0].labels[nodes[0]] != self.trees[1].labels[nodes[1]]);
        let far = [cell[0] - sizes[0], cell[1] - sizes[1]];
        let answer = |is_reached| if is_reached { Reached::Yes } else { Reached::No };
        if far == [0, 0] {
            // The descendants are the cell before, which `cost` is known to reach.
            return answer(relabel == 0 || table.reach(cost - 1, cell[0] - cell[1]) >= cell[0] - 1);
        }
        let most_before = cost - (relabel + (sizes[0] - sizes[1]).abs()).max(1);
        if sizes.contains(&1) {
            return answer(table.reach(most_before, far[0] - far[1]) >= far[0]);
        }
        let Some(before) = table.cost(far, most_before) else { return Reached::No };
        let inner = self.table_below(nodes);
        match self.tables[inner].least() <= cost - before - relabel {
            true if self.tables[inner].distance.is_none() => Reached::Ask(inner),
            true => Reached::Through(inner),
            false => Reached::No,
        }
    }

    /// The table that has the distance between the descendants of two inner nodes.
    fn table_below(&mut self, mut nodes: [usize; 2]) -> usize {
        let key = |nodes: [usize; 2]| nodes.map(|node| node as u32);
        let (mut above, mut compared) = (Vec::new(), 0);
        let id = loop {
            if let Some(&id) = self.table_of.get(&key(nodes)) {
                break id as usize;
            }
            if let Some(children) = spine::next_down(self.trees, nodes, &mut compared) {
                above.push(std::mem::replace(&mut nodes, children));
                continue;
            }
            self.steps += Self::STEPS_PER_TABLE;
            self.table_of.insert(key(nodes), self.tables.len() as u32);
            self.tables.push(Table::new([0, 1].map(|side| self.trees[side].descendants(nodes[side]))));
            self.spines.push(Spine::starting_at(nodes));
            break self.tables.len() - 1;
        };
        self.steps +=
            above.len() as u64 * Self::STEPS_PER_SPINE_LEVEL + compared / Self::COMPARISONS_PER_STEP;
        for parents in above.into_iter().rev() {
            self.table_of.insert(key(parents), id as u32);
            self.spines[id - 1].raise(parents);
        }
        id
    }

    /// An optimal mapping, once [`Self::search`] has found the distance.
    pub fn mapping(&mut self) -> Mapping {
        let mut mapping = Mapping::new();
        let mut pending = vec![0];
        while let Some(id) = pending.pop() {
            let (mut cell, mut cost) = (self.tables[id].lens, self.tables[id].least());
            while !cell.contains(&0) {
                (cell, cost) = self.step_back(id, cell, cost, &mut mapping, &mut pending);
            }
        }
        mapping
    }

    /// The cell, and its cost, from which an optimal script comes to `cell` at exactly `cost`.
    fn step_back(
        &mut self,
        id: usize,
        cell: [i32; 2],
        cost: i32,
        mapping: &mut Mapping,
        pending: &mut Vec<usize>,
    ) -> ([i32; 2], i32) {
        let ([x, y], [i, j]) = (cell, self.tables[id].nodes(cell));
        let [a, b] = self.trees;
        let far = [x - a.sizes[i] as i32, y - b.sizes[j] as i32];
        if self.equal_subtrees([i, j], 1) == 1 {
            mapping.extend((a.first(i)..=i).zip(b.first(j)..=j));
            return (far, cost);
        }
        let relabel = i32::from(a.labels[i] != b.labels[j]);
        // Of equally cheap edits, one on a whole subtree reads best, and a relabelling worst.
        let gaps = [[far[0], y], [x, far[1]], [x - 1, y], [x, y - 1]]
            .map(|to| (to, cost - (x - to[0]) - (y - to[1])));
        let gap = gaps.into_iter().find(|&([x, y], cost)| self.tables[id].reach(cost, x - y) >= x);
        if let Some(gap) = gap.filter(|_| relabel == 1 || !self.settle(id, cost, cell)) {
            return gap;
        }
        mapping.push((i, j));
        if far == [0, 0] {
            return ([x - 1, y - 1], cost - relabel);
        }
        let mut inside = a.sizes[i].abs_diff(b.sizes[j]) as i32;
        if a.size(i).min(b.size(j)) > 1 {
            self.settle(id, cost, cell);
            let inner = self.table_below([i, j]);
            let [foot_i, foot_j] = self.spines[inner - 1].foot();
            mapping.extend((a.first(i)..a.first(foot_i)).zip(b.first(j)..));
            mapping.extend((foot_i..i).zip(foot_j..));
            pending.push(inner);
            inside = self.tables[inner].least();
        }
        (far, cost - relabel - inside)
    }

    /// [`Self::can_map`], however long it takes.
    fn settle(&mut self, id: usize, cost: i32, cell: [i32; 2]) -> bool {
        loop {
            match self.can_map(id, cost, cell) {
                Reached::Ask(inner) => drop(self.raise(inner, |_| false)),
                answer => return !matches!(answer, Reached::No),
            }
        }
    }
}
