//! The elements of different namespaces that a view counts as one.

use std::collections::BTreeMap;

use dtdsim_core::prose::counted;
use dtdsim_core::{Diagnostics, Label};

use crate::inventory::Inventory;

/// How many elements a note names, and how many namespaces.
const NAMED: usize = 3;

/// Each such label, with its occurrences in each namespace.
pub struct Merged<'i>(BTreeMap<&'i Label, BTreeMap<&'i Label, u64>>);

impl<'i> Merged<'i> {
    pub fn of(inventories: impl Iterator<Item = &'i Inventory>) -> Self {
        let mut labels = BTreeMap::<_, BTreeMap<_, u64>>::new();
        for ((field, uri), count) in inventories.flat_map(|one| &one.fields.namespaces) {
            if field.attribute.is_none() {
                *labels.entry(&field.element).or_default().entry(uri).or_default() += count.occurrences;
            }
        }
        labels.retain(|_, uris| uris.len() > 1);
        Self(labels)
    }

    /// What to say in the row of `element`, if it is one of them.
    pub fn words(&self, element: &Label) -> Option<String> {
        let uris = self.0.get(element)?;
        let part = |(uri, count): (&&Label, &u64)| match uri.as_str() {
            "" => format!("{count} in none"),
            uri => format!("{count} in {uri}"),
        };
        let more = if uris.len() > NAMED { ", ..." } else { "" };
        Some(format!(
            "{} namespaces: {}{more}",
            uris.len(),
            Vec::from_iter(uris.iter().take(NAMED).map(part)).join(", ")
        ))
    }

    pub fn note(&self, diagnostics: &Diagnostics) {
        if !self.0.is_empty() {
            let names = Vec::from_iter(self.0.keys().take(NAMED).map(|label| label.as_str())).join(", ");
            let more = if self.0.len() > NAMED { ", ..." } else { "" };
            diagnostics.note(format!(
                "merged the elements of different namespaces under {} ({names}{more}); --namespaces counts them apart",
                counted(self.0.len(), "name"),
            ));
        }
    }
}
