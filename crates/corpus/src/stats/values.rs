//! The values of one attribute, in bounded memory.

use std::borrow::Cow;

use dtdsim_read::Total;
use rustc_hash::FxHashMap;

use super::inventory::{Count, absorb};

/// A longer value is kept as its start and a hash.
const LONGEST: usize = 100;

/// Exact counts of the values, or none at all once there are too many, as with identifiers.
///
/// A sketch could keep the commonest, but which it kept would depend on the order of documents.
#[derive(Default)]
pub struct Values {
    counts: FxHashMap<Box<str>, Count>,
    most: usize,
    are_too_many: bool,
}

impl Values {
    /// Calls `meet` on the count of `value`, unless that makes more than `most` values.
    #[inline]
    pub fn add(&mut self, value: &str, most: usize, meet: impl FnOnce(&mut Count)) {
        if self.are_too_many {
            return;
        }
        let value = shortened(value);
        if let Some(count) = self.counts.get_mut(&*value) {
            return meet(count);
        }
        meet(self.counts.entry(value.into()).or_default());
        self.most = most;
        self.enforce_limit();
    }

    /// `None` if there were too many.
    pub fn counts(&self) -> Option<&FxHashMap<Box<str>, Count>> {
        (!self.are_too_many).then_some(&self.counts)
    }

    fn enforce_limit(&mut self) {
        self.are_too_many |= self.counts.len() > self.most;
        if self.are_too_many {
            self.counts = FxHashMap::default();
        }
    }
}

impl Total for Values {
    fn merge(&mut self, mut other: Self) {
        self.most = self.most.max(other.most);
        self.are_too_many |= other.are_too_many;
        if !self.are_too_many {
            absorb(&mut self.counts, &mut other.counts);
        }
        self.enforce_limit();
    }
}

fn shortened(value: &str) -> Cow<'_, str> {
    if value.len() <= LONGEST {
        return value.into();
    }
    let end = (0..=LONGEST).rfind(|&end| value.is_char_boundary(end)).unwrap_or(0);
    format!("{}… #{:016x}", &value[..end], xxhash_rust::xxh3::xxh3_64(value.as_bytes())).into()
}
