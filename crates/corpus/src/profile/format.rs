//! The bytes of a profile: a magic line, a version, and a postcard record under zlib.
//!
//! The `Stored` types and those of the sections are the format. A change to any of them needs a new
//! version, with the old types kept so that old profiles open. A reader passes over sections that it does not know.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use dtdsim_core::Shard;
use dtdsim_core::{Error, Label, Result, limits};
use dtdsim_files::{Resolver, Resource};
use dtdsim_read::PROFILE_MAGIC;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shards::ShardRecord;
use super::version_1::UsageRecord;
use super::{Contents, Profile, Tally};
use crate::counting::{Sampling, Wants};
use crate::counts::{Counts, Declaration, Position, State, Transition};
use crate::gathering::{ByRoot, Groups, Share};

const VERSION: u32 = 2;
const USAGE: &str = "usage";
const EVIDENCE: &str = "evidence";
const INVENTORY: &str = "inventory";

#[derive(Serialize, Deserialize)]
struct StoredProfile<S = NamedSections> {
    view: Vec<String>,
    /// Each position's label, declaration and occurrence. Elsewhere they go by number, from 1; 0 is none.
    positions: Vec<(Label, u64, u64)>,
    groups: StoredGroups<S>,
    shard: Option<StoredShard<S>>,
}

/// By group, and then by root element.
type StoredGroups<S = NamedSections> = BTreeMap<String, BTreeMap<Label, StoredShare<S>>>;

#[derive(Serialize, Deserialize)]
struct StoredShare<S = NamedSections> {
    documents: u64,
    files: Vec<String>,
    roots: Vec<(u32, u64)>,
    /// The parent, the previous child and the next; and how often.
    transitions: Vec<([u32; 3], u64)>,
    sections: S,
}

/// Each is a record of its own, so that a command with no need of it can pass over it.
type NamedSections = BTreeMap<String, Vec<u8>>;

/// What some version stores beside transitions.
pub(super) trait Sections: DeserializeOwned + Send {
    /// `None` if what is wanted is damaged.
    fn restore(&self, counts: Counts, wants: Wants) -> Option<Tally>;
}

impl Sections for NamedSections {
    fn restore(&self, counts: Counts, wants: Wants) -> Option<Tally> {
        let usage = section(self, USAGE, wants.samples != Sampling::None)?;
        let inventory = section(self, INVENTORY, wants.fields.is_some())?;
        let lacks_evidence = !self.contains_key(EVIDENCE);
        let evidence = section(self, EVIDENCE, wants.evidence && !lacks_evidence)?;
        Some(Tally { counts, usage, inventory, evidence, lacks_evidence })
    }
}

fn section<T: DeserializeOwned + Default>(
    sections: &NamedSections,
    name: &str,
    is_wanted: bool,
) -> Option<T> {
    if is_wanted { postcard::from_bytes(sections.get(name)?).ok() } else { Some(T::default()) }
}

fn sections_of(tally: &Tally) -> NamedSections {
    let records =
        [(USAGE, postcard::to_stdvec(&tally.usage)), (INVENTORY, postcard::to_stdvec(&tally.inventory))];
    let evidence = (!tally.lacks_evidence).then(|| (EVIDENCE, postcard::to_stdvec(&tally.evidence)));
    (records.into_iter().chain(evidence))
        .map(|(name, record)| (name.into(), record.expect("maps of numbers and names always serialise")))
        .collect()
}

#[derive(Serialize, Deserialize)]
struct StoredShard<S = NamedSections> {
    job: u64,
    part: u32,
    parts: u32,
    left_out: Vec<u64>,
    overlaps: BTreeMap<u64, StoredGroups<S>>,
}

impl Profile {
    /// Writes the profile. Equal profiles give equal bytes.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        out.write_all(PROFILE_MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let record = postcard::to_stdvec(&Numbering::default().profile(&self.0)).map_err(io::Error::other)?;
        let mut packer = ZlibEncoder::new(out, Compression::default());
        packer.write_all(&record)?;
        Ok(packer.try_finish()?)
    }

    /// Reads what [`Profile::write`] wrote.
    pub fn read(mut input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        parse(&bytes, Tally::WANTS, &|tally| tally).map(Self)
    }
}

/// What is done to each tally as it is read.
type Adjust<'a> = &'a (dyn Fn(Tally) -> Tally + Sync);

/// Reads the profile in `file`. Each tally becomes a `T` at once, so that they are never all in memory.
pub(super) fn open<T: From<Tally> + Send>(
    resolver: &Resolver,
    file: &Resource,
    wants: Wants,
    adjust: Adjust,
) -> Result<Contents<T>> {
    let mut bytes = Vec::new();
    let read = resolver.open(file)?.read_to_end(&mut bytes);
    read.map_err(Error::from)
        .and_then(|_| parse(&bytes, wants, adjust))
        .map_err(|error| error.in_file(file.path()))
}

fn parse<T: From<Tally> + Send>(bytes: &[u8], wants: Wants, adjust: Adjust) -> Result<Contents<T>> {
    let damaged = || Error::malformed("this profile is cut short or damaged; fit it again");
    let rest = bytes.strip_prefix(PROFILE_MAGIC).ok_or_else(damaged)?;
    let (version, packed) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        let cause =
            format!("this profile has format version {version}, and this dtdsim reads up to {VERSION}");
        return Err(Error::malformed(cause));
    }
    let (mut unpacker, mut record) = (ZlibDecoder::new(packed), Vec::new());
    unpacker
        .by_ref()
        .take(limits::unpacked_bytes(packed.len() as u64))
        .read_to_end(&mut record)
        .map_err(|_| damaged())?;
    if unpacker.total_in() < packed.len() as u64 {
        return Err(Error::malformed(
            "something follows the end of this profile; `dtdsim fit` merges profiles",
        ));
    }
    let contents = match version {
        1 => restore::<UsageRecord, T>(record, wants, adjust),
        _ => restore::<NamedSections, T>(record, wants, adjust),
    };
    contents.ok_or_else(damaged)
}

