//! Pairs files: two trees a row, each a path or written out in brackets.

use std::path::{Path, PathBuf};

use dtdsim_core::table::sheet::Row;
use dtdsim_core::tree::{NamedTree, bracket};
use dtdsim_core::{Error, Location, Result};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rows::{PairsFile, Source};
use super::{AnnotatedPairs, Pairs, ReadTrees};
use crate::{Annotated, Reader};

impl Pairs {
    /// The two cells of each row of the pairs file `file`, with no other file opened.
    pub fn cells(reader: &Reader, file: &Path) -> Result<Vec<[String; 2]>> {
        let pairs_file = PairsFile { reader, path: file };
        let text = pairs_file.text()?;
        Ok(pairs_file.rows(&text)?.iter().map(|row| [0, 1].map(|column| row.cell(column).into())).collect())
    }
}

pub(super) fn read<A: Clone + Send + Sync>(
    reader: &Reader,
    file: &Path,
    trees_of: ReadTrees<A>,
) -> Result<AnnotatedPairs<A>> {
    let pairs_file = PairsFile { reader, path: file };
    let text = pairs_file.text()?;
    let rows = pairs_file.rows(&text)?;
    let cells = distinct_cells(&rows);
    let located = |cell: &Cell, error: Error| error.at(Location::new(file, cell.line, cell.column));
    let sources =
        cells.firsts.iter().map(|cell| pairs_file.source(cell.text).map_err(|error| located(cell, error)));
    let sources: Vec<Source> = sources.collect::<Result<_>>()?;
    let (documents, name) = (read_files(reader, &sources, trees_of)?, file.display().to_string());
    let trees: Vec<Result<_>> = (sources.par_iter().zip(&cells.firsts))
        .map_init(bracket::Parser::default, |parser, (source, cell)| {
            match source {
                Source::Brackets(brackets) => parser
                    .parse(brackets)
                    .map(|tree| Some((NamedTree { name: cell.place_in(&name), class: None, tree }, None))),
                Source::File(path, number) => tree_of_file(cell.text, path, number.as_deref(), &documents),
            }
            .map_err(|error| located(cell, error))
        })
        .collect();

    let mut found = (Vec::with_capacity(trees.len()), Vec::new());
    let mut places = Vec::new();
    for tree in trees {
        let tree = tree?;
        places.push(tree.is_some().then_some(found.0.len()));
        found.extend(tree);
    }
    let (trees, annotations) = found;
    let pairs = cells.pairs.iter().filter_map(|&[a, b]| places[a].zip(places[b])).collect();
    Ok((Pairs { trees, pairs }, annotations))
}

/// The cells of all rows, with a path that is repeated taken once.
struct Cells<'r> {
    firsts: Vec<Cell<'r>>,
    pairs: Vec<[usize; 2]>,
}

struct Cell<'r> {
    text: &'r str,
    line: u64,
    column: u64,
}

impl Cell<'_> {
    fn place_in(&self, file: &str) -> String {
        let [mut line, mut column] = [itoa::Buffer::new(); 2];
        [file, ":", line.format(self.line), ":", column.format(self.column)].concat()
    }
}

fn distinct_cells<'r>(rows: &'r [Row]) -> Cells<'r> {
    let mut firsts = Vec::new();
    let mut paths = FxHashMap::default();
    let mut number = |row: &'r Row, column| {
        let (cell, next) = (row.cell(column), firsts.len());
        let number = if cell.starts_with('{') { next } else { *paths.entry(cell).or_insert(next) };
        if number == next {
            firsts.push(Cell { text: cell, line: row.line, column: column as u64 + 1 });
        }
        number
    };
    let pairs = rows.iter().map(|row| [number(row, 0), number(row, 1)]).collect();
    Cells { firsts, pairs }
}

/// The trees of each file, by name. A broken file has none.
type Documents<'a, A> = FxHashMap<&'a Path, FxHashMap<String, Annotated<A>>>;

fn read_files<'a, A: Send>(
    reader: &Reader,
    sources: &'a [Source],
    trees_of: ReadTrees<A>,
) -> Result<Documents<'a, A>> {
    let mut paths: Vec<&PathBuf> = (sources.iter())
        .filter_map(|source| if let Source::File(path, _) = source { Some(path) } else { None })
        .collect();
    paths.sort();
    paths.dedup();
    reader.choose_masks(&Vec::from_iter(paths.iter().map(|&path| path.clone())));
    let by_name =
        |trees: Vec<Annotated<A>>| trees.into_iter().map(|found| (found.0.name.clone(), found)).collect();
    let read = |path: &'a PathBuf| Ok((path.as_path(), by_name(trees_of(path)?)));
    paths.into_par_iter().map(read).collect::<Vec<Result<_>>>().into_iter().collect()
}

/// The tree of a cell that names a file, or `None` if that is broken.
fn tree_of_file<A: Clone>(
    cell: &str,
    path: &Path,
    number: Option<&str>,
    documents: &Documents<A>,
) -> Result<Option<Annotated<A>>> {
    let trees = &documents[path];
    let found = match number {
        _ if trees.is_empty() => return Ok(None),
        Some(number) => trees.get(&format!("{}{number}", path.display())),
        None => trees.values().next().filter(|_| trees.len() == 1),
    };
    let (named, annotation) = found.ok_or_else(|| match number {
        Some(number) => Error::malformed(format!("{} has no tree {}", path.display(), &number[1..])),
        None => {
            let mark = if trees.contains_key(&format!("{}#1", path.display())) { '#' } else { ':' };
            Error::malformed(format!("{cell} holds {} trees: name one, as in {cell}{mark}1", trees.len()))
        }
    })?;
    Ok(Some((NamedTree { name: cell.into(), ..named.clone() }, annotation.clone())))
}
