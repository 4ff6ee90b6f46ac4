//! Many trees end to end, for those that are too small to repay an allocation each.

use rustc_hash::FxHashMap;

use super::bracket::{self, Sink};
use crate::{Label, Result};

/// Trees in two shared arrays, with their labels numbered.
#[derive(Debug, Default)]
pub struct PackedTrees {
    labels: Vec<Label>,
    numbers: Vec<u32>,
    sizes: Vec<u32>,
    ends: Vec<usize>,
}

/// One of some [`PackedTrees`], in postorder.
#[derive(Clone, Copy, Debug)]
pub struct PackedTree<'a> {
    /// The number of each node's label.
    pub numbers: &'a [u32],
    /// The size of each node's subtree.
    pub sizes: &'a [u32],
}

impl PackedTrees {
    /// The distinct labels, by number.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The tree at `place`.
    #[inline]
    pub fn tree(&self, place: usize) -> PackedTree<'_> {
        let nodes = place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place];
        PackedTree { numbers: &self.numbers[nodes.clone()], sizes: &self.sizes[nodes] }
    }

    /// The trees, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = PackedTree<'_>> + Clone {
        (0..self.ends.len()).map(|place| self.tree(place))
    }
}

/// Packs trees that are written in brackets.
#[derive(Default)]
pub struct Packer {
    trees: PackedTrees,
    /// Each open node's label, and the place of its first descendant.
    open: Vec<(u32, usize)>,
    /// Spellings that fit in a word are compared as one.
    by_word: FxHashMap<u64, u32>,
    by_spelling: FxHashMap<Box<str>, u32>,
    /// Escapes give a label more than one spelling.
    by_label: FxHashMap<Label, u32>,
}

impl Packer {
    /// Adds the tree that is all of `text`. After an error, the packer must be cleared.
    pub fn add(&mut self, text: &str) -> Result<()> {
        bracket::feed(text, self)?;
        self.trees.ends.push(self.trees.sizes.len());
        Ok(())
    }

    /// The trees that were added.
    pub fn trees(&self) -> &PackedTrees {
        &self.trees
    }

    /// Forgets the trees and their labels, and keeps the memory.
    pub fn clear(&mut self) {
        let PackedTrees { labels, numbers, sizes, ends } = &mut self.trees;
        labels.clear();
        numbers.clear();
        sizes.clear();
        ends.clear();
        self.open.clear();
        self.by_word.clear();
        self.by_spelling.clear();
        self.by_label.clear();
    }

    #[cold]
    fn number_anew(&mut self, spelling: &str) -> u32 {
        let number = *self.by_label.entry(bracket::unescape(spelling)).or_insert_with_key(|label| {
            self.trees.labels.push(label.clone());
            self.trees.labels.len() as u32 - 1
        });
        match word(spelling) {
            Some(word) => self.by_word.insert(word, number),
            None => self.by_spelling.insert(spelling.into(), number),
        };
        number
    }
}

/// The bytes of a short `spelling`, after a 1 that marks their start.
#[inline]
fn word(spelling: &str) -> Option<u64> {
    (spelling.len() < size_of::<u64>())
        .then(|| spelling.bytes().fold(1, |word, byte| word << 8 | u64::from(byte)))
}

impl Sink<'_> for Packer {
    #[inline]
    fn open(&mut self, spelling: &str) {
        let known = match word(spelling) {
            Some(word) => self.by_word.get(&word),
            None => self.by_spelling.get(spelling),
        };
        let number = known.copied().unwrap_or_else(|| self.number_anew(spelling));
        self.open.push((number, self.trees.sizes.len()));
    }

    #[inline]
    fn close(&mut self) {
        if let Some((number, first_descendant)) = self.open.pop() {
            self.trees.numbers.push(number);
            self.trees.sizes.push((self.trees.numbers.len() - first_descendant) as u32);
        }
    }
}
