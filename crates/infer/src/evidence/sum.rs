//! Counts that add up exactly, in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Whether other documents join or leave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

/// A sum over documents. Its default is that of no documents.
pub trait Sum: Default + PartialEq {
    fn combine(&mut self, other: &Self, sign: Sign);
}

impl Sum for u64 {
    fn combine(&mut self, other: &Self, sign: Sign) {
        *self = match sign {
            Sign::Plus => self.saturating_add(*other),
            Sign::Minus => self.saturating_sub(*other),
        };
    }
}

impl<K: Ord + Clone, V: Sum> Sum for BTreeMap<K, V> {
    fn combine(&mut self, other: &Self, sign: Sign) {
        for (key, value) in other {
            let own = entry(self, key);
            own.combine(value, sign);
            if sign == Sign::Minus && *own == V::default() {
                self.remove(key);
            }
        }
    }
}

/// The value of `key`, which is added if it has none.
pub fn entry<'m, K: Ord + Clone, V: Default>(map: &'m mut BTreeMap<K, V>, key: &K) -> &'m mut V {
    map.entry(key.clone()).or_default()
}

/// How often something occurs, and in how many documents.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    pub occurrences: u64,
    pub documents: u64,
    /// The number of the document that last added to it.
    #[serde(skip)]
    latest: u64,
}

impl Count {
    /// Adds `occurrences` in the document with this number. Documents come one after another, from 1.
    #[inline]
    pub fn add(&mut self, occurrences: u64, document: u64) {
        if occurrences > 0 {
            self.occurrences += occurrences;
            self.documents += u64::from(std::mem::replace(&mut self.latest, document) != document);
        }
    }
}

impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        (self.occurrences, self.documents) == (other.occurrences, other.documents)
    }
}

impl Sum for Count {
    fn combine(&mut self, other: &Self, sign: Sign) {
        self.occurrences.combine(&other.occurrences, sign);
        self.documents.combine(&other.documents, sign);
        self.latest = 0;
    }
}
