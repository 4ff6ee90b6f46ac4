//! Rows, and the one place that formats them.

mod aligned;

use std::io::Write;

use dtdsim_core::Result;
use dtdsim_core::table::{Cell, Precision, looks_like_formula, push_markdown};

use self::aligned::Aligned;

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Aligned columns that fit the terminal.
    Aligned,
    /// Tab-separated, quoted where a cell holds a tab, quote or line end.
    Tsv,
    /// Comma-separated.
    Csv,
    /// An array with an object for each row.
    Json,
    /// A pipe table.
    Markdown,
}

/// Writes a table row by row. Only [`Style::Aligned`] holds any in memory.
pub struct TableWriter<'w> {
    encoder: Encoder<'w>,
    /// Scratch space, so that a cell costs no allocation.
    text: String,
}

enum Encoder<'w> {
    Aligned { out: &'w mut dyn Write, table: Aligned },
    Delimited { out: &'w mut dyn Write, for_spreadsheet: bool },
    Json { out: &'w mut dyn Write, keys: Vec<String>, is_first: bool },
    Markdown { out: &'w mut dyn Write },
}

impl<'w> TableWriter<'w> {
    /// Starts a table with this header.
    pub fn new(out: &'w mut dyn Write, style: Style, header: &[impl AsRef<str>]) -> Result<Self> {
        let names = header.iter().map(AsRef::as_ref);
        let encoder = match style {
            Style::Aligned => Encoder::Aligned { out, table: Aligned::new(names.clone()) },
            Style::Tsv | Style::Csv => Encoder::Delimited { out, for_spreadsheet: style == Style::Csv },
            Style::Json => Encoder::Json { out, keys: json_keys(names.clone()), is_first: true },
            Style::Markdown => Encoder::Markdown { out },
        };
        let mut writer = Self { encoder, text: String::new() };
        if !matches!(style, Style::Aligned | Style::Json) {
            writer.row(names.map(Cell::from))?;
        }
        if let Encoder::Markdown { out } = &mut writer.encoder {
            writeln!(out, "|{}", "---|".repeat(header.len()))?;
        }
        Ok(writer)
    }

    /// Adds a row, with a cell for each name in the header.
    pub fn row<'c>(&mut self, cells: impl IntoIterator<Item = Cell<'c>>) -> Result<()> {
        let (cells, text) = (cells.into_iter(), &mut self.text);
        text.clear();
        match &mut self.encoder {
            Encoder::Aligned { out, table } => {
                table.turn_page(out)?;
                table.add(cells);
            }
            Encoder::Delimited { out, for_spreadsheet } => {
                push_delimited(text, cells, *for_spreadsheet);
                out.write_all(text.as_bytes())?;
            }
            Encoder::Json { out, keys, is_first } => {
                text.push_str(if std::mem::take(is_first) { "[\n  {" } else { ",\n  {" });
                for (column, (key, cell)) in keys.iter().zip(cells).enumerate() {
                    text.extend([if column == 0 { "" } else { ", " }, key, ": "]);
                    push_json(text, &cell);
                }
                write!(out, "{text}}}")?;
            }
            Encoder::Markdown { out } => {
                for cell in cells {
                    text.push_str("| ");
                    push_markdown(text, &cell.render(Precision::Full));
                    text.push(' ');
                }
                writeln!(out, "{text}|")?;
            }
        }
        Ok(())
    }

    /// Ends the table.
    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Aligned { out, table } => table.write(out)?,
            Encoder::Json { out, is_first, .. } => writeln!(out, "{}]", if is_first { "[" } else { "\n" })?,
            Encoder::Delimited { .. } | Encoder::Markdown { .. } => {}
        }
        Ok(())
    }
}

/// A repeated name gets a number, since a reader would keep only one of two equal keys.
fn json_keys<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut uses = std::collections::HashMap::new();
    let key = |name: &'n str| match *uses.entry(name).and_modify(|count| *count += 1).or_insert(1) {
        1 => json_string(name),
        count => json_string(&format!("{name} ({count})")),
    };
    names.map(key).collect()
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn push_json(out: &mut String, cell: &Cell) {
    match cell {
        Cell::Text(text) => out.push_str(&json_string(text)),
        Cell::Empty => out.push_str("null"),
        Cell::Number(value) if !value.is_finite() => out.push_str("null"),
        _ => cell.push_to(out, Precision::Full),
    }
}

/// Makes the empty `line` a row of CSV, or else of TSV.
fn push_delimited<'c>(line: &mut String, cells: impl Iterator<Item = Cell<'c>>, for_spreadsheet: bool) {
    let delimiter = if for_spreadsheet { b',' } else { b'\t' };
    for (column, cell) in cells.enumerate() {
        if column > 0 {
            line.push(delimiter.into());
        }
        let Cell::Text(text) = &cell else {
            cell.push_to(line, Precision::Full);
            continue;
        };
        let guard = if for_spreadsheet && looks_like_formula(text) { "'" } else { "" };
        if needs_quotes(text, delimiter) {
            line.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
        } else {
            line.push_str(guard);
            line.push_str(text);
        }
    }
    // A blank line would be no row at all.
    line.push_str(if line.is_empty() { "\"\"\n" } else { "\n" });
}

fn needs_quotes(text: &str, delimiter: u8) -> bool {
    let is_special = |byte: u8| (byte == delimiter) | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    let any_special = |bytes: &[u8]| bytes.iter().fold(false, |any, &byte| any | is_special(byte));
    // Runs of a fixed length become one vector each. The last overlaps the others.
    let bytes = text.as_bytes();
    match bytes.last_chunk::<16>() {
        Some(last) => bytes.as_chunks::<16>().0.iter().chain([last]).any(|run| any_special(run)),
        None => any_special(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(style: Style, name: &str) -> String {
        let mut out = Vec::new();
        let mut table = TableWriter::new(&mut out, style, &["name", "value"]).unwrap();
        table.row([name.into(), (-0.5).into()]).unwrap();
        table.finish().unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn cells_are_quoted_as_the_csv_crate_quotes_them() {
        let texts = [
            "",
            "a",
            "a,b",
            "a\tb",
            "\"",
            "a\rb",
            "a\n",
            "sixteen bytes and then a \"",
            "sixteen bytes, first",
        ];
        let rows = texts.iter().flat_map(|&a| texts.iter().flat_map(move |&b| [vec![a], vec![a, b]]));
        for (row, delimiter) in rows.flat_map(|row| [(row.clone(), b','), (row, b'\t')]) {
            let mut expected = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            expected.write_record(&row).unwrap();
            let mut line = String::new();
            push_delimited(&mut line, row.into_iter().map(Cell::from), delimiter == b',');
            assert_eq!(line.as_bytes(), expected.into_inner().unwrap());
        }
    }

    #[test]
    fn json_keys_never_repeat() {
        assert_eq!(json_keys(["name", "a", "name"].into_iter()), [r#""name""#, r#""a""#, r#""name (2)""#]);
    }

    #[test]
    fn users_text_stays_text() {
        assert_eq!(written(Style::Tsv, "a\tb"), "name\tvalue\n\"a\tb\"\t-0.5\n");
        assert_eq!(written(Style::Csv, "=1+1"), "name,value\n'=1+1,-0.5\n");
        assert_eq!(written(Style::Json, "a\"b"), "[\n  {\"name\": \"a\\\"b\", \"value\": -0.5}\n]\n");
        assert!(written(Style::Markdown, "<b>|").ends_with("| \\<b\\>\\| | -0.5 |\n"));
        assert!(written(Style::Aligned, "\x1b[2J").contains("\\u{1b}[2J"));
    }
}
