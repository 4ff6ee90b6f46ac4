//! The `local` measure: what each element does, compared by the share of documents in which it does so.
//!
//! With `a` and `b` the shares of one choice, and `w` its weight,
//!
//! > local = 1 − Σ w (a − b)⁴ / Σ w (a⁴ + b⁴)
//!
//! The fourth power makes "always against never" count some 80 times what a third of the documents does,
//! which is the difference that chance leaves between small samples of one collection.

use std::hash::BuildHasher;
use std::ops::Range;

use dtdsim_read::Total;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bounded::Bounded;
use crate::choice::{Choice, Occasion};
use crate::counting::CountedDocument;
use crate::holders::Holders;
use crate::usage::{MOST_OPTIONS, Usage};

/// An element has many more events than attributes, and they say less about who encoded it.
const EVENT_WEIGHT: f64 = 0.5;

/// How much the choices of `occasion` count. The format of text does not, since reading it would slow `matrix`.
pub fn weight<L>(occasion: &Occasion<L>) -> f64 {
    match occasion {
        Occasion::Vocabulary | Occasion::Formats(_, None) => 0.0,
        Occasion::Children(..) => EVENT_WEIGHT,
        Occasion::Attributes(_) | Occasion::Formats(..) | Occasion::Values(..) => 1.0,
    }
}

/// What a share, or a difference of shares, adds to a sum.
pub fn emphasised(share: f64) -> f64 {
    share.powi(4)
}

/// How many documents make each choice. It is a [`Usage`] with hashes for names, and so much quicker to gather.
#[derive(Clone, Debug, Default)]
pub struct Presence {
    documents: u64,
    events: FxHashMap<u64, Holders>,
    attributes: FxHashMap<u64, Holders>,
    /// Values and formats, by occasion.
    open_ended: FxHashMap<u64, Bounded<u64, Holders>>,
    /// Whether some of it is from a profile of format version 1.
    pub lacks_attributes: bool,
}

impl Presence {
    /// Adds a document, which must have been counted with samples.
    pub fn add_document(&mut self, document: &CountedDocument) {
        let number = self.documents as u32;
        self.documents += u64::from(document.nodes > 0);
        document.event_hashes().for_each(|hash| _ = self.events.entry(hash).or_default().meet(number));
        document.each_sampled_choice(|made| self.update(made.choice, |holders| _ = holders.meet(number)));
    }

    /// Adds other documents.
    pub fn add(&mut self, other: &Self) {
        self.documents += other.documents;
        self.lacks_attributes |= other.lacks_attributes;
        for (own, theirs) in [(&mut self.events, &other.events), (&mut self.attributes, &other.attributes)] {
            theirs.iter().for_each(|(&choice, &holders)| *own.entry(choice).or_default() += holders);
        }
        for (&occasion, theirs) in &other.open_ended {
            self.open_ended.entry(occasion).or_default().add(theirs, |own, &holders| *own += holders);
        }
    }

    #[inline]
    fn update(&mut self, choice: Choice, change: impl FnOnce(&mut Holders)) {
        if weight(&choice.occasion) == 0.0 || choice.is_marker() {
            return;
        }
        let (occasion, hash) = choice.hashes();
        match choice.occasion {
            Occasion::Children(..) => change(self.events.entry(hash).or_default()),
            Occasion::Attributes(_) => change(self.attributes.entry(hash).or_default()),
            _ => self.open_ended.entry(occasion).or_default().update(&hash, MOST_OPTIONS, change),
        }
    }

    /// The hash, weight and share of each choice, in no particular order.
    fn shares(&self, with_attributes: bool) -> impl Iterator<Item = (u64, f64, f64)> {
        let others = self.attributes.iter().chain(self.open_ended.values().flat_map(Bounded::iter));
        let others = others.filter(move |_| with_attributes).map(|choice| (choice, 1.0));
        let weighed = self.events.iter().map(|choice| (choice, EVENT_WEIGHT)).chain(others);
        weighed.map(|((&hash, &holders), weight)| (hash, weight, self.share(holders)))
    }

    fn share(&self, holders: Holders) -> f64 {
        holders.count() as f64 / self.documents as f64
    }
}

impl From<&Usage> for Presence {
    fn from(usage: &Usage) -> Self {
        let mut presence = Self {
            documents: usage.documents(),
            lacks_attributes: usage.lacks_attributes,
            ..Self::default()
        };
        for (occasion, practice) in usage.occasions.iter().filter(|(occasion, _)| weight(occasion) > 0.0) {
            if let Some(most) = practice.options.exceeded() {
                presence.open_ended.insert(FxBuildHasher.hash_one(occasion.borrowed()), Bounded::past(most));
            }
            for (option, moments) in practice.options.iter() {
                let choice = Choice { occasion: occasion.borrowed(), option };
                presence.update(choice, |holders| *holders += moments.documents);
            }
        }
        presence
    }
}

