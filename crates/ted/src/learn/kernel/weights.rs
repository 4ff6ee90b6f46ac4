//! A table of probabilities in the form that the kernel reads.

use nalgebra::DMatrix;

use super::layout::{LabelUse, Layout, Subtree};
use super::scaled::Scaled;
use crate::learn::alphabet::NO_NODE;

/// Stands in for a probability of 0, so that every pair of trees has a finite distance.
/// With the least shape weight, it keeps every gain small enough to need no scale.
pub const IMPOSSIBLE: f64 = 1e-24;

/// The operations' weights, by the codes of their labels.
#[derive(Debug)]
pub struct Weights {
    /// Each substitution's weight over that of a deletion and an insertion, a row a source.
    gains: Vec<f64>,
    ln_deletions: Vec<f64>,
    ln_insertions: Vec<f64>,
    ln_end: f64,
    /// The code that all unknown labels share, and the gain of keeping such a label.
    unknown: Option<(u32, f64)>,
}

impl Weights {
    /// From probabilities by source and target, of which all but termination take `shape_weight`.
    pub fn new(probabilities: &DMatrix<f64>, shape_weight: f64) -> Self {
        let weight = |from, to| probabilities[(from, to)].max(IMPOSSIBLE) * shape_weight;
        let (sources, targets) = probabilities.shape();
        let gain = |from, to| match (from, to) {
            (NO_NODE, _) | (_, NO_NODE) => 1.0,
            _ => weight(from, to) / weight(from, NO_NODE) / weight(NO_NODE, to),
        };
        Self {
            gains: (0..sources).flat_map(|from| (0..targets).map(move |to| gain(from, to))).collect(),
            ln_deletions: (0..sources).map(|from| weight(from, NO_NODE).ln()).collect(),
            ln_insertions: (0..targets).map(|to| weight(NO_NODE, to).ln()).collect(),
            ln_end: probabilities[(NO_NODE, NO_NODE)].max(IMPOSSIBLE).ln(),
            unknown: None,
        }
    }

    /// Lets `code` stand for many labels, of which two equal ones have the weight `kept`.
    pub fn with_unknown(self, code: usize, kept: f64) -> Self {
        let gain = kept.max(IMPOSSIBLE) / (self.ln_deletions[code] + self.ln_insertions[code]).exp();
        Self { unknown: Some((code as u32, gain)), ..self }
    }

    /// The log weight of deleting all of `x`, inserting all of `y`, and ending.
    pub fn ln_replacement(&self, x: &Layout, y: &Layout) -> f64 {
        let total = |layout: &Layout, ln_weights: &[f64]| -> f64 {
            layout.labels.iter().map(|label| label.nodes * ln_weights[label.code]).sum()
        };
        total(x, &self.ln_deletions) + total(y, &self.ln_insertions) + self.ln_end
    }

    /// The gain of one substitution.
    #[inline]
    pub fn gain(&self, from: &LabelUse, to: &LabelUse) -> f64 {
        match self.unknown {
            Some((code, kept)) if from.code == code as usize && from.label == to.label => kept,
            _ => self.gains[from.code * self.ln_insertions.len() + to.code],
        }
    }

    /// Adds to `row` the gain of substituting the root of each subtree of `y` for that of `a`.
    pub(super) fn extend_with_gains(&self, row: &mut Vec<Scaled>, (x, a): (&Layout, &Subtree), y: &Layout) {
        let targets = self.ln_insertions.len();
        let gains = &self.gains[a.code as usize * targets..][..targets];
        let Some((_, kept)) = self.unknown.filter(|&(code, _)| code == a.code) else {
            return row.extend(y.subtrees.iter().map(|b| Scaled::plain(gains[b.code as usize])));
        };
        let own_label = x.root_label(a);
        let gain = |b: &Subtree| if y.root_label(b) == own_label { kept } else { gains[b.code as usize] };
        row.extend(y.subtrees.iter().map(|b| Scaled::plain(gain(b))));
    }
}
