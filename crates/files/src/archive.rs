//! Zip and tar archives, read in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use dtdsim_core::{Error, Result, limits};
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::CompressionMethod;

use super::compression::{Bytes, Compression, Unpacking, bomb};
use super::slice::Slice;
use super::stream::Stream;
use super::uri::tidy;

/// No path that a link holds is longer.
const LONGEST_LINK: u64 = 4096;

/// The files and symbolic links of an archive, by their paths within it.
#[derive(Debug)]
pub struct Archive {
    store: Store,
    members: BTreeMap<PathBuf, Member>,
    links: BTreeMap<PathBuf, PathBuf>,
}

/// Where an archive's bytes are.
#[derive(Debug)]
pub(super) enum Store {
    /// Opened for each member, since a run may have more archives than file descriptors.
    File(PathBuf),
    Spooled(Slice),
}

#[derive(Clone, Debug)]
struct Member {
    offset: u64,
    packed_size: u64,
    packing: Packing,
}

#[derive(Clone, Debug)]
enum Packing {
    Plain,
    Zip { method: CompressionMethod, checksum: u32 },
    Unsupported,
}

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// The oldest format has no magic number, so the header is known by its checksum.
pub(super) fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..512) else { return false };
    let stored = tar::Header::from_byte_slice(block);
    let mut summed = stored.clone();
    summed.set_cksum();
    block[257..].starts_with(b"ustar") || stored.cksum().is_ok_and(|sum| summed.cksum().ok() == Some(sum))
}

impl Store {
    fn open(&self) -> io::Result<Slice> {
        match self {
            Store::File(path) => Slice::of_file(File::open(path)?),
            Store::Spooled(slice) => Ok(slice.clone()),
        }
    }
}

impl Archive {
    pub(super) fn index(store: Store, is_zip: bool) -> Result<Self> {
        let bytes = store.open()?;
        let mut archive = Self { store, members: BTreeMap::new(), links: BTreeMap::new() };
        let indexed = if is_zip { archive.index_zip(bytes) } else { archive.index_tar(bytes) };
        indexed.map_err(|error| {
            error
                .downcast()
                .unwrap_or_else(|error| Error::malformed(format!("the archive is damaged: {error}")))
        })?;
        Ok(archive)
    }

