//! The second forest, laid out as one long row.

use std::iter::once;
use std::ops::Range;

use super::gather::{Gather, NO_SOURCE};
use super::indexed::{LEAF, Reading};
use crate::edit::forest::Forest;
use crate::edit::gains::Gains;
use crate::edit::profiles::Spelling;
use crate::edit::simd::{Kernels, Lane, NOTHING, Row, Width, shuffle_code, with_lane};

/// What a cell can hold at most.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// For each node of the smaller forest.
    pub per_node: u64,
    /// For any two forests of the job.
    pub total: u64,
}

impl Ceiling {
    pub fn new(gains: &Gains, nodes: usize, replacing: u64) -> Self {
        Self { per_node: gains.largest, total: gains.largest.saturating_mul(nodes as u64).min(replacing) }
    }

    pub fn of_pair([a, b]: [&Forest; 2], gains: &Gains) -> Self {
        Self::new(gains, a.len().min(b.len()), gains.replacing(&a.labels, &b.labels))
    }

    /// The narrowest lanes that cannot overflow, and in which offsets last for over a line.
    pub fn width(self) -> Width {
        let fits = |largest: u64, per_line: usize| {
            self.total.max(self.per_node * per_line as u64 * 3 / 2) <= largest
        };
        let mut widths = [Width::U8, Width::U16, Width::U32].into_iter();
        widths.find(|&width| with_lane!(width, L => fits(L::LARGEST, L::PER_LINE))).unwrap_or(Width::F64)
    }
}

/// The lines of the long row that a table fills.
#[derive(Debug, Default)]
pub struct Scope {
    /// Offsets never fall within a run.
    pub runs: Vec<Range<usize>>,
    /// The columns whose subtrees start beyond a shuffle's reach, each with the column before that start.
    pub long_looks: Vec<(u32, u32)>,
}

/// The columns of all of a forest's segments, end to end. A column stands for the nodes of its
/// segment up to its own.
pub struct Columns<L> {
    pub spelling: Spelling,
    /// The row of the empty forest. See [`Kernels::advance`].
    pub offsets: Row<L>,
    /// How each column finds the one before its node's subtree, if that is near.
    pub codes: Row<u8>,
    /// The offset of each column whose subtree starts its segment, and otherwise 0.
    pub borders: Row<L>,
    pub everything: Scope,
    /// What an [anchored](super::anchors) root needs: the segments of the whole trees.
    pub whole_trees: Scope,
    /// What other nodes need if these roots are anchored: the descendants of every node but a root.
    pub below_roots: Scope,
    /// For each class but [`LEAF`], the column that holds just its descendants.
    pub homes: Vec<u32>,
    /// From that column to each node of the class, and what cancels the offset that comes with it.
    pub row_to_nodes: Gather,
    pub less_offsets: Row<L>,
    /// The same from a row that is kept by class.
    pub classes_to_nodes: Gather,
    /// From each node to all of its columns.
    pub nodes_to_row: Gather,
    /// The column of each whole tree.
    pub wholes: Vec<u32>,
}

impl<L: Lane> Columns<L> {
    pub fn new(reading: &Reading, class_count: usize, ceiling: Ceiling, kernels: Kernels) -> Self {
        let (forest, lanes) = (&reading.forest, kernels.lanes::<L>());
        let (places, ends) = place::<L>(&reading.segments, ceiling);
        let width = ends.last().map_or(0, |&end| end as usize);
        let mut spelling = Spelling::with_capacity(forest.len().min(256));
        let numbers = Vec::from_iter(forest.labels.iter().map(|&label| spelling.number(label)));
        spelling.cells = vec![Spelling::BLANK; width];
        let mut columns = Self {
            spelling,
            offsets: Row::zeroed(width),
            codes: Row::zeroed(width * size_of::<L>()),
            borders: Row::zeroed(width),
            everything: Scope::default(),
            whole_trees: Scope::default(),
            below_roots: Scope::default(),
            homes: vec![u32::MAX; class_count],
            row_to_nodes: Gather::default(),
            less_offsets: Row::zeroed(forest.len().next_multiple_of(L::PER_LINE)),
            classes_to_nodes: Gather::default(),
            nodes_to_row: Gather::default(),
            wholes: Vec::new(),
        };
        let mut long_looks = Vec::new();
        for (&(first, len), &(start, offset)) in reading.segments.iter().zip(&places) {
            let nodes = first as usize..(first + len) as usize;
            columns.spelling.cells[start as usize..][..nodes.len()].copy_from_slice(&numbers[nodes.clone()]);
            columns.aim(reading, nodes, (start as usize, L::from_units(offset)), lanes, &mut long_looks);
        }
        columns.link_nodes(reading, &places, kernels);
        columns.mark_out_scopes(reading, &places, &ends, &long_looks);
        columns
    }

    /// Finds the whole trees, and the lines that each kind of table fills.
    fn mark_out_scopes(
        &mut self,
        reading: &Reading,
        places: &[(u32, u64)],
        ends: &[u32],
        long_looks: &[(u32, u32)],
    ) {
        let (forest, width) = (&reading.forest, self.offsets.len());
        let trees =
            Vec::from_iter(forest.roots_reversed().zip(places.iter().map(|&(start, _)| start as usize)));
        self.wholes = trees.iter().map(|&(root, start)| (start + forest.size(root) - 1) as u32).collect();
        let trees_end = self.wholes.last().map_or(0, |&last| last as usize + 1);
        let mut is_below_a_root = vec![false; self.homes.len()];
        for node in trees.iter().flat_map(|&(root, _)| forest.descendants(root)) {
            is_below_a_root[reading.classes[node] as usize] = true;
        }
        // A root's path ends with its first child, unless a lower node of another tree is like the root.
        let lower_paths = trees.iter().map(|&(root, start)| {
            let first_child = forest.children_reversed(root).last().unwrap_or(root);
            let top = if is_below_a_root[reading.classes[root] as usize] { root } else { first_child };
            start..start + forest.size(top) - 1
        });
        self.everything = scope::<L>(once(0..width), ends, long_looks);
        self.whole_trees = scope::<L>(once(0..trees_end), ends, long_looks);
        self.below_roots = scope::<L>(lower_paths.chain(once(trees_end..width)), ends, long_looks);
    }

