//! How two collections divide their uses of something among its alternatives.

use std::collections::BTreeMap;

use dtdsim_core::Location;

use super::{Rates, Whole};
use crate::inventory::Count;

/// Shares that are closer than this are not worth a row, unless one of them is 0.
const LEAST_GAP: f64 = 0.05;

/// One alternative, such as a value of some attribute, on both sides.
#[derive(Clone, Copy)]
pub struct Alternative<'p> {
    pub name: &'p str,
    pub counts: [&'p Count; 2],
    pub rates: Rates,
}

impl<'p> Alternative<'p> {
    /// `chances` says how often each side could have had it.
    pub fn new(name: &'p str, counts: [&'p Count; 2], chances: [u64; 2]) -> Self {
        let shares = [0, 1].map(|side| counts[side].occurrences as f64 / chances[side] as f64);
        Self { name, counts, rates: Rates { shares, of: Whole::Chances } }
    }

    /// The side that has it more.
    pub fn side(&self) -> usize {
        usize::from(self.rates.shares[1] > self.rates.shares[0])
    }

    /// Whether the other side never has it.
    pub fn is_exclusive(&self) -> bool {
        (self.counts[0].occurrences == 0) != (self.counts[1].occurrences == 0)
    }

    pub fn is_notable(&self) -> bool {
        self.rates.gap() >= LEAST_GAP || self.is_exclusive()
    }

    pub fn example(&self) -> Option<Location> {
        self.counts[self.side()].example()
    }
}

/// The counts of both sides by name, in order of names.
pub fn aligned<'p>(
    sides: [impl Iterator<Item = (&'p str, &'p Count)>; 2],
) -> BTreeMap<&'p str, [&'p Count; 2]> {
    let mut aligned = BTreeMap::new();
    for (side, counts) in sides.into_iter().enumerate() {
        counts.for_each(|(name, count)| aligned.entry(name).or_insert([Count::NEVER; 2])[side] = count);
    }
    aligned
}

/// Alternatives that exclude one another, each as a share of them all. There are none unless both sides have some.
pub fn alternatives<'p>(sides: [impl Iterator<Item = (&'p str, &'p Count)>; 2]) -> Vec<Alternative<'p>> {
    let aligned = aligned(sides);
    let chances = [0, 1].map(|side| aligned.values().map(|counts| counts[side].occurrences).sum());
    let shared = aligned.into_iter().filter(|_| !chances.contains(&0));
    shared.map(|(name, counts)| Alternative::new(name, counts, chances)).collect()
}

/// How much of their uses the two sides divide alike, from 0 to 1.
pub fn overlap(alternatives: &[Alternative]) -> f64 {
    alternatives.iter().map(|one| one.rates.shares[0].min(one.rates.shares[1])).sum()
}

/// The greatest difference among some alternatives.
pub enum Shift<'p> {
    /// A has the first about where B has the second.
    Swap([Alternative<'p>; 2]),
    /// One side has this more, at the cost of many others.
    Lean(Alternative<'p>),
}

impl<'p> Shift<'p> {
    pub fn among(alternatives: &[Alternative<'p>]) -> Option<Self> {
        let greatest = |side: usize| {
            let own = alternatives.iter().rev().filter(|one| one.side() == side && one.is_notable());
            own.max_by(|a, b| a.rates.gap().total_cmp(&b.rates.gap())).copied()
        };
        match [0, 1].map(greatest) {
            [Some(a), Some(b)] if a.rates.gap() > 2.0 * b.rates.gap() => Some(Self::Lean(a)),
            [Some(a), Some(b)] if b.rates.gap() > 2.0 * a.rates.gap() => Some(Self::Lean(b)),
            [Some(a), Some(b)] => Some(Self::Swap([a, b])),
            [a, b] => a.or(b).map(Self::Lean),
        }
    }

    pub fn alternatives(&self) -> &[Alternative<'p>] {
        match self {
            Self::Swap(both) => both,
            Self::Lean(one) => std::slice::from_ref(one),
        }
    }

    /// The alternative whose rates and example stand for it.
    pub fn lead(&self) -> Alternative<'p> {
        self.alternatives()[0]
    }
}
