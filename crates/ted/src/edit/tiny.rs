//! Zhang and Shasha's programme as it stands, for trees too small to repay a single allocation.

use super::bits::members;
use super::forest::Forest;
use super::gains::Gains;

/// The most nodes in either tree.
pub const NODES: usize = 20;

/// The best gain of a mapping.
pub fn solve([a, b]: [&Forest; 2], gains: &Gains) -> u64 {
    // What two subtrees gain where their roots are mapped to each other. What lies below comes later.
    let mut mapped = [[0; NODES]; NODES];
    for (row, &from) in mapped.iter_mut().zip(&a.labels) {
        row.iter_mut().zip(&b.labels).for_each(|(gain, &to)| *gain = gains.of(from, to));
    }
    // What two runs of nodes gain, by their lengths.
    let mut table = [[0_u64; NODES + 1]; NODES + 1];
    let columns = keyroots(b);
    for k in members(keyroots(a)) {
        for l in members(columns) {
            let (first_row, first_column) = (a.first(k), b.first(l));
            for (x, i) in (first_row..=k).enumerate() {
                let (far_x, mut best) = (a.first(i) - first_row, 0);
                for (y, j) in (first_column..=l).enumerate() {
                    let far_y = b.first(j) - first_column;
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
fn keyroots(tree: &Forest) -> u64 {
    let (mut keyroots, mut leaves_reached) = (1 << (tree.len() - 1), 0_u64);
    for node in (0..tree.len()).rev() {
        let leaf = 1 << tree.first(node);
        keyroots |= u64::from(leaves_reached & leaf == 0 && tree.size(node) > 1) << node;
        leaves_reached |= leaf;
    }
    keyroots
}
