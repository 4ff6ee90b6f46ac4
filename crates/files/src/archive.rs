//! Zip and tar archives, read in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result, limits};
use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::slice::Slice;
use super::stream::{Stream, Unpacking, bomb};
use super::uri::tidy;

/// The regular files of an archive, by their paths within it.
#[derive(Debug)]
pub struct Archive {
    store: Store,
    members: BTreeMap<PathBuf, Member>,
}

/// Where an archive's bytes are.
#[derive(Debug)]
pub(super) enum Store {
    /// Opened for each member, since a run may have more archives than file descriptors.
    File(PathBuf),
    Spooled(Slice),
}

#[derive(Debug)]
struct Member {
    offset: u64,
    packed_size: u64,
    packing: Packing,
}

#[derive(Debug)]
enum Packing {
    Plain,
    Zip { is_deflated: bool, checksum: u32 },
    Unsupported,
}

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub(super) fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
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
        let members = if is_zip { zip_members(bytes) } else { tar_members(bytes) };
        let members = members.map_err(|error| {
            error
                .downcast()
                .unwrap_or_else(|error| Error::malformed(format!("the archive is damaged: {error}")))
        })?;
        Ok(Self { store, members })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.members.keys().map(PathBuf::as_path)
    }

    pub(super) fn packed_size(&self, name: &Path) -> Option<u64> {
        Some(self.members.get(name)?.packed_size)
    }

    pub(super) fn open(&self, name: &Path) -> io::Result<Stream> {
        let member = self.members.get(name).ok_or(io::ErrorKind::NotFound)?;
        let size = member.packed_size;
        let bytes = self.store.open()?.part(member.offset, size);
        match member.packing {
            Packing::Plain => Stream::unpacked(bytes, size),
            Packing::Zip { is_deflated, checksum } => {
                let bytes: Box<dyn Read + Send> =
                    if is_deflated { Box::new(DeflateDecoder::new(bytes)) } else { Box::new(bytes) };
                Stream::unpacked(
                    Unpacking::new(Checked { bytes: CrcReader::new(bytes), checksum }, size),
                    size,
                )
            }
            Packing::Unsupported => Err(io::Error::other(
                "this member is encrypted, sparse or packed by a method other than deflate; unpack the archive",
            )),
        }
    }
}

fn zip_members(bytes: Slice) -> io::Result<BTreeMap<PathBuf, Member>> {
    let mut allowance = limits::unpacked_bytes(bytes.size());
    let mut zip = zip::ZipArchive::new(BufReader::with_capacity(1024, bytes))?;
    let mut members = BTreeMap::new();
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        if !file.is_file() {
            continue;
        }
        allowance = allowance.checked_sub(file.size()).ok_or_else(|| io::Error::other(bomb()))?;
        let is_deflated = file.compression() == zip::CompressionMethod::Deflated;
        let is_readable =
            !file.encrypted() && (is_deflated || file.compression() == zip::CompressionMethod::Stored);
        let packing = if is_readable {
            Packing::Zip { is_deflated, checksum: file.crc32() }
        } else {
            Packing::Unsupported
        };
        let offset = file.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let name = member_name(Path::new(&file.name()?.replace('\\', "/")));
        members.insert(name, Member { offset, packed_size: file.compressed_size(), packing });
    }
    Ok(members)
}

fn tar_members(bytes: Slice) -> io::Result<BTreeMap<PathBuf, Member>> {
    let size = bytes.size();
    let mut tar = tar::Archive::new(bytes);
    let mut members = BTreeMap::new();
    let mut end = 0;
    for entry in tar.entries_with_seek()? {
        let entry = entry?;
        let (offset, kind) = (entry.raw_file_position(), entry.header().entry_type());
        end = offset.saturating_add(entry.header().entry_size()?);
        let member = if kind.is_file() || kind.is_contiguous() {
            Member { offset, packed_size: entry.size(), packing: Packing::Plain }
        } else if kind.is_gnu_sparse() {
            Member { offset, packed_size: 0, packing: Packing::Unsupported }
        } else if let Some(target) = entry.link_name()?.filter(|_| kind.is_hard_link()) {
            let Some(&Member { offset, packed_size, .. }) = members.get(&member_name(&target)) else {
                continue;
            };
            Member { offset, packed_size, packing: Packing::Plain }
        } else {
            continue;
        };
        members.insert(member_name(&entry.path()?), member);
    }
    // A whole archive has a block of zeros after its last member.
    if end.saturating_add(512) > size {
        return Err(io::Error::other("it is cut short"));
    }
    Ok(members)
}

/// A name that stays inside the archive, whatever root or `..` it was stored with.
fn member_name(stored: &Path) -> PathBuf {
    tidy(stored).components().filter(|part| matches!(part, std::path::Component::Normal(_))).collect()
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
