//! Which attribute values point at an identifier in their own document.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Field, Fields, Notes};

/// The hashes of such values, each with its field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Targeted(pub(super) FxHashSet<u64>);

impl Field {
    /// Whether it is named as an identifier is.
    pub fn is_identifier(&self) -> bool {
        self.attribute
            .as_ref()
            .is_some_and(|name| ["id", "xml:id"].iter().any(|id| name.as_str().eq_ignore_ascii_case(id)))
    }
}

impl Targeted {
    /// Adds those of one `document`, but for fields whose values the `collection` no longer keeps.
    pub(super) fn add(&mut self, document: &Notes, collection: &Fields) {
        let identifiers = Vec::from_iter(document.subjects().filter(|subject| subject.field.is_identifier()));
        if identifiers.is_empty() {
            return;
        }
        let known: FxHashSet<&str> = identifiers
            .iter()
            .filter_map(|subject| document.values(subject))
            .flatten()
            .map(|(id, _)| id)
            .collect();
        // Where the identifiers were too many to keep, a pointer has the benefit of the doubt.
        let may_be_others = identifiers.iter().any(|subject| document.values(subject).is_none());
        let finds_its_target = |token: &str| match token.strip_prefix('#') {
            Some(name) => may_be_others || known.contains(name),
            None => known.contains(token),
        };
        for subject in
            document.subjects().filter(|subject| subject.is_filled && !subject.field.is_identifier())
        {
            let field = &subject.field;
            if collection.uses.get(field).is_some_and(|kept| kept.values.exceeded().is_none()) {
                let values = document.values(subject).into_iter().flatten().map(|(value, _)| value);
                let targeted = values.filter(|value| {
                    !value.trim().is_empty() && value.split_ascii_whitespace().all(finds_its_target)
                });
                self.0.extend(targeted.map(|value| hash(field, value)));
            }
        }
    }

    /// Whether `value` of `field` finds its target in some document.
    pub fn contains(&self, field: &Field, value: &str) -> bool {
        self.0.contains(&hash(field, value))
    }
}

fn hash(field: &Field, value: &str) -> u64 {
    FxBuildHasher.hash_one((field, value))
}
