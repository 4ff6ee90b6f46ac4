//! Comparing two folders or archives, member by member.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use dtdsim_files::{Resource, Scope, has_extension, starts_like_xml};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3Default;

use super::inputs::Input;
use super::{ChangeKind, Diff, DiffOptions, DiffRow, FileDiff, documents};
use crate::{Error, Reader, Result};

/// The folders in which version control keeps its own files.
const REPOSITORIES: [&str; 3] = [".git", ".hg", ".svn"];

/// Files by their names within a folder or archive.
type Members = BTreeMap<PathBuf, Resource>;
type Member = (PathBuf, Resource);

pub fn compare(options: &DiffOptions, reader: &Reader, scopes: [&Scope; 2]) -> Result<Diff> {
    let mut diff = Comparison { options, reader }.scopes(scopes, Path::new(""))?;
    diff.files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Diff { is_by_member: true, ..diff })
}

#[derive(Clone, Copy)]
struct Comparison<'c> {
    options: &'c DiffOptions,
    reader: &'c Reader,
}

impl Comparison<'_> {
    /// Compares the members of two scopes, whose names get `prefix`.
    fn scopes(self, scopes: [&Scope; 2], prefix: &Path) -> Result<Diff> {
        let mut members = [list(scopes[0])?, list(scopes[1])?];
        drop_top_folders(self.reader, scopes, &mut members);
        if prefix.as_os_str().is_empty() {
            members.iter_mut().for_each(|members| members.retain(|name, _| self.reader.globs_take(name)));
            if members.iter().all(Members::is_empty) {
                return Err(Error::usage("there is no file to compare").in_file(scopes[0].root()));
            }
        }
        let is_score = scopes.iter().all(|scope| has_extension(scope.root(), &["mxl"]));
        let pairs = pair(self.reader, members, is_score);
        let are_folders = scopes.iter().all(|scope| !is_archive(scope));
        let meter = self.reader.diagnostics().progress("comparing", pairs.len() as u64);
        let compare = |pair: &[Option<Member>; 2]| {
            self.reader.diagnostics().cancellation().check()?;
            meter.advance(1);
            self.pair(pair, prefix, are_folders)
        };
        let mut all = Diff::default();
        for found in pairs.par_iter().map(compare).collect::<Result<Vec<_>>>()? {
            all.files.extend(found.files.into_iter().filter(|file| !file.rows.is_empty()));
            all.unreadable += found.unreadable;
        }
        Ok(all)
    }

    fn pair(self, pair: &[Option<Member>; 2], prefix: &Path, opens_archives: bool) -> Result<Diff> {
        let paths = pair.each_ref().map(|member| member.as_ref().map(|(name, _)| prefix.join(name)));
        let names = paths.each_ref().map(|path| path.as_deref().map(spelt));
        let name = names[1].clone().or(names[0].clone());
        let whole_file = |edit| FileDiff::of_rows(name.clone(), vec![DiffRow::of_file(edit, names.clone())]);
        let [Some((old_name, a)), Some((new_name, b))] = pair else {
            let edit = if pair[0].is_some() { ChangeKind::Delete } else { ChangeKind::Insert };
            return Ok(Diff { files: vec![whole_file(edit)], ..Diff::default() });
        };
        let mut diff = match self.files([a, b], &prefix.join(new_name), opens_archives) {
            Ok(Some(diff)) => diff,
            Ok(None) => Diff { files: vec![whole_file(ChangeKind::Bytes)], ..Diff::default() },
            Err(error) if error.ends_the_run() => return Err(error),
            Err(error) => {
                self.reader.diagnostics().broken(error);
                Diff { unreadable: 1, ..Diff::default() }
            }
        };
        if old_name != new_name {
            diff.files.insert(0, whole_file(ChangeKind::Move));
        }
        Ok(diff)
    }

    /// How two files differ, or `None` if all that can be said is that their bytes do.
    fn files(
        self,
        files @ [a, b]: [&Resource; 2],
        name: &Path,
        opens_archives: bool,
    ) -> Result<Option<Diff>> {
        if have_same_bytes(self.reader, files)? {
            return Ok(Some(Diff::default()));
        }
        let heads =
            [self.reader.resolver.open(a)?.head().to_vec(), self.reader.resolver.open(b)?.head().to_vec()];
        // A Markdown file or a template may start with `<` too.
        let claims_to_be_xml =
            has_extension(name, &["xml"]) || heads.iter().any(|head| head.starts_with(b"<?xml"));
        if claims_to_be_xml || heads.iter().all(|head| starts_like_xml(head)) {
            return match documents::compare(self.options, self.reader, files) {
                Ok(file) => Ok(Some(Diff {
                    files: vec![FileDiff { name: Some(spelt(name)), ..file }],
                    ..Diff::default()
                })),
                Err(error) if claims_to_be_xml || error.ends_the_run() => Err(error),
                Err(_) => Ok(None),
            };
        }
        if opens_archives
            && let [Input::Members(a), Input::Members(b)] =
                [Input::of_file(self.reader, a.clone())?, Input::of_file(self.reader, b.clone())?]
        {
            return self.scopes([&a, &b], name).map(Some);
        }
        Ok(None)
    }
}

