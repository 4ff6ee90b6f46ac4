//! Visiting every document of some collections, on all threads.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use dtdsim_core::progress::Meter;
use dtdsim_core::prose::counted;
use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Label, Result};
use dtdsim_files::Resource;
use dtdsim_xml::{Handler, Parser, SpareThreads};
use rayon::prelude::*;

use super::view::OneRecord;
use super::{Collection, Reader, Source, Total, Totals};

/// A thread hands in its total this often, so that memory does not grow with the number of threads.
const HELD_DOCUMENTS: usize = 512;

/// One document, ready to be parsed.
pub struct Visit<'v, 'r> {
    /// The document.
    pub file: &'v Resource,
    /// The index of its collection.
    pub collection: usize,
    reader: &'r Reader,
    parser: &'v mut Parser<'r>,
}

impl Visit<'_, '_> {
    /// Tells `handler` the document's content.
    pub fn parse(&mut self, handler: &mut dyn Handler) -> Result<()> {
        let Some(wanted) = self.file.record() else { return self.parser.parse(self.file, handler) };
        let mut one = OneRecord::new(self.reader.viewer(), handler, wanted.get());
        self.parser.parse(self.file, &mut one)?;
        if one.records < wanted.get() {
            let trees = counted(one.records, "tree");
            return Err(Error::usage(format!(
                "there is no tree {wanted}, as this view makes {trees}; see --root"
            )));
        }
        Ok(())
    }

    /// All that parsing found wrong with the document and its parts.
    pub fn failures(&self) -> &[Error] {
        self.parser.failures()
    }

    /// Whether the handler heard the document to its end, though perhaps without some broken parts.
    pub fn has_ended(&self) -> bool {
        self.parser.has_ended()
    }

    /// The identities of the files that the document pulled in when it was parsed.
    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.parser.included()
    }

    pub(super) fn root(&self) -> Option<Label> {
        self.parser.root().cloned()
    }
}

impl Reader {
    /// Calls `visit` on every document, and gives a total for each collection.
    ///
    /// Each thread has its own `worker`. `visit` adds to the total only once its document has parsed;
    /// an error from it reports the document as broken. A file that another document of the same
    /// collection pulls in adds nothing by itself.
    pub fn walk<W, T: Total>(
        &self,
        collections: &[Collection],
        worker: impl Fn() -> W + Sync,
        visit: impl Fn(&mut W, &mut Visit, &mut Totals<T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let whole = |(index, all)| Batch { index, collection: Cow::Borrowed(all), left_out: HashSet::new() };
        let everything = Vec::from_iter(collections.iter().enumerate().map(whole));
        let mut totals = self.pass(&everything, &worker, &visit)?;

        let mut unsettled = Vec::new();
        for (index, (totals, all)) in totals.iter_mut().zip(collections).enumerate() {
            let (sources, left_out) = match totals.take_out_parts(|| self.documents(all).flatten()) {
                Some(files) if files.is_empty() => continue,
                Some(files) => (files.into_iter().map(Source::Document).collect(), HashSet::new()),
                None => (all.sources.clone(), totals.parts.clone()),
            };
            let collection = Cow::Owned(Collection { name: all.name.clone(), sources });
            unsettled.push(Batch { index, collection, left_out });
        }
        for (batch, found) in unsettled.iter().zip(self.pass(&unsettled, &worker, &visit)?) {
            totals[batch.index].merge(found);
        }
        self.note_if_schema_is_foreign(totals.iter().flat_map(Totals::roots));
        Ok(totals.into_iter().map(|totals| totals.settle(|error| self.diagnostics().broken(error))).collect())
    }

    /// The documents of `collection`, in no particular order.
    pub fn documents<'a>(
        &'a self,
        collection: &'a Collection,
    ) -> impl Iterator<Item = Result<Resource>> + Send {
        collection.sources.iter().flat_map(|source| self.lister.documents(&self.resolver, source))
    }

    /// The documents of `collections`, each with its collection's index: by source, and then by path.
    pub fn sorted_documents(&self, collections: &[Collection]) -> Result<Vec<(usize, Resource)>> {
        let mut documents = Vec::new();
        for (index, collection) in collections.iter().enumerate() {
            for source in &collection.sources {
                let start = documents.len();
                for file in self.lister.documents(&self.resolver, source) {
                    match file {
                        Ok(file) => documents.push((index, file)),
                        Err(error) if error.ends_the_run() => return Err(error),
                        Err(error) => self.diagnostics().broken(error),
                    }
                }
                documents[start..]
                    .sort_unstable_by(|(_, a), (_, b)| a.path().as_os_str().cmp(b.path().as_os_str()));
            }
        }
        Ok(documents)
    }

