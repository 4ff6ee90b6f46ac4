//! Documents for tests, written as in [`crate::counts::samples`].

use dtdsim_read::Total;

use super::Documents;
use crate::choice::{Made, merged};
use crate::counting::{DocumentName, each_choice_of};
use crate::counts::Counts;
use crate::counts::samples::counts;

/// The choices of the document that has these counts, all on line 1.
pub fn choices(counts: &Counts) -> Vec<Made<'_>> {
    let mut choices = Vec::new();
    for (transition, &count) in &counts.transitions {
        each_choice_of(transition, false, |choice| choices.push(Made { choice, count, line: 1 }));
    }
    merged(choices.into_iter())
}

/// One document a tree, named by its place, and dealt out as if to `threads` threads.
pub fn documents(trees: &[impl AsRef<str>], threads: usize) -> Documents {
    let mut parts = Vec::from_iter((0..threads).map(|_| Documents::default()));
    for (place, tree) in trees.iter().enumerate() {
        let name = DocumentName { path: format!("{place:04}").into(), record: None };
        parts[place % threads].add_choices(name, choices(&counts(&[tree])).into_iter());
    }
    let mut whole = Documents::default();
    parts.into_iter().for_each(|part| whole.merge(part));
    whole
}
