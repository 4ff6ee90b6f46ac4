//! How many documents make each choice of markup, and how keenly.

use std::ops::AddAssign;

use dtdsim_core::Label;
use dtdsim_read::Total;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::bounded::{Bounded, in_order};
use crate::choice::{Choice, Made, Occasion, by_occasion, merged};
use crate::counting::CountedDocument;
use crate::gathering::Summary;
use crate::holders::Holders;

/// An attribute with more values or formats than this holds data, which says nothing about markup.
pub const MOST_OPTIONS: u64 = 100;
/// Log odds are kept in whole steps, so that sums do not depend on the order of documents.
const STEPS_IN_ONE: f64 = 1024.0;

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
    /// What is done on each occasion.
    #[serde(serialize_with = "in_order")]
    pub occasions: FxHashMap<Occasion, Practice>,
    /// Whether some of it is from a profile of format version 1. It then holds structural choices only.
    pub lacks_attributes: bool,
}

/// What documents do on one occasion.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Practice {
    /// How many reach it.
    pub reached: Holders,
    /// Which take each option.
    pub options: Bounded<Box<str>, Moments>,
}

impl Moments {
    /// For a document that makes a choice `count` times on so many `occasions`.
    pub fn of_one(count: u64, occasions: u64) -> Self {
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
        Self {
            documents: self.documents - documents,
            sum: self.sum - sum,
            squares: self.squares.saturating_sub(squares),
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.documents += other.documents;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

/// The moments of each choice that one document makes on one occasion. Only children have log odds.
pub fn moments_of<'r, 'd>(run: &'r [Made<'d>]) -> impl Iterator<Item = (&'d str, Moments)> + use<'r, 'd> {
    let occasions = run.iter().map(|made| made.count).sum();
    run.iter().filter(|made| !made.choice.is_marker()).map(move |&Made { choice, count, .. }| {
        let moments = match choice.occasion {
            Occasion::Children(..) => Moments::of_one(count, occasions),
            _ => Moments { documents: Holders::ONE, ..Moments::default() },
        };
        (choice.option, moments)
    })
}

impl Practice {
    /// Adds the documents that take `option` on `occasion`, which is its own.
    pub(crate) fn add<L>(&mut self, occasion: &Occasion<L>, option: &str, moments: Moments) {
        let most = if occasion.is_open_ended() { MOST_OPTIONS } else { u64::MAX };
        self.options.update(option, most, |own| *own += moments);
    }

    /// How many documents take `option`.
    pub fn documents_with(&self, option: &str) -> u64 {
        let moments = self.options.entries().and_then(|options| options.get(option));
        moments.map_or(0, |moments| moments.documents.count())
    }
}

impl Usage {
    /// Adds one document by its [`merged`] choices.
    pub fn add_choices(&mut self, choices: &[Made]) {
        for (occasion, run) in by_occasion(choices) {
            let practice = self.occasions.entry(occasion.cloned()).or_default();
            practice.reached += Holders::ONE;
            moments_of(run).for_each(|(option, moments)| practice.add(&occasion, option, moments));
        }
    }

    /// Takes out `part`, which was merged before.
    pub(crate) fn subtract(&mut self, part: &Self) {
        self.occasions.retain(|occasion, own| {
            if let Some(theirs) = part.occasions.get(occasion) {
                own.reached = own.reached - theirs.reached;
                own.options.subtract(&theirs.options, |own, &theirs| {
                    *own = own.without(theirs);
                    own.documents.count() > 0
                });
            }
            own.reached.count() > 0
        });
    }

    /// What is done on `occasion`, if any document reaches it.
    pub fn practice(&self, occasion: Occasion<&Label>) -> Option<&Practice> {
        self.occasions.get(&occasion.cloned())
    }

    /// How many documents have any element.
    pub fn documents(&self) -> u64 {
        self.practice(Occasion::Vocabulary).map_or(0, |practice| practice.reached.count())
    }

    /// How many documents make `choice`.
    pub fn documents_with(&self, choice: Choice) -> u64 {
        self.practice(choice.occasion).map_or(0, |practice| practice.documents_with(choice.option))
    }
}

impl Summary for Usage {
    fn add_document(&mut self, document: &CountedDocument) {
        self.add_choices(&merged(document.choices()));
    }
}

impl Total for Usage {
    fn merge(&mut self, other: Self) {
        self.lacks_attributes |= other.lacks_attributes;
        for (occasion, theirs) in other.occasions {
            let own = self.occasions.entry(occasion).or_default();
            if own.reached == Holders::NONE {
                *own = theirs;
            } else {
                own.reached += theirs.reached;
                own.options.add(&theirs.options, |own, &theirs| *own += theirs);
            }
        }
        if self.lacks_attributes {
            self.occasions.retain(|occasion, _| occasion.is_structural());
        }
    }
}
