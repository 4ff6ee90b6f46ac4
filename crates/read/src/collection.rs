//! What each argument is, and what to call it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_files::{Package, Resource, Scope, has_extension, starts_like_xml};

use super::Reader;
use super::listing::{is_catalog, is_named_as_document};

/// What lies beside documents and is none, even where it starts with `<`.
const COMPANION_EXTENSIONS: &[&str] = &["md", "rst", "dtd", "ent", "mod", "rng", "rnc", "xsd", "sch"];

/// The first bytes of every profile.
pub const PROFILE_MAGIC: &[u8] = b"\x89dtdsim profile\n";

/// A named set of documents.
#[derive(Clone, Debug)]
pub struct Collection {
    /// Its name in results.
    pub name: String,
    /// Where its documents are.
    pub sources: Vec<Source>,
}

/// One part of a collection.
#[derive(Clone, Debug)]
pub enum Source {
    /// A folder or an archive.
    Folder(Scope),
    /// One document.
    Document(Resource),
    /// Saved counts, with no documents.
    Profile(Resource),
}

impl Source {
    /// Its path.
    pub fn path(&self) -> &Path {
        match self {
            Source::Folder(scope) => scope.path(),
            Source::Document(file) | Source::Profile(file) => file.path(),
        }
    }
}

impl Collection {
    /// Whether some of it is saved counts, with no documents.
    pub fn has_profile(&self) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Profile(_)))
    }

    /// Several collections as one.
    pub fn pooled(name: &str, parts: Vec<Collection>) -> Self {
        Self { name: name.into(), sources: parts.into_iter().flat_map(|part| part.sources).collect() }
    }
}

/// An argument, looked at.
pub(super) struct Input {
    /// The NAME of NAME=PATH.
    pub name: Option<String>,
    pub path: PathBuf,
    pub kind: Kind,
    /// What follows the path in the name of one tree of a file that is not XML, such as `:3`.
    pub tree: Option<String>,
}

pub(super) enum Kind {
    Source(Source),
    /// A README, schema or catalog that a wildcard swept up.
    Companion,
    /// A file that is not XML.
    Other,
}

impl Reader {
    /// The collections that `arguments` name, in order. Each is a path or `NAME=PATH`.
    ///
    /// A file that is no document, archive or profile is skipped with a note.
    pub fn collections(&self, arguments: &[PathBuf]) -> Result<Vec<Collection>> {
        let [collections] = self.collection_groups([arguments])?;
        Ok(collections)
    }

    /// The same for several lists of arguments, with names that do not clash across them.
    pub fn collection_groups<const N: usize>(&self, groups: [&[PathBuf]; N]) -> Result<[Vec<Collection>; N]> {
        let mut found = Vec::new();
        for (group, arguments) in groups.iter().enumerate() {
            for argument in *arguments {
                match self.input(argument)? {
                    Input { name, path, kind: Kind::Source(source), .. } => {
                        found.push((group, name, path, source))
                    }
                    Input { path, .. } => self.note_skipped(&path),
                }
            }
            if !arguments.is_empty() && found.last().is_none_or(|&(last, ..)| last != group) {
                return Err(Error::usage(format!(
                    "{} is no folder, archive, document or profile",
                    arguments[0].display()
                )));
            }
        }
        let names = distinct_names(found.iter().map(|(_, name, path, _)| (name.as_deref(), path.as_path())));
        let mut collections = [const { Vec::new() }; N];
        for ((group, _, _, source), name) in found.into_iter().zip(names) {
            collections[group].push(Collection { name, sources: vec![source] });
        }
        Ok(collections)
    }

    pub(super) fn note_skipped(&self, path: &Path) {
        self.diagnostics().note(format!("skipped {}, which is no document", path.display()));
    }

    pub(super) fn input(&self, argument: &Path) -> Result<Input> {
        let (name, path) =
            if self.resolver.holds(argument) { (None, argument) } else { split_name(argument) };
        self.input_at(name, path)
    }

    /// Whether `path` is something to read: a file or folder, a member of an archive, or one tree of a file.
    pub fn exists(&self, path: &Path) -> bool {
        self.is_there(path) || self.split_tree_name(path).is_some()
    }

    fn is_there(&self, path: &Path) -> bool {
        let is_member = || self.resolver.member(path).is_ok_and(|member| member.is_some());
        path == Path::new("-") || self.resolver.holds(path) || path.exists() || is_member()
    }

