//! Sparse Gaussian elimination for `x = b + A x`, where `A` has no negative entry.
//!
//! Below criticality `I - A` is an M-matrix, which is stable in any order of pivots. That leaves
//! the order free to keep the rows sparse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Number;

pub struct SparseSystem<N> {
    given: Rows<N>,
    /// Rows by pivot, each in terms of later pivots only.
    reduced: Rows<N>,
    /// The unknown of each pivot, and the pivot of each unknown.
    order: Vec<u32>,
    pivots: Vec<u32>,
    /// The row being reduced: its entries by pivot, and which of them are present.
    row: Vec<Option<N>>,
    present: BinaryHeap<Reverse<u32>>,
    solution: Vec<N>,
}

struct Rows<N> {
    rows: Vec<(N, Range<usize>)>,
    entries: Vec<(u32, N)>,
}

impl<N: Copy> Rows<N> {
    fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    fn push(&mut self, constant: N, entries: impl Iterator<Item = (u32, N)>) {
        let first = self.entries.len();
        self.entries.extend(entries);
        self.rows.push((constant, first..self.entries.len()));
    }

    fn get(&self, row: u32) -> (N, &[(u32, N)]) {
        let (constant, entries) = &self.rows[row as usize];
        (*constant, &self.entries[entries.clone()])
    }
}

impl<N> Default for SparseSystem<N> {
    fn default() -> Self {
        let rows = || Rows { rows: Vec::new(), entries: Vec::new() };
        Self {
            given: rows(),
            reduced: rows(),
            order: Vec::new(),
            pivots: Vec::new(),
            row: Vec::new(),
            present: BinaryHeap::new(),
            solution: Vec::new(),
        }
    }
}

impl<N: Number> SparseSystem<N> {
    pub fn clear(&mut self) {
        self.given.clear();
    }

    /// Adds the next row of `b` and of `A`. Entries in the same column add up.
    pub fn push(&mut self, constant: N, entries: impl Iterator<Item = (u32, N)>) {
        self.given.push(constant, entries);
    }

    /// `x`, unless the spectral radius of `A` is 1 or more.
    pub fn solve(&mut self) -> Option<&[N]> {
        let size = self.given.rows.len();
        self.choose_order();
        self.reduced.clear();
        self.present.clear();
        refill(&mut self.row, size, None);
        (0..size as u32).try_for_each(|pivot| self.reduce(pivot))?;

        refill(&mut self.solution, size, N::ZERO);
        let unknown = |pivot: u32| self.order[pivot as usize] as usize;
        for pivot in (0..size as u32).rev() {
            let (constant, entries) = self.reduced.get(pivot);
            let add = |sum, &(later, entry): &(u32, N)| sum + entry * self.solution[unknown(later)];
            self.solution[unknown(pivot)] = entries.iter().fold(constant, add);
        }
        Some(&self.solution)
    }

    /// Markowitz's rule, applied once: an unknown with many entries in its row and column goes last.
    fn choose_order(&mut self) {
        let size = self.given.rows.len();
        let column_lengths = &mut self.pivots;
        refill(column_lengths, size, 0);
        self.given.entries.iter().for_each(|&(column, _)| column_lengths[column as usize] += 1);
        let fill = |unknown: usize| self.given.rows[unknown].1.len() * column_lengths[unknown] as usize;
        self.order.clear();
        self.order.extend(0..size as u32);
        self.order.sort_unstable_by_key(|&unknown| (fill(unknown as usize), unknown));
        self.order.iter().zip(0..).for_each(|(&unknown, pivot)| self.pivots[unknown as usize] = pivot);
    }

    /// Substitutes the earlier pivots into this one's row, lowest first, and solves it for itself.
    fn reduce(&mut self, pivot: u32) -> Option<()> {
        let Self { row, present, .. } = self;
        let (mut constant, entries) = self.given.get(self.order[pivot as usize]);
        entries.iter().for_each(|&(column, entry)| add(row, present, self.pivots[column as usize], entry));
        let mut slack = N::ONE;
        while let Some(&Reverse(column)) = present.peek().filter(|lowest| lowest.0 <= pivot) {
            present.pop();
            let weight = row[column as usize].take()?;
            if column == pivot {
                slack = slack - weight;
            } else {
                let (earlier, entries) = self.reduced.get(column);
                constant = constant + weight * earlier;
                entries.iter().for_each(|&(column, entry)| add(row, present, column, weight * entry));
            }
        }
        let later = present
            .drain()
            .filter_map(|Reverse(column)| Some((column, row[column as usize].take()? / slack)));
        (slack > N::ZERO).then(|| self.reduced.push(constant / slack, later))
    }
}

fn add<N: Number>(row: &mut [Option<N>], present: &mut BinaryHeap<Reverse<u32>>, column: u32, amount: N) {
    let entry = row[column as usize].get_or_insert_with(|| {
        present.push(Reverse(column));
        N::ZERO
    });
    *entry = *entry + amount;
}

fn refill<T: Clone>(buffer: &mut Vec<T>, size: usize, value: T) {
    buffer.clear();
    buffer.resize(size, value);
}