    /// Points each column of the segment of `nodes` to the column before its subtree.
    fn aim(
        &mut self,
        reading: &Reading,
        nodes: Range<usize>,
        (start, offset): (usize, L),
        lanes: usize,
        long_looks: &mut Vec<(u32, u32)>,
    ) {
        // The earliest home wins, so that a root's is among the whole trees.
        let mut house = |class: u32, column: usize| {
            self.homes[class as usize] = self.homes[class as usize].min(column as u32);
        };
        let cells = start..start + nodes.len();
        self.offsets[cells.clone()].fill(offset);
        let codes = self.codes[start * size_of::<L>()..].chunks_exact_mut(size_of::<L>());
        let looks = codes.zip(&mut self.borders[cells.clone()]);
        let own = reading.forest.sizes[nodes.clone()].iter().zip(&reading.classes[nodes.clone()]);
        for ((column, (&size, &class)), (code, border)) in cells.clone().zip(own).zip(looks) {
            let (size, reach) = (size as usize, lanes + (column & (lanes - 1)));
            if size > column - start {
                code.fill(NOTHING);
                *border = offset;
                house(class, column.saturating_sub(1));
            } else if size > reach {
                code.fill(NOTHING);
                long_looks.push((column as u32, (column - size) as u32));
            } else {
                shuffle_code::<L>(code, reach - size);
            }
        }
        // The keyroot just past the segment is on its leftmost path too.
        if reading.forest.sizes.get(nodes.end) == Some(&(nodes.len() as u32 + 1)) {
            house(reading.classes[nodes.end], cells.end - 1);
        }
    }

    /// Works out how each inner node finds what its descendants gain.
    fn link_nodes(&mut self, reading: &Reading, places: &[(u32, u64)], kernels: Kernels) {
        let mut sources = vec![NO_SOURCE; self.less_offsets.len()];
        let unless_leaf = |class: u32, source: u32| if class == LEAF { NO_SOURCE } else { source };
        sources
            .iter_mut()
            .zip(&reading.classes)
            .for_each(|(source, &class)| *source = unless_leaf(class, class));
        self.classes_to_nodes = Gather::new::<L>(&sources, self.homes.len(), kernels);

        for ((source, less), &class) in sources.iter_mut().zip(&mut *self.less_offsets).zip(&reading.classes)
        {
            *source = unless_leaf(class, self.homes[class as usize]);
            *less = L::default().minus(self.offsets.get(*source as usize).copied().unwrap_or_default());
        }
        self.row_to_nodes = Gather::new::<L>(&sources, self.offsets.len(), kernels);

        let mut nodes = vec![NO_SOURCE; self.offsets.len()];
        for (&(first, len), &(start, _)) in reading.segments.iter().zip(places) {
            nodes[start as usize..].iter_mut().zip(first..first + len).for_each(|(cell, node)| *cell = node);
        }
        self.nodes_to_row = Gather::new::<L>(&nodes, reading.forest.len(), kernels);
    }

    /// What `row` has gained in `column`.
    pub fn gain(&self, row: &[L], column: u32) -> L {
        row[column as usize] - self.offsets[column as usize]
    }
}

/// The lines that hold the `needed` columns. Offsets start again at each of `ends`.
fn scope<L: Lane>(
    needed: impl Iterator<Item = Range<usize>>,
    ends: &[u32],
    long_looks: &[(u32, u32)],
) -> Scope {
    let mut is_needed = vec![false; ends.last().map_or(0, |&end| end as usize / L::PER_LINE)];
    for columns in needed.filter(|columns| !columns.is_empty()) {
        is_needed[columns.start / L::PER_LINE..columns.end.div_ceil(L::PER_LINE)].fill(true);
    }
    let (mut runs, mut ends) = (Vec::<Range<usize>>::new(), ends.iter().peekable());
    for (start, &is_needed) in (0..).step_by(L::PER_LINE).zip(&is_needed) {
        let starts_again = ends.next_if(|&&end| end as usize == start).is_some();
        match runs.last_mut() {
            _ if !is_needed => {}
            Some(run) if run.end == start && !starts_again => run.end += L::PER_LINE,
            _ => runs.push(start..start + L::PER_LINE),
        }
    }
    let long_looks = long_looks.iter().filter(|(column, _)| is_needed[*column as usize / L::PER_LINE]);
    Scope { runs, long_looks: long_looks.copied().collect() }
}

/// Each segment's first column and offset, and the columns at which offsets start again.
fn place<L: Lane>(segments: &[(u32, u32)], ceiling: Ceiling) -> (Vec<(u32, u64)>, Vec<u32>) {
    let (mut places, mut ends) = (Vec::with_capacity(segments.len()), Vec::new());
    let (mut column, mut offset) = (0_u32, 0);
    for &(_, len) in segments {
        let room = ceiling.per_node.saturating_mul(len.into()).min(ceiling.total).max(ceiling.per_node);
        if offset + room > L::LARGEST {
            (column, offset) = (column.next_multiple_of(L::PER_LINE as u32), 0);
            ends.push(column);
        }
        places.push((column, offset));
        (column, offset) = (column + len, offset + room);
    }
    ends.push(column.next_multiple_of(L::PER_LINE as u32));
    (places, ends)
}
