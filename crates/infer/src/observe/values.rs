//! The values of one field in one document.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::evidence::{Field, Value, Values};
use crate::limits;

/// Most fields repeat a few values, so these are only counted, and looked at once the document ends.
#[derive(Default)]
pub struct DraftValues {
    /// The different values so far, one after another.
    spelt: String,
    /// For each: a hash, and where it ends in `spelt` and how often it occurs.
    hashes: Vec<u64>,
    counts: Vec<(usize, u64)>,
    /// The values that came once there were too many to list.
    rest: Values,
}

impl DraftValues {
    /// Adds a value. Says `false` only if it has been added before.
    #[inline]
    pub fn add(&mut self, value: &str) -> bool {
        if self.rest.is_open {
            self.add_unlisted(&Value::of(value));
            return true;
        }
        let hash = FxBuildHasher.hash_one(value);
        let known = self.hashes.iter().position(|&own| own == hash).filter(|&at| self.value(at) == value);
        if let Some(at) = known {
            self.counts[at].1 += 1;
        } else if self.counts.len() < limits::LISTED_VALUES && value.len() <= limits::LISTED_BYTES {
            self.spelt += value;
            self.hashes.push(hash);
            self.counts.push((self.spelt.len(), 1));
        } else {
            self.add_unlisted(&Value::of(value));
        }
        known.is_none()
    }

    pub fn add_unlisted(&mut self, value: &Value) {
        self.rest.is_open = true;
        self.rest.add(value, 1, 1, Field::Text);
    }

    /// Adds all to each of `totals`, as part of the document with this number.
    pub fn add_to(&self, mut totals: [&mut Values; 2], document: u64, field: Field) {
        if self.rest.is_open {
            totals.iter_mut().for_each(|total| total.add_open(&self.rest, document));
        }
        for (at, &(_, times)) in self.counts.iter().enumerate() {
            let value = Value::of(self.value(at));
            totals.iter_mut().for_each(|total| total.add(&value, times, document, field));
        }
    }

    pub fn clear(&mut self) {
        self.spelt.clear();
        self.hashes.clear();
        self.counts.clear();
        if self.rest.is_open {
            self.rest = Values::default();
        }
    }

    #[inline]
    fn value(&self, at: usize) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.counts[before].0);
        &self.spelt[start..self.counts[at].0]
    }
}
