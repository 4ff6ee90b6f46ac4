//! What a walk adds up for one collection.
//!
//! A file that another pulls in must not count by itself, but which files those are is known only at
//! the end. Totals are therefore kept apart by root element: parts seldom have the root of whole
//! documents, so taking them out seldom means reading anything again.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use dtdsim_core::{Error, Label};
use dtdsim_files::Resource;

use super::Visit;

/// How many files are remembered of one root, and about how many in a whole walk, so that memory
/// does not grow with their number.
const REMEMBERED: usize = 1000;
const REMEMBERED_IN_ALL: usize = 20_000;

/// A sum over documents. They arrive in any order, which must not show.
pub trait Total: Default + Send {
    /// Adds what was found elsewhere.
    fn merge(&mut self, other: Self);
}

impl<T: Send> Total for Vec<T> {
    fn merge(&mut self, mut other: Self) {
        self.append(&mut other);
    }
}

impl<K: Ord + Send, T: Total> Total for BTreeMap<K, T> {
    fn merge(&mut self, other: Self) {
        other.into_iter().for_each(|(key, total)| self.entry(key).or_default().merge(total));
    }
}

/// The totals of one collection, while it is walked.
#[derive(Default)]
pub struct Totals<T> {
    by_root: BTreeMap<Option<Label>, Lot<T>>,
    /// The identities of the files that its documents pulled in.
    pub(super) parts: HashSet<PathBuf>,
}

/// The files with one root element.
#[derive(Default)]
struct Lot<T> {
    total: T,
    /// All of them, or none once they are too many.
    files: Vec<Resource>,
    are_too_many: bool,
    /// Each with the identity of its file, if it got as far as one.
    failures: Vec<(Option<PathBuf>, Error)>,
}

impl<T> Lot<T> {
    fn remember(&mut self, files: impl IntoIterator<Item = Resource>, most: usize) {
        self.files.extend(files);
        self.are_too_many |= self.files.len() > most;
        if self.are_too_many {
            self.files = Vec::new();
        }
    }
}

impl<T: Total> Total for Totals<T> {
    fn merge(&mut self, other: Self) {
        self.parts.extend(other.parts);
        for (root, other) in other.by_root {
            let Some(lot) = self.by_root.get_mut(&root) else {
                self.by_root.insert(root, other);
                continue;
            };
            lot.total.merge(other.total);
            lot.are_too_many |= other.are_too_many;
            lot.remember(other.files, REMEMBERED);
            lot.failures.extend(other.failures);
        }
    }
}

impl<T: Total> Totals<T> {
    /// The total to which a document adds, once it has been parsed.
    pub fn of(&mut self, visit: &Visit) -> &mut T {
        &mut self.by_root.entry(visit.root()).or_default().total
    }

    /// Records that `file` was visited, and how that went, in a walk over so many `collections`.
    pub(super) fn enter(
        &mut self,
        root: Option<Label>,
        file: Resource,
        failures: Vec<Error>,
        collections: usize,
    ) {
        let lot = self.by_root.entry(root).or_default();
        lot.failures.extend(failures.into_iter().map(|error| (Some(file.identity()), error)));
        lot.remember([file], REMEMBERED.min(REMEMBERED_IN_ALL / collections));
    }

    /// Records that some files could not even be listed.
    pub(super) fn enter_unlisted(&mut self, error: Error) {
        self.by_root.entry(None).or_default().failures.push((None, error));
    }

    /// Drops each total to which a part has added, and gives the other files that were in them.
    /// `None` means that all was dropped. `all` lists the collection.
    pub(super) fn take_out_parts<I: Iterator<Item = Resource>>(
        &mut self,
        all: impl FnOnce() -> I,
    ) -> Option<Vec<Resource>> {
        // Most parts fail by themselves, and so add nothing.
        let mut counted = self.parts.clone();
        for (file, _) in self.by_root.values().flat_map(|lot| &lot.failures) {
            file.iter().for_each(|file| _ = counted.remove(file));
        }
        if counted.is_empty() {
            return Some(Vec::new());
        }
        let mut again = Vec::new();
        self.by_root.retain(|_, lot| {
            let identities = Vec::from_iter(lot.files.iter().map(Resource::identity));
            if !identities.iter().any(|file| counted.contains(file)) {
                return true;
            }
            let others = lot.files.drain(..).zip(&identities).filter(|(_, file)| !self.parts.contains(*file));
            again.extend(others.map(|(file, _)| file));
            identities.iter().for_each(|file| _ = counted.remove(file));
            false
        });
        let may_hold_more = !counted.is_empty() && self.by_root.values().any(|lot| lot.are_too_many);
        if may_hold_more && all().any(|file| counted.contains(&file.identity())) {
            self.by_root.clear();
            return None;
        }
        Some(again)
    }

    /// The names of the documents' root elements.
    pub(super) fn roots(&self) -> impl Iterator<Item = &Label> + Clone {
        self.by_root.keys().flatten()
    }

    /// The sum, and the errors of the files that are no parts.
    pub(super) fn settle(self, mut report: impl FnMut(Error)) -> T {
        let totals = self.by_root.into_values().map(|lot| {
            let is_no_part =
                |file: &Option<PathBuf>| file.as_ref().is_none_or(|file| !self.parts.contains(file));
            lot.failures
                .into_iter()
                .filter(|(file, _)| is_no_part(file))
                .for_each(|(_, error)| report(error));
            lot.total
        });
        let sum = |mut sum: T, total| {
            sum.merge(total);
            sum
        };
        totals.reduce(sum).unwrap_or_default()
    }
}
