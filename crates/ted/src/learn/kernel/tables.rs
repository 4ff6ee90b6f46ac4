//! The tables of one pair: forward for alpha, and back for its derivatives.

use std::cell::Cell;
use std::rc::Rc;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use fearless_simd::{Level, Simd, dispatch};

use super::layout::{Layout, Run};
use super::panel::Panel;
use super::row::{self, Factors, Flows, NEGLIGIBLE, Row, Shortcuts, Sources};
use super::scaled::Scaled;
use super::weights::Weights;

/// The most gains that [`Profiles`] hold.
const MOST_GAINS: usize = 1 << 20;

/// The kernel's memory, which one pair hands on to the next.
#[derive(Debug, Default)]
pub(super) struct Tables {
    /// By subtree of `x`, then by subtree of `y`.
    matched: Vec<Scaled>,
    /// For each subtree of `x`, whether any entry of its `matched` has a scale.
    is_scaled: Vec<bool>,
    /// For each entry of `matched`, how often a script is expected to use it.
    uses: Vec<f64>,
    profiles: Profiles,
    long_terms: Vec<f64>,
    digits: Vec<f64>,
    flows: Vec<f64>,
}

/// The gains of labels of `x` against each column of a panel that ends in a leaf, made as needed.
#[derive(Debug, Default)]
struct Profiles {
    labels: Vec<Option<u32>>,
    gains: Vec<f64>,
}

impl Profiles {
    fn reset(&mut self, x: &Layout, panel: &Panel) {
        refill(&mut self.labels, x.labels.len().min(MOST_GAINS.div_ceil(panel.width())), None);
        refill(&mut self.gains, self.labels.len() * panel.width(), 0.0);
    }

    /// The profile of `label`, which roots a subtree that is `matched` so.
    #[inline(always)]
    fn get(&mut self, label: Option<u32>, matched: &[Scaled], panel: &Panel) -> &[f64] {
        let slot = (label.unwrap_or(0) % self.labels.len() as u32) as usize;
        let gains = &mut self.gains[slot * panel.width()..][..panel.width()];
        if std::mem::replace(&mut self.labels[slot], label) != label {
            for &(column, step) in &panel.short_steps {
                gains[column as usize] = matched[step.subtree as usize].digits;
            }
        }
        gains
    }
}

/// The table of a run of `x` against a panel of `y`.
#[derive(Clone, Copy)]
struct Table<'a> {
    x: &'a Layout,
    run: &'a Run,
    y: &'a Layout,
    panel: &'a Panel,
    cancellation: &'a Cancellation,
}

/// The scales of each slot's row. Rows that share theirs share the allocation; `None` is all zeros.
type Scales = Vec<Option<Rc<[i32]>>>;

impl<'a> Table<'a> {
    /// Where row `at` is held while only the rows in use are.
    fn slot(self, at: usize) -> usize {
        self.x.slots[self.run.steps.start + at] as usize
    }

    /// The subtree of `x`, if any, whose child forest is first met in row `at`.
    fn completed_by(self, at: usize) -> Option<usize> {
        self.x.completed[self.run.steps.start + at].map(|subtree| subtree as usize)
    }

    #[inline(always)]
    fn row(self, digits: &'a [f64], scales: &'a Option<Rc<[i32]>>) -> Row<'a> {
        let width = self.panel.width();
        Row { digits: &digits[..width], scales: &scales.as_deref().unwrap_or(&self.panel.no_scales)[..width] }
    }
}

impl Tables {
    /// The logarithm of the cell of the two whole trees.
    pub fn forward(
        &mut self,
        level: Level,
        x: &Layout,
        y: &Layout,
        weights: &Weights,
        cancellation: &Cancellation,
    ) -> Result<f64> {
        self.matched.clear();
        self.matched.reserve_exact(x.subtrees.len() * y.subtrees.len());
        for a in &x.subtrees {
            cancellation.check()?;
            weights.extend_with_gains(&mut self.matched, (x, a), y);
        }
        refill(&mut self.is_scaled, x.subtrees.len(), false);
        let mut scales = Scales::new();
        for panel in &y.panels {
            self.turn_to(x, panel);
            for run in &x.runs {
                let table = Table { x, run, y, panel, cancellation };
                dispatch!(level, simd => self.fill::<_, false>(simd, table, &mut scales))?;
            }
        }
        Ok(self.matched[self.matched.len() - 1].ln())
    }

    /// After [`Self::forward`]: how often each subtree of `x` is expected to be matched with each of `y`.
    pub fn backward(
        &mut self,
        level: Level,
        x: &Layout,
        y: &Layout,
        cancellation: &Cancellation,
    ) -> Result<&[f64]> {
        refill(&mut self.uses, self.matched.len(), 0.0);
        self.uses[self.matched.len() - 1] = 1.0;
        let mut scales = Scales::new();
        for panel in y.panels.iter().rev() {
            self.turn_to(x, panel);
            for run in x.runs.iter().rev() {
                let uses = |a| &self.uses[a * y.subtrees.len()..][panel.completes.clone()];
                if run.completes.clone().flat_map(uses).any(|&uses| uses > NEGLIGIBLE) {
                    let table = Table { x, run, y, panel, cancellation };
                    dispatch!(level, simd => self.fill::<_, true>(simd, table, &mut scales))?;
                    self.drain(table, &scales)?;
                }
            }
        }
        Ok(&self.uses)
    }

    fn turn_to(&mut self, x: &Layout, panel: &Panel) {
        self.profiles.reset(x, panel);
        refill(&mut self.long_terms, panel.width(), 0.0);
    }

