//! Lower bounds on distances, far cheaper than the distances.

use std::cmp::Ordering;

use super::forest::{Forest, LabelId};
use super::gains::Gains;
use super::profiles::{Profiles, Spelling};
use super::simd::{Kernels, Lane, Row};

/// How many trees [`Strings`] takes.
pub(super) const STRINGS_AT_ONCE: usize = u16::PER_LINE;
/// The longest string that it takes. A gain is rounded up to one of `65,535 / length` steps.
pub(super) const LONGEST_STRING: usize = 4096;

/// The labels of some trees in one order of traversal, a tree to a lane.
///
/// A mapping of trees keeps their postorder and their preorder. So it is also an alignment of
/// either string of labels, and gains no more than the best of those.
pub(super) struct Strings {
    spelling: Spelling,
    zeros: Vec<u16>,
}

impl Strings {
    pub fn new(strings: &[&[LabelId]]) -> Self {
        let longest = strings.iter().map(|string| string.len()).max().unwrap_or(0);
        let mut spelling = Spelling::default();
        spelling.cells = vec![Spelling::BLANK; longest * STRINGS_AT_ONCE];
        for (lane, string) in strings.iter().enumerate() {
            for (place, &label) in string.iter().enumerate() {
                spelling.cells[place * STRINGS_AT_ONCE + lane] = spelling.number(label);
            }
        }
        Self { zeros: vec![0; spelling.cells.len()], spelling }
    }

    /// Gives a function from another string to the most that each lane can gain with it, under
    /// `gains` from that string to these.
    pub fn aligner<'a>(
        &'a self,
        gains: &'a Gains,
        kernels: Kernels,
    ) -> impl FnMut(&[LabelId]) -> [u64; STRINGS_AT_ONCE] + 'a {
        let steps = usize::from(u16::MAX) / (self.zeros.len() / STRINGS_AT_ONCE);
        let step = gains.largest.div_ceil(steps as u64).max(1);
        let mut profiles = Profiles::new(&self.spelling, gains, &self.zeros, step);
        let mut lines = Row::<u16>::zeroed(self.zeros.len());
        move |string| {
            lines.fill(0);
            let (pairs, odd) = string.as_chunks();
            for &pair in pairs {
                kernels.align_strings(&mut lines, profiles.get(pair).map(|row| &**row));
            }
            for &label in odd {
                kernels.align_strings(&mut lines, [profiles.get([label])[0], &self.zeros]);
            }
            let last = &lines[lines.len() - STRINGS_AT_ONCE..];
            std::array::from_fn(|lane| u64::from(last[lane]) * step)
        }
    }
}

/// How often a tree has each of its labels.
pub(super) struct Census {
    counts: Vec<(LabelId, usize)>,
    nodes: usize,
}

impl Census {
    pub fn new(tree: &Forest) -> Self {
        let mut labels = tree.labels.clone();
        labels.sort_unstable();
        Self {
            counts: labels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect(),
            nodes: tree.len(),
        }
    }

    /// No script has fewer edits: an edit mends one missing and one surplus label at most.
    pub fn fewest_edits(&self, other: &Self) -> u64 {
        let (mut shared, mut own, mut others) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.counts.get(own), other.counts.get(others)) {
            let order = a.0.cmp(&b.0);
            shared += if order == Ordering::Equal { a.1.min(b.1) } else { 0 };
            own += usize::from(order.is_le());
            others += usize::from(order.is_ge());
        }
        (self.nodes.max(other.nodes) - shared) as u64
    }
}