impl Total for Presence {
    fn merge(&mut self, other: Self) {
        if self.documents == 0 { *self = other } else { self.add(&other) }
    }
}

/// Collections, made ready for the measure between any two.
pub struct Local {
    collections: Vec<Prepared>,
    /// The weight of each choice that two collections or more make, by its number.
    weights: Vec<f64>,
}

#[derive(PartialEq)]
struct Prepared {
    /// The number and share of each choice that another collection makes too, in order.
    shared: Vec<(u32, f64)>,
    /// Σ w a⁴, over all its choices.
    mass: f64,
    /// The part of that which each open-ended occasion brings, in order of hashes.
    masses: Vec<(u64, f64)>,
    /// The occasions on which it has too many options to compare, in order.
    dropped: Vec<u64>,
}

impl Local {
    /// If any collection lacks attributes, all are compared by their elements alone.
    pub fn new(collections: &[&Presence]) -> Self {
        let with_attributes = collections.iter().all(|presence| !presence.lacks_attributes);
        let mut makers = FxHashMap::<u64, (f64, u32)>::default();
        for (hash, weight, _) in collections.iter().flat_map(|presence| presence.shares(with_attributes)) {
            makers.entry(hash).or_insert((weight, 0)).1 += 1;
        }
        let mut shared = Vec::from_iter(makers.into_iter().filter(|&(_, (_, makers))| makers > 1));
        shared.sort_unstable_by_key(|&(hash, _)| hash);
        let numbers: FxHashMap<u64, u32> = shared.iter().map(|&(hash, _)| hash).zip(0..).collect();
        let prepare = |presence: &&Presence| Prepared::new(presence, &numbers, with_attributes);
        let weights = shared.iter().map(|&(_, (weight, _))| weight).collect();
        Self { collections: collections.par_iter().map(prepare).collect(), weights }
    }

    /// The measure between collection `row` and each of `columns`, the same to the last bit in either order.
    pub fn row(&self, row: usize, columns: Range<usize>) -> Vec<f64> {
        let own = &self.collections[row];
        let mut own_shares = vec![0.0; self.weights.len()];
        own.shared.iter().for_each(|&(number, share)| own_shares[number as usize] = share);
        let between = |(column, other): (usize, &Prepared)| {
            // a⁴ + b⁴ − (a − b)⁴ is 0 for a choice that one side lacks, so only the others add to the sum.
            let agreement = |&(number, b): &(u32, f64)| {
                let a = own_shares[number as usize];
                self.weights[number as usize] * (emphasised(a) + emphasised(b) - emphasised(a - b))
            };
            let agreed: f64 = other.shared.iter().map(agreement).sum();
            let value = agreed / (own.mass_beside(other) + other.mass_beside(own));
            // The two sums are rounded differently.
            if column == row || value > 1.0 - 1e-13 { 1.0 } else { value.max(0.0) }
        };
        columns.clone().zip(&self.collections[columns]).map(between).collect()
    }
}

impl Prepared {
    fn new(presence: &Presence, numbers: &FxHashMap<u64, u32>, with_attributes: bool) -> Self {
        let mut shares = Vec::from_iter(presence.shares(with_attributes));
        shares.sort_unstable_by_key(|&(hash, ..)| hash);
        let (mut masses, mut dropped) = (Vec::new(), Vec::new());
        for (&occasion, options) in presence.open_ended.iter().filter(|_| with_attributes) {
            // Whole numbers add up alike in any order.
            let powers = options.iter().map(|(_, holders)| u128::from(holders.count()).saturating_pow(4));
            masses.push((
                occasion,
                powers.fold(0, u128::saturating_add) as f64 / emphasised(presence.documents as f64),
            ));
            dropped.extend(options.exceeded().map(|_| occasion));
        }
        masses.sort_unstable_by_key(|&(occasion, _)| occasion);
        dropped.sort_unstable();
        Self {
            shared: shares
                .iter()
                .filter_map(|&(hash, _, share)| Some((*numbers.get(&hash)?, share)))
                .collect(),
            mass: shares.iter().map(|&(_, weight, share)| weight * emphasised(share)).sum(),
            masses,
            dropped,
        }
    }

    /// Its mass without the occasions that `other` cannot be compared on.
    fn mass_beside(&self, other: &Self) -> f64 {
        let mass_of =
            |occasion| Some(self.masses[self.masses.binary_search_by_key(occasion, |own| own.0).ok()?].1);
        self.mass - other.dropped.iter().filter_map(mass_of).sum::<f64>()
    }
}
