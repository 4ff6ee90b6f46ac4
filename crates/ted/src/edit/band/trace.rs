//! From the best gain back to a mapping that has it.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::{Band, Choice, Filler, Surroundings};
use crate::edit::forest::Forest;
use crate::edit::gains::{Affordable, Gains};
use crate::edit::script::Mapping;

/// Records the choices of one table, row by row.
struct Tracer<F> {
    below: F,
    choices: Vec<Choice>,
}

impl<F: Fn(usize, usize) -> u64> Surroundings for Tracer<F> {
    fn below(&self, i: usize, j: usize) -> u64 {
        (self.below)(i, j)
    }

    fn chose(&mut self, choice: impl FnOnce() -> Choice) {
        self.choices.push(choice());
    }
}

/// The memory that [`trace`] takes at most, if scripts have no more than `gaps` deletions and insertions.
pub fn trace_bytes([a, b]: [&Forest; 2], gaps: usize) -> u64 {
    a.len() as u64 * b.len().min(gaps + 1) as u64
}

/// A mapping that gains `gain`, given what the descendants of pairs of inner nodes gain.
pub fn trace(
    trees: [&Forest; 2],
    gains: &Gains,
    gain: u64,
    below: impl Fn(usize, usize) -> u64,
    cancellation: &Cancellation,
) -> Result<Mapping> {
    let [a, b] = trees;
    let affordable = Affordable::new(gains, a, b);
    let (mut filler, mut tracer) =
        (Filler::new(trees, gains, cancellation), Tracer { below, choices: Vec::new() });
    let mut mapping = Mapping::new();
    let mut pending = vec![(trees.map(|tree| 0..tree.len()), gain)];
    while let Some((forests, gain)) = pending.pop() {
        let [rows, columns] = forests.clone();
        let distance = gains.replacing(&a.labels[rows.clone()], &b.labels[columns.clone()]) - gain;
        let band = Band::around(&forests, affordable.gaps(distance));
        let count_cells =
            |count: &mut usize, i| Some(std::mem::replace(count, *count + band.row(i, &columns).len()));
        let row_starts: Vec<usize> = (rows.start..=rows.end).scan(0, count_cells).collect();
        tracer.choices.clear();
        tracer.choices.reserve_exact(row_starts[rows.len()]);
        filler.fill(forests, rows.clone(), band, &mut tracer)?;

        let mut ends = [rows.end, columns.end];
        while ends[0] > rows.start && ends[1] > columns.start {
            let [i, j] = ends.map(|end| end - 1);
            let cells = band.row(i, &columns);
            let choice = match cells.contains(&j) {
                true => tracer.choices[row_starts[i - rows.start] + j - cells.start],
                false if j < cells.start => Choice::Delete,
                false => Choice::Insert,
            };
            ends = match choice {
                Choice::Delete => [i, j + 1],
                Choice::Insert => [i + 1, j],
                Choice::DeleteSubtree => [a.first(i), j + 1],
                Choice::InsertSubtree => [i + 1, b.first(j)],
                Choice::Keep | Choice::Relabel => {
                    mapping.extend((gains.signed(a.labels[i], b.labels[j]) >= 0).then_some((i, j)));
                    let (firsts, are_inner) = ([a.first(i), b.first(j)], a.size(i).min(b.size(j)) > 1);
                    let is_in_this_table = are_inner && firsts == [rows.start, columns.start];
                    if are_inner && !is_in_this_table {
                        pending.push(([a.descendants(i), b.descendants(j)], tracer.below(i, j)));
                    }
                    if is_in_this_table { [i, j] } else { firsts }
                }
            };
        }
    }
    Ok(mapping)
}
