//! `dtdsim diff` on whole documents, folders and archives.

use std::borrow::Cow;
use std::io::{self, Write};

use dtdsim_core::prose::counted;
use dtdsim_core::table::printable;
use dtdsim_diff::render::{HtmlPage, Terminal};

use super::{Args, outcome};
use crate::cli::Outcome;
use crate::cli::output::Format;
use crate::{Cell, Diff, DiffOptions, Error, Notation, Reader, Result, Tabular, make_patch};

/// The width of a table that goes to no terminal.
const USUAL_WIDTH: usize = 100;

pub fn run(args: &Args, reader: &Reader, skips_broken: bool) -> Result<Outcome> {
    let format = args.output.format();
    if format == Format::Patch {
        if args.summary || args.ignore_spacing {
            return Err(Error::usage(
                "a patch has every change, so it takes no --summary or --ignore-spacing",
            ));
        }
        let patch = make_patch(reader, &args.a, &args.b)?;
        return outcome(args.output.write(|out| Ok(out.write_all(patch.text.as_bytes())?)), patch.is_empty);
    }
    let (notation, excerpt_bytes) = match format {
        Format::Table => (Notation::Short, 2 * width(args) - Terminal::NARROWEST),
        Format::Html => (Notation::Short, HtmlPage::EXCERPT_BYTES),
        _ => (Notation::Portable, 0),
    };
    let options = DiffOptions {
        notation,
        excerpt_bytes,
        ignores_spacing: args.ignore_spacing,
        home: args.copies_of.clone(),
    };
    let diff = options.diff(reader, &args.a, &args.b)?;
    let names = [&args.a, &args.b].map(|path| args.copies_of.as_ref().unwrap_or(path).display().to_string());
    let printed = match format {
        Format::Table => args.output.write(|out| Ok(write_table(args, out, &diff, &names)?)),
        Format::Html => args.output.write(|out| diff.write_html(out, names, args.summary)),
        _ if args.summary => args.output.print(&diff.summary()),
        Format::Tsv => write_lines(args, &diff),
        _ => args.output.print(&diff),
    };
    if diff.unreadable > 0 && !skips_broken {
        return Err(Error::malformed(format!(
            "{} could not be compared",
            counted(diff.unreadable, "member")
        )));
    }
    outcome(printed, diff.files.is_empty())
}

/// A line for each edit, so that `grep`, `cut` and `wc` work: a line end in a text is spelt `\n`.
fn write_lines(args: &Args, diff: &Diff) -> Result<()> {
    args.output.table(&diff.header(), |table| {
        diff.rows().try_for_each(|mut cells| {
            for cell in &mut cells[1..=2] {
                if let Cell::Text(text) = cell
                    && let Cow::Owned(escaped) = printable(text)
                {
                    *text = escaped.into();
                }
            }
            table.row(cells)
        })
    })
}

fn width(args: &Args) -> usize {
    let is_shown = args.output.is_terminal() || std::env::var_os("GIT_PAGER_IN_USE").is_some();
    let of_terminal = || terminal_size::terminal_size().filter(|_| is_shown).map(|(width, _)| width.0);
    let of_shell = || std::env::var("COLUMNS").ok()?.parse().ok();
    args.width
        .or_else(of_shell)
        .or_else(of_terminal)
        .map_or(USUAL_WIDTH, usize::from)
        .max(Terminal::NARROWEST)
}

fn write_table(args: &Args, out: &mut dyn Write, diff: &Diff, [a, b]: &[String; 2]) -> io::Result<()> {
    if diff.files.is_empty() {
        return Ok(());
    }
    let mut terminal = Terminal::new(out, width(args), args.is_coloured());
    terminal.heading(&format!("a: {a}"))?;
    terminal.heading(&format!("b: {b}"))?;
    if args.summary {
        diff.summary().groups.iter().try_for_each(|group| terminal.group(group))?;
    } else {
        for file in &diff.files {
            if let Some(name) = &file.name {
                terminal.end_line()?;
                terminal.heading(name)?;
            }
            file.declarations().iter().try_for_each(|declaration| terminal.remark(declaration))?;
            terminal.rows(&file.rows)?;
        }
    }
    let mut names = Vec::from_iter(diff.files.iter().filter_map(|file| file.name.as_ref()));
    names.dedup();
    let place =
        if diff.is_by_member { format!(" in {}", counted(names.len(), "file")) } else { String::new() };
    terminal.heading(&format!("{}{place}", counted(diff.edits().count(), "edit")))
}
