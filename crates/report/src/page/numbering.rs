//! Most names recur in many collections, so the page holds each once and refers to it by number.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Numbers things from 0, in the order in which they come.
pub struct Numbering<T> {
    numbers: FxHashMap<T, usize>,
    things: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), things: Vec::new() }
    }
}

impl<T: Eq + Hash> Numbering<T> {
    pub fn number<Q>(&mut self, thing: &Q) -> usize
    where
        Q: Eq + Hash + ToOwned<Owned = T> + ?Sized,
        T: Borrow<Q>,
    {
        if let Some(&number) = self.numbers.get(thing) {
            return number;
        }
        self.numbers.insert(thing.to_owned(), self.things.len());
        self.things.push(thing.to_owned());
        self.things.len() - 1
    }

    /// The things so far, by number.
    pub fn things(&self) -> &[T] {
        &self.things
    }
}