    /// The file and the rest of a name such as `dump.xml#2`, `trees.txt:3` or `pairs.tsv:3:1`.
    pub fn split_tree_name<'p>(&self, path: &'p Path) -> Option<(&'p Path, &'p str)> {
        let name = path.to_str().filter(|_| !self.is_there(path))?;
        let before_numbers =
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '#').len();
        let marks = name[before_numbers..]
            .rmatch_indices([':', '#'])
            .map(|(at, _)| name.split_at(before_numbers + at));
        marks
            .map(|(file, tree)| (Path::new(file), tree))
            .find(|(file, tree)| tree.len() > 1 && self.is_there(file))
    }

    pub(super) fn input_at(&self, name: Option<String>, argument: &Path) -> Result<Input> {
        let (path, tree) =
            self.split_tree_name(argument).map_or((argument, None), |(file, tree)| (file, Some(tree)));
        self.resolver.check_not_output(path)?;
        let record = tree.and_then(|tree| tree.strip_prefix('#')?.parse().ok());
        match (self.kind_of(path).map_err(|error| error.in_file(path))?, record, tree) {
            (Kind::Source(Source::Document(file)), Some(record), _) => {
                let kind = Kind::Source(Source::Document(file.with_record(record)));
                Ok(Input { name, path: argument.into(), kind, tree: None })
            }
            (Kind::Source(_), _, Some(_)) => Err(Error::usage("there is no such tree").in_file(argument)),
            (kind, ..) => Ok(Input { name, path: path.into(), kind, tree: tree.map(String::from) }),
        }
    }

    fn kind_of(&self, path: &Path) -> Result<Kind> {
        if path.is_dir() && !self.resolver.holds(path) {
            return Ok(Kind::Source(Source::Folder(Scope::folder(path))));
        }
        if !self.is_there(path) {
            let absence = || path.metadata().err().unwrap_or(io::ErrorKind::NotFound.into());
            let folder = self.resolver.archive_around(path)?.ok_or_else(absence)?;
            if folder.members(|_| true).is_none_or(|members| members.is_empty()) {
                return Err(Error::usage(format!("{} has no such member", folder.root().display())));
            }
            return Ok(Kind::Source(Source::Folder(folder)));
        }
        let file = self.resolver.named(path);
        if Package::of(path).is_some() {
            return Ok(Kind::Source(Source::Document(file)));
        }
        let is_named_as_document = is_named_as_document(path) || self.lister.is_chosen(path);
        let stream = match self.resolver.open(&file) {
            Ok(stream) => stream,
            // Reading it will report it as broken, and the run go on.
            Err(error) if is_named_as_document && !error.ends_the_run() => {
                return Ok(Kind::Source(Source::Document(file)));
            }
            Err(error) => return Err(error),
        };
        let (is_profile, is_xml) = (is_start_of_profile(stream.head()), starts_like_xml(stream.head()));
        Ok(if is_profile {
            Kind::Source(Source::Profile(file))
        } else if let Some(archive) = self.resolver.archive(&file, stream)? {
            Kind::Source(Source::Folder(archive))
        } else if has_extension(path, &["zip", "tar", "tgz", "txz", "tbz2", "7z", "rar"]) {
            return Err(Error::malformed("the archive is damaged, or of a kind other than zip and tar"));
        } else if has_extension(path, &["profile"]) {
            return Err(Error::malformed("this is no profile that dtdsim saved"));
        } else if is_catalog(&self.resolver, &file) || (!is_named_as_document && is_companion(path)) {
            Kind::Companion
        } else if is_named_as_document || is_xml {
            Kind::Source(Source::Document(file))
        } else {
            Kind::Other
        })
    }
}

/// Also true of a profile that was cut within its first line.
fn is_start_of_profile(head: &[u8]) -> bool {
    !head.is_empty() && head.iter().zip(PROFILE_MAGIC).all(|(found, wanted)| found == wanted)
}

fn is_companion(path: &Path) -> bool {
    let is_called = |name| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name));
    has_extension(path, COMPANION_EXTENSIONS)
        || ["readme", "license", "licence", "copying"].into_iter().any(is_called)
}

/// NAME=PATH, unless a file has that very name.
fn split_name(argument: &Path) -> (Option<String>, &Path) {
    match argument.to_str().and_then(|text| text.split_once('=')) {
        Some((name, path))
            if !name.is_empty() && !path.is_empty() && argument.symlink_metadata().is_err() =>
        {
            (Some(name.into()), Path::new(path))
        }
        _ => (None, argument),
    }
}

/// Names each path by its last component, or by as many as tell it from the others, unless it has a name.
pub fn distinct_names<'p>(inputs: impl Iterator<Item = (Option<&'p str>, &'p Path)>) -> Vec<String> {
    let parts_of = |path: &Path| -> Vec<String> {
        // `.` and `..` say nothing by themselves.
        let path =
            if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or(path.into()) };
        path.iter()
            .filter(|&part| part != ".")
            .map(OsStr::to_string_lossy)
            .map(|part| part.replace('/', ""))
            .collect()
    };
    let paths: Vec<Vec<String>> =
        inputs.map(|(name, path)| name.map_or_else(|| parts_of(path), |name| vec![name.into()])).collect();
    let mut sharers: HashMap<&[String], (&[String], bool)> = HashMap::new();
    for parts in &paths {
        for start in 0..parts.len() {
            let (first, is_shared) = sharers.entry(&parts[start..]).or_insert((parts, false));
            *is_shared |= first != parts;
        }
    }
    let shortest = |parts: &Vec<String>| {
        let start = (0..parts.len()).rev().find(|&start| !sharers[&parts[start..]].1);
        parts[start.unwrap_or(0)..].join("/")
    };
    paths.iter().map(shortest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_grow_only_where_they_clash() {
        let inputs =
            [(None, "old/a/plays/"), (None, "new/a/plays"), (None, "x/essays"), (Some("mine"), "y/plays")];
        let names = distinct_names(inputs.into_iter().map(|(name, path)| (name, Path::new(path))));
        assert_eq!(names, ["old/a/plays", "new/a/plays", "essays", "mine"]);
    }
}
