//! The bytes of a profile: a magic line, a version, and a postcard record under zlib.
//!
//! The `Stored` types and `Usage` are the format. A change to any of them needs a new version, with the old
//! types kept so that old profiles open.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use dtdsim_core::Shard;
use dtdsim_core::{Error, Label, Result, limits};
use dtdsim_files::{Resolver, Resource};
use dtdsim_read::PROFILE_MAGIC;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::shards::ShardRecord;
use super::{Profile, Tally};
use crate::counts::{Counts, Declaration, Position, State, Transition};
use crate::gathering::{ByRoot, Groups, Share};
use crate::usage::Usage;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredProfile {
    view: Vec<String>,
    /// Each position's label, declaration and occurrence. Elsewhere they go by number, from 1; 0 is none.
    positions: Vec<(Label, u64, u64)>,
    groups: StoredGroups,
    shard: Option<StoredShard>,
}

/// By group, and then by root element.
type StoredGroups = BTreeMap<String, BTreeMap<Label, StoredShare>>;

#[derive(Serialize, Deserialize)]
struct StoredShare {
    documents: u64,
    files: Vec<String>,
    roots: Vec<(u32, u64)>,
    /// The parent, the previous child and the next; and how often.
    transitions: Vec<([u32; 3], u64)>,
    /// A record of its own, so that a command with no need of it can pass over it.
    usage: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredShard {
    job: u64,
    part: u32,
    parts: u32,
    left_out: Vec<u64>,
    overlaps: BTreeMap<u64, StoredGroups>,
}

impl Profile {
    /// Writes the profile. Equal profiles give equal bytes.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        out.write_all(PROFILE_MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let record = postcard::to_stdvec(&Numbering::default().profile(self)).map_err(io::Error::other)?;
        let mut packer = ZlibEncoder::new(out, Compression::default());
        packer.write_all(&record)?;
        Ok(packer.try_finish()?)
    }

    /// Reads what [`Profile::write`] wrote.
    pub fn read(mut input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        parse(&bytes, true)
    }

    /// Reads the profile in `file`.
    pub(super) fn open(resolver: &Resolver, file: &Resource, needs_usage: bool) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = resolver.open(file)?.read_to_end(&mut bytes);
        read.map_err(Error::from)
            .and_then(|_| parse(&bytes, needs_usage))
            .map_err(|error| error.in_file(file.path()))
    }
}

fn parse(bytes: &[u8], needs_usage: bool) -> Result<Profile> {
    let damaged = || Error::malformed("this profile is cut short or damaged; fit it again");
    let rest = bytes.strip_prefix(PROFILE_MAGIC).ok_or_else(damaged)?;
    let (version, packed) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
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
    postcard::from_bytes(&record).ok().and_then(|stored| restore(stored, needs_usage)).ok_or_else(damaged)
}

/// Numbers positions in order of first use.
#[derive(Default)]
struct Numbering {
    positions: Vec<(Label, u64, u64)>,
    numbers: FxHashMap<Position, u32>,
}

impl Numbering {
    fn profile(mut self, profile: &Profile) -> StoredProfile {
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
            usage: postcard::to_stdvec(&share.total.usage)
                .expect("maps of numbers and labels always serialise"),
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
fn restore(stored: StoredProfile, needs_usage: bool) -> Option<Profile> {
    let position = |(label, declaration, occurrence)| {
        Some(Position { child: State { label, declaration: Declaration(declaration) }, occurrence })
    };
    let positions: Vec<_> = std::iter::once(None).chain(stored.positions.into_iter().map(position)).collect();
    let groups = |stored: StoredGroups| -> Option<Groups<Tally>> {
        let share = |(root, share)| Some((root, restore_share(share, &positions, needs_usage)?));
        let group = |(name, shares): (String, BTreeMap<_, _>)| {
            Some((name, ByRoot(shares.into_iter().map(share).collect::<Option<_>>()?)))
        };
        stored.into_iter().map(group).collect()
    };
    let shard = match stored.shard {
        Some(StoredShard { job, part, parts, left_out, overlaps }) => Some(ShardRecord {
            job,
            shard: Shard { part, parts },
            left_out: left_out.into_iter().collect(),
            overlaps: overlaps
                .into_iter()
                .map(|(number, own)| Some((number, groups(own)?)))
                .collect::<Option<_>>()?,
        }),
        None => None,
    };
    Some(Profile { view: stored.view, groups: groups(stored.groups)?, shard })
}

fn restore_share(
    stored: StoredShare,
    positions: &[Option<Position>],
    needs_usage: bool,
) -> Option<Share<Tally>> {
    let position = |number: u32| positions.get(number as usize).cloned();
    let state = |number| Some(position(number)??.child);
    let mut counts = Counts::default();
    for (root, count) in stored.roots {
        counts.roots.insert(state(root)?, count);
    }
    counts.transitions.reserve(stored.transitions.len());
    for ([parent, from, to], count) in stored.transitions {
        counts
            .transitions
            .insert(Transition { parent: state(parent)?, from: position(from)?, to: position(to)? }, count);
    }
    let (documents, nodes, files) = (stored.documents, counts.nodes(), stored.files.into_iter().collect());
    let usage = if needs_usage { postcard::from_bytes(&stored.usage).ok()? } else { Usage::default() };
    Some(Share { total: Tally { counts, usage }, documents, nodes, files })
}
