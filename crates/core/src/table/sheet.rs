//! Delimited text, as editors and spreadsheets save it.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::location::line_ends;
use crate::table::looks_like_formula;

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

/// Splits `text` at the first of tab, comma and semicolon under which an early row `fits`.
///
/// If none does, the one that makes the most cells lets the caller say what is wrong.
pub fn rows(text: &str, fits: impl Fn(&Row) -> bool) -> Vec<Row<'_>> {
    let separators = [b'\t', b',', b';'].into_iter();
    let early = |separator| split(text, separator).take(ROWS_TO_TRY);
    let separator =
        separators.clone().find(|&separator| early(separator).any(|row| fits(&row))).or_else(|| {
            separators
                .rev()
                .max_by_key(|&separator| early(separator).filter(|row| row.cells.len() > 1).count())
        });
    split(text, separator.unwrap_or(b'\t')).collect()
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
        extension.starts_with(char::is_alphabetic) && !extension.contains(char::is_whitespace)
    })
}
