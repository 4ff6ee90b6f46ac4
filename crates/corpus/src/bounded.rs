//! Counting values in bounded memory.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

/// In bytes. A longer value is kept as its start and a hash.
const LONGEST: usize = 100;

/// An exact table, or none at all once it has too many keys, as with identifiers.
///
/// A sketch could keep the commonest, but which it kept would depend on the order of documents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounded<K: Eq + Hash + Ord, V> {
    #[serde(serialize_with = "in_order", bound(serialize = "K: Serialize, V: Serialize"))]
    entries: FxHashMap<K, V>,
    most: u64,
    is_dropped: bool,
}

impl<K: Eq + Hash + Ord, V> Default for Bounded<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), most: 0, is_dropped: false }
    }
}

impl<K: Clone + Eq + Hash + Ord, V: Default> Bounded<K, V> {
    /// A table that has had more than `most` keys.
    pub fn past(most: u64) -> Self {
        Self { most, is_dropped: true, ..Self::default() }
    }

    /// Calls `change` on the value of `key`, unless that would make more than `most` keys.
    #[inline]
    pub fn update<Q>(&mut self, key: &Q, most: u64, change: impl FnOnce(&mut V))
    where
        Q: Eq + Hash + ToOwned + ?Sized,
        K: Borrow<Q> + From<Q::Owned>,
    {
        if self.is_dropped {
            return;
        }
        if let Some(value) = self.entries.get_mut(key) {
            return change(value);
        }
        self.most = most;
        if self.entries.len() as u64 >= most {
            return self.drop_entries();
        }
        change(self.entries.entry(key.to_owned().into()).or_default());
    }

    /// The same for each of `entries`. `None` stands for more than `most`.
    pub fn update_all<'q, Q, T>(
        &mut self,
        entries: Option<impl Iterator<Item = (&'q Q, T)>>,
        most: u64,
        change: impl Fn(&mut V, T),
    ) where
        Q: Eq + Hash + ToOwned + ?Sized + 'q,
        K: Borrow<Q> + From<Q::Owned>,
    {
        match entries {
            _ if self.is_dropped => {}
            Some(entries) => {
                entries.for_each(|(key, theirs)| self.update(key, most, |own| change(own, theirs)))
            }
            None => *self = Self::past(most),
        }
    }

    /// Adds `other`, with `add` for each of its values.
    pub fn add(&mut self, other: &Self, mut add: impl FnMut(&mut V, &V)) {
        if other.is_dropped && !self.is_dropped {
            self.most = other.most;
            self.drop_entries();
        }
        let most = self.most.max(other.most);
        other.entries.iter().for_each(|(key, theirs)| self.update::<K>(key, most, |own| add(own, theirs)));
    }

    /// Takes out `part`, which was added before. `remains` changes a value, and says if anything is left of it.
    pub fn subtract(&mut self, part: &Self, mut remains: impl FnMut(&mut V, &V) -> bool) {
        self.entries.retain(|key, own| part.entries.get(key).is_none_or(|theirs| remains(own, theirs)));
    }

    /// `None` if there were too many.
    pub fn entries(&self) -> Option<&FxHashMap<K, V>> {
        (!self.is_dropped).then_some(&self.entries)
    }

    /// Its entries in no particular order, of which there are none if there were too many.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.entries.iter()
    }

    /// The limit that it went past, if it did.
    pub fn exceeded(&self) -> Option<u64> {
        self.is_dropped.then_some(self.most)
    }

    fn drop_entries(&mut self) {
        (self.entries, self.is_dropped) = (FxHashMap::default(), true);
    }
}

/// `value`, or its start and a hash if it is long.
pub fn shortened(value: &str) -> Cow<'_, str> {
    if value.len() <= LONGEST {
        return value.into();
    }
    let start = &value[..value.floor_char_boundary(LONGEST)];
    format!("{start}… #{:016x}", xxhash_rust::xxh3::xxh3_64(value.as_bytes())).into()
}

/// Serialises a map by its keys, so that equal maps give equal bytes.
pub fn in_order<K: Ord + Serialize, V: Serialize, S: Serializer>(
    map: &FxHashMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(BTreeMap::from_iter(map))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(keys: &[u64]) -> Bounded<u64, u64> {
        let mut table = Bounded::default();
        keys.iter().for_each(|key| table.update(key, 3, |count| *count += 1));
        table
    }

    #[test]
    fn parts_add_up_to_the_whole_on_either_side_of_the_limit() {
        for keys in [[1, 2, 1, 3, 2], [1, 2, 3, 4, 1], [1, 1, 2, 3, 4]] {
            for cut in 0..=keys.len() {
                let mut sum = table(&keys[..cut]);
                sum.add(&table(&keys[cut..]), |own, theirs| *own += theirs);
                assert_eq!(sum, table(&keys));
            }
            assert_eq!(table(&keys).exceeded(), keys.contains(&4).then_some(3));
        }
    }
}
