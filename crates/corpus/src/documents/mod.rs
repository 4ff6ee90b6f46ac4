//! Each document's choices, kept at some five bytes apiece until the whole collection is known.

#[cfg(test)]
pub(crate) mod samples;

use dtdsim_read::Total;
use rustc_hash::FxHashMap;

use crate::bounded::Bounded;
use crate::choice::{Choice, Made, Occasion};
use crate::counting::{CountedDocument, DocumentName};
use crate::gathering::Summary;
use crate::holders::Holders;

/// An attribute with more values or formats than this in a collection is forgotten, which bounds memory.
const MOST_OPTIONS: u64 = 1000;
/// The number of a choice that has been forgotten.
const FORGOTTEN: u32 = u32::MAX;

/// The documents of one collection.
#[derive(Default)]
pub struct Documents {
    choices: FxHashMap<Occasion, Bounded<Box<str>, Frequency>>,
    /// How many numbers have been given out.
    numbered: u32,
    /// Those added here, which use these numbers for choices.
    entries: Vec<Entry>,
    /// Those that came by merging, with what their own numbers are here.
    merged: Vec<(Vec<Entry>, Vec<u32>)>,
}

struct Entry {
    name: DocumentName,
    /// Choice numbers, counts and lines, as variable-length integers.
    packed: Box<[u8]>,
}

type Packed = (u32, u64, u64);

#[derive(Default)]
struct Frequency {
    number: Option<u32>,
    holders: Holders,
}

impl Frequency {
    /// Its number, which is the next of those `numbered` if it had none.
    fn number(&mut self, numbered: &mut u32) -> u32 {
        *self.number.get_or_insert_with(|| std::mem::replace(numbered, *numbered + 1))
    }
}

impl Summary for Documents {
    /// Adds a document, unless the view left nothing of it.
    fn add_document(&mut self, document: &CountedDocument) {
        self.add_choices(document.name(), document.choices());
    }
}

impl Documents {
    /// Adds a document by its choices. One may be listed again.
    pub(crate) fn add_choices<'d>(&mut self, name: DocumentName, choices: impl Iterator<Item = Made<'d>>) {
        let document = self.entries.len() as u32;
        let mut packed: Vec<Packed> = Vec::with_capacity(choices.size_hint().0);
        for Made { choice, count, line } in choices {
            let most = if choice.occasion.is_open_ended() { MOST_OPTIONS } else { u64::MAX };
            self.choices.entry(choice.occasion.cloned()).or_default().update(
                choice.option,
                most,
                |frequency| {
                    frequency.holders.meet(document);
                    packed.push((frequency.number(&mut self.numbered), count, line));
                },
            );
        }
        if !packed.is_empty() {
            let packed = postcard::to_stdvec(&packed).expect("numbers can be written");
            self.entries.push(Entry { name, packed: packed.as_slice().into() });
        }
    }

    /// The path of each one's file, in no particular order. A file of several records comes once.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let names = self.entries().map(|(entry, _)| &entry.name);
        names.filter(|name| name.record.is_none_or(|number| number == 1)).map(|name| &*name.path)
    }

    fn entries(&self) -> impl Iterator<Item = (&Entry, Option<&[u32]>)> {
        let merged = self
            .merged
            .iter()
            .flat_map(|(entries, numbers)| entries.iter().map(|one| (one, Some(&numbers[..]))));
        self.entries.iter().map(|one| (one, None)).chain(merged)
    }
}

impl Total for Documents {
    fn merge(&mut self, mut other: Self) {
        if self.choices.is_empty() {
            *self = other;
            return;
        }
        let mut numbers = vec![FORGOTTEN; other.numbered as usize];
        for (occasion, options) in other.choices {
            self.choices.entry(occasion).or_default().add(&options, |own, theirs| {
                own.holders += theirs.holders;
                theirs
                    .number
                    .into_iter()
                    .for_each(|old| numbers[old as usize] = own.number(&mut self.numbered));
            });
        }
        let older = other.merged.iter_mut().flat_map(|(_, numbers)| numbers);
        older.for_each(|number| *number = renumbered(*number, &numbers));
        self.merged.extend(other.merged.into_iter().chain([(other.entries, numbers)]));
    }
}

