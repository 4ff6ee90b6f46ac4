//! Texts as bags of words.

use dtdsim_diff::words;
use rustc_hash::FxHashMap;

/// The words of `text`, without marks and references to unread entities.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    words::words(text).filter(|word| word.starts_with(char::is_alphanumeric))
}

/// For each word, how many more times the first of two texts has it than the second.
#[derive(Default)]
pub struct Balance<'t>(FxHashMap<&'t str, i32>);

impl<'t> Balance<'t> {
    /// Counts `words` for the text on `side`, which is 0 or 1.
    pub fn add(&mut self, side: usize, words: impl Iterator<Item = &'t str>) {
        words.for_each(|word| *self.0.entry(word).or_default() += sign(side));
    }

    /// How many words of the text on `side` the other lacks.
    pub fn surplus(&self, side: usize) -> usize {
        self.0.values().map(|&count| (count * sign(side)).max(0) as usize).sum()
    }

    /// Takes `words` out of the surplus of `side` if most of them are in it, and says how many they are.
    pub fn take_surplus(&mut self, side: usize, words: impl Iterator<Item = &'t str>) -> Option<usize> {
        let (mut taken, mut all) = (Vec::new(), 0);
        for word in words {
            all += 1;
            if let Some(count) = self.0.get_mut(word).filter(|count| **count * sign(side) > 0) {
                *count -= sign(side);
                taken.push(word);
            }
        }
        let is_surplus = 2 * taken.len() >= all;
        if !is_surplus {
            self.add(side, taken.into_iter());
        }
        is_surplus.then_some(all)
    }
}

fn sign(side: usize) -> i32 {
    [1, -1][side]
}
