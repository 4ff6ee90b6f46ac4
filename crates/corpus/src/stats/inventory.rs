//! What one collection uses.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use dtdsim_core::{Label, Result};
use dtdsim_read::{Collection, Reader, Total};
use dtdsim_schema::Models;
use dtdsim_xml::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::taking::Taking;
use super::values::Values;
use crate::gathering::{Gathering, Strays};
use crate::holders::Holders;
use crate::profile::Tally;

/// What one collection uses.
#[derive(Default)]
pub struct Inventory {
    /// All its nodes.
    pub total: Count,
    pub elements: FxHashMap<Label, Count>,
    /// By parent and child.
    pub children: FxHashMap<(Label, Label), Count>,
    /// By element and attribute.
    pub attributes: FxHashMap<(Label, Label), Attribute>,
    /// The elements as written, whatever the view.
    pub written: FxHashSet<Name>,
    pub declared: Declared,
    /// Whether it came from a profile, which knows no attributes, schemas or examples.
    pub is_saved: bool,
}

/// How much something is used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// How often it occurs.
    pub occurrences: u64,
    /// In how many documents.
    pub documents: Holders,
    /// The first of them by name, and the first line there.
    pub example: Option<(Arc<str>, u64)>,
}

#[derive(Default)]
pub struct Attribute {
    pub count: Count,
    pub values: Values,
}

/// The elements that a collection's schemas declare.
#[derive(Default)]
pub struct Declared {
    fingerprints: FxHashSet<u64>,
    pub qualified: FxHashSet<Label>,
    pub local: FxHashSet<Label>,
}

impl Inventory {
    /// Reads each collection once, keeping up to `most_values` values for each attribute.
    pub fn take(
        reader: &Reader,
        collections: &[Collection],
        strays: Strays,
        most_values: usize,
    ) -> Result<Vec<Self>> {
        let (saved, unread): (Vec<_>, Vec<_>) =
            collections.iter().cloned().partition(Collection::has_profile);
        let gathering =
            Gathering { reader, strays, wants_lines: false, beside_documents: !unread.is_empty() };
        let mut saved = gathering.whole::<Tally>(&saved)?.into_iter().map(|tally| Ok(Self::saved(&tally)));
        let totals = reader.walk(
            &unread,
            || Taking::new(reader, most_values),
            |taking, visit, totals| taking.add(visit, totals),
        )?;
        let mut read = totals
            .into_iter()
            .zip(&unread)
            .map(|(total, whole)| total.settle(&whole.name, strays, reader.diagnostics()));
        collections
            .iter()
            .filter_map(|one| if one.has_profile() { saved.next() } else { read.next() })
            .collect()
    }

    fn saved(Tally { counts, usage }: &Tally) -> Self {
        let total = Count { occurrences: counts.nodes(), documents: usage.documents(), example: None };
        let mut inventory = Self { total, is_saved: true, ..Self::default() };
        for (event, occurrences) in counts.events() {
            let (count, documents) = match event.next {
                Some(child) => {
                    let pair = (event.parent, child);
                    let documents = usage.children.get(&pair).copied().unwrap_or_default();
                    (inventory.children.entry(pair).or_default(), documents)
                }
                None => {
                    let documents = usage.documents_with(&event.parent);
                    (inventory.elements.entry(event.parent).or_default(), documents)
                }
            };
            count.occurrences += occurrences;
            count.documents = documents;
        }
        inventory
    }

    /// Adds `other` and empties it, but leaves it its room.
    pub fn absorb(&mut self, other: &mut Self) {
        self.total.merge(std::mem::take(&mut other.total));
        absorb(&mut self.elements, &mut other.elements);
        absorb(&mut self.children, &mut other.children);
        absorb(&mut self.attributes, &mut other.attributes);
        self.written.extend(other.written.drain());
        self.declared.fingerprints.extend(other.declared.fingerprints.drain());
        self.declared.qualified.extend(other.declared.qualified.drain());
        self.declared.local.extend(other.declared.local.drain());
    }
}

pub fn absorb<K: Eq + Hash, T: Total>(total: &mut FxHashMap<K, T>, part: &mut FxHashMap<K, T>) {
    for (key, part) in part.drain() {
        match total.entry(key) {
            Entry::Occupied(mut old) => old.get_mut().merge(part),
            Entry::Vacant(place) => _ = place.insert(part),
        }
    }
}

impl Total for Inventory {
    fn merge(&mut self, mut other: Self) {
        if self.written.is_empty() { *self = other } else { self.absorb(&mut other) }
    }
}

impl Total for Count {
    fn merge(&mut self, other: Self) {
        self.occurrences += other.occurrences;
        self.documents += other.documents;
        if self.example.is_none() || (other.example.is_some() && other.example < self.example) {
            self.example = other.example;
        }
    }
}

impl Total for Attribute {
    fn merge(&mut self, other: Self) {
        self.count.merge(other.count);
        self.values.merge(other.values);
    }
}

impl Count {
    /// Counts one occurrence in a tally of a single document.
    #[inline]
    pub fn meet(&mut self, file: &Arc<str>, line: impl FnOnce() -> u64) {
        if self.documents.meet(0) {
            self.example = Some((file.clone(), line()));
        }
        self.occurrences += 1;
    }
}

impl Declared {
    pub fn add(&mut self, models: &Models) {
        if self.fingerprints.insert(models.fingerprint()) {
            let names = if models.declares_qualified_names() { &mut self.qualified } else { &mut self.local };
            names.extend(models.element_names());
        }
    }
}
