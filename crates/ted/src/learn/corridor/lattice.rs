//! The recurrence of the [kernel](crate::learn::kernel), on the points of one shape.
//!
//! There is a table for the whole trees, and one for each point at which a leftmost path starts in both.
//! That gives the cells of the child forests of the nodes on those two paths.

use std::ops::Range;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::tree::Tree;
use nalgebra::DMatrix;

use super::shape::{Point, Shape};
use crate::edit::path_tops;
use crate::learn::kernel::{Expectation, Pair, Scaled, Weights};

/// Less probability than this is not followed back.
const NEGLIGIBLE: f64 = 1e-14;

/// Which paths a cell stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paths {
    All,
    Likeliest,
}

pub(super) struct Lattice<'a, 'p> {
    trees: [&'a Tree; 2],
    pair: Pair<'p>,
    shape: &'a Shape,
    weights: &'a Weights,
    /// Each node's place among the labels of its tree's layout.
    labels: [Vec<u32>; 2],
    tops: [Vec<u32>; 2],
    /// At point `(i, j)`: the gain of substituting node `j` for node `i`, times the cell of their children.
    matched: Vec<Scaled>,
    /// At the same point: the probability of that substitution.
    uses: Vec<f64>,
    /// The probability that a path comes to each point.
    visits: Vec<f32>,
    /// Whether the table that starts at each point has uses to follow back.
    is_needed: Vec<bool>,
    table: Table,
}

/// The table in hand.
#[derive(Default)]
struct Table {
    start: Point,
    /// The columns of each row from the start's, and the place in `cells` of the first.
    rows: Vec<(Range<usize>, usize)>,
    cells: Vec<Scaled>,
}

impl Table {
    #[inline(always)]
    fn place(&self, (row, column): Point) -> Option<usize> {
        let (columns, first) = self.rows.get(row.wrapping_sub(self.start.0))?;
        columns.contains(&column).then(|| first + column - columns.start)
    }
}

/// The ways to come to a cell, each with the place of the cell that it comes from.
struct Ways {
    /// A substitution, a deletion and an insertion. One that is closed has the term [`Scaled::ZERO`].
    terms: [Scaled; 3],
    sources: [usize; 3],
    /// The place in the shape of the substitution.
    substitution: usize,
}

impl<'a, 'p> Lattice<'a, 'p> {
    /// The most memory that the points of `shape` take, with a table over all of them and its flows.
    pub fn bytes(shape: &Shape) -> u64 {
        let per_point = 2 * size_of::<Scaled>() + 2 * size_of::<f64>() + size_of::<f32>() + size_of::<bool>();
        (shape.points() * per_point) as u64
    }

    pub fn new(trees: [&'a Tree; 2], pair: Pair<'p>, shape: &'a Shape, weights: &'a Weights) -> Self {
        Self {
            trees,
            pair,
            shape,
            weights,
            labels: [pair.x.label_places(trees[0]), pair.y.label_places(trees[1])],
            tops: trees.map(|tree| path_tops(tree.sizes())),
            matched: vec![Scaled::ZERO; shape.points()],
            uses: vec![0.0; shape.points()],
            visits: vec![0.0; shape.points()],
            is_needed: vec![false; shape.points()],
            table: Table::default(),
        }
    }

    /// Goes forward and back, and gives the logarithm of the cell of the two whole trees.
    pub fn solve(&mut self, paths: Paths, cancellation: &Cancellation) -> Result<f64> {
        let shape = self.shape;
        let [a, b] = self.trees;
        for (place, (i, j)) in shape.all().enumerate() {
            if i < a.len() && j < b.len() && a.size(i).min(b.size(j)) == 1 {
                self.matched[place] = self.gain(i, j);
            }
        }
        // A table needs those that start later in both trees, or later in one and alike in the other.
        for start in shape.all().rev() {
            if self.starts_table(start) {
                self.fill(start, paths, cancellation)?;
            }
        }
        let ln_cell = self.table.cells[self.table.cells.len() - 1].ln();
        self.drain(paths, cancellation)?;
        for (place, start) in shape.all().enumerate().skip(1) {
            if self.is_needed[place] && self.starts_table(start) {
                self.fill(start, paths, cancellation)?;
                self.drain(paths, cancellation)?;
            }
        }
        Ok(ln_cell)
    }

    /// The pairs of nodes that may be substituted, each with its probability.
    pub fn substitutions(&self) -> impl Iterator<Item = (Point, f64)> + '_ {
        self.shape.all().zip(self.uses.iter().copied()).filter(|&(_, uses)| uses > 0.0)
    }

    pub fn visits(&self, point: Point) -> f32 {
        self.shape.place(point).map_or(0.0, |place| self.visits[place])
    }

    /// The labels of both trees as numbers, with each of the first turned into what it most often becomes.
    pub fn translated_labels(&self) -> [Vec<u32>; 2] {
        let partners = Vec::from_iter(self.by_label().row_iter().map(|row| row.transpose().imax() as u32));
        [self.labels[0].iter().map(|&label| partners[label as usize]).collect(), self.labels[1].clone()]
    }

    pub fn expectation(&self, ln_cell: f64) -> Expectation<'p> {
        let Pair { x, y } = self.pair;
        Expectation::new(self.pair, ln_cell + self.weights.ln_replacement(x, y), self.by_label())
    }

