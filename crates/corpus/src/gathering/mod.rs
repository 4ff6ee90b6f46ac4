//! Adding up collections, from their documents and their profiles alike.

mod grouping;
mod strays;

use std::num::NonZeroU32;
use std::path::Path;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Result};
use dtdsim_read::{Collection, Reader, Source, Total, Totals, distinct_names};

use self::grouping::NO_VALUE;
use crate::counting::{CountedDocument, Counting, Wants};
use crate::counts::Counts;
use crate::profile::{self, Saved, Tally};

pub use self::grouping::{CountedFile, Grouping, Groups};
pub use self::strays::{ByRoot, Share, Strays};

/// What a command keeps of a collection.
pub trait Summary: Total {
    /// Adds a document.
    fn add_document(&mut self, document: &CountedDocument);
}

impl From<Tally> for Counts {
    fn from(tally: Tally) -> Self {
        tally.counts
    }
}

impl Summary for Counts {
    fn add_document(&mut self, document: &CountedDocument) {
        document.add_to(self);
    }
}

/// The counts of each collection. An empty one is an error.
pub fn count(reader: &Reader, collections: &[Collection], strays: Strays) -> Result<Vec<Counts>> {
    Gathering { reader, strays, wants: Wants::COUNTS, beside_documents: false }.whole(collections)
}

/// How to read collections.
#[derive(Clone, Copy)]
pub struct Gathering<'g> {
    /// The reader.
    pub reader: &'g Reader,
    /// What to do with strays.
    pub strays: Strays,
    /// What to take from documents, and to load from profiles.
    pub wants: Wants,
    /// Whether the run reads other documents too, so that a profile must have the run's very view.
    pub beside_documents: bool,
}

/// Part or all of a collection.
pub struct Group<T> {
    /// Its name, and its sources where it is a whole input or a single document.
    pub collection: Collection,
    /// The index of the collection that it comes from.
    pub input: usize,
    /// What its documents add up to.
    pub summary: T,
}

impl Gathering<'_> {
    /// The summary of each collection. An empty one is an error.
    pub fn whole<T: Summary + From<Tally>>(self, collections: &[Collection]) -> Result<Vec<T>> {
        let settle = |(groups, collection): (Groups<T>, &Collection)| {
            let mut whole = ByRoot::default();
            groups.into_values().for_each(|group| whole.merge(group));
            whole.settle(&collection.name, self.strays, self.reader.diagnostics())
        };
        self.read(collections, &Grouping::Whole)?.into_iter().zip(collections).map(settle).collect()
    }

    /// The collections that `grouping` makes of `inputs`. A profile is one, though it was saved in groups.
    pub fn divided<T: Summary + From<Tally>>(
        self,
        inputs: &[Collection],
        grouping: &Grouping,
    ) -> Result<Vec<Group<T>>> {
        let collections = grouping.arrange(self.reader, inputs)?;
        if grouping.needs_documents() {
            return self.grouped(&collections, grouping);
        }
        let summaries = self.whole(&collections)?.into_iter().zip(collections).enumerate();
        Ok(summaries.map(|(input, (summary, collection))| Group { collection, input, summary }).collect())
    }

    /// The groups of each collection, by name. A profile that was saved in groups gives those.
    pub fn grouped<T: Summary + From<Tally>>(
        self,
        collections: &[Collection],
        grouping: &Grouping,
    ) -> Result<Vec<Group<T>>> {
        let diagnostics = self.reader.diagnostics();
        let mut all = Vec::new();
        for (input, mut groups) in self.read::<T>(collections, grouping)?.into_iter().enumerate() {
            check_values(self.reader, &groups, grouping)?;
            let whole = &collections[input];
            let blank = groups.extract_if(.., |name, group| !name.is_empty() && group.nodes() == 0).count();
            if blank > 0 {
                diagnostics
                    .note(format!("left out {} with nothing in this view", counted(blank, "collection")));
            }
            // Where each file is an input, a broken one must not end the run.
            let is_one_of_many = matches!(whole.sources[..], [Source::Document(_)]) && collections.len() > 1;
            if groups.is_empty() && !is_one_of_many {
                groups.insert(String::new(), ByRoot::default());
            }
            let mut groups = Vec::from_iter(groups);
            if let Grouping::Each = grouping {
                groups.sort_by(|(a, _), (b, _)| self.file_and_record(a).cmp(&self.file_and_record(b)));
            }
            for (name, group) in groups {
                let collection = match grouping {
                    _ if name.is_empty() => whole.clone(),
                    Grouping::Each => Collection { sources: vec![self.source_of(&name)], name },
                    _ => Collection { name, sources: Vec::new() },
                };
                all.push(Group {
                    summary: group.settle(&collection.name, self.strays, diagnostics)?,
                    collection,
                    input,
                });
            }
        }
        if let Grouping::Each = grouping {
            let names = distinct_names(all.iter().map(|group| (None, Path::new(&group.collection.name))));
            all.iter_mut().zip(names).for_each(|(group, name)| group.collection.name = name);
        }
        Ok(all)
    }

    /// The parts of a document's name, such as `dump.xml#17`.
    fn file_and_record(self, name: &str) -> (&str, Option<NonZeroU32>) {
        let parts = name.rsplit_once('#').filter(|_| !self.reader.view.root.is_empty());
        parts.and_then(|(file, number)| Some((file, Some(number.parse().ok()?)))).unwrap_or((name, None))
    }

    fn source_of(self, document: &str) -> Source {
        let (path, record) = self.file_and_record(document);
        let file = self.reader.resolver.named(Path::new(path));
        Source::Document(record.into_iter().fold(file, |file, number| file.with_record(number)))
    }

    fn read<T: Summary + From<Tally>>(
        self,
        collections: &[Collection],
        grouping: &Grouping,
    ) -> Result<Vec<Groups<T>>> {
        let (unread, saved) =
            profile::split(self.reader, collections, grouping, self.wants, self.beside_documents)?;
        let mut totals = self.reader.walk(
            &unread,
            || Counting::new(self.reader, self.wants, grouping),
            |counting, visit, groups: &mut Totals<Groups<T>>| {
                counting.read(visit.file, |handler| visit.parse(handler))?.add_to(groups.of(visit));
                Ok(())
            },
        )?;
        for Saved { collection, contents, .. } in saved {
            contents.note_if_partial(self.reader, &collections[collection].name);
            Total::merge(&mut totals[collection], contents.groups);
        }
        Ok(totals)
    }
}

/// Notes the documents that lack the value to group by. A value that none has is a mistake in the option.
pub fn check_values<T>(reader: &Reader, groups: &Groups<T>, grouping: &Grouping) -> Result<()> {
    let (Grouping::By(selector), Some(lacking)) = (grouping, groups.get(NO_VALUE)) else { return Ok(()) };
    if groups.len() == 1 {
        return Err(Error::usage(format!(
            "--group-by {selector} is no file, and no document has such a value"
        )));
    }
    let documents = counted(lacking.documents(), "document");
    reader.diagnostics().note(format!("the group {NO_VALUE} holds {documents} with no {selector}"));
    Ok(())
}
