//! Dividing a job's documents between shards, and checking that the shards make a whole again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use dtdsim_core::Shard;
use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_infer::Observer;
use dtdsim_read::{Collection, Reader, Source, Total};
use dtdsim_schema::Schema;
use xxhash_rust::xxh3::Xxh3;

use super::fit::merge_as;
use super::{Contents, Tally};
use crate::counting::{Beside, Counting};
use crate::gathering::{Grouping, Groups};

/// What opening a file costs, in bytes of reading.
const OPENING: u64 = 4096;

/// What a shard knows of its job. Documents are numbered as the job lists them.
#[derive(Debug, PartialEq)]
pub struct ShardRecord {
    /// A fingerprint of the job's files and options.
    pub job: u64,
    pub shard: Shard,
    /// Its own documents that it left out, because others of its own include them.
    pub left_out: BTreeSet<u64>,
    /// Other shards' documents that its own include, with what those shards will have counted for them.
    pub overlaps: BTreeMap<u64, Groups<Tally>>,
}

/// A job's documents in order, and the stretch of them that falls to one shard.
pub struct Division<'d> {
    reader: &'d Reader,
    collections: &'d [Collection],
    grouping: &'d Grouping,
    shard: Shard,
    documents: Vec<(usize, Resource)>,
    own: Range<usize>,
    job: u64,
}

impl<'d> Division<'d> {
    /// Shards are balanced by bytes. The fingerprint leaves out where the inputs are mounted.
    pub fn new(
        reader: &'d Reader,
        collections: &'d [Collection],
        grouping: &'d Grouping,
        shard: Shard,
    ) -> Result<Self> {
        let documents = reader.sorted_documents(collections)?;
        let mut job = Xxh3::new();
        let schema = (
            matches!(reader.schema(), Schema::None),
            reader.schema().models().map(|models| models.fingerprint()),
        );
        job.update(format!("{} {} {schema:?}", shard.parts, grouping.option()).as_bytes());
        let mut starts = vec![0];
        for (collection, file) in &documents {
            let (size, name) = (file.size(), file.portable_name());
            job.update(format!("\n{} {} {size}", collections[*collection].name, name.display()).as_bytes());
            starts.push(starts[starts.len() - 1] + u128::from(size + OPENING));
        }
        let stretch = shard.stretch(starts.pop().unwrap_or(0));
        let [first, end] =
            [stretch.start, stretch.end].map(|bound| starts.partition_point(|&start| start < bound));
        Ok(Self { reader, collections, grouping, shard, documents, own: first..end, job: job.digest() })
    }

    /// The collections, with only this shard's documents.
    pub fn own(&self) -> Vec<Collection> {
        let emptied =
            |collection: &Collection| Collection { name: collection.name.clone(), sources: Vec::new() };
        let mut own: Vec<_> = self.collections.iter().map(emptied).collect();
        for (collection, file) in &self.documents[self.own.clone()] {
            own[*collection].sources.push(Source::Document(file.clone()));
        }
        own
    }

    /// The record of a shard whose documents pulled in the files `included`.
    pub fn record(&self, included: &BTreeSet<PathBuf>) -> ShardRecord {
        let (left_out, overlaps) = Default::default();
        let mut record = ShardRecord { job: self.job, shard: self.shard, left_out, overlaps };
        let (mut parser, mut counting) =
            (self.reader.parser(), Counting::new(self.reader, Tally::WANTS, self.grouping));
        let mut observer = Observer::new(self.reader);
        let is_part = |(_, (_, file)): &(usize, &(usize, Resource))| {
            !included.is_empty() && included.contains(&file.identity())
        };
        for (number, (collection, file)) in self.documents.iter().enumerate().filter(is_part) {
            if self.own.contains(&number) {
                record.left_out.insert(number as u64);
            } else if let Ok(counted) =
                counting.read(file, |handler| parser.parse(file, &mut Beside(handler, &mut observer)))
            {
                let mut alone = Groups::<Tally>::default();
                observer.add_to(&mut counted.add_and_get(&mut alone).evidence);
                merge_as(
                    record.overlaps.entry(number as u64).or_default(),
                    &self.collections[*collection],
                    alone,
                );
            }
        }
        record
    }
}

/// Adds up profiles, once each job among them has each of its shards exactly once.
pub fn merge<'p>(profiles: impl Iterator<Item = (&'p Path, Contents<Tally>)>) -> Result<Groups<Tally>> {
    let mut whole = Groups::default();
    let mut jobs: BTreeMap<u64, Job> = BTreeMap::new();
    for (file, Contents { groups, shard, .. }) in profiles {
        Total::merge(&mut whole, groups);
        shard.map_or(Ok(()), |record| jobs.entry(record.job).or_default().add(file, record))?;
    }
    for job in jobs.values() {
        job.check_complete(jobs.len() > 1)?;
        let counted_twice = job.overlaps.iter().filter(|(number, _)| !job.left_out.contains(number));
        counted_twice.for_each(|(_, overlap)| subtract(&mut whole, overlap));
    }
    Ok(whole)
}

/// The shards of one job, together.
#[derive(Default)]
struct Job<'p> {
    files: BTreeMap<Shard, &'p Path>,
    left_out: BTreeSet<u64>,
    overlaps: BTreeMap<u64, Groups<Tally>>,
}

impl<'p> Job<'p> {
    fn add(&mut self, file: &'p Path, record: ShardRecord) -> Result<()> {
        if let Some(earlier) = self.files.insert(record.shard, file) {
            let cause = format!("shard {} is given twice, here and as {}", record.shard, earlier.display());
            return Err(Error::usage(cause).in_file(file));
        }
        self.left_out.extend(record.left_out);
        self.overlaps.extend(record.overlaps);
        Ok(())
    }

    fn check_complete(&self, is_one_of_several: bool) -> Result<()> {
        let Some((&Shard { parts, .. }, file)) = self.files.first_key_value() else { return Ok(()) };
        let missing =
            (1..=parts).map(|part| Shard { part, parts }).filter(|shard| !self.files.contains_key(shard));
        let missing: Vec<String> = missing.take(10).map(|shard| shard.to_string()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let hint = if is_one_of_several {
            "; some of the other shards were made from different files or options"
        } else {
            ""
        };
        Err(Error::usage(format!("its job is missing shard {}{hint}", missing.join(", "))).in_file(file))
    }
}

fn subtract(whole: &mut Groups<Tally>, part: &Groups<Tally>) {
    for (name, group) in part {
        let Some(shares) = whole.get_mut(name) else { continue };
        for (root, taken) in &group.0 {
            let Some(share) = shares.0.get_mut(root) else { continue };
            share.total.subtract(&taken.total);
            share.documents = share.documents.saturating_sub(taken.documents);
            share.nodes = share.nodes.saturating_sub(taken.nodes);
            share.files.retain(|file| !taken.files.contains(file));
        }
        shares.0.retain(|_, share| share.documents > 0);
    }
    whole.retain(|_, shares| shares.documents() > 0);
}
