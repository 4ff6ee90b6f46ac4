//! What a pair of trees will cost to compare.

use super::subject::Subject;

/// Bands and traces follow leftmost paths, so trees that lean far to the right are mirrored.
pub(super) fn is_best_mirrored(a: &Subject, b: &Subject) -> bool {
    2 * (a.spans[1] + b.spans[1]) <= a.spans[0] + b.spans[0]
}

/// What the whole programme would take on a pair.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub nanoseconds: f64,
    /// Whether planning would take longer than it could save.
    pub is_slight: bool,
}

impl Estimate {
    pub fn of(a: &Subject, b: &Subject) -> Self {
        let [n, m] = [a, b].map(|tree| tree.forest.len() as f64);
        let [left, right] = [0, 1].map(|side| a.spans[side] as f64 * b.spans[side] as f64);
        let cells = if is_best_mirrored(a, b) { right } else { left };
        let nanoseconds = 0.08 * left.min(right).min(n * m * n.min(m)) + 100.0 * (n + m);
        Self { nanoseconds, is_slight: cells < 1000.0 * (n + m) && n + m < 2000.0 }
    }

    pub fn diagonal_steps(self) -> u64 {
        (self.nanoseconds / 40.0).min((1 << 26) as f64) as u64
    }

    pub fn band_cells(self) -> u64 {
        (self.nanoseconds / 2.0) as u64
    }
}
