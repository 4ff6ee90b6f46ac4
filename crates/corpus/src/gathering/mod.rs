//! Adding up collections, from their documents and their profiles alike.

mod grouping;
mod selector;
mod strays;

use std::path::Path;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Source, Total, Totals, distinct_names};

use self::grouping::NO_VALUE;
use crate::counting::{CountedDocument, Counting};
use crate::counts::Counts;
use crate::profile::{self, Tally};

pub use self::grouping::Grouping;
pub(crate) use self::grouping::Groups;
pub use self::selector::Selector;
pub use self::strays::{ByRoot, Share, Strays};

/// What a command keeps of a collection. `From<Tally>` takes what it can from a profile.
pub trait Summary: Total + From<Tally> {
    /// If not, a profile's [`Tally::usage`] is left empty, which saves most of the time to load it.
    const NEEDS_USAGE: bool = true;

    /// Adds a document.
    fn add_document(&mut self, file: &Resource, document: &CountedDocument);
}

impl From<Tally> for Counts {
    fn from(tally: Tally) -> Self {
        tally.counts
    }
}

impl Summary for Counts {
    const NEEDS_USAGE: bool = false;

    fn add_document(&mut self, _file: &Resource, document: &CountedDocument) {
        document.add_to(self);
    }
}

/// The counts of each collection. An empty one is an error.
pub fn count(reader: &Reader, collections: &[Collection], strays: Strays) -> Result<Vec<Counts>> {
    Gathering { reader, strays, wants_lines: false, beside_documents: false }.whole(collections)
}

/// How to read collections.
#[derive(Clone, Copy)]
pub struct Gathering<'g> {
    /// The reader.
    pub reader: &'g Reader,
    /// What to do with strays.
    pub strays: Strays,
    /// Whether summaries are told the line on which each transition is first taken.
    pub wants_lines: bool,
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
    pub fn whole<T: Summary>(self, collections: &[Collection]) -> Result<Vec<T>> {
        let settle = |(groups, collection): (Groups<T>, &Collection)| {
            let mut whole = ByRoot::default();
            groups.into_values().for_each(|group| whole.merge(group));
            whole.settle(&collection.name, self.strays, self.reader.diagnostics())
        };
        self.read(collections, &Grouping::Whole)?.into_iter().zip(collections).map(settle).collect()
    }

    /// The groups of each collection, by name. A profile that was saved in groups gives those.
    pub fn grouped<T: Summary>(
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
            for (name, group) in groups {
                let collection = match grouping {
                    _ if name.is_empty() => whole.clone(),
                    Grouping::Each => {
                        Collection { sources: vec![Source::Document(Resource::named(name.as_ref()))], name }
                    }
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

    fn read<T: Summary>(self, collections: &[Collection], grouping: &Grouping) -> Result<Vec<Groups<T>>> {
        let (unread, saved) =
            profile::split(self.reader, collections, grouping, T::NEEDS_USAGE, self.beside_documents)?;
        let mut totals = self.reader.walk(
            &unread,
            || {
                if self.wants_lines {
                    Counting::new(self.reader).with_lines()
                } else {
                    Counting::new(self.reader)
                }
            },
            |counting, visit, groups: &mut Totals<Groups<T>>| {
                let file = visit.file;
                let (group, document) = grouping.count(counting, file, |handler| visit.parse(handler))?;
                groups.of(visit).entry(group).or_default().add_document(file, &document);
                Ok(())
            },
        )?;
        for (index, profile) in saved.into_profiles() {
            profile.note_if_partial(self.reader, &collections[index].name);
            Total::merge(&mut totals[index], profile.into_groups(self.reader));
        }
        Ok(totals)
    }
}

/// A value that no document has is a mistake in the option.
pub(crate) fn check_values<T>(reader: &Reader, groups: &Groups<T>, grouping: &Grouping) -> Result<()> {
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

impl<T: Summary> ByRoot<T> {
    pub(crate) fn add_document(&mut self, file: &Resource, document: &CountedDocument) {
        self.entry(file, document.root, document.nodes).add_document(file, document);
    }
}
