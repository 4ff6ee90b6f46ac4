//! The second forest, laid out as one long row.

use super::indexed::{LEAF, Reading};
use crate::edit::forest::Forest;
use crate::edit::gains::Gains;
use crate::edit::profiles::Spelling;
use crate::edit::simd::{Kernels, Lane, Piece, Row, Width, shuffle_code, with_lane};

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

/// Copies `to[a] = from[b]` for each `(a, b)`.
#[derive(Debug, Default)]
pub struct Moves(Vec<(u32, u32)>);

impl Moves {
    pub fn apply<L: Copy>(&self, to: &mut [L], from: &[L]) {
        // In groups, loads need not wait for the stores between them.
        let (groups, rest) = self.0.as_chunks::<4>();
        for group in groups {
            let values = group.map(|(_, b)| from[b as usize]);
            group.iter().zip(values).for_each(|(&(a, _), value)| to[a as usize] = value);
        }
        rest.iter().for_each(|&(a, b)| to[a as usize] = from[b as usize]);
    }
}

/// The columns of all of a forest's segments, end to end. A column stands for the nodes of its
/// segment up to its own.
pub struct Columns<L> {
    pub spelling: Spelling,
    pub offsets: Row<L>,
    /// Where the offsets start again from 0.
    pub ends: Vec<u32>,
    /// How each column finds the one before its node's subtree: nearby, or else far away.
    pub codes: Row<u8>,
    pub long_looks: Moves,
    pub pieces: Vec<Piece>,
    /// From the column that holds just a node's descendants to the node, or to its class.
    pub row_to_nodes: Moves,
    pub row_to_classes: Moves,
    pub classes_to_nodes: Moves,
    /// The column of each whole tree.
    pub wholes: Vec<u32>,
    pub nodes: usize,
}

impl<L: Lane> Columns<L> {
    pub fn new(reading: &Reading, class_count: usize, ceiling: Ceiling, kernels: Kernels) -> Self {
        let (places, ends) = place::<L>(&reading.segments, ceiling);
        let width = ends.last().map_or(0, |&end| end as usize);
        let mut columns = Self {
            spelling: Spelling::with_capacity(reading.forest.len().min(256)),
            offsets: Row::zeroed(width),
            ends,
            codes: Row::zeroed(width * size_of::<L>()),
            long_looks: Moves::default(),
            pieces: Vec::with_capacity(reading.segments.len() + width / kernels.lanes::<L>()),
            row_to_nodes: Moves::default(),
            row_to_classes: Moves::default(),
            classes_to_nodes: Moves::default(),
            wholes: Vec::new(),
            nodes: reading.forest.len(),
        };
        let numbers: Vec<u32> =
            reading.forest.labels.iter().map(|&label| columns.spelling.number(label)).collect();
        columns.spelling.cells = vec![Spelling::BLANK; width];
        let mut homes = vec![0; class_count];
        let lanes = kernels.lanes::<L>();
        for (&(first, len), &(start, offset)) in reading.segments.iter().zip(&places) {
            let (nodes, cells) =
                (first as usize..(first + len) as usize, start as usize..(start + len) as usize);
            columns.spelling.cells[cells.clone()].copy_from_slice(&numbers[nodes.clone()]);
            columns.offsets[cells].fill(L::from_units(offset));
            columns
                .pieces
                .extend((0..len).step_by(lanes).map(|at| Piece { column: start + at, node: first + at }));
            columns.aim(start, &reading.forest.sizes[nodes]);
            // The keyroot just past the segment is on its leftmost path too.
            let on_path = (first + 1..=first + len)
                .filter(|&node| reading.forest.sizes.get(node as usize) == Some(&(node - first + 1)));
            on_path
                .for_each(|node| homes[reading.classes[node as usize] as usize] = start + node - first - 1);
        }
        let trees = reading.segments.iter().zip(&places).take(reading.forest.roots_reversed().count());
        columns.wholes = trees.map(|(&(_, len), &(start, _))| start + len - 1).collect();
        let inner = (0..).zip(reading.classes.iter().copied()).filter(|&(_, class)| class != LEAF);
        columns.classes_to_nodes.0.reserve(columns.nodes);
        columns.classes_to_nodes.0.extend(inner);
        columns.row_to_nodes = Moves(
            columns.classes_to_nodes.0.iter().map(|&(node, class)| (node, homes[class as usize])).collect(),
        );
        columns.row_to_classes = Moves((0..).zip(homes).skip(1).collect());
        columns
    }

    /// Points each column of the segment at `start` to the column before its subtree.
    fn aim(&mut self, start: u32, sizes: &[u32]) {
        let codes = self.codes[start as usize * size_of::<L>()..].chunks_exact_mut(size_of::<L>());
        for ((column, &size), code) in (start..).zip(sizes).zip(codes) {
            let back = (size <= column - start).then_some(size as usize);
            if !shuffle_code::<L>(code, column as usize, back) {
                self.long_looks.0.push((column, column - size));
            }
        }
    }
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
