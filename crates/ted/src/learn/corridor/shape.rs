//! The points of a corridor.

use std::ops::Range;

use dtdsim_core::tree::Tree;

use super::Anchor;

/// A row and a column: how many nodes of each tree are dealt with.
pub(super) type Point = (usize, usize);

/// A run of columns in each row. Neither end of the runs ever moves left.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    rows: Vec<Range<usize>>,
    /// How many points lie before each row, and then how many there are.
    points_before: Vec<usize>,
}

impl Shape {
    fn new(rows: Vec<Range<usize>>) -> Self {
        let mut points_before = vec![0];
        rows.iter().for_each(|row| points_before.push(points_before[points_before.len() - 1] + row.len()));
        Self { rows, points_before }
    }

    /// Every path that substitutes all of `anchors`, which one script must be able to do.
    pub fn through([a, b]: [&Tree; 2], anchors: &[Anchor]) -> Self {
        let mut rows = vec![0..b.len() + 1; a.len() + 1];
        let mut end_by = |row: usize, last: usize| rows[row].end = rows[row].end.min(last + 1);
        for &(i, j) in anchors {
            end_by(i, j);
            // The two subtrees start together too.
            if let Some(row_before) = a.first_descendant(i).checked_sub(1) {
                end_by(row_before, b.first_descendant(j));
            }
        }
        let mut start_from = |row: usize, first: usize| rows[row].start = rows[row].start.max(first);
        for &(i, j) in anchors {
            start_from(i + 1, j + 1);
            start_from(a.first_descendant(i) + 1, b.first_descendant(j));
        }
        for row in 1..rows.len() {
            rows[row].start = rows[row].start.max(rows[row - 1].start);
        }
        for row in (1..rows.len()).rev() {
            rows[row - 1].end = rows[row - 1].end.min(rows[row].end);
        }
        Self::new(rows)
    }

    /// The least shape in which paths join `points`, which take in both corners of `height` rows.
    pub fn joining(points: impl Iterator<Item = Point>, height: usize) -> Self {
        let (mut starts, mut ends) = (vec![usize::MAX; height], vec![0; height]);
        for (row, column) in points {
            starts[row] = starts[row].min(column);
            ends[row] = ends[row].max(column + 1);
        }
        for row in 1..height {
            ends[row] = ends[row].max(ends[row - 1]);
            starts[row] = starts[row].min(ends[row - 1] - 1);
        }
        for row in (1..height).rev() {
            starts[row - 1] = starts[row - 1].min(starts[row]);
        }
        Self::new(starts.into_iter().zip(ends).map(|(start, end)| start..end).collect())
    }

    /// The least shape around those of its points that are wanted.
    pub fn around(&self, is_wanted: impl Fn(Point) -> bool) -> Self {
        Self::joining(self.all().filter(|&point| is_wanted(point)), self.height())
    }

    /// With `margin` more rows and columns on every side, as far as `limits` allow.
    pub fn widened(&self, margin: usize, limits: &Self) -> Self {
        let widen = |(row, limit): (usize, &Range<usize>)| {
            let start = self.rows[row.saturating_sub(margin)].start.saturating_sub(margin);
            let end = self.rows[(row + margin).min(self.height() - 1)].end + margin;
            start.max(limit.start)..end.min(limit.end)
        };
        Self::new(limits.rows.iter().enumerate().map(widen).collect())
    }

    /// The same, but only around the `crowded` rows, which are in order.
    pub fn widened_at(&self, crowded: &[usize], margin: usize, limits: &Self) -> Self {
        let wide = self.widened(margin, limits);
        let is_near = |row: usize| {
            let next = crowded.partition_point(|&other| other + margin < row);
            crowded.get(next).is_some_and(|&other| other <= row + margin)
        };
        let ends = |row: usize| {
            let columns = &(if is_near(row) { &wide } else { self }).rows[row];
            [(row, columns.start), (row, columns.end - 1)]
        };
        Self::joining((0..self.height()).flat_map(ends), self.height()).widened(0, limits)
    }

    /// Its points from which one step leads out of it, and yet stays within `limits`.
    pub fn walls<'s>(&'s self, limits: &'s Self) -> impl Iterator<Item = Point> + 's {
        let is_beyond = |point| limits.contains(point) && !self.contains(point);
        self.all().filter(move |&(row, column)| is_beyond((row + 1, column)) || is_beyond((row, column + 1)))
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Point> + '_ {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, columns)| columns.clone().map(move |column| (row, column)))
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn points(&self) -> usize {
        self.points_before[self.height()]
    }

    pub fn columns(&self, row: usize) -> Range<usize> {
        self.rows[row].clone()
    }

    pub fn contains(&self, (row, column): Point) -> bool {
        self.rows.get(row).is_some_and(|columns| columns.contains(&column))
    }

    /// The place of `point` among all its points, if it has it.
    #[inline]
    pub fn place(&self, (row, column): Point) -> Option<usize> {
        let columns = &self.rows[row];
        columns.contains(&column).then(|| self.points_before[row] + column - columns.start)
    }
}
