//! What each of the two arguments is.

use std::path::Path;

use dtdsim_files::{Resource, Scope, has_extension, starts_like_xml};
use dtdsim_read::Source;

use crate::{Error, Reader, Result};

pub enum Input {
    Document(Resource),
    /// A folder, an archive or an office file.
    Members(Scope),
    /// A file that is not XML.
    Other(Resource),
    /// What git passes for a file that is new or gone.
    Nothing,
}

impl Input {
    pub fn new(reader: &Reader, path: &Path) -> Result<Self> {
        let is_file =
            path == Path::new("-") || reader.resolver.holds(path) || reader.resolver.member(path)?.is_some();
        if path == Path::new("/dev/null") {
            Ok(Self::Nothing)
        } else if !is_file && path.is_dir() {
            Ok(Self::Members(Scope::folder(path)))
        } else if is_file || path.exists() {
            Self::of_file(reader, reader.resolver.named(path))
        } else {
            // The reader knows the other ways to name an input.
            match reader.collections(&[path.into()])?.pop().and_then(|mut found| found.sources.pop()) {
                Some(Source::Document(file)) => Ok(Self::Document(file)),
                Some(Source::Folder(scope)) => Ok(Self::Members(scope)),
                _ => Err(Error::usage("this is no document, folder or archive").in_file(path)),
            }
        }
    }

    /// The file at `path`, read as though it lay beside `home`.
    pub fn at_home(reader: &Reader, path: &Path, home: &Path, side: &str) -> Result<Self> {
        match (Self::new(reader, path)?, home.file_name()) {
            (Self::Document(file), Some(name)) => {
                let beside = home.with_file_name(format!("({side}) {}", name.display()));
                let held = reader.resolver.hold_from(beside, reader.resolver.open(&file)?)?;
                Ok(Self::Document(Resource::named(&held)))
            }
            (other, _) => Ok(other),
        }
    }

    pub fn of_file(reader: &Reader, file: Resource) -> Result<Self> {
        let stream = reader.resolver.open(&file)?;
        if starts_like_xml(stream.head()) || has_extension(file.path(), &["xml", "html", "htm"]) {
            return Ok(Self::Document(file));
        }
        let archive = reader.resolver.archive(&file, stream).map_err(|error| error.in_file(file.path()))?;
        Ok(archive.map_or(Self::Other(file), Self::Members))
    }

    /// The document at `path`, for a job that takes nothing else.
    pub fn document(reader: &Reader, path: &Path) -> Result<Resource> {
        match Self::new(reader, path)? {
            Self::Document(file) => Ok(file),
            _ => Err(Error::usage("a patch is for one XML document, which this is not").in_file(path)),
        }
    }
}
