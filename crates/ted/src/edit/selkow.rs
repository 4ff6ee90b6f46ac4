//! Selkow's distance, in which only whole subtrees are deleted and inserted.
//!
//! A node is then mapped only if its parent is, and two nodes gain their own gain plus that of
//! the best alignment of their children.

use std::ops::Range;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use rustc_hash::FxHashMap;

use super::forest::Forest;
use super::gains::{Affordable, Gains};
use super::index::subtree_classes;
use super::script::Mapping;

/// The most pairs of subtrees that are remembered at once.
const MOST_REMEMBERED: usize = 1 << 20;

/// A tree with its children listed.
#[derive(Debug)]
pub(super) struct Family {
    children: Vec<Child>,
    /// Node `n`'s children are `ends[n]..ends[n + 1]`.
    ends: Vec<u32>,
    root: Child,
}

#[derive(Clone, Copy, Debug)]
struct Child {
    node: u32,
    label: u32,
    class: u32,
    /// The nodes in its own and its elder siblings' subtrees.
    extent: u32,
    size: u32,
    is_repeated: bool,
}

/// The key under which two subtrees' gain is remembered, if it may be needed again and is worth it.
fn key([a, b]: [Child; 2]) -> Option<[u32; 2]> {
    // A script asks for a pair again at each of its ancestors.
    let least_work = if a.is_repeated || b.is_repeated { 16 } else { 1 << 16 };
    (a.size.saturating_mul(b.size) > least_work).then_some([a.class, b.class])
}

impl Family {
    pub fn new(tree: &Forest) -> Self {
        let classes = subtree_classes(&tree.labels, &tree.sizes);
        let mut counts = vec![0_u32; tree.len()];
        classes.iter().for_each(|&class| counts[class as usize] += 1);
        let child = |node: usize, parent: usize| Child {
            node: node as u32,
            label: tree.labels[node],
            class: classes[node],
            extent: (node + 1 - tree.first(parent)) as u32,
            size: tree.sizes[node],
            is_repeated: counts[classes[node] as usize] > 1,
        };
        let (mut children, mut ends) = (Vec::with_capacity(tree.len()), vec![0]);
        for parent in 0..tree.len() {
            children.extend(tree.children_reversed(parent).map(|node| child(node, parent)));
            children[ends[parent] as usize..].reverse();
            ends.push(children.len() as u32);
        }
        Self { children, ends, root: child(tree.len() - 1, tree.len() - 1) }
    }

    fn children(&self, parent: Child) -> &[Child] {
        &self.children[self.ends[parent.node as usize] as usize..self.ends[parent.node as usize + 1] as usize]
    }
}

/// The alignment of two nodes' children, as far as it has got.
struct Alignment {
    parents: [Child; 2],
    /// Where its row starts among the rows of all open alignments.
    row: usize,
    /// The child of the first parent that is in hand, and the children still to try it with.
    child: usize,
    partners: Range<usize>,
    diagonal: u64,
}

pub(super) struct Selkow<'a> {
    families: [&'a Family; 2],
    gains: &'a Gains,
    /// Children are aligned only where their elder siblings' sizes differ by this or less.
    gaps: u32,
    remembered: FxHashMap<[u32; 2], u64>,
    rows: Vec<u64>,
    cancellation: &'a Cancellation,
}

