//! Profiles: the counts of a collection, saved so that its files need reading only once.

mod fit;
mod format;
mod shards;
mod sizes;

use std::path::Path;

use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Source, Total};
use dtdsim_schema::Schema;
use rayon::prelude::*;

use self::shards::ShardRecord;
use crate::counting::CountedDocument;
use crate::counts::Counts;
use crate::gathering::{ByRoot, Grouping, Groups, Share, Summary};
use crate::usage::Usage;

pub use self::sizes::{GroupSize, ProfileSizes};

/// Saved counts. They add up exactly, and need neither the documents nor their schemas.
///
/// The file that [`Profile::write`] makes stands in for its collection wherever counts suffice.
#[derive(Debug, Default, PartialEq)]
pub struct Profile {
    /// The view options that it was made with.
    view: Vec<String>,
    groups: Groups<Tally>,
    /// Present if it is one part of a job, and so no whole collection.
    shard: Option<ShardRecord>,
}

/// What a profile keeps of some documents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Their transitions.
    pub counts: Counts,
    /// How many of them make each choice of markup.
    pub usage: Usage,
}

impl Total for Tally {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.usage.merge(other.usage);
    }
}

impl Summary for Tally {
    fn add_document(&mut self, _file: &Resource, document: &CountedDocument) {
        document.add_to(&mut self.counts);
        self.usage.merge(Usage::of(document));
    }
}

impl Tally {
    fn subtract(&mut self, part: &Tally) {
        self.counts.subtract(&part.counts);
        self.usage.subtract(&part.usage);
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
        ProfileSizes { groups: self.groups.iter().map(size).collect() }
    }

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

    pub(crate) fn into_groups<T: From<Tally>>(self, reader: &Reader) -> Groups<T> {
        convert(self.groups, reader)
    }
}

/// Saved groups as a run wants them. Under `--schema none`, states merge by label.
fn convert<T: From<Tally>>(groups: Groups<Tally>, reader: &Reader) -> Groups<T> {
    let share = |Share { mut total, documents, nodes, files }: Share<Tally>| {
        if let Schema::None = reader.schema() {
            total.counts = total.counts.without_schema();
        }
        Share { total: T::from(total), documents, nodes, files }
    };
    let group =
        |group: ByRoot<Tally>| ByRoot(group.0.into_iter().map(|(root, old)| (root, share(old))).collect());
    groups.into_iter().map(|(name, old)| (name, group(old))).collect()
}

/// The profiles among some collections, each with its file and the index of its collection.
pub(crate) struct Saved<'c>(Vec<(usize, &'c Resource, Profile)>);

impl Saved<'_> {
    pub fn into_profiles(self) -> impl Iterator<Item = (usize, Profile)> {
        self.0.into_iter().map(|(index, _, profile)| (index, profile))
    }
}

/// The collections without their profiles, and those profiles, which must all have the run's view.
pub(crate) fn split<'c>(
    reader: &Reader,
    collections: &'c [Collection],
    grouping: &Grouping,
    needs_usage: bool,
    beside_documents: bool,
) -> Result<(Vec<Collection>, Saved<'c>)> {
    // Counts cannot be divided again, so the walk is left to refuse them.
    if grouping.needs_documents() {
        return Ok((collections.to_vec(), Saved(Vec::new())));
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
    let load = |(index, file)| Ok((index, file, Profile::open(&reader.resolver, file, needs_usage)?));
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
        Some((_, file, first)) if !has_own_view => (&first.view, file.path().display().to_string()),
        _ => (&own_view, "this run".into()),
    };
    saved.iter().try_for_each(|(_, file, profile)| profile.check_view(file.path(), view, &whose))?;
    Ok((unread, Saved(saved)))
}
