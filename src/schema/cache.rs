//! Sharing what has been parsed between threads.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use crate::diagnostics::lock;

/// Works each value out once, while other threads that want it wait.
#[derive(Debug)]
pub(super) struct Cache<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    /// Keeps memory flat where every document brings a DTD of its own.
    const CAPACITY: usize = 48;

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = {
            let mut cells = lock(&self.0);
            if cells.len() >= Self::CAPACITY && !cells.contains_key(&key) {
                cells.clear();
            }
            cells.entry(key).or_default().clone()
        };
        cell.get_or_init(make).clone()
    }
}
