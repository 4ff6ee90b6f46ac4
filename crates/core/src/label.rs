//! Names and texts that are cheap to clone, compare and hash.
//!
//! Every element of every document clones a few labels, on all threads at once, so a shared counter
//! would be fought over. The first names that a process meets therefore go into a pool of fixed size,
//! where they need no counting. Every other label is counted, and freed with its last clone.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::sync::lock;

const SHARDS: usize = 16;
/// With the shards, 28,672 names in about 3 MB. A large schema has some 2,000.
const POOLED_IN_A_SHARD: usize = 1792;
/// In bytes. Namespace URIs are the longest names.
const LONGEST_POOLED: usize = 128;

static POOL: [Mutex<FxHashMap<&str, &Entry>>; SHARDS] =
    [const { Mutex::new(FxHashMap::with_hasher(FxBuildHasher)) }; SHARDS];

/// A name or text, such as that of a tree's node.
///
/// Labels are equal, ordered and hashed by their text, so nothing depends on which thread met one first.
/// Apart from a pool of names that never exceeds a few megabytes, a label's memory goes with its last clone.
#[derive(Clone)]
pub struct Label(Storage);

/// The hash fills what would be padding, and saves a visit to the entry.
#[derive(Clone)]
enum Storage {
    Pooled { hash: u32, entry: &'static Entry },
    Counted { hash: u32, entry: Arc<Entry> },
}

struct Entry {
    text: Box<str>,
    /// The first bytes, which decide most comparisons.
    prefix: u64,
}

impl Entry {
    fn new(text: &str) -> Self {
        let first_bytes = std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0));
        Self { text: text.into(), prefix: u64::from_be_bytes(first_bytes) }
    }
}

fn hash_of(text: &str) -> u32 {
    (FxBuildHasher.hash_one(text) >> 32) as u32
}

impl Label {
    /// The label for `name`, which is likely to come again.
    pub fn new(name: &str) -> Self {
        if name.len() > LONGEST_POOLED {
            return Self::owned(name);
        }
        let hash = hash_of(name);
        let mut shard = lock(&POOL[hash as usize % SHARDS]);
        if let Some(&entry) = shard.get(name) {
            return Self(Storage::Pooled { hash, entry });
        }
        if shard.len() == POOLED_IN_A_SHARD {
            return Self::owned(name);
        }
        let entry: &Entry = Box::leak(Box::new(Entry::new(name)));
        shard.insert(&entry.text, entry);
        Self(Storage::Pooled { hash, entry })
    }

    /// The label for `text` that is data, and so takes no place in the pool. It equals [`Label::new`]'s.
    pub fn owned(text: &str) -> Self {
        Self(Storage::Counted { hash: hash_of(text), entry: Arc::new(Entry::new(text)) })
    }

    /// The label's text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.entry().text
    }

    /// Whether the two share their memory, which unlike `==` never reads a long text.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_clone_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry(), other.entry())
    }

    #[inline(always)]
    fn entry(&self) -> &Entry {
        match &self.0 {
            Storage::Pooled { entry, .. } => entry,
            Storage::Counted { entry, .. } => entry,
        }
    }

    #[inline(always)]
    fn short_hash(&self) -> u32 {
        let (Storage::Pooled { hash, .. } | Storage::Counted { hash, .. }) = self.0;
        hash
    }

    #[cold]
    fn compare_texts(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialEq for Label {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.short_hash() == other.short_hash()
            && (self.is_clone_of(other) || self.compare_texts(other).is_eq())
    }
}

impl Eq for Label {}

impl Ord for Label {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_clone_of(other) {
            return Ordering::Equal;
        }
        self.entry().prefix.cmp(&other.entry().prefix).then_with(|| self.compare_texts(other))
    }
}

impl PartialOrd for Label {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Label {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.short_hash());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_behave_as_their_texts_however_they_are_stored() {
        let long = "x".repeat(LONGEST_POOLED + 1);
        let texts = ["", "a", "a\0", "same start, one", "same start, two", &long];
        let labels = || texts.iter().flat_map(|&text| [(text, Label::new(text)), (text, Label::owned(text))]);
        for (a_text, a) in labels() {
            for (b_text, b) in labels() {
                assert_eq!((a == b, a.cmp(&b)), (a_text == b_text, a_text.cmp(b_text)));
                assert!(a != b || FxBuildHasher.hash_one(&a) == FxBuildHasher.hash_one(&b));
            }
        }
    }

    #[test]
    fn names_past_the_pool_are_freed() {
        let mut names = Vec::from_iter(
            (0..4 * SHARDS * POOLED_IN_A_SHARD).map(|number| Label::new(&format!("name{number}"))),
        );
        let Some(Label(Storage::Counted { entry: last, .. })) = names.pop() else {
            panic!("the pool took them all")
        };
        assert_eq!(Arc::strong_count(&last), 1);
        assert!(POOL.iter().all(|shard| lock(shard).len() <= POOLED_IN_A_SHARD));
    }
}