    /// The names of its regular files.
    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.members.keys().map(PathBuf::as_path)
    }

    /// Those of the files beneath `folder`, from there on.
    pub(super) fn names_beneath(&self, folder: &Path) -> Vec<&Path> {
        let later = self.members.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        later.map_while(|(name, _)| name.strip_prefix(folder).ok()).collect()
    }

    /// The names of its links, each with where it ends up, unless that is outside or in a circle.
    pub(super) fn links(&self) -> impl Iterator<Item = (&Path, Option<PathBuf>)> {
        self.links.keys().map(|name| (name.as_path(), self.follow_links(name)))
    }

    fn follow_links(&self, name: &Path) -> Option<PathBuf> {
        let (mut reached, mut followed) = (PathBuf::new(), 0);
        let mut ahead = Vec::from_iter(name.components().rev());
        while let Some(part) = ahead.pop() {
            match part {
                Component::Normal(part) => reached.push(part),
                Component::CurDir => {}
                Component::ParentDir if reached.pop() => {}
                _ => return None,
            }
            if let Some(target) = self.links.get(&reached) {
                followed += 1;
                if followed > crate::MOST_LINKS {
                    return None;
                }
                reached.pop();
                ahead.extend(target.components().rev());
            }
        }
        Some(reached)
    }

    fn member(&self, name: &Path) -> Option<&Member> {
        self.members.get(name).or_else(|| self.members.get(&self.follow_links(name)?))
    }

    pub(super) fn packed_size(&self, name: &Path) -> Option<u64> {
        Some(self.member(name)?.packed_size)
    }

    pub(super) fn open(&self, name: &Path) -> io::Result<Stream> {
        let absent = || io::Error::new(io::ErrorKind::NotFound, "the archive has no such file");
        let member = self.member(name).ok_or_else(absent)?;
        Stream::unpacked(member.content(self.store.open()?)?, member.packed_size)
    }

    fn index_zip(&mut self, bytes: Slice) -> io::Result<()> {
        let mut allowance = limits::unpacked_bytes(bytes.size());
        let mut zip = zip::ZipArchive::new(BufReader::with_capacity(1024, bytes.clone()))?;
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            if file.is_dir() {
                continue;
            }
            allowance = allowance.checked_sub(file.size()).ok_or_else(|| io::Error::other(bomb()))?;
            let packing = match file.encrypted() {
                true => Packing::Unsupported,
                false => Packing::Zip { method: file.compression(), checksum: file.crc32() },
            };
            let offset = file.data_start().ok_or(io::ErrorKind::InvalidData)?;
            let member = Member { offset, packed_size: file.compressed_size(), packing };
            let name = member_name(Path::new(&file.name()?.replace('\\', "/")));
            if file.is_symlink() {
                let target = io::read_to_string(member.content(bytes.clone())?.take(LONGEST_LINK))?;
                self.links.insert(name, target.into());
            } else {
                self.members.insert(name, member);
            }
        }
        Ok(())
    }

    fn index_tar(&mut self, bytes: Slice) -> io::Result<()> {
        let size = bytes.size();
        let mut tar = tar::Archive::new(bytes);
        let mut end = 0;
        for entry in tar.entries_with_seek()? {
            let entry = entry?;
            let (offset, kind) = (entry.raw_file_position(), entry.header().entry_type());
            end = offset.saturating_add(entry.header().entry_size()?);
            let name = member_name(&entry.path()?);
            // The oldest format marks a folder by nothing but the slash.
            let is_file = (kind.is_file() || kind.is_contiguous()) && !entry.path_bytes().ends_with(b"/");
            let member = match entry.link_name()? {
                _ if is_file => Some(Member { offset, packed_size: entry.size(), packing: Packing::Plain }),
                Some(target) if kind.is_hard_link() => self.members.get(&member_name(&target)).cloned(),
                Some(target) if kind.is_symlink() => {
                    self.links.insert(name, target.into());
                    continue;
                }
                _ => kind.is_gnu_sparse().then_some(Member {
                    offset,
                    packed_size: 0,
                    packing: Packing::Unsupported,
                }),
            };
            self.members.extend(member.map(|member| (name, member)));
        }
        // A whole archive has a block of zeros after its last member.
        if end.saturating_add(512) > size {
            return Err(io::Error::other("it is cut short"));
        }
        Ok(())
    }
}

impl Member {
    /// What it unpacks to, from the bytes of its `archive`.
    fn content(&self, archive: Slice) -> io::Result<Bytes> {
        let unsupported = || {
            io::Error::other(
                "this member is encrypted, sparse or packed by a rare method; unpack the archive",
            )
        };
        let packed: Bytes = Box::new(archive.part(self.offset, self.packed_size));
        let (method, checksum) = match self.packing {
            Packing::Plain => return Ok(packed),
            Packing::Zip { method, checksum } => (method, checksum),
            Packing::Unsupported => return Err(unsupported()),
        };
        let unpacked: Bytes = match method {
            CompressionMethod::STORE => packed,
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            CompressionMethod::DEFLATE64 => Box::new(deflate64::Deflate64Decoder::new(packed)),
            CompressionMethod::BZIP2 => Compression::Bzip2.unpack(packed),
            CompressionMethod::XZ => Compression::Xz.unpack(packed),
            CompressionMethod::ZSTD => Compression::Zstd.unpack(packed),
            _ => return Err(unsupported()),
        };
        Ok(Box::new(Unpacking::new(Checked { bytes: CrcReader::new(unpacked), checksum }, self.packed_size)))
    }
}

/// A name that stays inside the archive, whatever root or `..` it was stored with.
fn member_name(stored: &Path) -> PathBuf {
    tidy(stored).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

/// Fails at the end of a member whose checksum is wrong.
struct Checked<R> {
    bytes: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer)? {
            0 if !buffer.is_empty() && self.bytes.crc().sum() != self.checksum => {
                Err(io::Error::other("wrong checksum"))
            }
            count => Ok(count),
        }
    }
}
