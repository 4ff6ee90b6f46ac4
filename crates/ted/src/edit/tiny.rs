//! Zhang and Shasha's programme as it stands, for trees too small to repay any preparation.

use super::bits::members;
use super::forest::{Forest, LabelId};
use super::gains::Gains;
use super::simd::{Kernels, NESTED_LANES, NestedNode};

/// The most nodes in either tree.
pub const NODES: usize = 64;
/// The same for a pair that does not suit vectors.
const PLAIN_NODES: usize = 20;

/// The best gain of a mapping, if the trees are small enough.
pub fn solve(trees: [&Forest; 2], gains: &Gains, kernels: Kernels) -> Option<u64> {
    Solver::new(gains, kernels).solve(trees.map(|tree| &*tree.labels), trees.map(|tree| &*tree.sizes))
}

/// Solves one pair after another in the same memory.
pub struct Solver<'a> {
    gains: &'a Gains,
    kernels: Kernels,
    nodes: [[NestedNode; NODES]; 2],
    cells: Vec<u16>,
}

impl<'a> Solver<'a> {
    pub fn new(gains: &'a Gains, kernels: Kernels) -> Self {
        Self { gains, kernels, nodes: [[NestedNode::default(); NODES]; 2], cells: Vec::new() }
    }

    /// [`solve`], for trees that are given by their `labels` and the `sizes` of their subtrees.
    pub fn solve(&mut self, labels: [&[LabelId]; 2], sizes: [&[u32]; 2]) -> Option<u64> {
        let ([from, to], gains) = (labels, self.gains);
        if from.len().max(to.len()) > NODES {
            return None;
        }
        let [rows, columns] = &mut self.nodes;
        let depths = [nest(sizes[0], rows), nest(sizes[1], columns)];
        let most_gain = gains.largest.saturating_mul(from.len().min(to.len()) as u64);
        if depths[0] * depths[1] > NESTED_LANES || most_gain > u16::MAX.into() {
            return (from.len().max(to.len()) <= PLAIN_NODES).then(|| plainly(labels, sizes, gains));
        }
        let (cells, trees) = (&mut self.cells, [&rows[..from.len()], &columns[..to.len()]]);
        Some(u64::from(match gains.is_uniform {
            true => self.kernels.fill_nested(cells, trees, depths, |i, j| 1 + u16::from(from[i] == to[j])),
            false => self.kernels.fill_nested(cells, trees, depths, |i, j| gains.of(from[i], to[j]) as u16),
        }))
    }
}

/// Describes a tree in `nodes`, and gives the most tables that hold any one.
fn nest(sizes: &[u32], nodes: &mut [NestedNode; NODES]) -> usize {
    // The root's table is open from the start, and its path ends in leaf 0.
    let (mut tables, mut most, mut leaves_reached) = (1, 1, 1_u64);
    for ((node, &size), nested) in sizes.iter().enumerate().zip(nodes).rev() {
        let (first_leaf, is_inner) = (node + 1 - size as usize, size > 1);
        let is_on_open_path = leaves_reached >> first_leaf & 1 == 1;
        let tables_below = tables + u8::from(is_inner & !is_on_open_path);
        *nested = NestedNode {
            first_leaf: first_leaf as u8,
            tables,
            descendants_end: u8::from(is_inner) * node as u8,
            descendants_depth: u8::from(is_inner) * (tables_below - 1),
        };
        leaves_reached |= 1 << first_leaf;
        most = most.max(tables_below);
        tables = tables_below - u8::from(!is_inner & is_on_open_path);
    }
    most.into()
}

fn plainly([from, to]: [&[LabelId]; 2], [a, b]: [&[u32]; 2], gains: &Gains) -> u64 {
    // What two subtrees gain where their roots are mapped to each other. What lies below comes later.
    let mut mapped = [[0; PLAIN_NODES]; PLAIN_NODES];
    for (row, &from) in mapped.iter_mut().zip(from) {
        row.iter_mut().zip(to).for_each(|(gain, &to)| *gain = gains.of(from, to));
    }
    // What two runs of nodes gain, by their lengths.
    let mut table = [[0_u64; PLAIN_NODES + 1]; PLAIN_NODES + 1];
    let columns = keyroots(b);
    for k in members(keyroots(a)) {
        for l in members(columns) {
            let (first_row, first_column) = (first_leaf(a, k), first_leaf(b, l));
            for (x, i) in (first_row..=k).enumerate() {
                let (far_x, mut best) = (first_leaf(a, i) - first_row, 0);
                for (y, j) in (first_column..=l).enumerate() {
                    let far_y = first_leaf(b, j) - first_column;
                    if far_x + far_y == 0 {
                        mapped[i][j] += table[x][y];
                    }
                    best = best.max(table[x][y + 1]).max(table[far_x][far_y] + mapped[i][j]);
                    table[x + 1][y + 1] = best;
                }
            }
        }
    }
    table[a.len()][b.len()]
}

/// The root and the other inner nodes that top a leftmost path, as a set of bits.
fn keyroots(sizes: &[u32]) -> u64 {
    let (mut keyroots, mut leaves_reached) = (1 << (sizes.len() - 1), 0_u64);
    for node in (0..sizes.len()).rev() {
        let leaf = 1 << first_leaf(sizes, node);
        keyroots |= u64::from(leaves_reached & leaf == 0 && sizes[node] > 1) << node;
        leaves_reached |= leaf;
    }
    keyroots
}

fn first_leaf(sizes: &[u32], node: usize) -> usize {
    node + 1 - sizes[node] as usize
}
