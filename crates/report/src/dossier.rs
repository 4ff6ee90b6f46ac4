//! What the page needs to know about one collection.

use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_corpus::bounded::Bounded;
use dtdsim_corpus::choice::{Choice, Made, Occasion};
use dtdsim_corpus::counting::CountedDocument;
use dtdsim_corpus::gathering::Summary;
use dtdsim_corpus::holders::Holders;
use dtdsim_corpus::profile::Tally;
use dtdsim_corpus::similarity::Evidence;
use dtdsim_corpus::usage::{MOST_OPTIONS, Usage};
use dtdsim_read::Total;
use rustc_hash::FxHashMap;

/// A collection's counts and, where lines were asked for, its sightings.
#[derive(Default)]
pub struct Dossier {
    /// Its counts, and where each event shows.
    pub evidence: Evidence,
    /// What the counts leave out.
    pub sightings: Sightings,
}

/// Which roots, attributes, values and formats a collection has, and where.
#[derive(Clone, Default)]
pub struct Sightings {
    pub(crate) documents: u64,
    pub(crate) roots: FxHashMap<Label, Sighting>,
    fields: FxHashMap<Occasion, Bounded<Box<str>, Sighting>>,
    /// Whether some of it is from a profile of format version 1.
    pub(crate) lacks_attributes: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Sighting {
    pub documents: Holders,
    /// The first file by name, and the first line there. A profile has none.
    pub place: Option<(Arc<str>, u64)>,
}

impl From<Tally> for Dossier {
    fn from(tally: Tally) -> Self {
        Self { sightings: (&tally.usage).into(), evidence: tally.into() }
    }
}

impl Summary for Dossier {
    fn add_document(&mut self, document: &CountedDocument) {
        self.evidence.add_document(document);
        if document.wants.lines {
            self.sightings.add_document(document);
        }
    }
}

impl Total for Dossier {
    fn merge(&mut self, other: Self) {
        self.evidence.merge(other.evidence);
        if self.sightings.documents == 0 {
            self.sightings = other.sightings;
        } else {
            self.sightings.add(&other.sightings);
        }
    }
}

impl Sightings {
    /// Several collections as one.
    pub fn pooled(parts: &[Self]) -> Self {
        let mut pool = Self::default();
        parts.iter().for_each(|part| pool.add(part));
        pool
    }

    /// Each attribute, value and format, in order.
    pub(crate) fn choices(&self) -> Vec<(Choice<'_>, &Sighting)> {
        let mut choices = Vec::new();
        for (occasion, options) in &self.fields {
            let occasion = occasion.borrowed();
            choices.extend(options.iter().map(|(option, sighting)| (Choice { occasion, option }, sighting)));
        }
        choices.sort_unstable_by_key(|&(choice, _)| choice);
        choices
    }

    fn add_document(&mut self, document: &CountedDocument) {
        let Some((root, line)) = document.opening() else { return };
        let (number, file) = (self.documents as u32, document.path());
        self.documents += 1;
        self.roots.entry(root.clone()).or_default().meet(number, file, line);
        document.each_choice(|Made { choice, line, .. }| {
            self.update(choice, |sighting| sighting.meet(number, file, line));
        });
    }

    fn update(&mut self, choice: Choice, change: impl FnOnce(&mut Sighting)) {
        if is_telling(choice) {
            let most = if choice.occasion.is_open_ended() { MOST_OPTIONS } else { u64::MAX };
            self.fields.entry(choice.occasion.cloned()).or_default().update(choice.option, most, change);
        }
    }

    fn add(&mut self, other: &Self) {
        self.documents += other.documents;
        self.lacks_attributes |= other.lacks_attributes;
        for (root, theirs) in &other.roots {
            self.roots.entry(root.clone()).or_default().add(theirs);
        }
        for (occasion, theirs) in &other.fields {
            self.fields.entry(occasion.clone()).or_default().add(theirs, Sighting::add);
        }
    }
}

/// Whether the page compares a choice. Formats tell where they are of dates and numbers, or of no value at all.
fn is_telling(choice: Choice) -> bool {
    match choice.occasion {
        Occasion::Vocabulary | Occasion::Children(..) => false,
        Occasion::Attributes(_) => !choice.is_marker(),
        Occasion::Values(..) => true,
        Occasion::Formats(..) => choice.option.is_empty() || choice.option.contains('9'),
    }
}

impl From<&Usage> for Sightings {
    fn from(usage: &Usage) -> Self {
        let mut sightings = Self {
            documents: usage.documents(),
            lacks_attributes: usage.lacks_attributes,
            ..Self::default()
        };
        for (occasion, practice) in &usage.occasions {
            for (option, moments) in practice.options.iter() {
                let choice = Choice { occasion: occasion.borrowed(), option };
                sightings.update(choice, |sighting| sighting.documents += moments.documents);
            }
        }
        sightings
    }
}

impl Sighting {
    fn meet(&mut self, document: u32, file: &Arc<str>, line: u64) {
        self.documents.meet(document);
        self.keep_if_first(file, line);
    }

    fn add(&mut self, other: &Self) {
        self.documents += other.documents;
        other.place.iter().for_each(|(file, line)| self.keep_if_first(file, *line));
    }

    fn keep_if_first(&mut self, file: &Arc<str>, line: u64) {
        if self.place.as_ref().is_none_or(|(first_file, first_line)| (file, line) < (first_file, *first_line))
        {
            self.place = Some((file.clone(), line));
        }
    }
}