fn renumbered(number: u32, numbers: &[u32]) -> u32 {
    numbers.get(number as usize).copied().unwrap_or(FORGOTTEN)
}

/// [`Documents`] in order of their names, with one numbering of choices that no thread had a say in.
pub(crate) struct Index<'d> {
    /// Each choice in order, and how many documents make it.
    pub choices: Vec<(Choice<'d>, u64)>,
    /// For each choice, the number of its occasion.
    pub occasions: Vec<u32>,
    /// The place in `choices` of each number that the documents use.
    places: Vec<u32>,
    entries: Vec<(&'d Entry, Option<&'d [u32]>)>,
}

/// One choice of one document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    /// Its place in [`Index::choices`].
    pub choice: u32,
    /// The number of its occasion.
    pub occasion: u32,
    pub count: u64,
    /// How often the document reaches its occasion.
    pub occasions: u64,
    pub line: u64,
}

impl<'d> Index<'d> {
    pub fn new(documents: &'d Documents) -> Self {
        let mut numbered = Vec::new();
        for (occasion, options) in &documents.choices {
            let occasion = occasion.borrowed();
            numbered
                .extend(options.iter().map(|(option, frequency)| (Choice { occasion, option }, frequency)));
        }
        numbered.sort_unstable_by_key(|&(choice, _)| choice);
        let mut places = vec![FORGOTTEN; documents.numbered as usize];
        for ((_, frequency), place) in numbered.iter().zip(0..) {
            frequency.number.into_iter().for_each(|number| places[number as usize] = place);
        }
        let runs = numbered.chunk_by(|(a, _), (b, _)| a.occasion == b.occasion);
        let mut entries = Vec::from_iter(documents.entries());
        entries.sort_unstable_by_key(|&(entry, _)| &entry.name);
        Self {
            choices: numbered
                .iter()
                .map(|&(choice, frequency)| (choice, frequency.holders.count()))
                .collect(),
            occasions: runs
                .zip(0..)
                .flat_map(|(run, number)| std::iter::repeat_n(number, run.len()))
                .collect(),
            places,
            entries,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn name(&self, document: usize) -> &'d DocumentName {
        &self.entries[document].0.name
    }

    /// A document's choices, in order and each once.
    pub fn uses(&self, document: usize) -> Vec<Use> {
        let (entry, numbers) = self.entries[document];
        let mut packed: Vec<Packed> = postcard::from_bytes(&entry.packed).expect("it was written here");
        packed.retain_mut(|(choice, ..)| {
            *choice =
                renumbered(numbers.map_or(*choice, |numbers| renumbered(*choice, numbers)), &self.places);
            *choice != FORGOTTEN
        });
        packed.sort_unstable_by_key(|&(choice, ..)| choice);
        let mut uses = Vec::with_capacity(packed.len());
        uses.extend(packed.chunk_by(|a, b| a.0 == b.0).map(|repeats| Use {
            choice: repeats[0].0,
            occasion: self.occasions[repeats[0].0 as usize],
            count: repeats.iter().map(|&(_, count, _)| count).sum(),
            occasions: 0,
            line: repeats.iter().fold(u64::MAX, |first, &(.., line)| first.min(line)),
        }));
        for run in uses.chunk_by_mut(|a, b| a.occasion == b.occasion) {
            let occasions = run.iter().map(|used| used.count).sum();
            run.iter_mut().for_each(|used| used.occasions = occasions);
        }
        uses
    }

    /// The same, as [`merged`](crate::choice::merged) gives them.
    pub fn made(&self, document: usize) -> Vec<Made<'d>> {
        let made =
            |Use { choice, count, line, .. }| Made { choice: self.choices[choice as usize].0, count, line };
        self.uses(document).into_iter().map(made).collect()
    }
}
