//! The loop whose lanes are all the tables that hold one pair of nodes.
//!
//! The tables that hold a node lie one inside another, so each tree's are numbered by depth. A lane
//! stands for a depth in the first tree and a depth in the second. One pass over the pairs of nodes
//! then fills every table, with no branch that depends on a tree's shape.

use fearless_simd::prelude::*;

/// A node, and the tables that hold it. A keyroot other than the root is not in its own table.
#[derive(Clone, Copy, Debug, Default)]
pub struct NestedNode {
    pub first_leaf: u8,
    pub tables: u8,
    /// For an inner node: its own number, and the depth of the table that has just its descendants
    /// before it. A leaf has zeros, which lead to the empty forest.
    pub descendants_end: u8,
    pub descendants_depth: u8,
}

/// The best gain between two trees. `depths` is the most tables that hold a node of the second.
///
/// `cells` is scratch space for a vector for each two prefixes of the trees, and `gain` is that of two nodes.
#[inline(always)]
pub fn fill_nested<S: Simd, V: SimdInt<S, Element = u16>>(
    zero: V,
    cells: &mut [u16],
    [rows, columns]: [&[NestedNode]; 2],
    depths: usize,
    gain: impl Fn(usize, usize) -> u16,
) -> u16 {
    let simd = zero.token();
    let load = |cells: &[u16], at: usize| V::from_slice(simd, &cells[at..at + V::LEN]);
    let lanes = V::from_fn(simd, |lane| lane as u16);
    // Division by `depths`, which is exact for numbers this small.
    let row_depths = (lanes * 1024_u16.div_ceil(depths as u16)) >> 10;
    let column_depths = lanes - row_depths * depths as u16;

    let stride = (columns.len() + 1) * V::LEN;
    cells[..stride].fill(0);
    let mut last = zero;
    for (i, row) in rows.iter().enumerate() {
        let (done, rest) = cells.split_at_mut((i + 1) * stride);
        let far = &done[usize::from(row.first_leaf) * stride..];
        let below =
            &done[usize::from(row.descendants_end) * stride + usize::from(row.descendants_depth) * depths..];
        let above = done[i * stride + V::LEN..].chunks_exact(V::LEN);
        let (border, next) = rest[..stride].split_at_mut(V::LEN);
        // No column's depth is as great as this, so it shuts the tables that do not hold the row.
        let open = row_depths.simd_lt(u16::from(row.tables)).select(column_depths, V::splat(simd, u16::MAX));
        let mut left = zero;
        zero.store_slice(border);
        for (((j, column), above), next) in
            columns.iter().enumerate().zip(above).zip(next.chunks_exact_mut(V::LEN))
        {
            let below =
                below[usize::from(column.descendants_end) * V::LEN + usize::from(column.descendants_depth)];
            let mapped = load(far, usize::from(column.first_leaf) * V::LEN) + (below + gain(i, j));
            let best = mapped.max(V::from_slice(simd, above)).max(left);
            left = open.simd_lt(u16::from(column.tables)).select(best, zero);
            left.store_slice(next);
        }
        last = left;
    }
    last.as_slice()[0]
}
