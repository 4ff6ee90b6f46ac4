//! Delimited text, as editors and spreadsheets save it.

use std::borrow::Cow;
use std::path::Path;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use crate::location::line_ends;
use crate::table::looks_like_formula;
use crate::{Error, Location, Result};

/// In order of preference. R's `write.table` uses the space.
const SEPARATORS: [u8; 5] = *b"\t,;| ";

/// How far down the first row that settles the separator may stand.
const ROWS_TO_TRY: usize = 30;

/// A row that is not blank.
#[derive(Debug)]
pub struct Row<'t> {
    /// The line on which it starts.
    pub line: u64,
    /// Trimmed, and without the empty cells that end the row.
    pub cells: SmallVec<[Cow<'t, str>; 2]>,
}

impl Row<'_> {
    /// The cell in `column`, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", AsRef::as_ref)
    }
}

/// The rows of `text`, which is the content of `file`, without any column of row numbers that pandas or R put first.
///
/// The separator is the one under which the most early rows `fit`. If none does, the one that makes the
/// most cells lets the caller say what is wrong.
pub fn read<'t>(file: &Path, text: &'t str, fits: impl Fn(&Row) -> bool) -> Result<Vec<Row<'t>>> {
    let merit = |&separator: &u8| {
        let early = without_index(split(text, separator).take(ROWS_TO_TRY).collect());
        let divided = early.iter().filter(|row| row.cells.len() > 1).count();
        (early.iter().filter(|row| fits(row)).count(), if separator == b' ' { 0 } else { divided })
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(merit).unwrap_or(b'\t');
    if let Some(quote) = open_quote(text, separator) {
        let cause = "this quote never closes; write \"\" for a quote within a quoted cell";
        return Err(Error::malformed(cause).at(Location::in_text(file, text, quote)));
    }
    Ok(without_index(split(text, separator).collect()))
}

/// The offset of a quote that starts a cell and would swallow the rows after it.
fn open_quote(text: &str, separator: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_edge = |at: Option<&u8>| at.is_none_or(|byte| [separator, b'\r', b'\n'].contains(byte));
    let mut quotes = memchr::memchr_iter(b'"', bytes);
    while let Some(opening) = quotes.find(|&at| is_edge(bytes[..at].last())) {
        let closing = loop {
            match quotes.next() {
                Some(doubled) if bytes.get(doubled + 1) == Some(&b'"') => _ = quotes.next(),
                Some(closing) => break closing,
                None => return Some(opening),
            }
        };
        // The quote that seems to close it opens a cell of a later row.
        if !is_edge(bytes.get(closing + 1)) && text[opening..closing].contains(['\r', '\n']) {
            return Some(opening);
        }
    }
    None
}

/// Row numbers stand under a header that has an empty first cell, or none for them.
fn without_index(mut rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let top = rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0);
    let Some((header, body)) = rows[top..].split_first_mut() else { return rows };
    let is_unnamed = matches!(header.cell(0), "" | "Unnamed: 0");
    let has_index = header.cells.iter().all(|name| name.parse::<f64>().is_err())
        && (is_unnamed || body.first().is_some_and(|row| row.cells.len() == header.cells.len() + 1))
        && body.iter().all(|row| row.cell(0).parse::<u64>().is_ok());
    if has_index {
        header.cells.drain(..usize::from(is_unnamed));
        body.iter_mut().for_each(|row| _ = row.cells.remove(0));
        rows.retain(|row| !row.cells.is_empty());
    }
    rows
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut line, mut counted) = (csv::StringRecord::new(), 1, 0);
    // Text in memory that may have ragged rows leaves the reader nothing to fail on.
    std::iter::from_fn(move || {
        reader.read_record(&mut record).ok()?.then_some(())?;
        // The reader's own line numbers go astray after blank lines and lone CRs.
        let after_previous = record.position()?.byte() as usize;
        let start = text.len() - text[after_previous..].trim_start_matches(['\r', '\n']).len();
        line += line_ends(&text.as_bytes()[counted..start]);
        counted = start;
        let mut at = start;
        let cell = |field: &str| {
            // Unless something in the row is quoted, the text has the field just so.
            let written = text.get(at..at + field.len()).filter(|&written| written == field);
            at += field.len() + 1;
            written.map_or_else(
                || unguarded(field.trim()).to_owned().into(),
                |written| unguarded(written.trim()).into(),
            )
        };
        let mut cells: SmallVec<[Cow<str>; 2]> = record.iter().map(cell).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Some(Row { line, cells })
    })
    .filter(|row| !row.cells.is_empty())
}

/// Undoes what CSV output does to keep a spreadsheet from running a cell.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

/// Whether `cell` ends in a file extension.
pub fn resembles_a_path(cell: &str) -> bool {
    cell.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(char::is_alphabetic)
            && extension.chars().all(|c| c.is_alphanumeric() || ":#".contains(c))
    })
}

/// `name` in the one Unicode form under which names that look the same are the same.
pub fn composed(name: &str) -> Cow<'_, str> {
    if unicode_normalization::is_nfc(name) { name.into() } else { name.nfc().collect() }
}

/// `name` as written, and in the forms that it may have elsewhere, such as in a folder from a Mac.
pub fn spellings(name: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let others = (!name.is_ascii()).then(|| [name.nfc().collect(), name.nfd().collect()]);
    std::iter::once(name.into()).chain(others.into_iter().flatten())
}
