//! For a label, what it gains against each cell of a row of labels.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::forest::LabelId;
use super::gains::{Gains, STRANGERS};
use super::simd::{Lane, Row};

/// A row of labels, numbered afresh so that a table over them is short.
#[derive(Debug, Default)]
pub(super) struct Spelling {
    labels: Vec<LabelId>,
    numbers: FxHashMap<LabelId, u32>,
    pub cells: Vec<u32>,
}

impl Spelling {
    /// The number of a cell that has no label and gains nothing.
    pub const BLANK: u32 = 0;

    pub fn with_capacity(labels: usize) -> Self {
        let numbers = FxHashMap::with_capacity_and_hasher(labels, FxBuildHasher);
        Self { labels: Vec::with_capacity(labels), numbers, cells: Vec::new() }
    }

    pub fn number(&mut self, label: LabelId) -> u32 {
        *self.numbers.entry(label).or_insert_with(|| {
            self.labels.push(label);
            self.labels.len() as u32
        })
    }
}

/// The cells of each label of a [`Spelling`], as linked lists. Places count from 1, and 0 ends a list.
struct Occurrences {
    last: Vec<u32>,
    earlier: Vec<u32>,
}

impl Occurrences {
    fn new(spelling: &Spelling) -> Self {
        let mut last = vec![0; spelling.labels.len() + 1];
        let link = |(&number, place): (&u32, u32)| std::mem::replace(&mut last[number as usize], place);
        Self { earlier: spelling.cells.iter().zip(1..).map(link).collect(), last }
    }

    fn of(&self, number: u32) -> impl Iterator<Item = usize> {
        let cell = |place: u32| (place as usize).checked_sub(1);
        std::iter::successors(cell(self.last[number as usize]), move |&later| cell(self.earlier[later]))
    }
}

/// Makes each label's row of gains when it is first needed.
pub(super) struct Profiles<'a, L> {
    spelling: &'a Spelling,
    gains: &'a Gains,
    /// The gains are divided by this, rounding up.
    divisor: u64,
    /// Row 0 serves every unlisted label that no cell has.
    rows: Vec<Row<L>>,
    row_of: FxHashMap<LabelId, usize>,
    occurrences: Occurrences,
}

impl<'a, L: Lane> Profiles<'a, L> {
    /// Past this many bytes, the rows made so far are forgotten.
    pub const MOST_BYTES: usize = 16 << 20;

    pub fn new(spelling: &'a Spelling, gains: &'a Gains, divisor: u64) -> Self {
        let rows = Vec::with_capacity(spelling.labels.len() + 1);
        let row_of = FxHashMap::with_capacity_and_hasher(2 * spelling.labels.len(), FxBuildHasher);
        let occurrences = Occurrences::new(spelling);
        let mut profiles = Self { spelling, gains, divisor, rows, row_of, occurrences };
        profiles.rows.push(profiles.looked_up(STRANGERS[2]));
        profiles
    }

    /// The rows of `labels`.
    #[inline]
    pub fn get<const N: usize>(&mut self, labels: [LabelId; N]) -> [&Row<L>; N] {
        if self.rows.len() * self.spelling.cells.len() * size_of::<L>() > Self::MOST_BYTES {
            self.rows.truncate(1);
            self.row_of.clear();
        }
        labels.map(|label| self.row(label)).map(|row| &self.rows[row])
    }

    #[inline]
    fn row(&mut self, label: LabelId) -> usize {
        self.row_of.get(&label).copied().unwrap_or_else(|| self.new_row(label))
    }

    fn new_row(&mut self, label: LabelId) -> usize {
        let made = match self.spelling.numbers.get(&label) {
            _ if self.gains.is_listed(label) => Some(self.looked_up(label)),
            Some(&number) => Some(self.like_a_stranger_but_at(number, label)),
            None => None,
        };
        let row = if made.is_some() { self.rows.len() } else { 0 };
        self.rows.extend(made);
        self.row_of.insert(label, row);
        row
    }

    fn gain(&self, from: LabelId, to: LabelId) -> L {
        L::from_units(self.gains.of(from, to).div_ceil(self.divisor))
    }

    fn looked_up(&self, label: LabelId) -> Row<L> {
        let mut by_number = vec![L::default()];
        by_number.extend(self.spelling.labels.iter().map(|&other| self.gain(label, other)));
        let mut row = Row::zeroed(self.spelling.cells.len());
        row.iter_mut()
            .zip(&self.spelling.cells)
            .for_each(|(cell, &number)| *cell = by_number[number as usize]);
        row
    }

    fn like_a_stranger_but_at(&self, own_number: u32, label: LabelId) -> Row<L> {
        let (mut row, as_itself) = (Row::copy_of(&self.rows[0]), self.gain(label, label));
        self.occurrences.of(own_number).for_each(|cell| row[cell] = as_itself);
        row
    }
}
