//! Interned names.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::sync::lock;

/// A name that is one word in size, and compares for equality and hashes in constant time.
///
/// Labels order and hash by their text, so nothing depends on which thread met one first.
/// The text lives until the process ends.
#[derive(Clone, Copy)]
pub struct Label(&'static Entry);

struct Entry {
    text: &'static str,
    hash: u64,
    /// The first bytes, which decide most comparisons.
    prefix: u64,
}

const SHARDS: usize = 16;

// ustr does the same, but clears megabytes of tables at start-up, which takes longer than a small run.
static INTERNED: [Mutex<FxHashMap<&str, Label>>; SHARDS] =
    [const { Mutex::new(FxHashMap::with_hasher(FxBuildHasher)) }; SHARDS];

impl Label {
    /// Interns `text`.
    pub fn new(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text);
        let mut shard = lock(&INTERNED[(hash >> 32) as usize % SHARDS]);
        shard.get(text).copied().unwrap_or_else(|| {
            let prefix =
                u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)));
            let label = Self(Box::leak(Box::new(Entry { text: String::from(text).leak(), hash, prefix })));
            shard.insert(label.as_str(), label);
            label
        })
    }

    /// The label's text.
    pub fn as_str(self) -> &'static str {
        self.0.text
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Label {}

impl Ord for Label {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_text = || if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) };
        self.0.prefix.cmp(&other.0.prefix).then_with(by_text)
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Label {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Default for Label {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Cow::<str>::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
