//! Pairs files whose trees are all written out, a block of rows at a time.

use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use dtdsim_core::location::line_ends;
use dtdsim_core::tree::{PackedTrees, Packer, bracket};
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::Decoded;

use super::rows::{Layout, PairsFile};
use crate::Reader;

/// A block has this much text for each thread, which stays in the cache with its trees.
const BYTES_PER_THREAD: usize = 1 << 17;
/// It also has this many lines, to even out large pairs and to show the file's layout.
const LINES_PER_THREAD: u64 = 32;

/// A pairs file that has been checked to hold a bracket tree in every cell.
#[derive(Debug)]
pub struct InlinePairs<'r> {
    reader: &'r Reader,
    path: PathBuf,
    layout: Layout,
    /// The number of pairs.
    pub count: u64,
    /// The products of the two trees' sizes, added up.
    pub work: u128,
    /// The nodes of the largest tree.
    pub most_nodes: usize,
}

/// Some consecutive rows of [`InlinePairs`].
#[derive(Debug)]
pub struct PairBlock<'a> {
    /// Two trees for each row.
    pub trees: &'a PackedTrees,
    /// The line of each row.
    pub lines: &'a [u64],
}

/// The file has to be read whole, and that will say whatever is wrong with it.
struct Irregular;

type Flow = Result<ControlFlow<Irregular>>;

impl<'r> InlinePairs<'r> {
    /// Reads through `path`. A malformed row is an error, and a cell that names a file gives `None`.
    pub fn check(reader: &'r Reader, path: &Path) -> Result<Option<Self>> {
        let mut layout = None;
        let (mut count, mut work, mut most_nodes) = (0, 0, 0);
        let flow = each_piece(reader, path, |text, first_line| {
            layout = layout.or_else(|| Some(PairsFile { reader, path }.laid_out(text).ok()?.0));
            let Some(layout) = layout else { return Ok(ControlFlow::Break(Irregular)) };
            each_row(path, layout, text, first_line, |line, cells| {
                let nodes = |column: usize| {
                    bracket::count_nodes(cells[column]).map_err(|error| in_cell(error, path, line, column))
                };
                let (a, b) = (nodes(0)?, nodes(1)?);
                count += 1;
                work += a as u128 * b as u128;
                most_nodes = most_nodes.max(a).max(b);
                Ok(())
            })
        })?;
        let layout = layout.filter(|_| flow.is_continue());
        Ok(layout.map(|layout| Self { reader, path: path.into(), layout, count, work, most_nodes }))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the file again, and hands `take` its rows in order.
    pub fn each_block(&self, mut take: impl FnMut(PairBlock) -> Result<()>) -> Result<()> {
        let (path, mut packer, mut lines) = (self.path(), Packer::default(), Vec::new());
        let flow = each_piece(self.reader, path, |text, first_line| {
            packer.clear();
            lines.clear();
            let flow = each_row(path, self.layout, text, first_line, |line, cells| {
                lines.push(line);
                (0..2).try_for_each(|column| {
                    packer.add(cells[column]).map_err(|error| in_cell(error, path, line, column))
                })
            })?;
            take(PairBlock { trees: packer.trees(), lines: &lines }).map(|()| flow)
        })?;
        match flow {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(Irregular) => {
                Err(Error::malformed("the file changed while it was being read").in_file(path))
            }
        }
    }
}

fn in_cell(error: Error, path: &Path, line: u64, column: usize) -> Error {
    error.at(Location::new(path, line, column as u64 + 1))
}

/// Hands `take` the line and the two trees of each row of `text`.
fn each_row(
    path: &Path,
    layout: Layout,
    text: &str,
    first_line: u64,
    mut take: impl FnMut(u64, [&str; 2]) -> Result<()>,
) -> Flow {
    if layout.dialect.open_quote(text).is_some() {
        return Ok(ControlFlow::Break(Irregular));
    }
    for row in layout.dialect.split(text, first_line).skip_while(|row| row.line < layout.first_line) {
        let (numbers, cells) = row.cells.split_at(layout.row_numbers.min(row.cells.len()));
        if cells.is_empty() || numbers.iter().any(|number| number.parse::<u64>().is_err()) {
            return Ok(ControlFlow::Break(Irregular));
        }
        let pair = layout.pair(cells).map_err(|error| error.at(Location::new(path, row.line, 0)))?;
        if !pair.iter().all(|cell| cell.starts_with('{')) {
            return Ok(ControlFlow::Break(Irregular));
        }
        take(row.line, pair)?;
    }
    Ok(ControlFlow::Continue(()))
}

/// Hands `take` the text of `path` in runs of whole lines, each with the number of its first.
fn each_piece(reader: &Reader, path: &Path, mut take: impl FnMut(&str, u64) -> Flow) -> Flow {
    let Ok(decoded) = Decoded::new(reader.resolver.open(&reader.resolver.named(path))?) else {
        return Ok(ControlFlow::Break(Irregular));
    };
    let threads = rayon::current_num_threads();
    let (mut source, mut piece, mut first_line) = (BufReader::new(decoded), Vec::new(), 1);
    loop {
        reader.diagnostics().cancellation().check()?;
        piece.clear();
        let mut lines = 0;
        while lines < LINES_PER_THREAD * threads as u64 {
            let start = piece.len();
            (source.by_ref().take((BYTES_PER_THREAD * threads) as u64).read_to_end(&mut piece))
                .and_then(|_| source.read_until(b'\n', &mut piece))
                .map_err(|error| Error::from(error).in_file(path))?;
            if piece.len() == start {
                break;
            }
            lines += line_ends(&piece[start..]);
        }
        let Ok(text) = str::from_utf8(&piece) else { return Ok(ControlFlow::Break(Irregular)) };
        if text.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        if take(text, first_line)?.is_break() {
            return Ok(ControlFlow::Break(Irregular));
        }
        first_line += lines;
    }
}
