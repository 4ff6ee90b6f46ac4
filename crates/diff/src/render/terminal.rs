//! Changes in a terminal: a line for each, and under it the words that changed.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use dtdsim_core::table::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::passage::{self, Extent, Mark, Span};
use super::{has_words, title};
use crate::change::{ChangeKind, Group, Row};
use crate::sequence::Ranges;
use crate::words::{WordDiff, one_line};

const INDENT: usize = 4;
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Writes text that fits a terminal.
pub struct Terminal<'w> {
    out: &'w mut dyn Write,
    width: usize,
    is_coloured: bool,
    column: usize,
}

impl<'w> Terminal<'w> {
    /// A smaller width counts as this.
    pub const NARROWEST: usize = 20;

    /// No line will be wider than `width`.
    pub fn new(out: &'w mut dyn Write, width: usize, is_coloured: bool) -> Self {
        Self { out, width: width.max(Self::NARROWEST), is_coloured, column: 0 }
    }

    /// Writes a line in bold.
    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.flow(text, BOLD)?;
        self.end_line()
    }

    /// Writes a faint line.
    pub fn remark(&mut self, text: &str) -> io::Result<()> {
        self.flow(text, DIM)?;
        self.end_line()
    }

    /// Writes edits. Reflowing moves many line ends, so a run of edits that do only that takes one line.
    pub fn rows(&mut self, mut rows: &[Row]) -> io::Result<()> {
        while let Some(first) = rows.first() {
            let reflowed = rows.iter().take_while(|row| is_reflowed(row)).count();
            if let [_, .., last] = &rows[..reflowed] {
                self.flow(&format!("~ line ends only, {reflowed} times"), YELLOW)?;
                let lines =
                    format!("  a:{}-{} b:{}-{}", first.a.line, last.a.line, first.b.line, last.b.line);
                self.flow(&lines, Style::new())?;
                self.end_line()?;
            } else {
                self.row(first, reflowed == 1)?;
            }
            rows = &rows[reflowed.max(1)..];
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, is_reflowed: bool) -> io::Result<()> {
        let (sign, style) = match (row.a.is_absent, row.b.is_absent) {
            (true, _) => ('+', GREEN),
            (_, true) => ('-', RED),
            _ if row.edit == ChangeKind::Move => ('>', AnsiColor::Cyan.on_default()),
            _ => ('~', YELLOW),
        };
        let [from, to] = [&row.from, &row.to].map(|value| value.as_deref().unwrap_or_default());
        self.flow(
            &format!("{sign} {}{}", title(row), if is_reflowed { " (line ends only)" } else { "" }),
            style,
        )?;
        if !row.is_of_file() {
            self.flow(&format!("  a:{} b:{}  ", row.a.line, row.b.line), Style::new())?;
            let shown = if row.b.is_absent || row.edit == ChangeKind::Move { &row.a } else { &row.b };
            self.keep_together(&shown.path, DIM)?;
            if row.edit == ChangeKind::Move {
                self.keep_together(&format!(" → {}", row.b.path), DIM)?;
            }
        }
        self.end_line()?;
        if let Some(excerpt) = &row.excerpt {
            let is_whole = matches!(row.edit, ChangeKind::Delete | ChangeKind::Insert);
            let excerpt = one_line(excerpt);
            let first_line = String::from_iter(excerpt.chars().take(self.width - INDENT - 1));
            let shown =
                if is_whole || first_line.len() == excerpt.len() { excerpt } else { first_line + "…" };
            self.indent()?;
            self.flow(&shown, if is_whole { style } else { Style::new() })?;
            self.end_line()?;
        } else if has_words(row) && !is_reflowed {
            let extent = Extent { context: self.width / 3, change: 4 * self.width };
            passage::passages(from, to, extent).iter().try_for_each(|passage| self.passage(passage))?;
        }
        Ok(())
    }

    /// Writes a group of equal edits, with the place of the first.
    pub fn group(&mut self, group: &Group) -> io::Result<()> {
        self.flow(&group.to_string(), Style::new())?;
        let Row { a, b, .. } = &group.example;
        let file = group.file.as_deref().map_or_else(String::new, |file| format!(" {file}"));
        let lines =
            if group.example.is_of_file() { String::new() } else { format!(" a:{} b:{}", a.line, b.line) };
        self.keep_together(
            &format!("  {}{file}{lines}", if group.count > 1 { "first at" } else { "at" }),
            DIM,
        )?;
        self.end_line()
    }

    fn passage(&mut self, spans: &[Span]) -> io::Result<()> {
        self.indent()?;
        for (index, Span { mark, text }) in spans.iter().enumerate() {
            match (mark, self.is_coloured) {
                (Mark::Same, _) if index == 0 => self.flow(text.trim_start(), Style::new()),
                (Mark::Same, _) if index + 1 == spans.len() => self.flow(text.trim_end(), Style::new()),
                (Mark::Same, _) => self.flow(text, Style::new()),
                (Mark::Removed, true) => self.flow(text, RED.strikethrough()),
                (Mark::Added, true) => self.flow(text, GREEN.underline()),
                (Mark::Removed, false) => self.flow(&format!("[-{text}-]"), RED),
                (Mark::Added, false) => self.flow(&format!("{{+{text}+}}"), GREEN),
            }?;
        }
        self.end_line()
    }

    /// Writes `text` on this line if it fits there, and otherwise from the start of the next.
    fn keep_together(&mut self, text: &str, style: Style) -> io::Result<()> {
        if self.column + text.width() <= self.width {
            return self.flow(text, style);
        }
        self.end_line()?;
        self.indent()?;
        self.flow(text.trim_start(), style)
    }

    /// Writes `text`, going on to a new line before each word that does not fit.
    fn flow(&mut self, text: &str, style: Style) -> io::Result<()> {
        let style = if self.is_coloured { style } else { Style::new() };
        let mut line = String::new();
        for word in printable(text).split_inclusive([' ', '/']) {
            let fits_a_line = INDENT + word.width() <= self.width;
            let mut needed = if fits_a_line { word.trim_end().width() } else { 0 };
            for c in word.chars() {
                let width = c.width().unwrap_or(0);
                if self.column + std::mem::take(&mut needed).max(width) > self.width {
                    self.styled(line.trim_end(), style)?;
                    line.clear();
                    self.end_line()?;
                    self.indent()?;
                    if c == ' ' {
                        continue;
                    }
                }
                line.push(c);
                self.column += width;
            }
        }
        self.styled(&line, style)
    }

    fn styled(&mut self, text: &str, style: Style) -> io::Result<()> {
        if text.is_empty() { Ok(()) } else { write!(self.out, "{style}{text}{style:#}") }
    }

    fn indent(&mut self) -> io::Result<()> {
        self.column = INDENT;
        write!(self.out, "{:INDENT$}", "")
    }

    /// Ends the line, or writes an empty one.
    pub fn end_line(&mut self) -> io::Result<()> {
        self.column = 0;
        writeln!(self.out)
    }
}

/// Whether a row changes only white space that holds a line end.
fn is_reflowed(row: &Row) -> bool {
    let (ChangeKind::Text | ChangeKind::Comment, Some(from), Some(to)) = (row.edit, &row.from, &row.to)
    else {
        return false;
    };
    let has_line_end = |[a, b]: Ranges| from[a].contains('\n') || to[b].contains('\n');
    one_line(from) == one_line(to) && WordDiff::new(from, to).replacements.into_iter().all(has_line_end)
}
