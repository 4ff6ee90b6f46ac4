//! Which files of a folder or archive are its documents.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use dtdsim_core::prose::counted;
use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Result};
use dtdsim_files::{Decoded, Package, Resolver, Resource, Scope, Stream, has_extension, is_hidden};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rayon::iter::Either;
use walkdir::{DirEntry, WalkDir};

use super::Source;

#[rustfmt::skip]
const DOCUMENT_EXTENSIONS: &[&str] = &[
    // Texts and their maps
    "xml", "tei", "odd", "nxml", "jats", "dita", "ditamap", "bookmap", "ditaval", "dbk", "docbook", "ptx",
    "cnxml", "fb2", "page", "akn", "mml", "xhtml", "xht", "html", "htm", "opf", "ncx", "fodt", "fods", "fo",
    // Music, pictures, maps and speech
    "musicxml", "mei", "mscx", "svg", "x3d", "dae", "kml", "gpx", "tcx", "gml", "osm", "smil", "ttml", "eaf",
    // Records and feeds
    "rdf", "owl", "atom", "rss", "opml", "mets", "mods", "ead", "alto", "marcxml", "xmp", "xbrl", "sbml",
    "cml", "graphml", "gexf", "xlf", "xliff", "tmx", "tbx",
    // Programs and their settings
    "xsl", "xslt", "xpl", "xspec", "wsdl", "bpmn", "dmn", "xmi", "pom", "csproj", "vbproj", "fsproj",
    "vcxproj", "nuspec", "resx", "xaml", "fxml", "xul", "glade", "plist", "wxs",
];

/// A catalog says what it is within so many bytes.
const CATALOG_HEAD: u64 = 1 << 16;

/// Files, one at a time, so that a million of them take no more memory than ten.
pub(super) type Files<'a> = Box<dyn Iterator<Item = Result<Resource>> + Send + 'a>;

#[derive(Debug, Default)]
pub(super) struct Lister {
    globs: Option<GlobSet>,
    /// For each folder: how many of its files are no documents, and the first of them.
    passed_over: Mutex<BTreeMap<PathBuf, (u64, PathBuf)>>,
}

pub(super) fn is_named_as_document(path: &Path) -> bool {
    has_extension(path, DOCUMENT_EXTENSIONS) || Package::of(path).is_some()
}

/// Whether `file` is an OASIS catalog under the usual name, which a shop's or a library's data may have too.
pub(super) fn is_catalog(resolver: &Resolver, file: &Resource) -> bool {
    let speaks_of_identifiers = |stream: Stream| {
        let mut head = Vec::new();
        Decoded::new(stream).ok()?.take(CATALOG_HEAD).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(&head);
        let signs = ["xmlns:xml:catalog", "-//OASIS//DTD", " publicId=", " systemId=", "<nextCatalog"];
        Some(
            head.contains("<catalog") && signs.iter().any(|sign| head.contains(sign))
                || head.contains(signs[0]),
        )
    };
    file.path().file_name().is_some_and(|name| name.eq_ignore_ascii_case("catalog.xml"))
        && resolver.open(file).ok().and_then(speaks_of_identifiers) == Some(true)
}

/// `file` itself, or the chapters if it is an e-book.
fn documents_in(resolver: &Resolver, file: Resource) -> Vec<Result<Resource>> {
    let chapters = |book: Package| match resolver.archive(&file, resolver.open(&file)?)? {
        Some(archive) => book.documents(resolver, &archive),
        None => Err(Error::malformed("this e-book is no zip archive")),
    };
    match Package::of(file.path()).filter(|&package| package == Package::Book).map(chapters) {
        Some(Ok(chapters)) => chapters.into_iter().map(Ok).collect(),
        Some(Err(error)) => vec![Err(error.in_file(file.path()))],
        None => vec![Ok(file)],
    }
}

impl Lister {
    pub fn new(globs: &[String]) -> Result<Self> {
        let bad_glob = |error: globset::Error| Error::usage(format!("--glob: {error}"));
        let mut set = GlobSetBuilder::new();
        for glob in globs {
            set.add(
                GlobBuilder::new(glob)
                    .case_insensitive(true)
                    .literal_separator(true)
                    .build()
                    .map_err(bad_glob)?,
            );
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

    pub fn globs_take(&self, relative: &Path) -> bool {
        self.globs.is_none() || self.is_chosen(relative)
    }

    /// The documents of `source`, in no particular order.
    pub fn documents<'a>(&'a self, resolver: &'a Resolver, source: &'a Source) -> Files<'a> {
        let opened = move |file: Result<Resource>| match file {
            Ok(file) if Package::of(file.path()).is_some() => {
                Either::Left(documents_in(resolver, file).into_iter())
            }
            other => Either::Right(std::iter::once(other)),
        };
        match source {
            Source::Folder(scope) => {
                Box::new(self.files(resolver, scope, is_named_as_document).flat_map(opened))
            }
            Source::Document(file) => Box::new(opened(Ok(file.clone()))),
            Source::Profile(file) => {
                let cause = "this is a profile, which holds only counts; this command needs the documents";
                Box::new(std::iter::once(Err(Error::usage(cause).in_file(file.path()))))
            }
        }
    }

    /// The files in `scope` that the globs choose or, without globs, whose names `is_usual` takes.
    pub fn files<'a>(
        &'a self,
        resolver: &'a Resolver,
        scope: &'a Scope,
        is_usual: fn(&Path) -> bool,
    ) -> Files<'a> {
        lock(&self.passed_over).remove(scope.root());
        let is_wanted = move |relative: &Path| {
            let is_chosen = if self.globs.is_some() { self.is_chosen(relative) } else { is_usual(relative) };
            is_chosen && !is_hidden(relative)
        };
        let files: Box<dyn Iterator<Item = (Resource, Result<()>)> + Send> = match scope.members(is_wanted) {
            Some(members) => Box::new(members.into_iter().map(|member| (member, Ok(())))),
            None => Box::new(walk(scope, is_wanted)),
        };
        Box::new(files.filter_map(move |(file, readable)| {
            let is_document = is_wanted(file.relative_path()) && !is_catalog(resolver, &file);
            if is_document || (readable.is_err() && file.path().is_dir()) {
                return Some(readable.and_then(|()| resolver.check_not_output(file.path())).map(|()| file));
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
