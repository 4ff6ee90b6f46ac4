//! Visiting every document of some collections, on all threads.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use dtdsim_core::progress::Meter;
use dtdsim_core::sync::lock;
use dtdsim_core::{Error, ErrorKind, Label, Result};
use dtdsim_files::Resource;
use dtdsim_xml::{Handler, Parser};
use rayon::prelude::*;

use super::{Collection, Reader, Source, Total, Totals};

/// A thread hands in its total this often, so that memory does not grow with the number of threads.
const HELD_DOCUMENTS: usize = 512;

/// One document, ready to be parsed.
pub struct Visit<'v, 'r> {
    /// The document.
    pub file: &'v Resource,
    /// The index of its collection.
    pub collection: usize,
    parser: &'v mut Parser<'r>,
}

impl Visit<'_, '_> {
    /// Tells `handler` the document's content.
    pub fn parse(&mut self, handler: &mut dyn Handler) -> Result<()> {
        self.parser.parse(self.file, handler)
    }

    /// The identities of the files that the document pulled in when it was parsed.
    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.parser.included()
    }

    pub(super) fn root(&self) -> Option<Label> {
        self.parser.root()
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
        let nothing = HashSet::new();
        let everything: Vec<_> =
            collections.iter().enumerate().map(|(index, all)| (index, all, &nothing)).collect();
        let mut totals = self.pass(&everything, &worker, &visit)?;

        let mut unsettled = Vec::new();
        for (index, (totals, all)) in totals.iter_mut().zip(collections).enumerate() {
            let (sources, left_out) = match totals.take_out_parts(|| self.documents(all).flatten()) {
                Some(files) if files.is_empty() => continue,
                Some(files) => (files.into_iter().map(Source::Document).collect(), HashSet::new()),
                None => (all.sources.clone(), totals.parts.clone()),
            };
            unsettled.push((index, Collection { name: all.name.clone(), sources }, left_out));
        }
        let again = Vec::from_iter(unsettled.iter().map(|(index, rest, left_out)| (*index, rest, left_out)));
        for ((index, ..), found) in unsettled.iter().zip(self.pass(&again, &worker, &visit)?) {
            totals[*index].merge(found);
        }
        self.note_if_schema_is_foreign(totals.iter().flat_map(Totals::roots));
        Ok(totals.into_iter().map(|totals| totals.settle(|error| self.diagnostics().broken(error))).collect())
    }

    /// The documents of `collection`, in no particular order.
    pub fn documents<'a>(
        &'a self,
        collection: &'a Collection,
    ) -> impl Iterator<Item = Result<Resource>> + Send {
        collection.sources.iter().flat_map(|source| self.lister.documents(source))
    }

    /// The documents of `collections`, each with its collection's index: by source, and then by path.
    pub fn sorted_documents(&self, collections: &[Collection]) -> Result<Vec<(usize, Resource)>> {
        let mut documents = Vec::new();
        for (index, collection) in collections.iter().enumerate() {
            for source in &collection.sources {
                let start = documents.len();
                for file in self.lister.documents(source) {
                    match file {
                        Ok(file) => documents.push((index, file)),
                        Err(error) if error.kind() == ErrorKind::Usage => return Err(error),
                        Err(error) => self.diagnostics().broken(error),
                    }
                }
                documents[start..]
                    .sort_unstable_by(|(_, a), (_, b)| a.path().as_os_str().cmp(b.path().as_os_str()));
            }
        }
        Ok(documents)
    }

    /// Visits the documents of each collection, but for those in its set.
    fn pass<W, T: Total>(
        &self,
        work: &[(usize, &Collection, &HashSet<PathBuf>)],
        worker: &(impl Fn() -> W + Sync),
        visit: &(impl Fn(&mut W, &mut Visit, &mut Totals<T>) -> Result<()> + Sync),
    ) -> Result<Vec<Totals<T>>> {
        let files = || {
            work.iter().enumerate().flat_map(|(slot, &(_, collection, left_out))| {
                let is_left_out =
                    |file: &Resource| !left_out.is_empty() && left_out.contains(&file.identity());
                self.documents(collection)
                    .filter(move |file| !file.as_ref().is_ok_and(is_left_out))
                    .map(move |file| (slot, file))
            })
        };
        let mut sources = work.iter().flat_map(|(_, collection, _)| &collection.sources);
        let is_one_file =
            matches!((sources.next(), sources.next()), (None | Some(Source::Document(_)), None));
        let threads = if is_one_file { work.len() } else { rayon::current_num_threads() };
        let progress = if !is_one_file && self.diagnostics().wants_progress() {
            self.diagnostics().progress("reading", files().count() as u64)
        } else {
            Meter::default()
        };
        let queue = Mutex::new(Some(files()));
        let next = || lock(&queue).as_mut()?.next();
        let shared: Vec<Mutex<Totals<T>>> = work.iter().map(|_| Mutex::default()).collect();

        (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| -> Result<()> {
            let (mut parser, mut worker) = (self.parser(), worker());
            let mut current: Option<(usize, Totals<T>)> = None;
            let hand_in = |(slot, totals): (usize, Totals<T>)| lock(&shared[slot]).merge(totals);
            let unless_fatal = |error: Error| match error.kind() {
                ErrorKind::Usage => {
                    *lock(&queue) = None;
                    Err(error)
                }
                _ => Ok(error),
            };
            for (visited, (slot, file)) in std::iter::from_fn(next).enumerate() {
                current
                    .take_if(|(held, _)| *held != slot || visited % HELD_DOCUMENTS == 0)
                    .into_iter()
                    .for_each(hand_in);
                let (_, totals) = current.get_or_insert_with(|| (slot, Totals::default()));
                match file {
                    Ok(file) => {
                        let mut document =
                            Visit { file: &file, collection: work[slot].0, parser: &mut parser };
                        let failure = visit(&mut worker, &mut document, totals).err();
                        let failure =
                            failure.map(|error| unless_fatal(error.in_file(file.path()))).transpose()?;
                        totals.parts.extend(parser.included().cloned());
                        totals.enter(parser.root(), file, failure, work.len());
                    }
                    Err(error) => totals.enter_unlisted(unless_fatal(error)?),
                }
                progress.advance(1);
            }
            current.into_iter().for_each(hand_in);
            Ok(())
        })?;
        Ok(shared.iter().map(|totals| std::mem::take(&mut *lock(totals))).collect())
    }
}