    fn by_label(&self) -> DMatrix<f64> {
        let Pair { x, y } = self.pair;
        let mut by_label = DMatrix::zeros(x.labels.len(), y.labels.len());
        for ((i, j), uses) in self.substitutions() {
            by_label[(self.labels[0][i] as usize, self.labels[1][j] as usize)] += uses;
        }
        by_label
    }

    fn gain(&self, i: usize, j: usize) -> Scaled {
        let from = &self.pair.x.labels[self.labels[0][i] as usize];
        let to = &self.pair.y.labels[self.labels[1][j] as usize];
        Scaled::plain(self.weights.gain(from, to)).normalised()
    }

    fn starts_table(&self, (row, column): Point) -> bool {
        let starts_path = |tops: &[u32], leaf: usize| tops.get(leaf).is_some_and(|&top| top as usize > leaf);
        (row, column) == (0, 0) || (starts_path(&self.tops[0], row) && starts_path(&self.tops[1], column))
    }

    /// Whether `point` is the cell of the children of two inner nodes that start where the table does.
    #[inline(always)]
    fn completes(&self, (i, j): Point) -> bool {
        let starts_at = |tree: &Tree, node, start| {
            start < node && node < tree.len() && tree.first_descendant(node) == start
        };
        starts_at(self.trees[0], i, self.table.start.0) && starts_at(self.trees[1], j, self.table.start.1)
    }

    fn fill(&mut self, start: Point, paths: Paths, cancellation: &Cancellation) -> Result<()> {
        // The roots may be deleted like any node, so the whole trees' table goes on past them.
        let past_roots = usize::from(start == (0, 0));
        let last_row = self.tops[0][start.0] as usize + past_roots;
        let last_column = self.tops[1][start.1] as usize + past_roots;
        self.table.start = start;
        self.table.rows.clear();
        self.table.cells.clear();
        for row in start.0..=last_row {
            let in_shape = self.shape.columns(row);
            let columns = in_shape.start.max(start.1)..in_shape.end.min(last_column + 1);
            if columns.is_empty() {
                break;
            }
            cancellation.check()?;
            self.table.rows.push((columns.clone(), self.table.cells.len()));
            for point in columns.map(|column| (row, column)) {
                let cell = match paths {
                    _ if point == start => Scaled::plain(1.0),
                    Paths::All => Scaled::sum(self.ways(point).terms),
                    Paths::Likeliest => Scaled::largest(self.ways(point).terms).1,
                };
                self.table.cells.push(cell);
                if let Some(place) = self.completes(point).then(|| self.shape.place(point)).flatten() {
                    self.matched[place] = self.gain(point.0, point.1).times(cell).normalised();
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ways(&self, (row, column): Point) -> Ways {
        let Table { start, cells, .. } = &self.table;
        let mut ways = Ways { terms: [Scaled::ZERO; 3], sources: [0; 3], substitution: 0 };
        if row > start.0 && column > start.1 {
            let (i, j) = (row - 1, column - 1);
            let before = (self.trees[0].first_descendant(i), self.trees[1].first_descendant(j));
            if let Some((source, substitution)) = self.table.place(before).zip(self.shape.place((i, j))) {
                ways.terms[0] = cells[source].times(self.matched[substitution]);
                (ways.sources[0], ways.substitution) = (source, substitution);
            }
        }
        for (way, from) in [(1, (row.wrapping_sub(1), column)), (2, (row, column.wrapping_sub(1)))] {
            if let Some(source) = self.table.place(from) {
                (ways.terms[way], ways.sources[way]) = (cells[source], source);
            }
        }
        ways
    }

    /// Takes the uses of the substitutions that the table in hand completes back to its start.
    fn drain(&mut self, paths: Paths, cancellation: &Cancellation) -> Result<()> {
        let mut flows = vec![0.0; self.table.cells.len()];
        if self.table.start == (0, 0) {
            flows[self.table.cells.len() - 1] = 1.0;
        }
        for offset in (0..self.table.rows.len()).rev() {
            cancellation.check()?;
            let (row, (columns, first)) = (self.table.start.0 + offset, self.table.rows[offset].clone());
            for (own, column) in (first..first + columns.len()).zip(columns).rev() {
                let point = (row, column);
                let Some(place) = self.shape.place(point) else { continue };
                let flow = flows[own] + if self.completes(point) { self.uses[place] } else { 0.0 };
                if flow < NEGLIGIBLE {
                    continue;
                }
                self.visits[place] += flow as f32;
                if point == self.table.start {
                    continue;
                }
                let ways = self.ways(point);
                let shares = match paths {
                    Paths::All => ways.terms.map(|term| term.share_of(self.table.cells[own])),
                    Paths::Likeliest => [0, 1, 2].map(|way| f64::from(way == Scaled::largest(ways.terms).0)),
                };
                (0..3).for_each(|way| flows[ways.sources[way]] += flow * shares[way]);
                self.substitute(point, ways.substitution, flow * shares[0]);
            }
        }
        Ok(())
    }

    /// Records the `probability` of the substitution that ends at `point`, and has `place` in the shape.
    #[inline(always)]
    fn substitute(&mut self, (row, column): Point, place: usize, probability: f64) {
        if probability < NEGLIGIBLE {
            return;
        }
        self.uses[place] += probability;
        let start = (self.trees[0].first_descendant(row - 1), self.trees[1].first_descendant(column - 1));
        if let Some(start) = self.shape.place(start) {
            self.is_needed[start] = true;
        }
    }
}
