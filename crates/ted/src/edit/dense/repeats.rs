//! The rows of gains that a sweep will need again, since their subtrees repeat.

use super::indexed::LEAF;
use super::plan::SweepStep;
use crate::edit::simd::{Lane, Pool, Row};

/// Finished rows by class.
///
/// [`Kept`](super::kept::Kept) has the same in short form, which takes time to lay out.
pub struct Repeats<L> {
    /// For each class, how many steps of the sweep are yet to use it, and its row.
    classes: Vec<(u32, Option<Row<L>>)>,
    /// How many more rows may be held.
    room: usize,
}

impl<L: Lane> Repeats<L> {
    /// More would push the tables out of the cache.
    pub const MOST_BYTES: usize = 512 << 10;

    pub fn new(row_len: usize) -> Self {
        Self { classes: Vec::new(), room: Self::MOST_BYTES / (row_len * size_of::<L>()) }
    }

    /// Counts the uses in `steps`, which must all follow.
    pub fn expect(&mut self, steps: &[SweepStep]) {
        let classes = steps.iter().map(|step| step.class as usize + 1).max().unwrap_or(0);
        self.classes.resize_with(classes.max(self.classes.len()), Default::default);
        steps.iter().for_each(|step| self.classes[step.class as usize].0 += u32::from(step.class != LEAF));
    }

    /// Counts one use of `class`, and gives its row if that is here.
    pub fn take(&mut self, class: u32) -> Option<Row<L>> {
        let (uses, row) = &mut self.classes[class as usize];
        *uses -= 1;
        self.room += usize::from(row.is_some());
        row.take()
    }

    /// Holds `row` if `class` is to come again and there is room, and otherwise gives it to `pool`.
    pub fn put(&mut self, class: u32, row: Row<L>, pool: &mut Pool<L>) {
        match &mut self.classes[class as usize] {
            (1.., place) if self.room > 0 => {
                *place = Some(row);
                self.room -= 1;
            }
            _ => pool.give([row]),
        }
    }
}
