//! What elements carry besides children: attributes, text and namespaces.

use std::fmt;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::notes::{Notes, Seen};
use super::{Count, add, subtract};
use crate::bounded::{Bounded, in_order};

/// A place for a value: an attribute of some element, or that element itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Field {
    /// The element.
    pub element: Label,
    /// The attribute as written, with any prefix.
    pub attribute: Option<Label>,
}

impl fmt::Display for Field {
    /// Such as `div@type`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.attribute {
            Some(attribute) => write!(f, "{}@{attribute}", self.element),
            None => self.element.fmt(f),
        }
    }
}

/// How one field is used. An element is a field where it has no children, and its values are not kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldUse {
    /// All its uses.
    pub count: Count,
    /// By value.
    pub values: Bounded<Box<str>, Count>,
    /// By format.
    pub formats: Bounded<Format, Count>,
}

/// The fields of a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields {
    /// How each is used.
    #[serde(serialize_with = "in_order")]
    pub uses: FxHashMap<Field, FieldUse>,
    /// Every element, and every attribute with a prefix, by its namespace URI.
    #[serde(serialize_with = "in_order")]
    pub namespaces: FxHashMap<(Field, Label), Count>,
}

/// How much of fields to list.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// The most values, and the most formats, of each.
    pub most_values: u64,
    /// Whether to count formats, for which all text must be read.
    pub formats: bool,
    /// Whether to find the values that point at identifiers.
    pub targets: bool,
}

impl Fields {
    /// Adds the document in `file` that has this `number`.
    pub(super) fn add_document(&mut self, notes: &Notes, listing: Listing, number: u32, file: &Arc<str>) {
        let meet = |count: &mut Count, seen: Seen| count.meet(number, seen.count, file, seen.line);
        for subject in notes.subjects() {
            if let Some(namespace) = &subject.namespace {
                meet(
                    self.namespaces.entry((subject.field.clone(), namespace.clone())).or_default(),
                    subject.seen,
                );
            }
            if subject.is_filled {
                let used = self.uses.entry(subject.field.clone()).or_default();
                meet(&mut used.count, subject.seen);
                used.values.update_all(notes.values(subject), listing.most_values, meet);
                used.formats.update_all(notes.formats(subject), listing.most_values, meet);
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        add(&mut self.namespaces, &other.namespaces, Count::add);
        add(&mut self.uses, &other.uses, |own, theirs| {
            own.count.add(&theirs.count);
            own.values.add(&theirs.values, Count::add);
            own.formats.add(&theirs.formats, Count::add);
        });
    }

    pub(super) fn subtract(&mut self, part: &Self) {
        subtract(&mut self.namespaces, &part.namespaces);
        self.uses.retain(|field, own| {
            let Some(theirs) = part.uses.get(field) else { return true };
            own.values.subtract(&theirs.values, Count::remains_without);
            own.formats.subtract(&theirs.formats, Count::remains_without);
            own.count.remains_without(&theirs.count)
        });
    }
}
