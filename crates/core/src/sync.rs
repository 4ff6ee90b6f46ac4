//! Sharing values between threads.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// Locks `mutex`. A panic elsewhere ends the run anyway, so poisoning carries no news.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Works each value out once, while other threads that want it wait.
///
/// It starts afresh at `CAPACITY` values, which keeps memory flat where every document brings its own.
#[derive(Debug)]
pub struct Cache<K, V, const CAPACITY: usize = 48>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V, const CAPACITY: usize> Default for Cache<K, V, CAPACITY> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone, const CAPACITY: usize> Cache<K, V, CAPACITY> {
    /// The value of `key`, which `make` gives the first time.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = {
            let mut cells = lock(&self.0);
            if cells.len() >= CAPACITY && !cells.contains_key(&key) {
                cells.clear();
            }
            cells.entry(key).or_default().clone()
        };
        cell.get_or_init(make).clone()
    }
}
