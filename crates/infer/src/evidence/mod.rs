//! What a corpus shows of its rules. Everything here is a sum over documents, so their order never shows.
//!
//! Profiles hold these types as they are. A change to any of them needs a new version of that format.

mod kind;
mod renaming;
mod sum;
mod tag;
mod values;

use std::collections::BTreeMap;

use dtdsim_core::Label;
use dtdsim_read::Total;
use serde::{Deserialize, Serialize};

pub(crate) use kind::{Kind, is_plain_name};
pub(crate) use sum::{Count, Sign, Sum, entry};
pub(crate) use tag::{Tag, XSI_NAMESPACE};
pub(crate) use values::{Field, Value, Values};

/// The markup that some documents use, with counts: all that a schema or a gate is made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub(crate) documents: u64,
    pub(crate) elements: BTreeMap<Tag, ElementUsage>,
    /// The types that `xsi:type` names, each with a number of documents.
    pub(crate) instance_types: BTreeMap<Tag, u64>,
    /// The entities referred to, each with its text if that is a few characters, and a number of documents.
    pub(crate) entities: BTreeMap<(Label, Option<String>), u64>,
}

/// How the elements of one name are used. Documents cannot be added up over parents, so both are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ElementUsage {
    pub overall: Usage,
    /// A root has the parent `None`.
    pub by_parent: BTreeMap<Option<Tag>, Usage>,
}

/// One child and the next. `None` is the parent's start or end.
pub(crate) type Succession = (Option<Tag>, Option<Tag>);

/// What some elements have in them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub count: Count,
    pub children: BTreeMap<Tag, ChildUsage>,
    /// Of those that have children.
    pub successions: BTreeMap<Succession, Count>,
    /// Those with text beside their children.
    pub mixed: Count,
    /// The text of those without children, less the white space around it.
    pub text: Values,
    /// How many have neither text nor children, but white space, a comment or the like.
    pub padded: u64,
    /// How many have white space in a document that says `standalone="yes"`.
    pub spaced_alone: u64,
    pub attributes: BTreeMap<Tag, AttributeUsage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChildUsage {
    /// The parents that have it.
    pub holders: Count,
    /// The parents that have it more than once.
    pub repeaters: Count,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AttributeUsage {
    /// As written in tags.
    pub values: Values,
    /// What the documents' DTDs supply where it is not written, which some validators see and some do not.
    pub defaults: BTreeMap<String, Count>,
    /// How many of its occurrences are IDs: names that nothing earlier in their document has as its ID.
    pub ids: u64,
    /// How many are lists of IDs in their document, and how many of these have more than one.
    pub references: u64,
    pub reference_lists: u64,
    /// The elements and attributes that have those IDs.
    pub targets: BTreeMap<(Tag, Tag), Count>,
}

impl Evidence {
    /// How many documents it comes from.
    pub fn documents(&self) -> u64 {
        self.documents
    }

    /// Takes out documents that others include, and which were counted by themselves as well.
    pub fn subtract(&mut self, part: &Self) {
        self.combine(part, Sign::Minus);
    }

    /// The root elements, each with its usage as one.
    pub(crate) fn roots(&self) -> impl Iterator<Item = (&Tag, &Usage)> {
        self.elements.iter().filter_map(|(tag, element)| Some((tag, element.by_parent.get(&None)?)))
    }

    /// Whether any element has several children called `tag`.
    pub(crate) fn repeats_anywhere(&self, tag: &Tag) -> bool {
        let parents =
            self.elements.get(tag).into_iter().flat_map(|element| element.by_parent.keys().flatten());
        let mut nestings = parents.filter_map(|parent| self.elements.get(parent)?.overall.children.get(tag));
        nestings.any(|nesting| nesting.repeaters.occurrences > 0)
    }

    /// The name of every element and of each of its attributes, with its occurrences.
    pub(crate) fn tags(&self) -> impl Iterator<Item = (&Tag, u64)> {
        self.elements.iter().flat_map(|(tag, ElementUsage { overall, .. })| {
            let attributes = overall.attributes.iter().map(|(tag, own)| (tag, own.values.count.occurrences));
            [(tag, overall.count.occurrences)].into_iter().chain(attributes)
        })
    }
}

impl Total for Evidence {
    fn merge(&mut self, other: Self) {
        if self.documents == 0 {
            *self = other;
        } else {
            self.combine(&other, Sign::Plus);
        }
    }
}

impl Usage {
    /// Whether any has text.
    pub fn has_text(&self) -> bool {
        self.mixed.occurrences + self.text.filled() > 0
    }
}

/// Implements [`Sum`] field by field.
macro_rules! sum_of_fields {
    ($type:ident: $($field:ident),+) => {
        impl Sum for $type {
            fn combine(&mut self, other: &Self, sign: Sign) {
                let Self { $($field),+ } = self;
                $($field.combine(&other.$field, sign);)+
            }
        }
    };
}

sum_of_fields!(Evidence: documents, elements, instance_types, entities);
sum_of_fields!(ElementUsage: overall, by_parent);
sum_of_fields!(Usage: count, children, successions, mixed, text, padded, spaced_alone, attributes);
sum_of_fields!(ChildUsage: holders, repeaters);
sum_of_fields!(AttributeUsage: values, defaults, ids, references, reference_lists, targets);
