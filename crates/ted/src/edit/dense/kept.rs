//! Results that outlive their row: for a repeated subtree, another job or a script.

use std::sync::OnceLock;

use dtdsim_core::{Error, Result};

use crate::edit::simd::Lane;

/// For classes of the first tree, what their descendants gain against those of each class of the second.
pub struct Kept<'a, L> {
    is_wanted: &'a [bool],
    len: usize,
    rows: Vec<OnceLock<Result<Box<[L]>>>>,
}

impl<'a, L: Lane> Kept<'a, L> {
    pub fn new(is_wanted: &'a [bool], classes: usize) -> Self {
        // A shuffle reads two vectors at once.
        let len = classes.next_multiple_of(2 * L::PER_LINE);
        Self { is_wanted, len, rows: is_wanted.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn offer(&self, class: u32, fill: impl FnOnce(&mut [L])) {
        if self.is_wanted.get(class as usize) == Some(&true) {
            self.rows[class as usize].get_or_init(|| {
                let mut row = vec![L::default(); self.len].into_boxed_slice();
                fill(&mut row);
                Ok(row)
            });
        }
    }

    /// Waits, if another thread has yet to make the row.
    pub fn wait(&self, class: u32) -> Result<&[L]> {
        self.rows[class as usize].wait().as_deref().map_err(Clone::clone)
    }

    /// Hands `error` to every thread that waits for a row which will now never come.
    pub fn abandon(&self, error: &Error) {
        self.rows.iter().for_each(|row| _ = row.get_or_init(|| Err(error.clone())));
    }
}
