//! IDs, and the references to them.

use std::collections::hash_map::Entry;

use dtdsim_core::Label;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::{Report, Site, quoted};

/// The IDs of one document under one schema. Names are held as 128-bit hashes, which spares copying them.
#[derive(Default)]
pub struct Ids {
    /// Each with the line on which it was first used.
    declared: FxHashMap<u128, u64>,
    excused: FxHashSet<u128>,
    /// The references whose ID had not been met.
    forward: Vec<Reference>,
}

struct Reference {
    id: Box<str>,
    site: Site,
    attribute: Option<Label>,
}

impl Ids {
    /// Starts a document.
    pub fn clear(&mut self) {
        self.declared.clear();
        self.excused.clear();
        self.forward.clear();
    }

    /// The innermost element has `id`, in this attribute or else as its text.
    pub fn declare(&mut self, id: &str, attribute: Option<&Label>, report: &mut Report) {
        match self.declared.entry(xxh3_128(id.as_bytes())) {
            Entry::Vacant(first) => _ = first.insert(report.trail.line()),
            Entry::Occupied(first) => {
                let detail = format!("the ID {} is used twice, first on line {}", quoted(id), first.get());
                report.add("duplicate-id", attribute, &detail);
            }
        }
    }

    /// `value` stands in an element or attribute that the schema does not know. It may be meant as an ID,
    /// so references to it would only repeat that finding.
    pub fn excuse(&mut self, value: &str) {
        self.excused.insert(xxh3_128(value.trim().as_bytes()));
    }

    /// Whether `id` has been declared.
    pub fn has(&self, id: &str) -> bool {
        self.declared.contains_key(&xxh3_128(id.as_bytes()))
    }

    /// The innermost element refers to `id`, in this attribute or else as its text.
    pub fn refer(&mut self, id: &str, attribute: Option<&Label>, report: &mut Report) {
        if !self.has(id) {
            self.forward.push(Reference {
                id: id.into(),
                site: report.site(),
                attribute: attribute.cloned(),
            });
        }
    }

    /// Reports the references that the whole document leaves without an ID.
    pub fn finish(&mut self, report: &mut Report) {
        for Reference { id, site, attribute } in self.forward.drain(..) {
            let hash = xxh3_128(id.as_bytes());
            if !self.declared.contains_key(&hash) && !self.excused.contains(&hash) {
                let holder = attribute.as_ref().map_or("its text".into(), |name| format!("@{name}"));
                let detail = format!("{holder} refers to the ID {}, which no element has", quoted(&id));
                report.add_at(site, "unknown-id", attribute.as_ref(), &detail);
            }
        }
    }
}
