//! A collection's counts, with what it takes to point back at its files.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use dtdsim_core::Location;
use dtdsim_files::Resource;
use dtdsim_read::Total;
use rustc_hash::FxHashMap;

use super::Presence;
use crate::counting::{CountedDocument, Sampling};
use crate::counts::{Counts, Event};
use crate::gathering::Summary;
use crate::profile::Tally;

/// What one reading of a collection found. A profile gives counts alone.
#[derive(Clone, Default)]
pub struct Evidence {
    /// The counts.
    pub counts: Counts,
    /// What [`Measure::Local`](super::Measure::Local) needs, if samples were asked for.
    pub presence: Presence,
    pub(super) documents: u64,
    /// The whole file with the fewest nodes, and how many those are.
    pub(super) smallest: Option<(u64, Resource)>,
    /// Each event's first file by path, and its first line there.
    examples: FxHashMap<Event, (Arc<str>, u64)>,
}

impl Evidence {
    /// A place where the collection has `event`.
    pub fn example(&self, event: &Event) -> Option<Location> {
        self.examples.get(event).map(|(file, line)| Location::new(&**file, *line, 0))
    }

    /// Several collections as one.
    pub fn pooled(parts: &[Self]) -> Self {
        let mut pool = Self::default();
        for part in parts {
            pool.counts.add(&part.counts);
            pool.presence.add(&part.presence);
            pool.add_examples(part);
        }
        pool
    }

    fn add_examples(&mut self, other: &Self) {
        other
            .examples
            .iter()
            .for_each(|(event, (file, line))| self.keep_if_first(event.clone(), file, *line));
    }

    fn keep_if_smallest(&mut self, nodes: u64, file: &Resource) {
        if self.smallest.as_ref().is_none_or(|(least, old)| (nodes, file.path()) < (*least, old.path())) {
            self.smallest = Some((nodes, file.clone()));
        }
    }

    fn keep_if_first(&mut self, event: Event, file: &Arc<str>, line: u64) {
        match self.examples.entry(event) {
            Entry::Occupied(old) if (&old.get().0, old.get().1) <= (file, line) => {}
            entry => _ = entry.insert_entry((file.clone(), line)),
        }
    }
}

impl From<Tally> for Evidence {
    fn from(tally: Tally) -> Self {
        Self { presence: (&tally.usage).into(), counts: tally.counts, ..Self::default() }
    }
}

/// Examples cost some time and memory, so they are kept only where lines were asked for.
impl Summary for Evidence {
    fn add_document(&mut self, document: &CountedDocument) {
        document.add_to(&mut self.counts);
        if document.wants.samples != Sampling::None {
            self.presence.add_document(document);
        }
        self.documents += u64::from(document.nodes > 0);
        if document.nodes > 0 && document.record.is_none() {
            self.keep_if_smallest(document.nodes, document.file);
        }
        if document.wants.lines {
            for taken in document.transitions() {
                self.keep_if_first(taken.transition.into(), document.path(), taken.line);
            }
        }
    }
}

impl Total for Evidence {
    fn merge(&mut self, other: Self) {
        self.add_examples(&other);
        self.documents += other.documents;
        other.smallest.iter().for_each(|(nodes, file)| self.keep_if_smallest(*nodes, file));
        self.counts.merge(other.counts);
        self.presence.merge(other.presence);
    }
}
