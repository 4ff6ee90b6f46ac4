//! The rows of a pairs file, and what their cells stand for.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use dtdsim_core::table::sheet::{self, Dialect, Row, Sheet, resembles_a_path};
use dtdsim_core::{Error, Location, Result};

use crate::Reader;

/// What a cell stands for.
pub(super) enum Source<'a> {
    Brackets(Cow<'a, str>),
    /// A file, and which of its trees if the cell ends in `:N` or `#N`.
    File(PathBuf, Option<String>),
}

/// Where a file has its pairs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub dialect: Dialect,
    /// The line of the first pair.
    pub first_line: u64,
    /// How many columns before the pairs only number the rows.
    pub row_numbers: usize,
    /// The most cells that a row may have after those.
    width: usize,
    is_reversed: bool,
}

impl Layout {
    /// The two of a row's `cells` that name its trees, the one to start from first.
    #[inline]
    pub fn pair<'c>(&self, cells: &'c [Cow<str>]) -> Result<[&'c str; 2]> {
        match cells {
            [a, b, ..] if !a.is_empty() && !b.is_empty() => match cells.len() {
                count if count > self.width => Err(Error::malformed(format!(
                    "this row has {count} cells; quote a cell that holds the separator"
                ))),
                _ => Ok(if self.is_reversed { [b, a] } else { [a, b] }),
            },
            _ => Err(Error::malformed("a row needs two trees, with a tab or comma between")),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct PairsFile<'a> {
    pub reader: &'a Reader,
    pub path: &'a Path,
}

impl PairsFile<'_> {
    pub fn text(self) -> Result<String> {
        self.reader.resolver.read_text(&self.reader.resolver.named(self.path))
    }

    /// The rows of its `text` below any title and header, each checked to hold a pair.
    pub fn rows(self, text: &str) -> Result<Vec<Row<'_>>> {
        let (layout, mut rows) = self.laid_out(text)?;
        for row in &mut rows {
            layout.pair(&row.cells).map_err(|error| error.at(Location::new(self.path, row.line, 0)))?;
            if layout.is_reversed {
                row.cells.swap(0, 1);
            }
        }
        Ok(rows)
    }

    /// How `text` is laid out, and its rows below any title and header, without their numbers.
    pub fn laid_out(self, text: &str) -> Result<(Layout, Vec<Row<'_>>)> {
        let is_pair = |row: &Row| (0..2).all(|column| self.names_a_tree(row.cell(column)));
        let Sheet { mut rows, dialect, has_index } = Sheet::read(self.path, text, is_pair)?;
        // pandas numbers the columns too, if they have no names.
        let is_all_numbered = rows.first().is_some_and(|header| header.cells[..] == ["", "0", "1"]);
        if is_all_numbered {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        }
        // A mistyped path must not pass for a header, so a header holds nothing like a path.
        let is_data = |cell: &str| cell.starts_with('{') || resembles_a_path(cell) || self.names_a_tree(cell);
        let first_data = rows.iter().position(|row| row.cells.iter().take(2).any(|cell| is_data(cell)));
        let below_header = rows.iter().position(|row| row.cells.len() > 1).map(|header| header + 1);
        let start = first_data.into_iter().chain(below_header).min().unwrap_or(0);
        let header = rows.drain(..start).next_back();
        let no_pairs =
            || Error::malformed("there are no pairs in this file").at(Location::new(self.path, 0, 0));
        let layout = Layout {
            dialect,
            first_line: rows.first().ok_or_else(no_pairs)?.line,
            row_numbers: usize::from(has_index) + usize::from(is_all_numbered),
            width: header.as_ref().map_or(2, |header| header.cells.len().max(2)),
            is_reversed: header.is_some_and(|header| is_reversed(&header)),
        };
        Ok((layout, rows))
    }

    pub fn source(self, cell: &str) -> Result<Source<'_>> {
        if cell.starts_with('{') {
            return Ok(Source::Brackets(cell.into()));
        }
        let Some(path) = self.find(cell) else {
            let path = self.folder().join(cell);
            return Err(Error::malformed(format!(
                "there is no file {}, and a tree would start with {{",
                path.display()
            )));
        };
        match self.reader.split_tree_name(&path) {
            None => Ok(Source::File(path, None)),
            Some((file, place)) if place.matches(':').count() == 2 => {
                Ok(Source::Brackets(PairsFile { path: file, ..self }.brackets_at(place)?.into()))
            }
            Some((file, number)) => Ok(Source::File(file.into(), Some(number.into()))),
        }
    }

    /// The tree that is written out at `place`, which is `:LINE:COLUMN`.
    fn brackets_at(self, place: &str) -> Result<String> {
        let text = self.text()?;
        let rows = self.rows(&text)?;
        let mut cells =
            rows.iter().flat_map(|row| [0, 1].map(|column| (row.line, column + 1, row.cell(column))));
        let found =
            cells.find(|(line, column, cell)| cell.starts_with('{') && format!(":{line}:{column}") == place);
        let missing = || Error::malformed(format!("{} has no tree {place}", self.path.display()));
        found.map(|(.., cell)| cell.into()).ok_or_else(missing)
    }

    fn names_a_tree(self, cell: &str) -> bool {
        if cell.starts_with('{') { cell.ends_with('}') } else { self.find(cell).is_some() }
    }

    /// The file or tree that `cell` names, in whichever Unicode form its name has.
    fn find(self, cell: &str) -> Option<PathBuf> {
        let is_there = |path: &PathBuf| !cell.is_empty() && !path.is_dir() && self.reader.exists(path);
        let other_forms = || sheet::spellings(cell).map(|name| self.folder().join(&*name)).find(is_there);
        Some(self.folder().join(cell)).filter(is_there).or_else(other_forms)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// Whether `header` names the second tree first.
fn is_reversed(header: &Row) -> bool {
    let names = [0, 1].map(|column| header.cell(column).to_lowercase());
    [["b", "a"], ["to", "from"], ["output", "input"], ["target", "source"]]
        .iter()
        .any(|known| names == *known)
}
