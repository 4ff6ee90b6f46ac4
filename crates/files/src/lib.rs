//! The one door to the file system: every input and every file that a document names opens here.

mod archive;
mod catalog;
mod compression;
mod decode;
mod encoding;
mod package;
mod resolver;
mod slice;
mod small_xml;
mod stream;
pub mod uri;

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use archive::Archive;
use small_xml::parse_small_xml;

pub use decode::{Decoded, decode_text, starts_like_xml};
pub use package::Package;
pub use resolver::Resolver;
pub use stream::Stream;

/// As in Linux, a path that passes through more links than this leads nowhere.
pub const MOST_LINKS: usize = 40;

/// How a document or schema names another file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExternalId {
    /// The public identifier, if there is one.
    pub public: Option<String>,
    /// The system identifier or URI reference.
    pub system: String,
}

/// A file that may be read, on disk or in an archive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    path: PathBuf,
    /// The input that it belongs to, whose other files it may pull in.
    scope: Option<Scope>,
    record: Option<NonZeroU32>,
}

impl Resource {
    /// A file that the user named, which may pull in the files beneath its folder.
    pub fn named(path: &Path) -> Self {
        let scope = (path != Path::new("-")).then(|| Scope::folder(path.parent().unwrap_or(path)));
        Self { scope, ..Self::alone(path.into()) }
    }

    /// A file that belongs to no input, and so may pull in no neighbours.
    fn alone(path: PathBuf) -> Self {
        Self { path, scope: None, record: None }
    }

    /// Just one of the trees that a view makes of it, counted from 1.
    #[must_use]
    pub fn with_record(self, record: NonZeroU32) -> Self {
        Self { record: Some(record), ..self }
    }

    /// The one tree that is meant, if not all.
    pub fn record(&self) -> Option<NonZeroU32> {
        self.record
    }

    /// Its path, for messages. A member of an archive lies beneath the archive's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path within its input folder or archive.
    pub fn relative_path(&self) -> &Path {
        self.scope.as_ref().and_then(|scope| self.path.strip_prefix(&scope.root).ok()).unwrap_or(&self.path)
    }

    /// Its path from the last component of its input on, which is the same wherever that is mounted.
    pub fn portable_name(&self) -> PathBuf {
        let input = self.scope.as_ref().and_then(|scope| scope.root.file_name());
        Path::new(input.unwrap_or_default()).join(self.relative_path())
    }

    /// The same path for every route to one file.
    pub fn identity(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    /// Its size as stored, or 0 if that cannot be told.
    pub fn size(&self) -> u64 {
        match self.archive() {
            Some(archive) => archive.packed_size(self.relative_path()),
            None => self.path.metadata().ok().map(|found| found.len()),
        }
        .unwrap_or(0)
    }

    /// Stands for every file beside it: they all resolve references alike.
    pub fn folder(&self) -> Self {
        Self { path: self.path.with_file_name("_"), scope: self.scope.clone(), record: None }
    }

    fn archive(&self) -> Option<&Archive> {
        self.scope.as_ref()?.archive.as_deref()
    }
}

/// An input folder or archive.
#[derive(Clone, Debug)]
pub struct Scope {
    root: Arc<Path>,
    archive: Option<Arc<Archive>>,
    /// The folder within the archive that the user named, if not its top.
    folder: Option<Arc<Path>>,
}

impl Scope {
    /// The folder at `path`.
    pub fn folder(path: &Path) -> Self {
        Self { root: path.into(), archive: None, folder: None }
    }

    fn of_archive(path: &Path, archive: Archive) -> Self {
        Self { archive: Some(archive.into()), ..Self::folder(path) }
    }

    /// The path of the folder or archive.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path by which the user named it, which may be a folder within the archive.
    pub fn path(&self) -> &Path {
        self.folder.as_ref().unwrap_or(&self.root)
    }

    /// The file at `path`, which lies beneath the root.
    pub fn file(&self, path: PathBuf) -> Resource {
        Resource { path, scope: Some(self.clone()), record: None }
    }

    /// The members, if this is an archive, with the links that a walk of its unpacked folder would follow.
    ///
    /// `is_met` says whether that walk takes a file under its own name, so that a link to it is a repeat.
    pub fn members(&self, is_met: impl Fn(&Path) -> bool) -> Option<Vec<Resource>> {
        let archive = self.archive.as_ref()?;
        let mut names = Vec::from_iter(archive.names().map(PathBuf::from));
        for (link, target) in archive.links() {
            let Some(target) = target else {
                names.push(link.into());
                continue;
            };
            let beneath = archive.names_beneath(&target);
            match beneath[..] {
                [_, ..] if is_hidden(&target) => names.extend(beneath.iter().map(|name| link.join(name))),
                [] if archive.packed_size(&target).is_none() || !is_met(&target) => names.push(link.into()),
                _ => {}
            }
        }
        let paths = names.into_iter().map(|name| self.root.join(name));
        Some(paths.filter(|path| path.starts_with(self.path())).map(|path| self.file(path)).collect())
    }
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Eq for Scope {}

impl Hash for Scope {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.root.hash(state);
    }
}

/// Whether any part of a relative path starts with a dot.
pub fn is_hidden(relative: &Path) -> bool {
    relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Whether `path` ends in one of `extensions`, in any letter case, or in that and a compressor's.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let is =
        |path: &Path, wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    let plain = path
        .file_stem()
        .filter(|_| compression::EXTENSIONS.iter().any(|packed| is(path, packed)))
        .map_or(path, Path::new);
    extensions.iter().any(|extension| is(plain, extension))
}
