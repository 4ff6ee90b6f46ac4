//! Lower bounds on distances, far cheaper than the distances.

use super::forest::{Forest, LabelId};
use super::gains::Gains;
use super::profiles::{Profiles, Spelling};
use super::simd::{Kernels, Lane, Row};

/// For each label, the trees that have it and how often.
#[derive(Debug)]
pub(super) struct Census {
    holders: Vec<Vec<(u32, u32)>>,
    sizes: Vec<u32>,
}

impl Census {
    pub fn new<'a>(trees: impl Iterator<Item = &'a Forest>, labels: usize) -> Self {
        let mut census = Self { holders: vec![Vec::new(); labels], sizes: Vec::new() };
        for (index, tree) in (0..).zip(trees) {
            census.sizes.push(tree.len() as u32);
            for &label in &tree.labels {
                match census.holders[label as usize].last_mut() {
                    Some((holder, count)) if *holder == index => *count += 1,
                    _ => census.holders[label as usize].push((index, 1)),
                }
            }
        }
        census
    }

    /// For each tree, the fewest edits that could turn `tree` into it. An edit mends one missing
    /// and one surplus label at most.
    pub fn fewest_edits(&self, tree: &Forest) -> Vec<u32> {
        let mut edits = Vec::from_iter(self.sizes.iter().map(|&size| size.max(tree.len() as u32)));
        let mut labels = tree.labels.clone();
        labels.sort_unstable();
        for run in labels.chunk_by(|a, b| a == b) {
            for &(holder, count) in &self.holders[run[0] as usize] {
                edits[holder as usize] -= count.min(run.len() as u32);
            }
        }
        edits
    }
}

/// The labels of some trees in one order of traversal, a tree to each lane of a line.
///
/// A mapping of trees keeps their postorder and their preorder. So it is also an alignment of
/// either string of labels, and gains no more than the best of those.
pub(super) struct Strings<L> {
    spelling: Spelling,
    zeros: Vec<L>,
}

/// Aligns other strings with some [`Strings`].
pub(super) struct Aligner<'a, L> {
    profiles: Profiles<'a, L>,
    zeros: &'a [L],
    lines: Row<L>,
    /// Gains are rounded up to multiples of this, so that they fit the lanes.
    step: u64,
    kernels: Kernels,
}

impl<L: Lane> Strings<L> {
    /// No string may be longer than a lane's largest value.
    pub fn new(strings: &[&[LabelId]]) -> Self {
        let longest = strings.iter().map(|string| string.len()).max().unwrap_or(0);
        let mut spelling = Spelling::default();
        spelling.cells = vec![Spelling::BLANK; longest * L::PER_LINE];
        for (lane, string) in strings.iter().enumerate() {
            for (place, &label) in string.iter().enumerate() {
                spelling.cells[place * L::PER_LINE + lane] = spelling.number(label);
            }
        }
        Self { zeros: vec![L::default(); spelling.cells.len()], spelling }
    }

    /// `gains` are for edits from the other strings to these.
    pub fn aligner<'a>(&'a self, gains: &'a Gains, kernels: Kernels) -> Aligner<'a, L> {
        let step = gains.largest.div_ceil(L::LARGEST / (self.zeros.len() / L::PER_LINE) as u64).max(1);
        let profiles = Profiles::new(&self.spelling, gains, step);
        Aligner { profiles, zeros: &self.zeros, lines: Row::zeroed(self.zeros.len()), step, kernels }
    }
}

impl<L: Lane> Aligner<'_, L> {
    pub fn align(&mut self, string: &[LabelId]) {
        self.lines.fill(L::default());
        let (pairs, odd) = string.as_chunks();
        for &pair in pairs {
            let [first, second] = self.profiles.get(pair);
            self.kernels.align_strings(&mut self.lines, [first, second]);
        }
        for &label in odd {
            self.kernels.align_strings(&mut self.lines, [self.profiles.get([label])[0], self.zeros]);
        }
    }

    /// The most that the string in `lane` can gain with the one just aligned.
    pub fn most_gain(&self, lane: usize) -> u64 {
        self.lines[self.lines.len() - L::PER_LINE + lane].units() * self.step
    }
}
