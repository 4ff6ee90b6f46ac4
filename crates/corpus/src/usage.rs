//! How many documents make each choice of markup, and how keenly.

use std::collections::BTreeMap;
use std::hash::Hash;

use dtdsim_core::Label;
use dtdsim_read::Total;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize, Serializer};

use crate::counting::CountedDocument;
use crate::counts::Event;
use crate::holders::Holders;

/// Log odds are kept in whole steps, so that sums do not depend on the order of documents.
const STEPS_IN_ONE: f64 = 1024.0;

/// A point at which a document chooses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Occasion {
    /// Which elements to use at all.
    Vocabulary,
    /// What to put next in an element, after a child or at the start.
    Within(Label, Option<Label>),
}

/// An element chosen on some occasion, or `None` for the end of the parent.
pub type Choice = (Occasion, Option<Label>);

/// The documents that make one choice, and the log odds with which they make it on its occasion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    /// How many they are.
    pub documents: Holders,
    sum: i64,
    squares: u64,
}

/// Document frequencies, by label whatever the schema. They add up, so a profile can hold them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// How many documents reach each occasion.
    #[serde(serialize_with = "in_order")]
    pub reached: FxHashMap<Occasion, Holders>,
    /// Which make each choice.
    #[serde(serialize_with = "in_order")]
    pub chosen: FxHashMap<Choice, Moments>,
    /// How many have each parent with each child.
    #[serde(serialize_with = "in_order")]
    pub children: FxHashMap<(Label, Label), Holders>,
}

impl Moments {
    fn of_one(count: u64, occasions: u64) -> Self {
        let log_odds = ((count as f64 + 0.5) / ((occasions - count) as f64 + 0.5)).ln();
        let steps = (log_odds * STEPS_IN_ONE).round() as i64;
        Self { documents: Holders::ONE, sum: steps, squares: steps.unsigned_abs().pow(2) }
    }

    /// The sum of the log odds, and of their squares.
    pub fn sums(self) -> (f64, f64) {
        (self.sum as f64 / STEPS_IN_ONE, self.squares as f64 / STEPS_IN_ONE.powi(2))
    }

    /// What is left without `part`, which must have been added.
    #[must_use]
    pub fn without(self, part: Self) -> Self {
        let Self { documents, sum, squares } = part;
        Self { documents: self.documents - documents, sum: self.sum - sum, squares: self.squares - squares }
    }
}

impl std::ops::AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.documents += other.documents;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl Usage {
    /// The usage of one document.
    pub fn of(document: &CountedDocument) -> Self {
        Self::of_events(document.transitions().map(|taken| (taken.transition.into(), taken.count)))
    }

    /// The usage of one document that has each event so many times. An event may be listed again.
    pub fn of_events(events: impl Iterator<Item = (Event, u64)>) -> Self {
        let room = events.size_hint().0;
        let mut counts = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        let mut occasions = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        let mut reached = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        let mut children = FxHashMap::with_capacity_and_hasher(room / 2, FxBuildHasher);
        let mut chosen = FxHashMap::with_capacity_and_hasher(room + room / 2, FxBuildHasher);
        for (Event { parent, previous, next }, count) in events {
            let occasion = Occasion::Within(parent.clone(), previous);
            match &next {
                Some(child) => _ = children.insert((parent, child.clone()), Holders::ONE),
                None => _ = chosen.insert((Occasion::Vocabulary, Some(parent)), Moments::of_one(1, 2)),
            }
            reached.entry(occasion.clone()).or_insert(Holders::ONE);
            *occasions.entry(occasion.clone()).or_default() += count;
            *counts.entry((occasion, next)).or_default() += count;
        }
        chosen.extend(counts.into_iter().map(|(choice, count): (Choice, u64)| {
            let moments = Moments::of_one(count, occasions[&choice.0]);
            (choice, moments)
        }));
        reached.extend((!chosen.is_empty()).then_some((Occasion::Vocabulary, Holders::ONE)));
        Self { reached, chosen, children }
    }

    /// Takes out `part`, which was merged before.
    pub(crate) fn subtract(&mut self, part: &Self) {
        subtract(&mut self.reached, &part.reached);
        subtract(&mut self.children, &part.children);
        self.chosen.retain(|choice, moments| {
            let taken = part.chosen.get(choice).copied().unwrap_or_default();
            let remains = moments.documents.count() > taken.documents.count();
            if remains {
                *moments = moments.without(taken);
            }
            remains
        });
    }

    /// How many documents have any element.
    pub fn documents(&self) -> Holders {
        self.reached.get(&Occasion::Vocabulary).copied().unwrap_or_default()
    }

    /// How many documents have `element`.
    pub fn documents_with(&self, element: &Label) -> Holders {
        let choice = (Occasion::Vocabulary, Some(element.clone()));
        self.chosen.get(&choice).map_or(Holders::NONE, |moments| moments.documents)
    }
}

impl Total for Usage {
    fn merge(&mut self, other: Self) {
        add(&mut self.reached, other.reached);
        add(&mut self.chosen, other.chosen);
        add(&mut self.children, other.children);
    }
}

/// Takes the documents in `part` from `all`, and drops what none has then.
fn subtract<K: Eq + Hash>(all: &mut FxHashMap<K, Holders>, part: &FxHashMap<K, Holders>) {
    all.retain(|key, holders| {
        *holders = *holders - part.get(key).copied().unwrap_or_default();
        holders.count() > 0
    });
}

fn add<K: Eq + Hash, V: Default + std::ops::AddAssign>(total: &mut FxHashMap<K, V>, part: FxHashMap<K, V>) {
    part.into_iter().for_each(|(key, value)| *total.entry(key).or_default() += value);
}

fn in_order<K: Ord + Serialize, V: Serialize, S: Serializer>(
    map: &FxHashMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(BTreeMap::from_iter(map))
}
