//! Which files of a folder or archive are its documents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use dtdsim_core::prose::counted;
use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Result};
use dtdsim_files::{Resource, Scope, has_extension, is_hidden};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use walkdir::{DirEntry, WalkDir};

use super::Source;

pub(super) const DOCUMENT_EXTENSIONS: &[&str] = &[
    "xml", "tei", "nxml", "jats", "dita", "ditamap", "bookmap", "xhtml", "xht", "html", "htm", "svg",
    "musicxml", "mei", "dbk", "docbook", "mml", "rdf", "atom", "rss", "kml", "gpx", "xlf", "xliff", "tmx",
    "fb2",
];

/// Files, one at a time, so that a million of them take no more memory than ten.
pub(super) type Files<'a> = Box<dyn Iterator<Item = Result<Resource>> + Send + 'a>;

#[derive(Debug, Default)]
pub(super) struct Lister {
    globs: Option<GlobSet>,
    /// For each folder: how many of its files are no documents, and the first of them.
    passed_over: Mutex<BTreeMap<PathBuf, (u64, PathBuf)>>,
}

pub(super) fn is_catalog(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("catalog.xml"))
}

impl Lister {
    pub fn new(globs: &[String]) -> Result<Self> {
        let bad_glob = |error: globset::Error| Error::usage(format!("--glob: {error}"));
        let mut set = GlobSetBuilder::new();
        for glob in globs {
            set.add(GlobBuilder::new(glob).case_insensitive(true).build().map_err(bad_glob)?);
        }
        let globs = (!globs.is_empty()).then(|| set.build()).transpose().map_err(bad_glob)?;
        Ok(Self { globs, ..Self::default() })
    }

    /// Whether a glob matches `path`, or just its file name.
    pub fn is_chosen(&self, path: &Path) -> bool {
        let matches = |globs: &GlobSet| {
            globs.is_match(path) || path.file_name().is_some_and(|name| globs.is_match(name))
        };
        self.globs.as_ref().is_some_and(matches)
    }

    /// The documents of `source`, in no particular order.
    pub fn documents<'a>(&'a self, source: &'a Source) -> Files<'a> {
        match source {
            Source::Folder(scope) => self.files(scope, DOCUMENT_EXTENSIONS),
            Source::Document(file) => Box::new(std::iter::once(Ok(file.clone()))),
            Source::Profile(file) => {
                let cause = "this is a profile, which holds only counts; this command needs the documents";
                Box::new(std::iter::once(Err(Error::usage(cause).in_file(file.path()))))
            }
        }
    }

    /// The files in `scope` that the globs choose or, without globs, that have one of `extensions`.
    pub fn files<'a>(&'a self, scope: &'a Scope, extensions: &'a [&str]) -> Files<'a> {
        lock(&self.passed_over).remove(scope.root());
        let is_wanted = move |relative: &Path| {
            let is_chosen = if self.globs.is_some() {
                self.is_chosen(relative)
            } else {
                has_extension(relative, extensions)
            };
            is_chosen && !is_hidden(relative) && !is_catalog(relative)
        };
        let files: Box<dyn Iterator<Item = (Resource, Result<()>)> + Send> = match scope.members() {
            Some(members) => Box::new(members.map(|member| (member, Ok(())))),
            None => Box::new(walk(scope, is_wanted)),
        };
        Box::new(files.filter_map(move |(file, readable)| {
            if is_wanted(file.relative_path()) || (readable.is_err() && file.path().is_dir()) {
                return Some(readable.map(|()| file));
            }
            let mut passed_over = lock(&self.passed_over);
            let (count, first) =
                passed_over.entry(scope.root().into()).or_insert_with(|| (0, file.path().into()));
            *count += 1;
            if file.path() < *first {
                *first = file.path().into();
            }
            None
        }))
    }

    pub fn passed_over_note(&self) -> Option<String> {
        let passed_over = lock(&self.passed_over);
        let (_, example) = passed_over.values().next()?;
        let files = counted(passed_over.values().map(|(count, _)| count).sum::<u64>(), "file");
        Some(format!(
            "passed over {files}, such as {}; --glob chooses which files are documents",
            example.display()
        ))
    }
}

/// Every file beneath a folder, with the error if it cannot be read. Links are followed unless they
/// lead round in a circle or to something that the walk meets anyway.
fn walk(
    scope: &Scope,
    is_wanted: impl Fn(&Path) -> bool + Send,
) -> impl Iterator<Item = (Resource, Result<()>)> + Send {
    let root = scope.root().canonicalize().unwrap_or_default();
    let is_repeat = move |link: &DirEntry| {
        link.path().canonicalize().is_ok_and(|target| match target.strip_prefix(&root) {
            Ok(relative) if link.file_type().is_dir() => !is_hidden(relative),
            Ok(relative) => is_wanted(relative),
            Err(_) => root.starts_with(&target),
        })
    };
    let is_entered = move |entry: &DirEntry| {
        let is_hidden_folder = entry.file_type().is_dir() && is_hidden(Path::new(entry.file_name()));
        entry.depth() == 0 || !(is_hidden_folder || (entry.path_is_symlink() && is_repeat(entry)))
    };
    WalkDir::new(scope.root()).follow_links(true).into_iter().filter_entry(is_entered).filter_map(|entry| {
        match entry {
            Ok(entry) if entry.file_type().is_file() => Some((scope.file(entry.into_path()), Ok(()))),
            Ok(_) => None,
            Err(error) => {
                let path = error.path().unwrap_or(scope.root()).to_owned();
                let error = Error::from(error.into_io_error()?).in_file(&path);
                Some((scope.file(path), Err(error)))
            }
        }
    })
}
