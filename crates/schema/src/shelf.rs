//! Keeping what was learnt about one schema while documents under another are read.

use rustc_hash::FxHashMap;

/// The automata that are not in use, by their schema's fingerprint.
///
/// It starts afresh at `CAPACITY`, which keeps memory flat where every document brings its own schema.
pub struct Shelf<T, const CAPACITY: usize>(FxHashMap<u64, T>);

impl<T, const CAPACITY: usize> Default for Shelf<T, CAPACITY> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T, const CAPACITY: usize> Shelf<T, CAPACITY> {
    /// Turns `in_use`, which is for the schema `current`, into that for the schema `wanted`.
    pub fn exchange(&mut self, in_use: &mut T, current: u64, wanted: u64, make: impl FnOnce() -> T) {
        if wanted != current {
            let found = self.0.remove(&wanted).unwrap_or_else(make);
            if self.0.len() >= CAPACITY {
                self.0.clear();
            }
            self.0.insert(current, std::mem::replace(in_use, found));
        }
    }
}
