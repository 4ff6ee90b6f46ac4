//! Tables for people, fitted to the terminal.

use std::io::{self, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, Table, TableStyle};
use dtdsim_core::table::{Cell, Precision, printable};
use unicode_width::UnicodeWidthStr;

/// The space after each column.
const GAP: u16 = 2;

/// A table with more cells is written in pages, each with its header, so that memory stays flat.
const PAGE_CELLS: usize = 100_000;

/// A table held until its widths are known.
pub struct Aligned {
    /// The header, and then the rows.
    rows: Vec<Vec<String>>,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    has_text: bool,
    has_numbers: bool,
}

impl Aligned {
    pub fn new<'h>(header: impl Iterator<Item = &'h str>) -> Self {
        let header: Vec<String> = header.map(|name| printable(name).into_owned()).collect();
        let columns = header.iter().map(|name| Column { width: name.width(), ..Column::default() }).collect();
        Self { rows: vec![header], columns }
    }

    pub fn add<'c>(&mut self, cells: impl Iterator<Item = Cell<'c>>) {
        let mut row = vec![String::new(); self.columns.len()];
        for ((cell, column), text) in cells.zip(&mut self.columns).zip(&mut row) {
            *text = printable(&cell.render(Precision::Short)).into_owned();
            column.width = column.width.max(text.width());
            column.has_text |= matches!(cell, Cell::Text(_));
            column.has_numbers |= !matches!(cell, Cell::Text(_) | Cell::Empty);
        }
        self.rows.push(row);
    }

    /// Writes the rows so far if they fill a page, which more rows are to follow.
    pub fn turn_page(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if (self.rows.len() - 1) * self.columns.len() >= PAGE_CELLS {
            self.write(out)?;
            writeln!(out)?;
            self.rows.truncate(1);
        }
        Ok(())
    }

    /// Writes the table, within the width of the terminal if there is one.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_within(out, Table::new().width())
    }

    fn write_within(&self, out: &mut dyn Write, width: Option<u16>) -> io::Result<()> {
        for (number, panel) in self.panels(width.map_or(usize::MAX, usize::from)).iter().enumerate() {
            let mut rows = self.rows.iter().map(|row| panel.iter().map(|&column| &row[column]));
            let mut table = Table::new();
            table
                .load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')))
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_header(rows.next().into_iter().flatten())
                .add_rows(rows);
            width.into_iter().for_each(|width| _ = table.set_width(width));
            for (column, &index) in table.column_iter_mut().zip(panel) {
                column.set_padding((0, GAP));
                if self.columns[index].has_numbers {
                    // A number broken over two lines reads as two numbers.
                    column
                        .set_constraint(ColumnConstraint::ContentWidth)
                        .set_cell_alignment(CellAlignment::Right);
                }
            }
            writeln!(out, "{}{}", if number > 0 { "\n" } else { "" }, table.trim_fmt())?;
        }
        Ok(())
    }

    /// The columns of each panel. Text wraps, but numbers that do not fit side by side go in panels,
    /// one below another, each of which repeats the columns of text.
    fn panels(&self, width: usize) -> Vec<Vec<usize>> {
        let (texts, numbers): (Vec<usize>, Vec<usize>) =
            (0..self.columns.len()).partition(|&column| self.columns[column].has_text);
        let span = |column: usize| self.columns[column].width + usize::from(GAP);
        let room = width - texts.iter().map(|&column| span(column)).sum::<usize>().min(width / 2);
        let (mut panels, mut used) = (vec![texts.clone()], 0);
        for column in numbers {
            if used > 0 && used + span(column) > room {
                panels.push(texts.clone());
                used = 0;
            }
            used += span(column);
            panels.last_mut().into_iter().for_each(|panel| panel.push(column));
        }
        panels.iter_mut().for_each(|panel| panel.sort_unstable());
        panels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_is_written_as_it_goes_and_loses_no_row() {
        let (mut table, mut out) = (Aligned::new(["n"].into_iter()), Vec::new());
        for number in 0..=PAGE_CELLS {
            table.turn_page(&mut out).unwrap();
            table.add([Cell::from(number)].into_iter());
        }
        assert_eq!(table.rows.len(), 2);
        table.write(&mut out).unwrap();
        assert!(
            str::from_utf8(&out).unwrap().split_whitespace().flat_map(str::parse::<usize>).eq(0..=PAGE_CELLS)
        );
    }

    #[test]
    fn a_wide_matrix_is_cut_into_panels() {
        let mut table = Aligned::new(["name", "first", "second", "third"].into_iter());
        table.add([Cell::from("first"), 1.0.into(), 0.25.into(), 0.5.into()].into_iter());
        let mut out = Vec::new();
        table.write_within(&mut out, Some(24)).unwrap();
        let lines =
            Vec::from_iter(str::from_utf8(&out).unwrap().lines().filter(|line| !line.starts_with('─')));
        assert_eq!(
            lines,
            ["name   first  second", "first      1  0.2500", "", "name    third", "first  0.5000"]
        );
    }
}
