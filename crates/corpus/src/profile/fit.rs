//! Making profiles: from documents, from other profiles, or from one shard of the documents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dtdsim_core::Shard;
use dtdsim_core::{Error, Result};
use dtdsim_infer::Observer;
use dtdsim_read::{Collection, Reader, Total, Totals};

use super::shards::{self, Division};
use super::{Contents, Profile, Tally};
use crate::counting::{Beside, Counting};
use crate::gathering::{Grouping, Groups, check_values};

/// What reading a collection's documents gave.
#[derive(Default)]
pub(super) struct Reading {
    pub groups: Groups<Tally>,
    /// The identities of the files that they pulled in.
    pub included: BTreeSet<PathBuf>,
}

impl Total for Reading {
    fn merge(&mut self, other: Self) {
        Total::merge(&mut self.groups, other.groups);
        self.included.extend(other.included);
    }
}

impl Profile {
    /// The profile of `inputs` together, whether they are documents, profiles or all the shards of a job.
    pub fn fit(reader: &Reader, inputs: &[Collection], grouping: &Grouping) -> Result<Self> {
        let collections = &pooled(reader, inputs, grouping)?;
        let (unread, saved) = super::split(reader, collections, grouping, Tally::WANTS, false)?;
        let view = saved.first().map_or_else(|| reader.view.options(), |first| first.contents.view.clone());
        let mut groups = Groups::default();
        let mut saved = saved.into_iter().peekable();
        for (index, collection) in collections.iter().enumerate() {
            let own = std::iter::from_fn(|| saved.next_if(|one| one.collection == index));
            let merged = shards::merge(own.map(|one| (one.file.path(), one.contents)))?;
            merge_as(&mut groups, collection, merged);
        }
        Total::merge(&mut groups, read(reader, &unread, grouping)?.groups);
        check_values(reader, &groups, grouping)?;
        if groups.values().all(|group| group.nodes() == 0) {
            return Err(Error::usage(
                "there is nothing to save: no readable document has anything in this view",
            ));
        }
        Ok(Self(Contents { view, groups, shard: None }))
    }

    /// Several profiles as one. They must have one view, and each job among them all its shards.
    ///
    /// Each comes with a name, such as that of its file, by which errors refer to it.
    pub fn merge<'p>(profiles: impl IntoIterator<Item = (&'p Path, Self)>) -> Result<Self> {
        let profiles = Vec::from_iter(profiles.into_iter().map(|(name, profile)| (name, profile.0)));
        let Some((first_name, first)) = profiles.first() else {
            return Err(Error::usage("there is no profile to merge"));
        };
        let (view, whose) = (first.view.clone(), first_name.display().to_string());
        profiles.iter().try_for_each(|(name, profile)| profile.check_view(name, &view, &whose))?;
        Ok(Self(Contents { view, groups: shards::merge(profiles.into_iter())?, shard: None }))
    }

    /// One of the parts that [`Profile::fit`] merges into the profile of `inputs`.
    pub fn fit_shard(
        reader: &Reader,
        inputs: &[Collection],
        grouping: &Grouping,
        shard: Shard,
    ) -> Result<Self> {
        let collections = &pooled(reader, inputs, grouping)?;
        let division = Division::new(reader, collections, grouping, shard)?;
        let Reading { groups, included } = read(reader, &division.own(), grouping)?;
        Ok(Self(Contents { view: reader.view.options(), groups, shard: Some(division.record(&included)) }))
    }
}

/// `inputs` as one collection with no name or, under a manifest, as a named one for each group.
fn pooled(reader: &Reader, inputs: &[Collection], grouping: &Grouping) -> Result<Vec<Collection>> {
    if let Some(empty) = inputs.iter().find(|input| reader.documents(input).next().is_none()) {
        return Err(Error::usage(format!("the collection {} has no documents", empty.name)));
    }
    let pool = (!inputs.is_empty()).then(|| Collection::pooled("", inputs.to_vec()));
    grouping.arrange(reader, pool.as_slice())
}

fn read(reader: &Reader, collections: &[Collection], grouping: &Grouping) -> Result<Reading> {
    let readings = reader.walk(
        collections,
        || (Counting::new(reader, Tally::WANTS, grouping), Observer::new(reader)),
        |(counting, observer), visit, readings: &mut Totals<Reading>| {
            let counted = counting.read(visit.file, |handler| visit.parse(&mut Beside(handler, observer)));
            let reading = readings.of(visit);
            reading.included.extend(visit.included().cloned());
            observer.add_to(&mut counted?.add_and_get(&mut reading.groups).evidence);
            Ok(())
        },
    )?;
    let mut all = Reading::default();
    for (reading, collection) in readings.into_iter().zip(collections) {
        merge_as(&mut all.groups, collection, reading.groups);
        all.included.extend(reading.included);
    }
    Ok(all)
}

/// Adds the groups of `collection`, under its name if it has one.
pub(super) fn merge_as(all: &mut Groups<Tally>, collection: &Collection, groups: Groups<Tally>) {
    for (name, group) in groups {
        all.entry(if collection.name.is_empty() { name } else { collection.name.clone() })
            .or_default()
            .merge(group);
    }
}
