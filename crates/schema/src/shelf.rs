//! Keeping what was learnt about one schema while documents under another are read.

use rustc_hash::FxHashMap;

/// The shelf starts afresh at so many, which keeps memory flat where every document brings its own schema.
const CAPACITY: usize = 64;

/// The typers or validators that are not in use, by their schema's identity.
pub struct Shelf<T>(FxHashMap<u64, T>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Shelf<T> {
    pub fn put(&mut self, identity: u64, item: T) {
        if self.0.len() >= CAPACITY {
            self.0.clear();
        }
        self.0.insert(identity, item);
    }

    pub fn take(&mut self, identity: u64, make: impl FnOnce() -> T) -> T {
        self.0.remove(&identity).unwrap_or_else(make)
    }
}
