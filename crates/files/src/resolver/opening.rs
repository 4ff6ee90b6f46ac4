//! Opening files, pipes and archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Location, Reason, Result};

use super::Resolver;
use crate::archive::{self, Archive, Store};
use crate::slice::Slice;
use crate::{Decoded, Resource, Scope, Stream};

impl Resolver {
    /// Makes `bytes` the content of the file `name`, for as long as this resolver lives, and gives that path.
    ///
    /// It can be a document, an archive, a schema or any other input. Files held in memory may name one
    /// another; of the files on disk, they reach only schemas and what [`Resolver::allow`] admits.
    pub fn hold(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> PathBuf {
        self.hold_slice(name.as_ref(), Slice::in_memory(bytes))
    }

    /// The same for all that `source` gives, which waits in a temporary file and so may exceed memory.
    pub fn hold_from(&self, name: impl AsRef<Path>, source: impl Read) -> Result<PathBuf> {
        let slice = self.spool.keep(source).map_err(|error| Error::from(error).in_file(&name))?;
        Ok(self.hold_slice(name.as_ref(), slice))
    }

    fn hold_slice(&self, name: &Path, slice: Slice) -> PathBuf {
        lock(&self.held).insert(name.into(), slice);
        name.into()
    }

    /// Whether `path` is held here, and so is not to be looked for on disk.
    pub fn holds(&self, path: &Path) -> bool {
        lock(&self.held).contains_key(path)
    }

    /// The file that the user names by `path`.
    pub fn named(&self, path: &Path) -> Resource {
        if self.holds(path) { Resource { path: path.into(), scope: None } } else { Resource::named(path) }
    }

    /// The bytes of `resource`, gunzipped if need be. The path `-` is standard input.
    pub fn open(&self, resource: &Resource) -> Result<Stream> {
        let stream = match resource.archive() {
            Some(archive) => archive.open(resource.relative_path()).map_err(Error::from),
            None => self.open_path(&resource.path),
        };
        stream.map_err(|error| error.in_file(&resource.path))
    }

    fn open_path(&self, path: &Path) -> Result<Stream> {
        let spooled = |slice: Slice| Ok(Stream::unpacked(slice.clone(), slice.size())?);
        if let Some(slice) = lock(&self.held).get(path).cloned() {
            return spooled(slice);
        }
        let pipe: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            let found = file.metadata()?;
            if self.output.as_ref().is_some_and(|&(_, size)| size == found.len()) {
                self.check_not_output(path)?;
            }
            if found.is_file() || found.is_dir() {
                return Ok(Stream::unpacked(file, found.len())?);
            }
            Box::new(file)
        };
        let slice = self.spool.keep(pipe)?;
        lock(&self.held).insert(path.into(), slice.clone());
        spooled(slice)
    }

    /// The archive at `path`, if `stream`, which was opened from there, is a zip or tar archive.
    pub fn archive(&self, path: &Path, stream: Stream) -> Result<Option<Scope>> {
        let is_zip = archive::is_zip(stream.head());
        if !is_zip && !archive::is_tar(stream.head()) {
            return Ok(None);
        }
        let is_in_place = stream.is_as_stored() && !self.holds(path);
        let store =
            if is_in_place { Store::File(path.into()) } else { Store::Spooled(self.spool.keep(stream)?) };
        Ok(Some(Scope { root: path.into(), archive: Some(Arc::new(Archive::index(store, is_zip)?)) }))
    }

    /// The whole of a text or XML file, decoded by its byte order mark or XML declaration.
    pub fn read_text(&self, resource: &Resource) -> Result<String> {
        let path = &resource.path;
        let mut decoded =
            Decoded::new(self.open(resource)?).map_err(|error| error.at(Location::new(path, 1, 1)))?;
        let mut bytes = Vec::with_capacity(resource.size() as usize + 1);
        decoded.read_to_end(&mut bytes).map_err(|error| Error::from(error).in_file(path))?;
        String::from_utf8(bytes).map_err(|error| {
            let mut location = Location::new(path, 1, 1);
            location.advance(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            decoded.invalid_bytes().at(location)
        })
    }

    /// Makes it an error of kind [`Usage`](dtdsim_core::ErrorKind::Usage) to open `output`, so that no input is written over.
    pub fn protect(&mut self, output: &Path) {
        let existing = output.metadata().ok().filter(|found| found.is_file());
        self.output = output.canonicalize().ok().zip(existing.map(|found| found.len()));
    }

    /// Fails if `path` is the protected output.
    pub fn check_not_output(&self, path: &Path) -> Result<()> {
        match &self.output {
            Some((output, _)) if path.canonicalize().is_ok_and(|path| path == *output) => {
                Err(Error::from(Reason::OverwritesInput).in_file(path))
            }
            _ => Ok(()),
        }
    }
}
