//! What elements carry besides children: attributes, text and namespaces.

use std::fmt;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_xml::{Attribute, Element};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Count, add, subtract};
use crate::bounded::{Bounded, in_order, shortened};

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

/// The fields of a document or a collection.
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
    /// Counts a start tag, in the fields of a single document.
    pub(crate) fn meet_tag(
        &mut self,
        label: &Label,
        element: &Element,
        listing: Listing,
        file: &Arc<str>,
        line: u64,
    ) {
        let meet = |count: &mut Count| count.meet(0, 1, file, line);
        let own = Field { element: label.clone(), attribute: None };
        meet(self.namespaces.entry((own, element.name.namespace.clone())).or_default());
        for Attribute { name, value } in element.written_attributes() {
            let has_prefix = name.qualified != name.local;
            let field = Field { element: label.clone(), attribute: Some(name.qualified) };
            if has_prefix {
                meet(self.namespaces.entry((field.clone(), name.namespace)).or_default());
            }
            let used = self.uses.entry(field).or_default();
            meet(&mut used.count);
            used.values.update::<str>(&shortened(&value), listing.most_values, meet);
            if listing.formats {
                used.formats.update(&Format::of(&value), listing.most_values, meet);
            }
        }
    }

    /// Counts the text of a childless element, in the fields of a single document.
    pub(crate) fn meet_leaf(
        &mut self,
        label: &Label,
        format: Format,
        listing: Listing,
        file: &Arc<str>,
        line: u64,
    ) {
        let meet = |count: &mut Count| count.meet(0, 1, file, line);
        let used = self.uses.entry(Field { element: label.clone(), attribute: None }).or_default();
        meet(&mut used.count);
        used.formats.update(&format, listing.most_values, meet);
    }

    pub(crate) fn clear(&mut self) {
        self.uses.clear();
        self.namespaces.clear();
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
