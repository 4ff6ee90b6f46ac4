//! Two folders, whose files are paired by name.

use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_core::table::sheet;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::{AnnotatedPairs, Pairs, ReadTrees};
use crate::Reader;

pub(super) fn read<A>(
    reader: &Reader,
    folders: [&Path; 2],
    trees_of: ReadTrees<A>,
) -> Result<AnnotatedPairs<A>> {
    reader.choose_masks(&folders.map(PathBuf::from));
    let (mut trees, mut annotations): (Vec<_>, Vec<_>) = trees_of(folders[0])?.into_iter().unzip();
    let first_count = trees.len();
    for (named, annotation) in trees_of(folders[1])? {
        trees.push(named);
        annotations.push(annotation);
    }
    let within = |place: usize| within(&trees[place], folders[usize::from(place >= first_count)]);

    let mut partners: Vec<Option<usize>> = vec![None; trees.len()];
    // Whole names go first, so that `a.xml` and `a.dita` in one folder are not confused.
    for key in [|name: &str| name.to_owned(), without_extension] {
        let mut waiting: FxHashMap<String, [Vec<usize>; 2]> = FxHashMap::default();
        for place in (0..trees.len()).filter(|&place| partners[place].is_none()) {
            waiting.entry(key(&sheet::composed(within(place)))).or_default()
                [usize::from(place >= first_count)]
            .push(place);
        }
        for [firsts, seconds] in waiting.values() {
            if let (&[a], &[b]) = (&firsts[..], &seconds[..]) {
                (partners[a], partners[b]) = (Some(b), Some(a));
            }
        }
    }

    let pairs = Vec::from_iter((0..first_count).filter_map(|a| Some((a, partners[a]?))));
    if pairs.is_empty() {
        let [a, b] = folders.map(Path::display);
        return Err(Error::usage(format!(
            "no file in {a} has a namesake in {b}; a pairs file can pair any names"
        )));
    }
    let alone = Vec::from_iter(trees.iter().zip(&partners).filter(|(_, partner)| partner.is_none()));
    if let Some((first, _)) = alone.first() {
        let count = counted(alone.len(), "tree");
        reader
            .diagnostics()
            .note(format!("left out {count} with no namesake in the other folder, such as {}", first.name));
    }
    Ok((Pairs { trees, pairs }, annotations))
}

fn within<'t>(named: &'t NamedTree, folder: &Path) -> &'t str {
    Path::new(&named.name).strip_prefix(folder).ok().and_then(Path::to_str).unwrap_or(&named.name)
}

/// A tree's name without its file's extensions, but with any number after them.
fn without_extension(name: &str) -> String {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.into() };
    let number = extension.find(['#', ':']).map_or("", |start| &extension[start..]);
    let is_compressed = ["gz", "bz2", "xz", "zst"].contains(&&extension[..extension.len() - number.len()]);
    let stem = stem.rsplit_once('.').filter(|_| is_compressed).map_or(stem, |(inner_stem, _)| inner_stem);
    [stem, number].concat()
}
