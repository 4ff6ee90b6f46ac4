//! Edits as a person reads them.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use dtdsim_core::prose::counted;
use dtdsim_core::table::{Cell, Precision, printable};
use dtdsim_ted::edit::operation_cell;

use crate::{Action, Edit, TreeDiff};

/// The script for a person: a line for each edit.
pub struct Page {
    pub is_coloured: bool,
}

impl Page {
    /// Descriptions are aligned unless they are longer than this.
    const WIDEST: usize = 32;

    pub fn write(&self, out: &mut dyn Write, diff: &TreeDiff) -> std::io::Result<()> {
        let TreeDiff { trees: [a, b], edits, distance } = diff;
        if edits.is_empty() {
            return Ok(());
        }
        let (bold, dim) = (self.styled(Style::new().bold()), self.styled(Style::new().dimmed()));
        writeln!(out, "{bold}a: {}\nb: {}{bold:#}", printable(&a.name), printable(&b.name))?;
        let descriptions = Vec::from_iter(edits.iter().map(description));
        let lengths = descriptions.iter().map(|text| text.chars().count());
        let width = lengths.filter(|&length| length <= Self::WIDEST).max().unwrap_or(0);
        for (edit, description) in edits.iter().zip(descriptions) {
            let colour = self.styled(sign_and_colour(edit.action).1.on_default());
            write!(out, "{colour}{description:width$}{colour:#}")?;
            for (side, site) in ["a", "b"].iter().zip(&edit.sites) {
                let (style, relation) = if site.label.is_some() { (Style::new(), "") } else { (dim, "in ") };
                write!(out, "  {style}{side}:{} {relation}{}{style:#}", site.line, printable(&site.path))?;
            }
            writeln!(out)?;
        }
        let distance = Cell::Number(*distance).render(Precision::Full).into_owned();
        writeln!(out, "{bold}{}, distance {distance}{bold:#}", counted(edits.len(), "edit"))
    }

    fn styled(&self, style: Style) -> Style {
        if self.is_coloured { style } else { Style::new() }
    }
}

fn sign_and_colour(action: Action) -> (char, AnsiColor) {
    match action {
        Action::Delete | Action::Unwrap => ('-', AnsiColor::Red),
        Action::Insert | Action::Wrap => ('+', AnsiColor::Green),
        Action::Relabel | Action::Keep => ('~', AnsiColor::Yellow),
    }
}

fn description(edit: &Edit) -> String {
    let labels = Vec::from_iter(
        edit.sites.iter().filter_map(|site| site.label.as_ref().map(|label| operation_cell(Some(label)))),
    );
    let extent = if edit.nodes > 1 { format!(" ({} nodes)", edit.nodes) } else { String::new() };
    let sign = sign_and_colour(edit.action).0;
    format!("{sign} {} {}{extent}", edit.action.name(), printable(&labels.join(" → ")))
}