impl<'a> Selkow<'a> {
    /// Finds the best gain, in bands that widen until one is known to hold it.
    pub fn solve(
        trees: [&Forest; 2],
        families: [&'a Family; 2],
        gains: &'a Gains,
        cancellation: &'a Cancellation,
    ) -> Result<(u64, Self)> {
        let [a, b] = trees;
        let mut selkow = Self {
            families,
            gains,
            gaps: 0,
            remembered: FxHashMap::default(),
            rows: Vec::new(),
            cancellation,
        };
        let (mut gaps, mut affordable) = (a.len().abs_diff(b.len()) + 16, None);
        loop {
            let is_whole = 8 * gaps >= a.len().max(b.len());
            selkow.gaps = if is_whole { u32::MAX } else { gaps as u32 };
            selkow.remembered.clear();
            let gain = selkow.gain(families.map(|family| family.root))?;
            if is_whole {
                return Ok((gain, selkow));
            }
            let affordable = affordable.get_or_insert_with(|| Affordable::new(gains, a, b));
            match affordable.gaps(gains.replacing(&a.labels, &b.labels) - gain) {
                needed if needed <= gaps => return Ok((gain, selkow)),
                needed => gaps = needed.min(4 * gaps),
            }
        }
    }

    /// The children of `second` that are close enough to `child`.
    fn partners(&self, child: Child, second: &[Child]) -> Range<usize> {
        if self.gaps == u32::MAX {
            return 0..second.len();
        }
        let start = second.partition_point(|other| other.extent.saturating_add(self.gaps) < child.extent);
        start..second.partition_point(|other| other.extent <= child.extent.saturating_add(self.gaps))
    }

    /// The gain of two subtrees, if no alignment is needed for it.
    #[inline(always)]
    fn at_once(&self, [a, b]: [Child; 2]) -> Option<u64> {
        if a.size == 1 || b.size == 1 {
            return Some(self.gains.of(a.label, b.label));
        }
        self.remembered.get(&key([a, b])?).copied()
    }

    fn gain(&mut self, pair: [Child; 2]) -> Result<u64> {
        let mut finished = self.at_once(pair);
        let mut open = Vec::from_iter(finished.is_none().then(|| self.begin(pair)));
        while let Some(alignment) = open.last_mut() {
            let awaited = self.resume(alignment, finished.take());
            self.cancellation.check()?;
            if let Some(inner) = awaited {
                open.push(self.begin(inner));
                continue;
            }
            let [a, b] = alignment.parents;
            let children = self.rows.drain(alignment.row..).max().unwrap_or(0);
            let gain = children.saturating_add_signed(self.gains.signed(a.label, b.label));
            if let Some(key) = key([a, b]) {
                if self.remembered.len() == MOST_REMEMBERED {
                    self.remembered.clear();
                }
                self.remembered.insert(key, gain);
            }
            finished = Some(gain);
            open.pop();
        }
        Ok(finished.unwrap_or(0))
    }

    #[inline(always)]
    fn begin(&mut self, parents: [Child; 2]) -> Alignment {
        let (row, second) = (self.rows.len(), self.families[1].children(parents[1]));
        self.rows.resize(row + second.len() + 1, 0);
        let partners = self.partners(self.families[0].children(parents[0])[0], second);
        Alignment { parents, row, child: 0, partners, diagonal: 0 }
    }

    /// Goes on with an alignment until it ends, is cancelled, or needs the unknown gain of two subtrees.
    /// The next call is to be given that gain as `awaited`.
    fn resume(&mut self, alignment: &mut Alignment, mut awaited: Option<u64>) -> Option<[Child; 2]> {
        let first = self.families[0].children(alignment.parents[0]);
        let second = self.families[1].children(alignment.parents[1]);
        while !self.cancellation.is_cancelled() {
            let child = first[alignment.child];
            for partner in alignment.partners.clone() {
                let Some(gain) = awaited.take().or_else(|| self.at_once([child, second[partner]])) else {
                    alignment.partners.start = partner;
                    return Some([child, second[partner]]);
                };
                let cells = &mut self.rows[alignment.row + partner..][..2];
                let best = (alignment.diagonal + gain).max(cells[0]).max(cells[1]);
                alignment.diagonal = std::mem::replace(&mut cells[1], best);
            }
            alignment.child += 1;
            let filled = alignment.partners.end;
            alignment.partners = self.partners(*first.get(alignment.child)?, second);
            let row = &mut self.rows[alignment.row..];
            let last = row[filled];
            row[filled..=alignment.partners.end].fill(last);
            alignment.diagonal = row[alignment.partners.start];
        }
        None
    }

    /// The memory that [`Self::mapping`] takes at most.
    pub fn mapping_bytes(&self) -> u64 {
        let widest =
            |family: &Family| family.ends.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
        let [first, second] = self.families.map(|family| u64::from(widest(family)));
        first * (second.min(2 * u64::from(self.gaps) + 1) + 1) * size_of::<u64>() as u64
    }

    /// A mapping with the gain that [`Self::solve`] found.
    pub fn mapping(&mut self) -> Result<Mapping> {
        let roots = self.families.map(|family| family.root);
        let mut pending = Vec::from_iter((self.gain(roots)? > 0).then_some(roots));
        let mut mapping = Mapping::new();
        while let Some(parents) = pending.pop() {
            mapping.push((parents[0].node as usize, parents[1].node as usize));
            pending.extend(self.aligned_children(parents)?);
        }
        Ok(mapping)
    }

    fn aligned_children(&mut self, parents: [Child; 2]) -> Result<Vec<[Child; 2]>> {
        let [first, second] = [0, 1].map(|side| self.families[side].children(parents[side]));
        // Each row has its first column and its cells. Past its last cell it stays level.
        let mut rows = vec![(0, vec![0])];
        let cell =
            |(start, cells): &(usize, Vec<u64>), column: usize| cells[(column - start).min(cells.len() - 1)];
        for &child in first {
            self.cancellation.check()?;
            let (partners, above) = (self.partners(child, second), &rows[rows.len() - 1]);
            let mut cells = vec![cell(above, partners.start)];
            for partner in partners.clone() {
                let mapped = cell(above, partner) + self.gain([child, second[partner]])?;
                cells.push(mapped.max(cell(above, partner + 1)).max(cells[cells.len() - 1]));
            }
            rows.push((partners.start, cells));
        }
        let (mut pairs, mut x, mut y) = (Vec::new(), first.len(), second.len());
        while x > 0 && y > 0 {
            let gain =
                (y > rows[x].0).then(|| cell(&rows[x], y)).filter(|&gain| gain > cell(&rows[x - 1], y));
            match gain {
                None => x -= 1,
                Some(gain) if gain == cell(&rows[x], y - 1) => y -= 1,
                Some(_) => {
                    (x, y) = (x - 1, y - 1);
                    pairs.push([first[x], second[y]]);
                }
            }
        }
        Ok(pairs)
    }
}