/// Numbers positions in order of first use.
#[derive(Default)]
struct Numbering {
    positions: Vec<(Label, u64, u64)>,
    numbers: FxHashMap<Position, u32>,
}

impl Numbering {
    fn profile(mut self, profile: &Contents<Tally>) -> StoredProfile {
        let groups = self.groups(&profile.groups);
        let shard = profile.shard.as_ref().map(|record| StoredShard {
            job: record.job,
            part: record.shard.part,
            parts: record.shard.parts,
            left_out: record.left_out.iter().copied().collect(),
            overlaps: record.overlaps.iter().map(|(&number, groups)| (number, self.groups(groups))).collect(),
        });
        StoredProfile { view: profile.view.clone(), positions: self.positions, groups, shard }
    }

    fn groups(&mut self, groups: &Groups<Tally>) -> StoredGroups {
        let mut shares = |group: &ByRoot<Tally>| {
            group.0.iter().map(|(root, share)| (root.clone(), self.share(share))).collect()
        };
        groups.iter().map(|(name, group)| (name.clone(), shares(group))).collect()
    }

    fn share(&mut self, share: &Share<Tally>) -> StoredShare {
        let Counts { roots, transitions } = &share.total.counts;
        let roots = sorted(roots).map(|(root, count)| (self.state(root), count)).collect();
        let mut transition = |Transition { parent, from, to }: &Transition| {
            [self.state(parent), self.position(from.as_ref()), self.position(to.as_ref())]
        };
        let transitions = sorted(transitions).map(|(taken, count)| (transition(taken), count)).collect();
        StoredShare {
            documents: share.documents,
            files: share.files.iter().cloned().collect(),
            roots,
            transitions,
            sections: sections_of(&share.total),
        }
    }

    fn state(&mut self, state: &State) -> u32 {
        self.position(Some(&Position { child: state.clone(), occurrence: 0 }))
    }

    fn position(&mut self, position: Option<&Position>) -> u32 {
        position.map_or(0, |position @ Position { child, occurrence }| {
            *self.numbers.entry(position.clone()).or_insert_with(|| {
                self.positions.push((child.label.clone(), child.declaration.0, *occurrence));
                self.positions.len() as u32
            })
        })
    }
}

fn sorted<K: Ord>(counts: &FxHashMap<K, u64>) -> impl Iterator<Item = (&K, u64)> {
    let mut entries = Vec::from_iter(counts);
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.into_iter().map(|(key, &count)| (key, count))
}

/// `None` if the record contradicts itself.
fn restore<S: Sections, T: From<Tally> + Send>(
    record: Vec<u8>,
    wants: Wants,
    adjust: Adjust,
) -> Option<Contents<T>> {
    let stored: StoredProfile<S> = postcard::from_bytes(&record).ok()?;
    drop(record);
    let position = |(label, declaration, occurrence)| {
        Some(Position { child: State { label, declaration: Declaration(declaration) }, occurrence })
    };
    let positions = std::iter::once(None).chain(stored.positions.into_iter().map(position)).collect();
    let restoring = Restoring { positions, wants, adjust };
    let shard = match stored.shard {
        Some(StoredShard { job, part, parts, left_out, overlaps }) => Some(ShardRecord {
            job,
            shard: Shard { part, parts },
            left_out: left_out.into_iter().collect(),
            overlaps: overlaps
                .into_iter()
                .map(|(number, own)| Some((number, restoring.groups(own)?)))
                .collect::<Option<_>>()?,
        }),
        None => None,
    };
    Some(Contents { view: stored.view, groups: restoring.groups(stored.groups)?, shard })
}

struct Restoring<'a> {
    positions: Vec<Option<Position>>,
    wants: Wants,
    adjust: Adjust<'a>,
}

impl Restoring<'_> {
    fn groups<S: Sections, T: From<Tally> + Send>(&self, stored: StoredGroups<S>) -> Option<Groups<T>> {
        let group = |(name, shares): (String, BTreeMap<_, _>)| {
            let shares = shares.into_iter().map(|(root, share)| Some((root, self.share(share)?)));
            Some((name, ByRoot(shares.collect::<Option<_>>()?)))
        };
        stored.into_par_iter().map(group).collect()
    }

    fn share<S: Sections, T: From<Tally>>(&self, stored: StoredShare<S>) -> Option<Share<T>> {
        let position = |number: u32| self.positions.get(number as usize).cloned();
        let state = |number| Some(position(number)??.child);
        let mut counts = Counts::default();
        for (root, count) in stored.roots {
            counts.roots.insert(state(root)?, count);
        }
        counts.transitions.reserve(stored.transitions.len());
        for ([parent, from, to], count) in stored.transitions {
            let transition = Transition { parent: state(parent)?, from: position(from)?, to: position(to)? };
            counts.transitions.insert(transition, count);
        }
        let (documents, nodes, files) =
            (stored.documents, counts.nodes(), stored.files.into_iter().collect());
        let total = (self.adjust)(stored.sections.restore(counts, self.wants)?).into();
        Some(Share { total, documents, nodes, files })
    }
}
