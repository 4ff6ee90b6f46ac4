//! Pairs files: two trees a row, each a path or written out in brackets.

use std::path::{Path, PathBuf};

use dtdsim_core::table::sheet::{self, Row, resembles_a_path};
use dtdsim_core::tree::{NamedTree, bracket};
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::Resource;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Reader;

/// The content of a pairs file.
#[derive(Debug, Default)]
pub struct Pairs {
    /// The trees. One that several rows name is here once.
    pub trees: Vec<NamedTree>,
    /// Each row, as two places in `trees`.
    pub pairs: Vec<(usize, usize)>,
}

/// What a cell stands for.
enum Source<'a> {
    Inline(&'a str),
    /// A file, and which of its trees if the cell ends in `:N`.
    File(PathBuf, Option<&'a str>),
}

impl Pairs {
    /// Reads `file` and the trees that it names.
    ///
    /// A malformed row or a missing file is an error. A broken document is reported to the
    /// reader's diagnostics, and its pairs are left out.
    pub fn read(reader: &Reader, file: &Path) -> Result<Self> {
        let text = reader.resolver.read_text(&Resource::named(file))?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let is_pair = |row: &Row| (0..2).all(|column| names_a_tree(folder, row.cell(column)));
        let rows = sheet::rows(&text, is_pair);
        let cells = distinct_cells(body(file, folder, &rows)?);
        let located = |cell: &Cell, error: Error| error.at(Location::new(file, cell.line, cell.column));
        let sources =
            cells.firsts.iter().map(|cell| source(folder, cell.text).map_err(|error| located(cell, error)));
        let sources: Vec<Source> = sources.collect::<Result<_>>()?;
        let (documents, name) = (read_files(reader, &sources)?, file.display().to_string());
        let trees: Vec<Result<_>> = (sources.par_iter().zip(&cells.firsts))
            .map_init(bracket::Parser::default, |parser, (source, cell)| {
                match source {
                    Source::Inline(brackets) => parser
                        .parse(brackets)
                        .map(|tree| Some(NamedTree { name: cell.place_in(&name), class: None, tree })),
                    Source::File(path, number) => tree_of_file(cell.text, path, *number, &documents),
                }
                .map_err(|error| located(cell, error))
            })
            .collect();

        let mut pairs = Self { trees: Vec::with_capacity(trees.len()), pairs: Vec::new() };
        let mut places = Vec::new();
        for tree in trees {
            let tree = tree?;
            places.push(tree.is_some().then_some(pairs.trees.len()));
            pairs.trees.extend(tree);
        }
        pairs.pairs = cells.pairs.iter().filter_map(|&[a, b]| places[a].zip(places[b])).collect();
        Ok(pairs)
    }
}

/// The rows below any title and header, each checked to hold a pair.
fn body<'r, 't>(file: &Path, folder: &Path, rows: &'r [Row<'t>]) -> Result<&'r [Row<'t>]> {
    // A mistyped path must not pass for a header, so a header holds nothing like a path.
    let is_data = |cell: &str| cell.starts_with('{') || resembles_a_path(cell) || names_a_tree(folder, cell);
    let first_data = rows.iter().position(|row| row.cells.iter().take(2).any(|cell| is_data(cell)));
    let below_header = rows.iter().position(|row| row.cells.len() > 1).map(|header| header + 1);
    let start = first_data.into_iter().chain(below_header).min().unwrap_or(0);
    let (above, body) = rows.split_at(start);
    let width = above.last().map_or(2, |header| header.cells.len().max(2));
    let fault = |line, cause: String| Err(Error::malformed(cause).at(Location::new(file, line, 0)));
    let is_incomplete = |row: &Row| row.cell(0).is_empty() || row.cell(1).is_empty();
    match body.iter().find(|row| is_incomplete(row) || row.cells.len() > width) {
        Some(row) if is_incomplete(row) => {
            fault(row.line, "a row needs two trees, with a tab or comma between".into())
        }
        Some(row) => fault(
            row.line,
            format!("this row has {} cells; quote a cell that holds the separator", row.cells.len()),
        ),
        None if body.is_empty() => fault(0, "there are no pairs in this file".into()),
        None => Ok(body),
    }
}

fn names_a_tree(folder: &Path, cell: &str) -> bool {
    match source(folder, cell) {
        Ok(Source::Inline(brackets)) => brackets.ends_with('}'),
        found => found.is_ok(),
    }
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

fn source<'a>(folder: &Path, cell: &'a str) -> Result<Source<'a>> {
    if cell.starts_with('{') {
        return Ok(Source::Inline(cell));
    }
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.exists() && !path.is_dir());
    let one_of_several = || {
        let (name, number) = cell.rsplit_once(':')?;
        Some(Source::File(existing(name)?, Some(number)))
    };
    existing(cell).map(|path| Source::File(path, None)).or_else(one_of_several).ok_or_else(|| {
        Error::malformed(format!(
            "there is no file {}, and a tree would start with {{",
            folder.join(cell).display()
        ))
    })
}

/// The trees of each file, by name. A broken file has none.
type Documents<'a> = FxHashMap<&'a Path, FxHashMap<String, NamedTree>>;

fn read_files<'a>(reader: &Reader, sources: &'a [Source]) -> Result<Documents<'a>> {
    let mut paths: Vec<&PathBuf> = (sources.iter())
        .filter_map(|source| if let Source::File(path, _) = source { Some(path) } else { None })
        .collect();
    paths.sort();
    paths.dedup();
    reader.choose_masks(&Vec::from_iter(paths.iter().map(|&path| path.clone())));
    let by_name =
        |trees: Vec<NamedTree>| trees.into_iter().map(|named| (named.name.clone(), named)).collect();
    let read = |path: &'a PathBuf| Ok((path.as_path(), by_name(reader.trees(std::slice::from_ref(path))?)));
    paths.into_par_iter().map(read).collect::<Vec<Result<_>>>().into_iter().collect()
}

/// The tree of a cell that names a file, or `None` if that is broken.
fn tree_of_file(
    cell: &str,
    path: &Path,
    number: Option<&str>,
    documents: &Documents,
) -> Result<Option<NamedTree>> {
    let trees = &documents[path];
    let found = match number {
        _ if trees.is_empty() => return Ok(None),
        Some(number) => trees.get(&format!("{}:{number}", path.display())),
        None => trees.values().next().filter(|_| trees.len() == 1),
    };
    let named = found.ok_or_else(|| match number {
        Some(number) => Error::malformed(format!("{} has no tree {number}", path.display())),
        None => Error::malformed(format!("{cell} holds {} trees: name one, as in {cell}:1", trees.len())),
    })?;
    Ok(Some(NamedTree { name: cell.into(), ..named.clone() }))
}