    /// Fills a table: at first to complete `matched`, and `AGAIN` to hold all of its rows.
    #[inline(always)]
    fn fill<S: Simd, const AGAIN: bool>(&mut self, simd: S, table: Table, scales: &mut Scales) -> Result<()> {
        let (Table { x, run, y, panel, cancellation }, width) = (table, table.panel.width());
        let slot = |at| if AGAIN { at } else { table.slot(at) };
        refill(scales, if AGAIN { run.steps.len() } else { run.slot_count }, None);
        make_room(&mut self.digits, scales.len() * width);
        self.digits[..width].fill(1.0);
        let mut factors = None;
        for (at, step) in x.steps[run.steps.clone()].iter().enumerate().skip(1) {
            cancellation.check()?;
            let (a, this, up, far) =
                (step.subtree as usize, slot(at), slot(at - 1), slot(step.before as usize));
            let (digits, other) = one_and_others(&mut self.digits, width, this);
            let matched = &self.matched[a * y.subtrees.len()..][..y.subtrees.len()];
            let (up_row, far_row) = (table.row(other(up), &scales[up]), table.row(other(far), &scales[far]));
            let from = Sources { panel, up: up_row, far: far_row, matched };
            let keeps_scales = !self.is_scaled[a] && std::ptr::eq(up_row.scales, far_row.scales) && {
                let factors = match scales[up] {
                    None => &panel.no_factors,
                    Some(_) => factors.get_or_insert_with(|| Factors::new(panel, up_row.scales)),
                };
                let leaf_gains = self.profiles.get(x.subtrees[a].label, matched, panel);
                let long_terms = &mut self.long_terms;
                row::fill_in_vectors(simd, from, Shortcuts { factors, leaf_gains, long_terms }, digits)
            };
            scales[this] = if keeps_scales {
                scales[up].clone()
            } else {
                let mut own = vec![0; width];
                row::fill_with_scales(from, digits, &mut own);
                factors = None;
                Some(own.into())
            };
            if let Some(a) = table.completed_by(at).filter(|_| !AGAIN) {
                let matched = &mut self.matched[a * y.subtrees.len()..];
                self.is_scaled[a] |= complete(matched, panel, table.row(digits, &scales[this]));
            }
        }
        Ok(())
    }

    /// Takes the uses of the subtrees that a filled table completes back through all its rows.
    fn drain(&mut self, table: Table, scales: &Scales) -> Result<()> {
        let (Table { x, run, y, panel, cancellation }, width) = (table, table.panel.width());
        refill(&mut self.flows, run.slot_count * width, 0.0);
        let flows = Cell::from_mut(&mut self.flows[..]).as_slice_of_cells();
        let flows = |at| &flows[table.slot(at) * width..][..width];
        let row = |at: usize| table.row(&self.digits[at * width..], &scales[at]);
        let of_subtree = |a: usize| a * y.subtrees.len()..(a + 1) * y.subtrees.len();
        for (at, step) in x.steps[run.steps.clone()].iter().enumerate().skip(1).rev() {
            cancellation.check()?;
            if let Some(a) = table.completed_by(at) {
                let uses = &self.uses[of_subtree(a)];
                panel.completed().for_each(|(b, column)| flows(at)[column].update(|sum| sum + uses[b]));
            }
            let (a, far) = (step.subtree as usize, step.before as usize);
            let from =
                Sources { panel, up: row(at - 1), far: row(far), matched: &self.matched[of_subtree(a)] };
            let matched = &mut self.uses[of_subtree(a)];
            row::drain(row(at), from, Flows { this: flows(at), up: flows(at - 1), far: flows(far), matched });
        }
        Ok(())
    }

    /// The most bytes that a pair takes, going forward only or back as well.
    pub fn bytes_needed(x: &Layout, y: &Layout, goes_back: bool) -> usize {
        let height = |run: &Run| if goes_back { run.steps.len() + run.slot_count } else { run.slot_count };
        let cells = x.runs.iter().map(height).max().unwrap_or(0)
            * y.panels.iter().map(Panel::width).max().unwrap_or(0);
        let per_match = size_of::<Scaled>() + if goes_back { size_of::<f64>() } else { 0 };
        x.subtrees.len() * y.subtrees.len() * per_match + cells * (size_of::<f64>() + size_of::<i32>())
    }
}

/// Multiplies a subtree's gains by the cells of its child forest. Returns whether any has a scale.
#[inline(always)]
fn complete(matched: &mut [Scaled], panel: &Panel, child_forest: Row) -> bool {
    panel.completed().fold(false, |is_scaled, (b, column)| {
        matched[b] = matched[b].times(child_forest.get(column)).as_factor();
        is_scaled | (matched[b].scale != 0)
    })
}

fn refill<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.reserve_exact(length);
    buffer.resize(length, value);
}

/// Gives `buffer` at least `length` cells, of any content.
fn make_room(buffer: &mut Vec<f64>, length: usize) {
    if buffer.len() < length {
        // Fresh zeros take no memory until they are used, and the room to spare saves growing again.
        *buffer = vec![0.0; length + length / 2];
    }
}

/// Row `index` of `cells` to write to, and a way to read any other.
#[inline(always)]
fn one_and_others<'a>(
    cells: &'a mut [f64],
    width: usize,
    index: usize,
) -> (&'a mut [f64], impl Fn(usize) -> &'a [f64]) {
    let (above, rest) = cells.split_at_mut(index * width);
    let (row, below) = rest.split_at_mut(width);
    let (above, below) = (&*above, &*below);
    (
        row,
        move |other| {
            if other < index { &above[other * width..] } else { &below[(other - index - 1) * width..] }
        },
    )
}
