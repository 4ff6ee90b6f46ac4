//! One row of a table: filled in vectors, filled the sure way, or taken back over.
//!
//! Cells grow far past the range of `f64`, so each column has a scale. A column's scale changes
//! slowly from row to row, though, and most rows can keep the scales of the row above. They are then
//! plain arithmetic, with a fixed power of two wherever one column feeds another.

use std::cell::Cell;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::layout::RunStep;
use super::panel::Panel;
use super::scaled::{Scaled, power_of_two};

/// The cells in a vector.
pub(super) const LANES: usize = 4;

/// Digits stay below this. One times a factor is then finite, and whatever underflows is negligible.
const LARGEST_DIGITS: f64 = power_of_two(700);

/// A cell that scripts pass through with less probability than this adds nothing to the counts.
/// Even in the largest tables, all such cells together weigh less than the rounding of the rest.
pub(super) const NEGLIGIBLE: f64 = 1e-20;

/// A row's cells.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub digits: &'a [f64],
    pub scales: &'a [i32],
}

impl Row<'_> {
    #[inline(always)]
    pub fn get(self, column: usize) -> Scaled {
        Scaled { digits: self.digits[column], scale: self.scales[column] }
    }
}

/// What a row is made from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub panel: &'a Panel,
    /// The row without the rightmost root.
    pub up: Row<'a>,
    /// The row without the rightmost tree.
    pub far: Row<'a>,
    /// That tree matched with each subtree of the columns.
    pub matched: &'a [Scaled],
}

impl Sources<'_> {
    #[inline(always)]
    fn substitution(self, step: RunStep) -> Scaled {
        self.matched[step.subtree as usize].times(self.far.get(step.before as usize))
    }
}

/// The powers of two between the columns of a row, for some scales. They are 0 across the start of a run.
#[derive(Debug, Default)]
pub(super) struct Factors {
    /// For each vector of columns, after the first column.
    short: Vec<Ladder>,
    /// For each of [`Panel::long_steps`].
    long: Vec<f64>,
}

/// The factors that a prefix sum over one vector needs.
#[derive(Debug)]
struct Ladder {
    /// Into each lane from the column before.
    from_left: [f64; LANES],
    /// Into the upper two lanes from the second.
    from_half: [f64; LANES],
    /// Into each lane from the column before the vector.
    from_carry: [f64; LANES],
}

impl Factors {
    pub fn new(panel: &Panel, scales: &[i32]) -> Self {
        let between = |from: usize, to: usize| power_of_two(scales[from] - scales[to]);
        let short = |to: usize| if panel.columns[to].is_empty_at(to) { 0.0 } else { between(to - 1, to) };
        let ladder = |first: usize| {
            let from_left @ [a, b, c, d] =
                [short(first), short(first + 1), short(first + 2), short(first + 3)];
            Ladder {
                from_left,
                from_half: [0.0, 0.0, c, c * d],
                from_carry: [a, a * b, a * b * c, a * b * c * d],
            }
        };
        let long = |&(column, step): &(u32, RunStep)| between(step.before as usize, column as usize);
        Self {
            short: (1..panel.width()).step_by(LANES).map(ladder).collect(),
            long: panel.long_steps.iter().map(long).collect(),
        }
    }
}

/// What only [`fill_in_vectors`] needs.
pub(super) struct Shortcuts<'a> {
    pub factors: &'a Factors,
    /// By column: the gain of the row's root against a leaf, otherwise 0.
    pub leaf_gains: &'a [f64],
    /// By column: scratch space for the long steps, and 0 elsewhere.
    pub long_terms: &'a mut [f64],
}