    /// Visits the documents of each of `batches`.
    fn pass<W, T: Total>(
        &self,
        batches: &[Batch],
        worker: &(impl Fn() -> W + Sync),
        visit: &(impl Fn(&mut W, &mut Visit, &mut Totals<T>) -> Result<()> + Sync),
    ) -> Result<Vec<Totals<T>>> {
        let files = || {
            let numbered = batches.iter().enumerate();
            numbered.flat_map(|(number, batch)| batch.files(self).map(move |file| (number, file)))
        };
        let mut sources = batches.iter().flat_map(|batch| &batch.collection.sources);
        let is_one_file =
            matches!((sources.next(), sources.next()), (None | Some(Source::Document(_)), None));
        let threads = if is_one_file { batches.len() } else { rayon::current_num_threads() };
        let progress = if !is_one_file && self.diagnostics().wants_progress() {
            self.diagnostics().progress("reading", files().count() as u64)
        } else {
            Meter::default()
        };

        // A thread that fails takes the queue away, which stops the others.
        let queue = Mutex::new(Some(files()));
        let next_file = || lock(&queue).as_mut()?.next();
        let shared: Vec<Mutex<Totals<T>>> = batches.iter().map(|_| Mutex::default()).collect();
        let spare_threads = SpareThreads::default();
        spare_threads.add(rayon::current_num_threads().saturating_sub(threads));
        let run_thread = || -> Result<()> {
            let (mut parser, mut worker) = (self.parser(), worker());
            parser.spare_threads = spare_threads.clone();
            let mut subtotal = Subtotal::new(&shared);
            while let Some((number, file)) = next_file() {
                let totals = subtotal.of_batch(number);
                match file {
                    Ok(file) => {
                        let collection = batches[number].index;
                        let mut document =
                            Visit { file: &file, collection, reader: self, parser: &mut parser };
                        let outcome = visit(&mut worker, &mut document, totals);
                        let failure = survivable(outcome.map_err(|error| error.in_file(file.path())))?;
                        let further = parser.failures().iter().skip(1).filter(|_| failure.is_some()).cloned();
                        let failures = Vec::from_iter(further.chain(failure.clone()));
                        totals.parts.extend(parser.included().cloned());
                        totals.enter(parser.root().cloned(), file, failures, batches.len());
                    }
                    Err(error) if error.ends_the_run() => return Err(error),
                    Err(error) => totals.enter_unlisted(error),
                }
                progress.advance(1);
            }
            subtotal.hand_in();
            spare_threads.add(1);
            Ok(())
        };
        let stop_others = |_: &Error| *lock(&queue) = None;
        (0..threads)
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(|_| run_thread().inspect_err(stop_others))?;
        Ok(shared.iter().map(|totals| std::mem::take(&mut *lock(totals))).collect())
    }
}

/// The failure of one document, unless it is one that ends the run.
fn survivable(outcome: Result<()>) -> Result<Option<Error>> {
    match outcome {
        Err(error) if error.ends_the_run() => Err(error),
        outcome => Ok(outcome.err()),
    }
}

/// The documents that one pass reads of one collection.
struct Batch<'b> {
    /// The collection's place among those of the walk.
    index: usize,
    collection: Cow<'b, Collection>,
    /// The identities of the files to pass over.
    left_out: HashSet<PathBuf>,
}

impl Batch<'_> {
    fn files<'a>(&'a self, reader: &'a Reader) -> impl Iterator<Item = Result<Resource>> + Send {
        let is_left_out =
            |file: &Resource| !self.left_out.is_empty() && self.left_out.contains(&file.identity());
        reader.documents(&self.collection).filter(move |file| !file.as_ref().is_ok_and(is_left_out))
    }
}

/// What one thread has added up and not yet handed in.
struct Subtotal<'s, T> {
    shared: &'s [Mutex<Totals<T>>],
    batch: usize,
    documents: usize,
    totals: Totals<T>,
}

impl<'s, T: Total> Subtotal<'s, T> {
    fn new(shared: &'s [Mutex<Totals<T>>]) -> Self {
        Self { shared, batch: 0, documents: 0, totals: Totals::default() }
    }

    /// The totals for one more document of `batch`.
    fn of_batch(&mut self, batch: usize) -> &mut Totals<T> {
        if batch != self.batch || self.documents == HELD_DOCUMENTS {
            self.hand_in();
        }
        self.batch = batch;
        self.documents += 1;
        &mut self.totals
    }

    fn hand_in(&mut self) {
        if std::mem::take(&mut self.documents) > 0 {
            lock(&self.shared[self.batch]).merge(std::mem::take(&mut self.totals));
        }
    }
}
