//! The exact edit distance of two tables, from a band of Zhang and Shasha's programme.
//!
//! A mapping keeps postorder, so it is a path through the grid of the two postorders, which changes
//! diagonal at each deletion or insertion. These cost 1, so a cheap mapping stays near the main
//! diagonal. The best mapping within a band is therefore the best of all once it costs no more than
//! leaving the band would. Until then the band widens. Only cells that meet in it are ever compared.
//!
//! The tables hold gains: mapping two nodes saves a deletion and an insertion, less their relabelling.

use std::ops::Range;

use dtdsim_core::progress::Cancellation;
use dtdsim_core::{Error, Result};

use crate::levenshtein::Pattern;
use crate::table::Table;

/// A good prediction needs no more, and less would hardly be faster.
const FIRST_SLACK: usize = 2;
/// The most that one widening multiplies the slack by. The band that failed may overrate the distance.
const WIDENING: usize = 8;
/// Places in a band, at 16 bytes each. Any two tables of 10,000 nodes fit.
const LARGEST_BAND: usize = 110_000_000;
/// The gain of two nodes that cannot be mapped to each other within the band.
const OUT_OF_REACH: f64 = f64::NEG_INFINITY;

/// The distance of two tables whose cells hold so many different `symbols`.
pub fn between(a: &Table, b: &Table, symbols: usize, cancellation: &Cancellation) -> Result<f64> {
    let (small, large) = if a.nodes.len() <= b.nodes.len() { (a, b) } else { (b, a) };
    let (rows, surplus) = (small.nodes.len(), large.nodes.len() - small.nodes.len());
    let mut slack = FIRST_SLACK;
    loop {
        let gain = Band::new(small, large, slack)?.best_gain(symbols, cancellation)?;
        let distance = (2 * rows + surplus) as f64 - gain;
        // To leave the band, a mapping must insert the surplus, and delete and insert `slack + 1` more.
        let sure_slack = (((distance - surplus as f64) / 2.0).ceil() as usize).saturating_sub(1);
        if sure_slack <= slack {
            return Ok(distance);
        }
        slack = sure_slack.min(slack * WIDENING);
    }
}

/// The mappings that delete at most `slack` nodes of the smaller table.
///
/// Row `r` and column `c` stand for the first `r` nodes of the smaller table and the first `c` of the larger.
struct Band<'t> {
    small: &'t Table,
    large: &'t Table,
    slack: usize,
    /// How far right of the main diagonal the band goes.
    reach: usize,
    /// Place `(r, c)` is `r * stride + c`, so that the rows' parts of the band lie end to end.
    stride: usize,
    /// What the subtrees of two nodes gain if the nodes are mapped to each other.
    subtrees: Vec<f64>,
    /// What two runs of nodes gain, by their ends.
    forests: Vec<f64>,
}

impl<'t> Band<'t> {
    fn new(small: &'t Table, large: &'t Table, slack: usize) -> Result<Self> {
        let (rows, columns) = (small.nodes.len(), large.nodes.len());
        let reach = columns - rows + slack;
        // One place past each row stays 0, for the next row to find above its last.
        let stride = (slack + reach + 1).min(columns + 1);
        let places = rows * stride + columns + 1;
        if places > LARGEST_BAND {
            return Err(Error::limit(format!(
                "tables of {rows} and {columns} nodes that differ this much are too large to score"
            )));
        }
        let (subtrees, forests) = (vec![OUT_OF_REACH; places], vec![0.0; places]);
        Ok(Self { small, large, slack, reach, stride, subtrees, forests })
    }

    fn best_gain(mut self, symbols: usize, cancellation: &Cancellation) -> Result<f64> {
        let (small, large) = (self.small, self.large);
        let mut pattern = Pattern::new(symbols);
        for (i, from) in small.nodes.iter().enumerate() {
            pattern.set(small.content(from));
            for j in self.in_band(i, 0..large.nodes.len()) {
                cancellation.check()?;
                let to = &large.nodes[j];
                let (below_from, below_to) = (from.first..i, to.first..j);
                if self.fewest_deletions(&below_from, &below_to) > self.slack {
                    continue;
                }
                let relabelling =
                    if from.kind == to.kind { pattern.normalised_distance(large.content(to)) } else { 1.0 };
                let has_leaf = below_from.is_empty() || below_to.is_empty();
                let below = if has_leaf { 0.0 } else { self.forest_gain(below_from, below_to) };
                self.subtrees[i * self.stride + j] = 2.0 - relabelling + below;
            }
        }
        Ok(self.forest_gain(0..small.nodes.len(), 0..large.nodes.len()))
    }

    /// Those of `columns` that the band has in `row`.
    fn in_band(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        columns.start.max(row.saturating_sub(self.slack))..columns.end.min(row + self.reach + 1)
    }

    /// What a mapping must delete if it maps `rows` into `columns`: before them, among them and after them.
    fn fewest_deletions(&self, rows: &Range<usize>, columns: &Range<usize>) -> usize {
        let after = [self.small.nodes.len() - rows.end, self.large.nodes.len() - columns.end];
        rows.start.saturating_sub(columns.start)
            + rows.len().saturating_sub(columns.len())
            + after[0].saturating_sub(after[1])
    }

    /// The best gain of two runs of whole subtrees, whose starts and whose ends meet in the band.
    fn forest_gain(&mut self, rows: Range<usize>, columns: Range<usize>) -> f64 {
        let stride = self.stride;
        for column in self.in_band(rows.start, columns.start..columns.end + 1) {
            self.forests[rows.start * stride + column] = 0.0;
        }
        for i in rows.clone() {
            let (above, here, before_subtree) =
                (i * stride, (i + 1) * stride, self.small.nodes[i].first * stride);
            let ends = self.in_band(i + 1, columns.start..columns.end + 1);
            // The first column has no node to map, and the band's edge has nothing to its left.
            let mut best = 0.0;
            if ends.start == columns.start {
                self.forests[here + columns.start] = best;
            }
            for j in ends.start.max(columns.start + 1) - 1..ends.end - 1 {
                let mapping =
                    self.forests[before_subtree + self.large.nodes[j].first] + self.subtrees[above + j];
                best = larger(best, larger(self.forests[above + j + 1], mapping));
                self.forests[here + j + 1] = best;
            }
        }
        self.forests[rows.end * stride + columns.end]
    }
}

/// Unlike `f64::max`, this is one instruction.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
