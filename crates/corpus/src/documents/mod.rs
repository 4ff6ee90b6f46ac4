//! Each document's events, kept at some five bytes apiece until the whole collection is known.

#[cfg(test)]
pub(crate) mod samples;

use std::hash::Hash;

use dtdsim_core::Label;
use dtdsim_files::Resource;
use dtdsim_read::Total;
use rustc_hash::FxHashMap;

use crate::counting::CountedDocument;
use crate::counts::Event;
use crate::holders::Holders;

/// The documents of one collection.
#[derive(Default)]
pub struct Documents {
    events: Frequencies<Event>,
    elements: Frequencies<Label>,
    /// Those added here, which use these numbers for events.
    records: Vec<Record>,
    /// Those that came by merging, with what their own numbers are here.
    merged: Vec<(Vec<Record>, Vec<u32>)>,
}

struct Record {
    file: Box<str>,
    /// Event numbers, counts and lines, as variable-length integers.
    packed: Box<[u8]>,
}

/// Numbers its keys, and counts the documents that have each.
struct Frequencies<K>(FxHashMap<K, Frequency>);

struct Frequency {
    number: u32,
    holders: Holders,
}

impl<K> Default for Frequencies<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash> Frequencies<K> {
    fn of(&mut self, key: K) -> &mut Frequency {
        let number = self.0.len() as u32;
        self.0.entry(key).or_insert(Frequency { number, holders: Holders::NONE })
    }

    fn meet(&mut self, key: K, document: u32) -> u32 {
        let met = self.of(key);
        met.holders.meet(document);
        met.number
    }

    /// Adds `other`, and gives what each of its numbers is here.
    fn merge(&mut self, other: Self) -> Vec<u32> {
        let mut numbers = vec![0; other.0.len()];
        for (key, theirs) in other.0 {
            let own = self.of(key);
            own.holders += theirs.holders;
            numbers[theirs.number as usize] = own.number;
        }
        numbers
    }
}

impl Documents {
    /// Adds a document, unless the view left nothing of it.
    pub fn add(&mut self, file: &Resource, document: &CountedDocument) {
        let events = document.transitions().map(|taken| (taken.transition.into(), taken.count, taken.line));
        self.add_events(file.path().display().to_string(), events);
    }

    /// Adds a document by its events, each with its count and first line. An event may be listed again.
    pub(crate) fn add_events(&mut self, file: String, events: impl Iterator<Item = (Event, u64, u64)>) {
        let document = self.records.len() as u32;
        let number = |(event, count, line): (Event, u64, u64)| {
            if event.next.is_none() {
                self.elements.meet(event.parent.clone(), document);
            }
            (self.events.meet(event, document), count, line)
        };
        let numbered: Vec<Packed> = events.map(number).collect();
        if !numbered.is_empty() {
            let packed = postcard::to_stdvec(&numbered).expect("numbers can be written");
            self.records.push(Record { file: file.into(), packed: packed.as_slice().into() });
        }
    }

    /// Their names, in no particular order.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.records().map(|(record, _)| &*record.file)
    }

    fn records(&self) -> impl Iterator<Item = (&Record, Option<&[u32]>)> {
        let merged = self
            .merged
            .iter()
            .flat_map(|(records, numbers)| records.iter().map(|one| (one, Some(&numbers[..]))));
        self.records.iter().map(|one| (one, None)).chain(merged)
    }
}

impl Total for Documents {
    fn merge(&mut self, mut other: Self) {
        if self.events.0.is_empty() {
            *self = other;
            return;
        }
        self.elements.merge(other.elements);
        let numbers = self.events.merge(other.events);
        let older = other.merged.iter_mut().flat_map(|(_, numbers)| numbers);
        older.for_each(|number| *number = numbers[*number as usize]);
        self.merged.extend(other.merged.into_iter().chain([(other.records, numbers)]));
    }
}

type Packed = (u32, u64, u64);

/// [`Documents`] in order of their names, with one numbering of events that no thread had a say in.
pub(crate) struct Index<'d> {
    /// Each event in order, and how many documents have it.
    pub events: Vec<(&'d Event, u64)>,
    /// How many documents have each element.
    pub elements: FxHashMap<&'d Label, u64>,
    /// For each event, a number that it shares with those of the same parent and previous child.
    occasions: Vec<u32>,
    /// The place in `events` of each number that the documents use.
    places: Vec<u32>,
    records: Vec<(&'d Record, Option<&'d [u32]>)>,
}

/// One event of one document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    /// Its place in [`Index::events`].
    pub event: u32,
    /// Stands for its parent and previous child.
    pub occasion: u32,
    pub count: u64,
    /// How often the document reaches its occasion.
    pub occasions: u64,
    pub line: u64,
}

impl<'d> Index<'d> {
    pub fn new(documents: &'d Documents) -> Self {
        let mut numbered = Vec::from_iter(&documents.events.0);
        numbered.sort_unstable_by_key(|&(event, _)| event);
        let mut places = vec![0; numbered.len()];
        numbered.iter().zip(0..).for_each(|((_, met), place)| places[met.number as usize] = place);
        let runs = numbered.chunk_by(|(a, _), (b, _)| a.occasion() == b.occasion());
        let mut records = Vec::from_iter(documents.records());
        records.sort_unstable_by_key(|&(record, _)| &record.file);
        Self {
            events: numbered.iter().map(|&(event, met)| (event, met.holders.count())).collect(),
            elements: documents
                .elements
                .0
                .iter()
                .map(|(element, met)| (element, met.holders.count()))
                .collect(),
            occasions: runs
                .zip(0..)
                .flat_map(|(run, number)| std::iter::repeat_n(number, run.len()))
                .collect(),
            places,
            records,
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn file(&self, document: usize) -> &'d str {
        &self.records[document].0.file
    }

    /// A document's events, in order and each once.
    pub fn uses(&self, document: usize) -> Vec<Use> {
        let (record, numbers) = self.records[document];
        let mut packed: Vec<Packed> = postcard::from_bytes(&record.packed).expect("it was written here");
        for (event, ..) in &mut packed {
            *event = self.places[numbers.map_or(*event, |numbers| numbers[*event as usize]) as usize];
        }
        packed.sort_unstable_by_key(|&(event, ..)| event);
        let mut uses = Vec::with_capacity(packed.len());
        uses.extend(packed.chunk_by(|a, b| a.0 == b.0).map(|repeats| Use {
            event: repeats[0].0,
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
}
