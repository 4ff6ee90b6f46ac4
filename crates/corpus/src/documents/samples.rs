//! Documents for tests, written as in [`crate::counts::samples`].

use dtdsim_read::Total;

use super::Documents;
use crate::counts::samples::counts;

/// One document a tree, named by its place, and dealt out as if to `threads` threads.
pub fn documents(trees: &[impl AsRef<str>], threads: usize) -> Documents {
    let mut parts = Vec::from_iter((0..threads).map(|_| Documents::default()));
    for (place, tree) in trees.iter().enumerate() {
        let events = counts(&[tree]).transitions.into_iter().map(|(step, count)| ((&step).into(), count, 1));
        parts[place % threads].add_events(format!("{place:04}"), events);
    }
    let mut whole = Documents::default();
    parts.into_iter().for_each(|part| whole.merge(part));
    whole
}
