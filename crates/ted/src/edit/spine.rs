//! Passing over the levels at which two deep trees agree.
//!
//! Under unit costs, equal trees at either end of two forests can be left out, and so can equal
//! labels on the roots of two single trees. So where two nodes differ only below one child each,
//! their descendants are as far apart as those children's. A [`Spine`] is a run of such pairs: one
//! table serves it all, where a table for each level would take the square of its length.

use std::ops::Range;

use super::forest::Forest;

/// Pairs of nodes, from the lowest upwards. Each differs only below the one before.
pub(super) struct Spine(Vec<[u32; 2]>);

impl Spine {
    pub fn starting_at(foot: [usize; 2]) -> Self {
        Self(vec![foot.map(|node| node as u32)])
    }

    pub fn foot(&self) -> [usize; 2] {
        self.0[0].map(|node| node as usize)
    }

    /// Adds the parents of the highest pair.
    pub fn raise(&mut self, parents: [usize; 2]) {
        self.0.push(parents.map(|node| node as u32));
    }

    /// The highest pair of nodes that come before `ends`, in postorder.
    pub fn highest_before(&self, ends: [usize; 2]) -> Option<[usize; 2]> {
        let count = self.0.partition_point(|&[i, j]| (i as usize) < ends[0] && (j as usize) < ends[1]);
        self.0[..count].last().map(|pair| pair.map(|node| node as usize))
    }
}

/// The children of two inner nodes that hold most of them, if nothing differs but what is below those.
///
/// `compared` rises by the number of nodes looked at.
pub(super) fn next_down([a, b]: [&Forest; 2], [i, j]: [usize; 2], compared: &mut u64) -> Option<[usize; 2]> {
    let mut are_equal = |ours: Range<usize>, theirs: Range<usize>| {
        let agree = |&(x, y): &(usize, usize)| a.labels[x] == b.labels[y] && a.sizes[x] == b.sizes[y];
        let agreeing = ours.clone().zip(theirs.clone()).take_while(agree).count();
        *compared += agreeing as u64;
        agreeing == ours.len() && agreeing == theirs.len()
    };
    // A child that holds most of its parent also holds the node in the middle.
    let middle = a.first(i).midpoint(i);
    for (x, y) in a.children_reversed(i).zip(b.children_reversed(j)) {
        if a.first(x) <= middle {
            let may_go_on = a.labels[x] == b.labels[y] && a.size(x).min(b.size(y)) > 1;
            return (may_go_on && are_equal(a.first(i)..a.first(x), b.first(j)..b.first(y)))
                .then_some([x, y]);
        }
        if !are_equal(a.first(x)..x + 1, b.first(y)..y + 1) {
            break;
        }
    }
    None
}
