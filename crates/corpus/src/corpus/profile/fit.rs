//! Making profiles: from documents, from other profiles, or from one shard of the documents.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dtdsim_core::Shard;
use dtdsim_core::{Error, Result};
use dtdsim_read::{Collection, Reader, Total, Totals};

use super::shards::{self, Division};
use super::{Profile, Tally};
use crate::corpus::Counting;
use crate::corpus::gather::check_values;
use crate::corpus::grouping::{Grouping, Groups};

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
    /// The profile of `collections`, in which each name is a group. Collections with no name are pooled.
    pub fn fit(reader: &Reader, collections: &[Collection], grouping: &Grouping) -> Result<Self> {
        let (unread, saved) = super::split(reader, collections, grouping, true, false)?;
        let view = saved.0.first().map_or_else(|| reader.view.options(), |(_, _, first)| first.view.clone());
        let mut groups = Groups::default();
        let mut saved = saved.0.into_iter().peekable();
        for (index, collection) in collections.iter().enumerate() {
            let own = std::iter::from_fn(|| saved.next_if(|(owner, ..)| *owner == index));
            let merged = shards::merge(own.map(|(_, file, profile)| (file, profile)))?;
            merge_as(&mut groups, collection, super::convert(merged, reader));
        }
        Total::merge(&mut groups, read(reader, &unread, grouping)?.groups);
        check_values(reader, &groups, grouping)?;
        if groups.values().all(|group| group.nodes() == 0) {
            return Err(Error::usage(
                "there is nothing to save: no readable document has anything in this view",
            ));
        }
        Ok(Self { view, groups, shard: None })
    }

    /// One of the parts that [`Profile::fit`] merges into the profile of `collections`.
    pub fn fit_shard(
        reader: &Reader,
        collections: &[Collection],
        grouping: &Grouping,
        shard: Shard,
    ) -> Result<Self> {
        let division = Division::new(reader, collections, grouping, shard)?;
        let Reading { groups, included } = read(reader, &division.own(), grouping)?;
        Ok(Self { view: reader.view.options(), groups, shard: Some(division.record(&included)) })
    }
}

fn read(reader: &Reader, collections: &[Collection], grouping: &Grouping) -> Result<Reading> {
    let readings = reader.walk(
        collections,
        || Counting::new(reader),
        |counting, visit, readings: &mut Totals<Reading>| {
            let file = visit.file;
            let counted = grouping.count(counting, file, |handler| visit.parse(handler));
            let reading = readings.of(visit);
            reading.included.extend(visit.included().cloned());
            let (group, document) = counted?;
            reading.groups.entry(group).or_default().add_document(file, &document);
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
