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
    Ok(Sheet::read(file, text, fits)?.rows)
}

/// The rows of a file, and how they were written.
#[derive(Debug)]
pub struct Sheet<'t> {
    /// See [`read`].
    pub rows: Vec<Row<'t>>,
    /// What separates the cells.
    pub dialect: Dialect,
    /// Whether a column of row numbers was left out.
    pub has_index: bool,
}

impl<'t> Sheet<'t> {
    /// See [`read`].
    pub fn read(file: &Path, text: &'t str, fits: impl Fn(&Row) -> bool) -> Result<Self> {
        let merit = |&separator: &u8| {
            let mut early = Dialect { separator }.split(text, 1).take(ROWS_TO_TRY).collect();
            remove_index(&mut early);
            let divided = early.iter().filter(|row| row.cells.len() > 1).count();
            (early.iter().filter(|row| fits(row)).count(), if separator == b' ' { 0 } else { divided })
        };
        let dialect = Dialect { separator: SEPARATORS.into_iter().rev().max_by_key(merit).unwrap_or(b'\t') };
        if let Some(quote) = dialect.open_quote(text) {
            let cause = "this quote never closes; write \"\" for a quote within a quoted cell";
            return Err(Error::malformed(cause).at(Location::in_text(file, text, quote)));
        }
        let mut rows = dialect.split(text, 1).collect();
        let has_index = remove_index(&mut rows);
        Ok(Self { rows, dialect, has_index })
    }
}

/// Row numbers stand under a header that has an empty first cell, or none for them. Says if there were any.
fn remove_index(rows: &mut Vec<Row<'_>>) -> bool {
    let top = rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0);
    let Some((header, body)) = rows[top..].split_first_mut() else { return false };
    let is_unnamed = matches!(header.cell(0), "" | "Unnamed: 0");
    let has_index = header.cells.iter().all(|name| name.parse::<f64>().is_err())
        && (is_unnamed || body.first().is_some_and(|row| row.cells.len() == header.cells.len() + 1))
        && body.iter().all(|row| row.cell(0).parse::<u64>().is_ok());
    if has_index {
        header.cells.drain(..usize::from(is_unnamed));
        body.iter_mut().for_each(|row| _ = row.cells.remove(0));
        rows.retain(|row| !row.cells.is_empty());
    }
    has_index
}

/// How the cells of a file are separated.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    separator: u8,
}

impl Dialect {
    /// The offset of a quote that starts a cell and would swallow the rows after it.
    pub fn open_quote(self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        let is_edge = |at: Option<&u8>| at.is_none_or(|byte| [self.separator, b'\r', b'\n'].contains(byte));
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

    /// The rows of `text`, which starts on `first_line`.
    #[inline]
    pub fn split(self, text: &str, first_line: u64) -> impl Iterator<Item = Row<'_>> {
        let has_quotes = memchr::memchr(b'"', text.as_bytes()).is_some();
        let mut quoted = has_quotes.then(|| self.split_quoted(text, first_line));
        let mut plain = self.split_plain(text, first_line);
        std::iter::from_fn(move || {
            loop {
                let mut row = quoted.as_mut().map_or_else(|| plain.next(), Iterator::next)?;
                while row.cells.last().is_some_and(|cell| cell.is_empty()) {
                    row.cells.pop();
                }
                if !row.cells.is_empty() {
                    return Some(row);
                }
            }
        })
    }

    /// With no quote in `text`, its cells need not be copied to be found.
    #[inline]
    fn split_plain(self, text: &str, mut line: u64) -> impl Iterator<Item = Row<'_>> {
        let bytes = text.as_bytes();
        let mut ends = memchr::memchr3_iter(self.separator, b'\n', b'\r', bytes).chain([bytes.len()]);
        let mut start = 0;
        std::iter::from_fn(move || {
            let mut row = Row { line, cells: SmallVec::new() };
            loop {
                let end = ends.next()?;
                row.cells.push(tidied(&text[start..end]).into());
                start = end + 1;
                if bytes.get(end) != Some(&self.separator) {
                    line += u64::from(!bytes[end..].starts_with(b"\r\n"));
                    return Some(row);
                }
            }
        })
    }

    fn split_quoted(self, text: &str, mut line: u64) -> impl Iterator<Item = Row<'_>> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut record, mut counted) = (csv::StringRecord::new(), 0);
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
                written.map_or_else(|| tidied(field).to_owned().into(), |written| tidied(written).into())
            };
            Some(Row { line, cells: record.iter().map(cell).collect() })
        })
    }
}

/// Trims `cell`, and undoes what CSV output does to keep a spreadsheet from running it.
#[inline]
fn tidied(cell: &str) -> &str {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && *byte != b'\'';
    if matches!(cell.as_bytes(), [first, .., last] if is_plain(first) && is_plain(last)) {
        return cell;
    }
    let cell = cell.trim();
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn text_without_quotes_splits_as_if_it_had_some(text in "[a\u{e9},'= \r\n]{0,24}") {
            let rows = |text: &str| {
                let rows = Dialect { separator: b',' }.split(text, 1);
                Vec::from_iter(rows.map(|row| (row.line, row.cells.join("|"))))
            };
            prop_assert_eq!(rows(&text), rows(&format!("{text}\n\"\"")));
        }
    }
}
