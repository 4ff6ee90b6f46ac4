//! Opening files, pipes and archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Location, Result};

use super::Resolver;
use crate::archive::{self, Archive, Store};
use crate::slice::Slice;
use crate::{Decoded, Package, Resource, Scope, Stream};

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
        if self.holds(path) {
            return Resource::alone(path.into());
        }
        // Opening it will report whatever is wrong.
        self.member(path).ok().flatten().unwrap_or_else(|| Resource::named(path))
    }

    /// The bytes of `resource`, unpacked if need be. The path `-` is standard input.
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
            self.check_not_output(path)?;
            Box::new(io::stdin())
        } else {
            let file = match File::open(path) {
                Ok(file) => file,
                Err(error) => return self.open(&self.member(path)?.ok_or(error)?),
            };
            let found = file.metadata()?;
            self.check_not_output(path)?;
            if found.is_file() || found.is_dir() {
                return Ok(Stream::unpacked(file, found.len())?);
            }
            Box::new(file)
        };
        let slice = self.spool.keep(pipe)?;
        lock(&self.held).insert(path.into(), slice.clone());
        spooled(slice)
    }

    /// The bytes of the document `resource`, which for a package such as a .docx are those of its main part.
    pub fn open_document(&self, resource: &Resource) -> Result<Stream> {
        let stream = self.open(resource)?;
        let Some(package) = Package::of(&resource.path).filter(|_| archive::is_zip(stream.head())) else {
            return Ok(stream);
        };
        let in_file = |error: Error| error.in_file(&resource.path);
        // Packages come by the thousand, so one that cannot be read in place waits in memory, not in the spool.
        let store = match self.in_place(resource, &stream) {
            Some(store) => store,
            None => Store::Spooled(Slice::in_memory(stream.into_bytes().map_err(in_file)?)),
        };
        let scope = Scope::of_archive(&resource.path, Archive::index(store, true).map_err(in_file)?);
        self.open(&package.documents(self, &scope).map_err(in_file)?[0])
    }

    /// The archive `file`, if `stream`, which was opened from there, is a zip or tar archive.
    pub fn archive(&self, file: &Resource, stream: Stream) -> Result<Option<Scope>> {
        let is_zip = archive::is_zip(stream.head());
        if !is_zip && !archive::is_tar(stream.head()) {
            return Ok(None);
        }
        let store = match self.in_place(file, &stream) {
            Some(store) => store,
            None => Store::Spooled(self.spool.keep(stream)?),
        };
        Ok(Some(Scope::of_archive(&file.path, Archive::index(store, is_zip)?)))
    }

    fn in_place(&self, file: &Resource, stream: &Stream) -> Option<Store> {
        let is_on_disk = file.archive().is_none() && !self.holds(&file.path) && file.path.is_file();
        (is_on_disk && stream.is_as_stored()).then(|| Store::File(file.path.clone()))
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
}
