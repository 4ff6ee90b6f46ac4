//! What labels have in common by their spelling, as `Man(a1-3)` has with `Man(a1-6)`.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

/// Stands before and after a label, so that its ends have trigrams of their own.
const EDGE: char = '\0';

/// Some labels as their sets of trigrams: runs of three characters.
pub(super) struct Spellings {
    numbers: FxHashMap<[char; 3], usize>,
    /// The numbers of each label's trigrams.
    of_labels: Vec<Vec<usize>>,
    /// The labels that have each trigram.
    holders: Vec<Vec<usize>>,
}

impl Spellings {
    pub fn new(labels: &[Label]) -> Self {
        let mut spellings =
            Self { numbers: FxHashMap::default(), of_labels: Vec::new(), holders: Vec::new() };
        for (place, label) in labels.iter().enumerate() {
            let mut own = Vec::new();
            for trigram in trigrams(label) {
                let number = *spellings.numbers.entry(trigram).or_insert(spellings.holders.len());
                spellings.holders.resize(spellings.numbers.len(), Vec::new());
                spellings.holders[number].push(place);
                own.push(number);
            }
            spellings.of_labels.push(own);
        }
        spellings
    }

    pub fn trigram_count(&self) -> usize {
        self.holders.len()
    }

    /// The numbers of the trigrams of the label at `place`.
    pub fn of(&self, place: usize) -> &[usize] {
        &self.of_labels[place]
    }

    /// How like each of the labels `label` is, from 0 to 1: the cosine of their trigrams.
    pub fn likeness(&self, label: &Label) -> Vec<f64> {
        let (own, mut shared) = (trigrams(label), vec![0.0; self.of_labels.len()]);
        for &number in own.iter().filter_map(|trigram| self.numbers.get(trigram)) {
            self.holders[number].iter().for_each(|&holder| shared[holder] += 1.0);
        }
        let cosine = |(shared, other): (f64, &Vec<usize>)| shared / ((own.len() * other.len()) as f64).sqrt();
        shared.into_iter().zip(&self.of_labels).map(cosine).collect()
    }
}

/// The distinct ones. The start of a label says most, so it counts twice.
fn trigrams(label: &Label) -> Vec<[char; 3]> {
    let characters = Vec::from_iter([EDGE, EDGE].into_iter().chain(label.as_str().chars()).chain([EDGE]));
    let mut trigrams = Vec::from_iter(characters.windows(3).map(|run| [run[0], run[1], run[2]]));
    trigrams.sort_unstable();
    trigrams.dedup();
    trigrams
}