/// Fills a row whose sources share their scales, and whose `matched` has none, at those scales.
/// Returns whether its digits stayed in range.
#[inline(always)]
pub(super) fn fill_in_vectors<S: Simd>(simd: S, from: Sources, with: Shortcuts, digits: &mut [f64]) -> bool {
    let far = from.far.digits;
    for (&(column, step), factor) in from.panel.long_steps.iter().zip(&with.factors.long) {
        with.long_terms[column as usize] =
            from.matched[step.subtree as usize].digits * (far[step.before as usize] * factor);
    }
    digits[0] = 1.0;
    let out = digits[1..].as_chunks_mut::<LANES>().0;
    let [up, far, leaf_gains, long_terms] =
        [&from.up.digits[1..], far, &with.leaf_gains[1..], &with.long_terms[1..]]
            .map(|cells| &cells.as_chunks::<LANES>().0[..out.len()]);
    let ladders = &with.factors.short[..out.len()];
    let load = |cells: &[f64; LANES]| f64x4::load_array_ref(simd, cells);
    let splat = |value: f64| f64x4::splat(simd, value);
    let (mut carry, mut largest) = (splat(1.0), splat(1.0));
    for at in 0..out.len() {
        let (ladder, from_left) = (&ladders[at], load(&ladders[at].from_left));
        let sum =
            load(&leaf_gains[at]).mul_add(load(&far[at]) * from_left, load(&up[at]) + load(&long_terms[at]));
        // Each cell adds the one on its left: first within pairs of lanes, then within the vector.
        let sum = from_left.mul_add(splat(0.0).slide_within_blocks::<1>(sum), sum);
        let sum = load(&ladder.from_half).mul_add(splat(sum[1]), sum);
        let cells = load(&ladder.from_carry).mul_add(carry, sum);
        cells.store_array(&mut out[at]);
        largest = largest.max(cells);
        // The last cell again, without waiting for it to cross the lanes.
        carry = splat(ladder.from_carry[LANES - 1]).mul_add(carry, splat(sum[LANES - 1]));
    }
    largest.reduce_max() < LARGEST_DIGITS
}

/// Fills any row, and gives it scales of its own.
#[inline(always)]
pub(super) fn fill_with_scales(from: Sources, digits: &mut [f64], scales: &mut [i32]) {
    let mut left = Scaled::plain(1.0);
    for (column, ((digits, scale), &step)) in
        digits.iter_mut().zip(scales).zip(&from.panel.columns).enumerate()
    {
        left = if step.is_empty_at(column) {
            Scaled::plain(1.0)
        } else {
            let (up, substitution) = (from.up.get(column), from.substitution(step));
            let scale = left.scale.max(up.scale.max(substitution.scale));
            Scaled { digits: left.at(scale) + (up.at(scale) + substitution.at(scale)), scale }
        };
        Scaled { digits: *digits, scale: *scale } = left.normalised();
    }
}

/// How often a script is expected to pass through each cell of a row and of its [`Sources`].
pub(super) struct Flows<'a> {
    pub this: &'a [Cell<f64>],
    pub up: &'a [Cell<f64>],
    pub far: &'a [Cell<f64>],
    pub matched: &'a mut [f64],
}

/// Shares each cell's flow among the three terms that made it, and leaves the row's own flows at 0.
pub(super) fn drain(row: Row, from: Sources, flows: Flows) {
    let mut end = flows.this.len();
    while let Some(start) = flows.this[..end].iter().rposition(|flow| flow.get() > NEGLIGIBLE) {
        let (mut column, mut flow) = (start, flows.this[start].get());
        while flow > NEGLIGIBLE && !from.panel.columns[column].is_empty_at(column) {
            let (step, cell) = (from.panel.columns[column], row.get(column));
            let inverse = cell.digits.recip();
            let share = |term: Scaled| term.at(cell.scale) * inverse;
            let substituted = flow * share(from.substitution(step));
            flows.matched[step.subtree as usize] += substituted;
            flows.far[step.before as usize].update(|sum| sum + substituted);
            flows.up[column].update(|sum| sum + flow * share(from.up.get(column)));
            column -= 1;
            flow = flows.this[column].get() + flow * share(row.get(column));
        }
        end = column;
    }
    flows.this.iter().for_each(|flow| flow.set(0.0));
}
