//! Visiting every document of some collections, on all threads.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Collection, Reader, Source};
use crate::diagnostics::lock;
use crate::resource::Resource;
use crate::xml::{Handler, Parser};
use crate::{Error, ErrorKind, Result};

/// A thread hands in its total this often, so that memory does not grow with the number of threads.
const HELD_DOCUMENTS: usize = 512;

/// What a walk adds up for one collection. Documents arrive in any order, which must not show.
pub trait Total: Default + Send {
    /// Adds what another thread found.
    fn merge(&mut self, other: Self);
}

impl<T: Send> Total for Vec<T> {
    fn merge(&mut self, mut other: Self) {
        self.append(&mut other);
    }
}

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
}

/// What one pass over one collection found.
#[derive(Default)]
struct Pass<T> {
    total: T,
    failures: Vec<(Option<PathBuf>, Error)>,
    /// The files that its documents pulled in.
    included: HashSet<PathBuf>,
}

impl<T: Total> Total for Pass<T> {
    fn merge(&mut self, other: Self) {
        self.total.merge(other.total);
        self.failures.extend(other.failures);
        self.included.extend(other.included);
    }
}

impl Reader {
    /// Calls `visit` on every document, and gives a total for each collection.
    ///
    /// Each thread has its own `worker`. `visit` adds to the total only once its document has parsed;
    /// an error from it reports the document as broken. A file that another document of the same
    /// collection pulls in adds nothing by itself.
    pub(crate) fn walk<W, T: Total>(
        &self,
        collections: &[Collection],
        worker: impl Fn() -> W + Sync,
        visit: impl Fn(&mut W, &mut Visit, &mut T) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let nothing = HashSet::new();
        let everything: Vec<_> =
            collections.iter().enumerate().map(|(index, all)| (index, all, &nothing)).collect();
        let mut passes = self.pass(&everything, &worker, &visit)?;

        // Which files are parts is known only now. Most fail by themselves; the others must be taken out.
        let parts: Vec<HashSet<PathBuf>> =
            passes.iter_mut().map(|pass| std::mem::take(&mut pass.included)).collect();
        let with_parts =
            collections.iter().zip(&parts).enumerate().map(|(index, (all, parts))| (index, all, parts));
        let again: Vec<_> = with_parts
            .filter(|&(index, all, parts)| self.counted_a_part(all, parts, &passes[index]))
            .collect();
        for (&(index, ..), pass) in again.iter().zip(self.pass(&again, &worker, &visit)?) {
            passes[index] = pass;
        }

        let report = |(pass, parts): (Pass<T>, &HashSet<PathBuf>)| {
            let failures = pass
                .failures
                .into_iter()
                .filter(|(file, _)| file.as_ref().is_none_or(|file| !parts.contains(file)));
            failures.for_each(|(_, error)| self.diagnostics().broken(error));
            pass.total
        };
        Ok(passes.into_iter().zip(&parts).map(report).collect())
    }

    /// The documents of `collection`, in no particular order.
    pub(crate) fn documents<'a>(
        &'a self,
        collection: &'a Collection,
    ) -> impl Iterator<Item = Result<Resource>> + Send {
        collection.sources.iter().flat_map(|source| self.lister.documents(source))
    }

    /// The documents of `collections`, each with its collection's index: by source, and then by path.
    pub(crate) fn sorted_documents(&self, collections: &[Collection]) -> Result<Vec<(usize, Resource)>> {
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

    fn counted_a_part<T>(&self, collection: &Collection, parts: &HashSet<PathBuf>, pass: &Pass<T>) -> bool {
        let failed: HashSet<_> = pass.failures.iter().flat_map(|(file, _)| file).collect();
        let is_counted_part = |file: PathBuf| parts.contains(&file) && !failed.contains(&file);
        !parts.is_empty()
            && self.documents(collection).flatten().map(|file| file.identity()).any(is_counted_part)
    }

    /// Visits the documents of each collection, but for those in its set.
    fn pass<W, T: Total>(
        &self,
        work: &[(usize, &Collection, &HashSet<PathBuf>)],
        worker: &(impl Fn() -> W + Sync),
        visit: &(impl Fn(&mut W, &mut Visit, &mut T) -> Result<()> + Sync),
    ) -> Result<Vec<Pass<T>>> {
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
        let progress =
            if is_one_file { ProgressBar::hidden() } else { self.diagnostics().progress("reading", 0) };
        if !progress.is_hidden() {
            progress.set_length(files().count() as u64);
        }
        let queue = Mutex::new(Some(files()));
        let next = || lock(&queue).as_mut()?.next();
        let passes: Vec<Mutex<Pass<T>>> = work.iter().map(|_| Mutex::default()).collect();

        (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| {
            let (mut parser, mut worker) = (self.parser(), worker());
            let mut current: Option<(usize, Pass<T>)> = None;
            let hand_in = |(slot, pass): (usize, Pass<T>)| lock(&passes[slot]).merge(pass);
            for (visited, (slot, file)) in std::iter::from_fn(next).enumerate() {
                current
                    .take_if(|(held, _)| *held != slot || visited % HELD_DOCUMENTS == 0)
                    .into_iter()
                    .for_each(hand_in);
                let (_, pass) = current.get_or_insert_with(|| (slot, Pass::default()));
                let failure = match file {
                    Ok(file) => {
                        let mut document =
                            Visit { file: &file, collection: work[slot].0, parser: &mut parser };
                        let result = visit(&mut worker, &mut document, &mut pass.total);
                        pass.included.extend(parser.included().cloned());
                        result.err().map(|error| (Some(file.identity()), error.in_file(file.path())))
                    }
                    Err(error) => Some((None, error)),
                };
                if let Some((_, error)) =
                    failure.as_ref().filter(|(_, error)| error.kind() == ErrorKind::Usage)
                {
                    *lock(&queue) = None;
                    return Err(error.clone());
                }
                pass.failures.extend(failure);
                progress.inc(1);
            }
            current.into_iter().for_each(hand_in);
            Ok(())
        })?;
        Ok(passes.iter().map(|pass| std::mem::take(&mut *lock(pass))).collect())
    }
}
