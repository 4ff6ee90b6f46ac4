//! A table less some of its columns, for a terminal that has no room for them.

use crate::{Cell, Tabular};

/// A table, and the names of the columns to leave out.
pub struct Without<'t, T>(pub &'t T, pub &'t [&'t str]);

impl<T: Tabular> Tabular for Without<'_, T> {
    fn header(&self) -> Vec<String> {
        self.0.header().into_iter().filter(|name| !self.1.contains(&name.as_str())).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let is_kept = Vec::from_iter(self.0.header().iter().map(|name| !self.1.contains(&name.as_str())));
        self.0.rows().map(move |row| {
            row.into_iter().zip(&is_kept).filter_map(|(cell, &is_kept)| is_kept.then_some(cell)).collect()
        })
    }
}
