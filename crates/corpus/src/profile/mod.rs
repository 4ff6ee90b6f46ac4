//! Profiles: the counts of a collection, saved so that its files need reading only once.

mod evidence;
mod fit;
mod format;
mod shards;
mod sizes;
mod version_1;

use std::path::Path;

use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_infer::Evidence;
use dtdsim_read::{Collection, Reader, Source, Total};
use dtdsim_schema::Schema;
use rayon::prelude::*;

use self::shards::ShardRecord;
use crate::counting::{CountedDocument, Wants};
use crate::counts::Counts;
use crate::gathering::{ByRoot, Grouping, Groups, Summary};
use crate::inventory::{Inventory, Listing};
use crate::usage::{MOST_OPTIONS, Usage};

pub use self::evidence::evidence;
pub use self::sizes::{GroupSize, ProfileSizes};

/// Saved counts. They add up exactly, and need neither the documents nor their schemas.
///
/// The file that [`Profile::write`] makes stands in for its collection wherever counts suffice.
#[derive(Debug, Default, PartialEq)]
pub struct Profile(Contents<Tally>);

/// A profile, with what some command keeps of each part.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Contents<T> {
    /// The view options that it was made with.
    view: Vec<String>,
    pub groups: Groups<T>,
    /// Present if it is one part of a job, and so no whole collection.
    shard: Option<ShardRecord>,
}

/// What a profile keeps of some documents. A part that a command does not want is left empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Their transitions.
    pub counts: Counts,
    /// How many of them make each choice of markup.
    pub usage: Usage,
    /// What they use, and how often.
    pub inventory: Inventory,
    /// What they show of their rules. It is only ever wanted of a whole profile, so the records of one file
    /// are all with the last of them.
    pub evidence: Evidence,
    /// Whether some of them were saved without that.
    pub lacks_evidence: bool,
}

impl Total for Tally {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.usage.merge(other.usage);
        self.inventory.merge(other.inventory);
        self.evidence.merge(other.evidence);
        self.lacks_evidence |= other.lacks_evidence;
    }
}

impl Summary for Tally {
    fn add_document(&mut self, document: &CountedDocument) {
        self.counts.add_document(document);
        self.usage.add_document(document);
        self.inventory.add_document(document);
    }
}

impl Tally {
    /// All that a profile holds.
    const WANTS: Wants = Wants {
        schema: true,
        evidence: true,
        fields: Some(Listing { most_values: MOST_OPTIONS, formats: true, targets: false }),
        ..Wants::CHOICES
    };

    fn subtract(&mut self, part: &Tally) {
        self.counts.subtract(&part.counts);
        self.usage.subtract(&part.usage);
        self.inventory.subtract(&part.inventory);
        self.evidence.subtract(&part.evidence);
    }
}

impl Profile {
    /// How much each of its groups holds.
    pub fn sizes(&self) -> ProfileSizes {
        let size = |(name, group): (&String, &ByRoot<Tally>)| GroupSize {
            name: name.clone(),
            documents: group.documents(),
            nodes: group.nodes(),
        };
        ProfileSizes { groups: self.0.groups.iter().map(size).collect() }
    }
}

impl<T> Contents<T> {
    /// Fails unless it has `view`, which is that of `whose`.
    fn check_view(&self, file: &Path, view: &[String], whose: &str) -> Result<()> {
        if self.view == view {
            return Ok(());
        }
        let only = |has: &[String], lacks: &[String], whose: &str| {
            let options: Vec<&str> =
                has.iter().filter(|option| !lacks.contains(option)).map(String::as_str).collect();
            (!options.is_empty()).then(|| format!("only {whose} has {}", options.join(" ")))
        };
        let differences: Vec<_> =
            only(&self.view, view, "the profile").into_iter().chain(only(view, &self.view, whose)).collect();
        let cause = format!("its view differs from that of {whose}: {}", differences.join(", and "));
        Err(Error::usage(cause).in_file(file))
    }

    pub(crate) fn note_if_partial(&self, reader: &Reader, name: &str) {
        if let Some(record) = &self.shard {
            let note = format!(
                "{name} is only shard {} of a collection; `dtdsim fit` merges the shards",
                record.shard
            );
            reader.diagnostics().note(note);
        }
    }
}

/// A profile among some collections.
pub(crate) struct Saved<'c, T> {
    /// The index of its collection.
    pub collection: usize,
    file: &'c Resource,
    pub contents: Contents<T>,
}

/// The collections without their profiles, and those profiles, which must all have the run's view.
pub(crate) fn split<'c, T: From<Tally> + Send>(
    reader: &Reader,
    collections: &'c [Collection],
    grouping: &Grouping,
    wants: Wants,
    beside_documents: bool,
) -> Result<(Vec<Collection>, Vec<Saved<'c, T>>)> {
    // Counts cannot be divided again, so the walk is left to refuse them.
    if grouping.needs_documents() {
        return Ok((collections.to_vec(), Vec::new()));
    }
    let (mut unread, mut files) = (Vec::new(), Vec::new());
    for (index, Collection { name, sources }) in collections.iter().enumerate() {
        unread.push(Collection { name: name.clone(), sources: Vec::new() });
        for source in sources {
            match source {
                Source::Profile(file) => files.push((index, file)),
                _ => unread[index].sources.push(source.clone()),
            }
        }
    }
    // Under `--schema none`, states merge by label.
    let by_label = |tally: Tally| match reader.schema() {
        Schema::None => Tally { counts: tally.counts.without_schema(), ..tally },
        _ => tally,
    };
    let load = |(collection, file)| {
        Ok(Saved { collection, file, contents: format::open(&reader.resolver, file, wants, &by_label)? })
    };
    let saved = files
        .into_par_iter()
        .map(load)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    let own_view = reader.view.options();
    let has_own_view = beside_documents
        || !own_view.is_empty()
        || unread.iter().any(|collection| !collection.sources.is_empty());
    let (view, whose) = match saved.first() {
        Some(Saved { file, contents, .. }) if !has_own_view => {
            (&contents.view, file.path().display().to_string())
        }
        _ => (&own_view, "this run".into()),
    };
    saved.iter().try_for_each(|one| one.contents.check_view(one.file.path(), view, &whose))?;
    Ok((unread, saved))
}