fn is_archive(scope: &Scope) -> bool {
    scope.members(|_| true).is_some()
}

/// A member's name, with `/` on every system.
fn spelt(name: &Path) -> String {
    Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("/")
}

fn list(scope: &Scope) -> Result<Members> {
    let named = |file: Resource| (file.relative_path().to_owned(), file);
    if let Some(members) = scope.members(|_| false) {
        return Ok(members.into_iter().map(named).collect());
    }
    let is_entered =
        |entry: &DirEntry| entry.depth() == 0 || !REPOSITORIES.iter().any(|name| entry.file_name() == *name);
    let mut members = Members::new();
    for entry in WalkDir::new(scope.root()).follow_links(true).into_iter().filter_entry(is_entered) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_file() => entry.into_path(),
            Ok(_) => continue,
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(scope.root()).to_owned();
                // A dangling link is a member, and will be reported when it is read.
                if !path.is_symlink() {
                    return Err(Error::from(std::io::Error::from(error)).in_file(path));
                }
                path
            }
        };
        members.extend([named(scope.file(path))]);
    }
    Ok(members)
}

/// An archive often holds one folder, with a version in its name. If no names are shared, that is left out.
fn drop_top_folders(reader: &Reader, scopes: [&Scope; 2], members: &mut [Members; 2]) {
    if members[0].keys().any(|name| members[1].contains_key(name)) {
        return;
    }
    for (scope, members) in scopes.into_iter().zip(members).filter(|(scope, _)| is_archive(scope)) {
        let Some(top) = members.keys().next().and_then(|name| name.iter().next()).map(PathBuf::from) else {
            continue;
        };
        let within = |(name, file): (&PathBuf, &Resource)| {
            Some((
                name.strip_prefix(&top).ok().filter(|rest| rest.file_name().is_some())?.into(),
                file.clone(),
            ))
        };
        if let Some(shortened) = members.iter().map(within).collect() {
            *members = shortened;
            reader.diagnostics().note(format!(
                "members of {} are named from within {}",
                scope.root().display(),
                top.display()
            ));
        }
    }
}

/// Pairs members by name, and then those that have only been renamed. In a MusicXML container, `is_score`,
/// the score is paired whatever its name.
fn pair(reader: &Reader, [a, mut b]: [Members; 2], is_score: bool) -> Vec<[Option<Member>; 2]> {
    let (mut pairs, mut gone) = (Vec::new(), Vec::new());
    for (name, file) in a {
        match b.remove_entry(&name) {
            Some(other) => pairs.push([Some((name, file)), Some(other)]),
            None => gone.push((name, file)),
        }
    }
    let mut new_names: FxHashMap<u128, VecDeque<PathBuf>> = FxHashMap::default();
    for (name, file) in b.iter().filter(|_| !gone.is_empty()) {
        digest(reader, file)
            .into_iter()
            .for_each(|digest| new_names.entry(digest).or_default().push_back(name.clone()));
    }
    let is_one_for_one = gone.len() == 1 && b.len() == 1;
    for old in gone {
        let new_name = if is_score && is_one_for_one {
            b.keys().next().cloned()
        } else {
            let digest = (!b.is_empty()).then(|| digest(reader, &old.1).ok()).flatten();
            digest.and_then(|digest| new_names.get_mut(&digest)?.pop_front())
        };
        pairs.push([Some(old), new_name.and_then(|name| b.remove_entry(&name))]);
    }
    pairs.extend(b.into_iter().map(|new| [None, Some(new)]));
    pairs
}

fn digest(reader: &Reader, file: &Resource) -> Result<u128> {
    let (mut bytes, mut hasher) = (BufReader::new(reader.resolver.open(file)?), Xxh3Default::new());
    while let chunk @ [_, ..] = bytes.fill_buf()? {
        hasher.update(chunk);
        let len = chunk.len();
        bytes.consume(len);
    }
    Ok(hasher.digest128())
}

pub fn have_same_bytes(reader: &Reader, files: [&Resource; 2]) -> Result<bool> {
    let open = |file| reader.resolver.open(file).map(|stream| BufReader::with_capacity(1 << 16, stream));
    let (mut a, mut b) = (open(files[0])?, open(files[1])?);
    loop {
        let x = a.fill_buf().map_err(|error| Error::from(error).in_file(files[0].path()))?;
        let y = b.fill_buf().map_err(|error| Error::from(error).in_file(files[1].path()))?;
        let len = x.len().min(y.len());
        if len == 0 || x[..len] != y[..len] {
            return Ok(x.is_empty() && y.is_empty());
        }
        a.consume(len);
        b.consume(len);
    }
}
