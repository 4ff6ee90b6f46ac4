//! Each document's events, kept at some five bytes apiece until the whole collection is known.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Label;
use crate::corpus::CountedDocument;
use crate::input::Total;
use crate::model::Event;
use crate::resource::Resource;

/// The documents of one collection.
#[derive(Default)]
pub struct Documents {
    batches: Vec<Batch>,
}

/// The documents that one thread read, with its own numbers for events.
#[derive(Default)]
struct Batch {
    events: Frequencies<Event>,
    elements: Frequencies<Label>,
    records: Vec<Record>,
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
    documents: u64,
    latest_document: usize,
}

impl<K> Default for Frequencies<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash> Frequencies<K> {
    fn meet(&mut self, key: K, document: usize) -> u32 {
        let number = self.0.len() as u32;
        let met = self.0.entry(key).or_insert(Frequency { number, documents: 1, latest_document: document });
        met.documents += u64::from(std::mem::replace(&mut met.latest_document, document) != document);
        met.number
    }
}

impl Documents {
    /// Adds a document, unless the view left nothing of it.
    pub fn add(&mut self, file: &Resource, document: &CountedDocument) {
        let events =
            document.transitions().map(|taken| ((*taken.transition).into(), taken.count, taken.line));
        self.add_events(file.path().display().to_string(), events);
    }

    /// Adds a document by its events, each with its count and first line. An event may be listed again.
    pub(super) fn add_events(&mut self, file: String, events: impl Iterator<Item = (Event, u64, u64)>) {
        if self.batches.is_empty() {
            self.batches.push(Batch::default());
        }
        let batch = &mut self.batches[0];
        let document = batch.records.len();
        let number = |(event, count, line): (Event, u64, u64)| {
            if event.next.is_none() {
                batch.elements.meet(event.parent, document);
            }
            (batch.events.meet(event, document), count, line)
        };
        let numbered: Vec<Packed> = events.map(number).collect();
        if !numbered.is_empty() {
            let packed = postcard::to_stdvec(&numbered).expect("numbers can be written");
            batch.records.push(Record { file: file.into(), packed: packed.as_slice().into() });
        }
    }
}

impl Total for Documents {
    fn merge(&mut self, other: Self) {
        self.batches.extend(other.batches);
    }
}

type Packed = (u32, u64, u64);

/// [`Documents`] in order of their names, with one numbering of events that no thread had a say in.
pub(super) struct Index<'d> {
    /// Each event in order, and how many documents have it.
    pub events: Vec<(Event, u64)>,
    /// How many documents have each element.
    pub elements: FxHashMap<Label, u64>,
    /// For each event, a number that it shares with those of the same parent and previous child.
    occasions: Vec<u32>,
    /// For each batch, what its numbers stand for.
    numbers: Vec<Vec<u32>>,
    records: Vec<(&'d Record, usize)>,
}

/// One event of one document.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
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
    pub fn new(Documents { batches }: &'d Documents) -> Self {
        let mut events = Vec::from_iter(summed(batches.iter().map(|batch| &batch.events)));
        events.sort_unstable();
        let places: FxHashMap<Event, u32> = events.iter().map(|&(event, _)| event).zip(0..).collect();
        let renumber = |batch: &Batch| {
            let mut numbers = vec![0; batch.events.0.len()];
            batch.events.0.iter().for_each(|(event, met)| numbers[met.number as usize] = places[event]);
            numbers
        };
        let runs = events.chunk_by(|(a, _), (b, _)| (a.parent, a.previous) == (b.parent, b.previous));
        let records = batches.iter().enumerate();
        let mut records: Vec<_> =
            records.flat_map(|(place, batch)| batch.records.iter().map(move |one| (one, place))).collect();
        records.sort_unstable_by_key(|&(record, _)| &record.file);
        Self {
            elements: summed(batches.iter().map(|batch| &batch.elements)),
            occasions: runs
                .zip(0..)
                .flat_map(|(run, number)| std::iter::repeat_n(number, run.len()))
                .collect(),
            numbers: batches.iter().map(renumber).collect(),
            records,
            events,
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
        let (record, batch) = self.records[document];
        let mut packed: Vec<Packed> = postcard::from_bytes(&record.packed).expect("it was written here");
        packed.iter_mut().for_each(|(event, ..)| *event = self.numbers[batch][*event as usize]);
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

fn summed<'f, K: Copy + Eq + Hash + 'f>(
    parts: impl Iterator<Item = &'f Frequencies<K>>,
) -> FxHashMap<K, u64> {
    let mut total = FxHashMap::default();
    parts.flat_map(|part| &part.0).for_each(|(&key, met)| *total.entry(key).or_default() += met.documents);
    total
}
