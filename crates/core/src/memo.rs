//! A map for the look-ups that every element of every document makes.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The table has so many places for each key, so that few share one, until it outgrows the processor's caches.
const PLACES_FOR_A_KEY: usize = 4;
const FEWEST_PLACES: usize = 1 << 8;
const MOST_PLACES: usize = 1 << 12;

/// A hash map behind a table of recent entries, one to each hash, which answers with a single load.
pub struct Memo<K, V> {
    recent: Box<[Option<(K, V)>]>,
    all: FxHashMap<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { recent: Box::default(), all: FxHashMap::default() }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// The value of `key`, if it has one.
    #[inline(always)]
    pub fn get(&mut self, key: &K) -> Option<&V> {
        let slot = self.slot(key);
        if !self.recent.get(slot)?.as_ref().is_some_and(|(recent, _)| recent == key) {
            self.recall(slot, key)?;
        }
        self.recent[slot].as_ref().map(|(_, value)| value)
    }

    /// The value of a key that was asked for lately, which saves putting a key of labels together.
    ///
    /// `probe` hashes as that key does, and `is_key` knows it. `None` says nothing: [`Memo::get`] decides.
    #[inline(always)]
    pub fn recent(&self, probe: &impl Hash, is_key: impl FnOnce(&K) -> bool) -> Option<&V> {
        let (key, value) = self.recent.get(self.slot(probe))?.as_ref()?;
        is_key(key).then_some(value)
    }

    /// The value of the key that `key` would make, which `learn` gives if it has none.
    ///
    /// `probe` and `is_key` are those of [`Memo::recent`].
    #[inline(always)]
    pub fn get_or_learn(
        &mut self,
        probe: &impl Hash,
        is_key: impl FnOnce(&K) -> bool,
        key: impl FnOnce() -> K,
        learn: impl FnOnce(&K) -> V,
    ) -> V {
        match self.recent(probe, is_key) {
            Some(value) => value.clone(),
            None => self.recall_or_learn(key, learn),
        }
    }

    #[cold]
    #[inline(never)]
    fn recall_or_learn(&mut self, key: impl FnOnce() -> K, learn: impl FnOnce(&K) -> V) -> V {
        let key = key();
        self.get(&key).cloned().unwrap_or_else(|| {
            let value = learn(&key);
            self.insert(key, value.clone());
            value
        })
    }

    /// The number of places is a power of two, or 0.
    #[inline(always)]
    fn slot(&self, probe: &impl Hash) -> usize {
        FxBuildHasher.hash_one(probe) as usize & self.recent.len().wrapping_sub(1)
    }

    #[cold]
    fn recall(&mut self, slot: usize, key: &K) -> Option<()> {
        self.recent[slot] = Some((key.clone(), self.all.get(key)?.clone()));
        Some(())
    }

    /// Adds the value of a key that has none.
    pub fn insert(&mut self, key: K, value: V) {
        if self.recent.len() <= self.all.len() * PLACES_FOR_A_KEY && self.recent.len() < MOST_PLACES {
            self.recent = vec![None; (4 * self.recent.len()).max(FEWEST_PLACES)].into();
        }
        self.all.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_share_a_slot_keep_their_own_values() {
        let (mut memo, count) = (Memo::default(), 2 * MOST_PLACES);
        (0..count).for_each(|key| memo.insert(key, key + 1));
        for key in (0..2 * count).chain(0..count) {
            assert_eq!(memo.get(&key).copied(), (key < count).then_some(key + 1));
        }
    }
}
