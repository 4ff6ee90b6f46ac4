//! Which elements, attributes, values, formats and namespaces a collection uses, and how often.

mod fields;
mod notes;
mod targets;

use std::hash::Hash;
use std::sync::Arc;

use dtdsim_core::{Label, Location};
use dtdsim_read::Total;
use dtdsim_schema::Models;
use dtdsim_xml::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::bounded::in_order;
use crate::counting::CountedDocument;
use crate::counts::Transition;
use crate::gathering::Summary;
use crate::holders::Holders;

pub use self::fields::{Field, FieldUse, Fields, Listing};
pub(crate) use self::notes::Notes;
pub use self::targets::Targeted;

/// What one collection uses. A profile keeps all of it but examples, targets and what concerns schemas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    /// All its nodes.
    pub total: Count,
    /// Its nodes by label.
    #[serde(serialize_with = "in_order")]
    pub elements: FxHashMap<Label, Count>,
    /// By parent and child.
    #[serde(serialize_with = "in_order")]
    pub children: FxHashMap<(Label, Label), Count>,
    /// Its attributes, text and namespaces.
    pub fields: Fields,
    /// Whether some of it is from a profile of format version 1. Its `fields` are then empty.
    pub lacks_fields: bool,
    /// What its documents' schemas declare.
    #[serde(skip)]
    pub declared: Declared,
    /// The values that point at identifiers, if that was asked for.
    #[serde(skip)]
    pub targeted: Targeted,
}

/// How much something is used. Counts are equal whatever their examples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    /// How often it occurs.
    pub occurrences: u64,
    /// In how many documents.
    pub documents: Holders,
    /// The first file by name, and the first line there.
    #[serde(skip)]
    example: Option<(Arc<str>, u64)>,
}

/// The elements that some schemas declare, and those that documents use whatever the view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    fingerprints: FxHashSet<u64>,
    /// Those that a schema declares with their prefixes, as a DTD does.
    pub qualified: FxHashSet<Label>,
    /// The others.
    pub local: FxHashSet<Label>,
    /// The elements as written.
    pub written: FxHashSet<Name>,
}

impl Inventory {
    /// How often `element` occurs.
    pub fn count(&self, element: &Label) -> &Count {
        self.elements.get(element).unwrap_or(Count::NEVER)
    }

    /// Takes out `part`, which was merged before.
    pub(crate) fn subtract(&mut self, part: &Self) {
        self.total.remains_without(&part.total);
        subtract(&mut self.elements, &part.elements);
        subtract(&mut self.children, &part.children);
        self.fields.subtract(&part.fields);
    }
}

impl Summary for Inventory {
    fn add_document(&mut self, document: &CountedDocument) {
        let (number, file) = (self.total.documents.count() as u32, document.path());
        for taken in document.transitions() {
            let Transition { parent, to, .. } = taken.transition;
            let meet = |count: &mut Count, occurrences| count.meet(number, occurrences, file, taken.line);
            if let Some(next) = to {
                let child = &next.child.label;
                meet(self.children.entry((parent.label.clone(), child.clone())).or_default(), taken.count);
                // An element is counted where it ends, but the first to end may lie inside an earlier one.
                meet(self.elements.entry(child.clone()).or_default(), 0);
            } else {
                meet(self.elements.entry(parent.label.clone()).or_default(), taken.count);
            }
        }
        if let Some((top, line)) = document.opening() {
            self.total.meet(number, document.nodes, file, line);
            self.elements.entry(top.clone()).or_default().meet(number, 0, file, line);
        }
        if let Some(listing) = document.wants.fields {
            self.fields.add_document(document.fields(), listing, number, file);
            if listing.targets {
                self.targeted.add(document.fields(), &self.fields);
            }
        }
        self.declared.written.extend(document.written().cloned());
        document.models().into_iter().for_each(|models| self.declared.add(models));
    }
}

impl Total for Inventory {
    fn merge(&mut self, other: Self) {
        if self.elements.is_empty() && self.declared.written.is_empty() {
            *self = other;
            return;
        }
        self.total.add(&other.total);
        add(&mut self.elements, &other.elements, Count::add);
        add(&mut self.children, &other.children, Count::add);
        self.lacks_fields |= other.lacks_fields;
        if self.lacks_fields {
            self.fields = Fields::default()
        } else {
            self.fields.add(&other.fields)
        }
        self.targeted.0.extend(other.targeted.0);
        self.declared.fingerprints.extend(other.declared.fingerprints);
        self.declared.qualified.extend(other.declared.qualified);
        self.declared.local.extend(other.declared.local);
        self.declared.written.extend(other.declared.written);
    }
}

fn add<K: Clone + Eq + Hash, V: Default>(
    all: &mut FxHashMap<K, V>,
    part: &FxHashMap<K, V>,
    add: impl Fn(&mut V, &V),
) {
    part.iter().for_each(|(key, theirs)| add(all.entry(key.clone()).or_default(), theirs));
}

fn subtract<K: Eq + Hash>(all: &mut FxHashMap<K, Count>, part: &FxHashMap<K, Count>) {
    all.retain(|key, own| part.get(key).is_none_or(|theirs| own.remains_without(theirs)));
}

impl Count {
    /// The count of what never occurs.
    pub const NEVER: &Self = &Self::new(0, Holders::NONE);

    /// A count with no example.
    pub const fn new(occurrences: u64, documents: Holders) -> Self {
        Self { occurrences, documents, example: None }
    }

    /// A place where it occurs, unless it was counted for a profile.
    pub fn example(&self) -> Option<Location> {
        self.example.as_ref().map(|(file, line)| Location::new(&**file, *line, 0))
    }

    /// Adds other documents.
    pub fn add(&mut self, other: &Self) {
        self.occurrences += other.occurrences;
        self.documents += other.documents;
        other.example.iter().for_each(|(file, line)| self.offer_example(file, *line));
    }

    /// Counts occurrences in the document with this number. Line 0 gives no example.
    #[inline]
    fn meet(&mut self, document: u32, occurrences: u64, file: &Arc<str>, line: u64) {
        self.occurrences += occurrences;
        let is_news = self.documents.meet(document);
        if line > 0 && (is_news || self.example.as_ref().is_some_and(|&(_, first)| line < first)) {
            self.offer_example(file, line);
        }
    }

    fn offer_example(&mut self, file: &Arc<str>, line: u64) {
        if self
            .example
            .as_ref()
            .is_none_or(|(first_file, first_line)| (file, line) < (first_file, *first_line))
        {
            self.example = Some((file.clone(), line));
        }
    }

    /// Takes out `part`, and says if anything is left.
    fn remains_without(&mut self, part: &Self) -> bool {
        self.occurrences = self.occurrences.saturating_sub(part.occurrences);
        self.documents = self.documents - part.documents;
        self.occurrences > 0
    }
}

impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        (self.occurrences, self.documents) == (other.occurrences, other.documents)
    }
}

impl Declared {
    fn add(&mut self, models: &Models) {
        if self.fingerprints.insert(models.fingerprint()) {
            let names = if models.declares_qualified_names() { &mut self.qualified } else { &mut self.local };
            names.extend(models.element_names());
        }
    }
}
