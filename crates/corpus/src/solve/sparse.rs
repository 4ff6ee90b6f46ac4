//! Sparse Gaussian elimination for `x = b + A x`, where `A` has no negative entry.
//!
//! Below criticality `I - A` is an M-matrix, which is stable in any order of pivots. That leaves
//! the order free to keep the rows sparse. sprs has no factorisation for such a matrix, so the
//! reduction to a triangle is written here.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sprs::{CSR, CsMat, PermOwned, TriMat};

use super::Number;

/// `x = constants + matrix · x`. Entries in the same row and column add up.
pub struct SparseSystem<N> {
    pub constants: Vec<N>,
    /// With its entries in order of rows.
    pub matrix: TriMat<N>,
}

/// The row being reduced: its entries by pivot, and which of them are present.
struct WorkingRow<N> {
    entries: Vec<Option<N>>,
    present: BinaryHeap<Reverse<usize>>,
}

impl<N: Number> SparseSystem<N> {
    /// `x`, unless the spectral radius of the matrix is 1 or more.
    pub fn solve(&self) -> Option<Vec<N>> {
        let order = self.pivot_order();
        let (upper, mut by_pivot) = self.reduce(&order)?;
        N::solve_upper(&upper, &mut by_pivot);
        Some((0..by_pivot.len()).map(|unknown| by_pivot[order.at_inv(unknown)]).collect())
    }

    /// Markowitz's rule, applied once: an unknown with many entries in its row and column goes last.
    fn pivot_order(&self) -> PermOwned {
        let size = self.constants.len();
        let [row_lengths, column_lengths] = [self.matrix.row_inds(), self.matrix.col_inds()].map(|indices| {
            let mut lengths = vec![0_usize; size];
            indices.iter().for_each(|&index| lengths[index] += 1);
            lengths
        });
        let mut unknowns = Vec::from_iter(0..size);
        unknowns.sort_by_key(|&unknown| row_lengths[unknown] * column_lengths[unknown]);
        PermOwned::new(unknowns)
    }

    /// The same equations by pivot, as a triangle with a diagonal of 1 and its right-hand side.
    fn reduce(&self, order: &PermOwned) -> Option<(CsMat<N>, Vec<N>)> {
        let size = self.constants.len();
        let (mut upper, mut constants) = (CsMat::empty(CSR, size), Vec::with_capacity(size));
        let mut row = WorkingRow { entries: vec![None; size], present: BinaryHeap::new() };
        for pivot in 0..size {
            let unknown = order.at(pivot);
            self.row(unknown).for_each(|(column, entry)| row.add(order.at_inv(column), entry));
            let (mut constant, mut slack) = (self.constants[unknown], N::ONE);
            while let Some((column, weight)) = row.take_lowest_up_to(pivot) {
                if column == pivot {
                    slack = slack - weight;
                    continue;
                }
                constant = constant + weight * constants[column];
                for (later, &entry) in upper.outer_view(column)?.iter().skip(1) {
                    row.add(later, N::ZERO - weight * entry);
                }
            }
            if slack.partial_cmp(&N::ZERO)?.is_le() {
                return None;
            }
            constants.push(constant / slack);
            upper.insert(pivot, pivot, N::ONE);
            while let Some((later, weight)) = row.take_lowest_up_to(size) {
                upper.insert(pivot, later, N::ZERO - weight / slack);
            }
        }
        Some((upper, constants))
    }

    /// The columns and values of one row's entries.
    fn row(&self, row: usize) -> impl Iterator<Item = (usize, N)> {
        let [start, end] =
            [row, row + 1].map(|bound| self.matrix.row_inds().partition_point(|&at| at < bound));
        (start..end).map(|entry| (self.matrix.col_inds()[entry], self.matrix.data()[entry]))
    }
}

impl<N: Number> WorkingRow<N> {
    fn add(&mut self, column: usize, amount: N) {
        let entry = self.entries[column].get_or_insert_with(|| {
            self.present.push(Reverse(column));
            N::ZERO
        });
        *entry = *entry + amount;
    }

    fn take_lowest_up_to(&mut self, last: usize) -> Option<(usize, N)> {
        let &Reverse(column) = self.present.peek().filter(|lowest| lowest.0 <= last)?;
        self.present.pop();
        Some((column, self.entries[column].take()?))
    }
}
