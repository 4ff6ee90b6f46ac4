//! `dtdsim diff --model`: what did not go the usual way.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use dtdsim_core::prose::counted;
use dtdsim_core::table::printable;

use super::{Args, outcome};
use crate::cli::Outcome;
use crate::cli::output::Format;
use crate::{ModelDiff, Oddity, Pricing, Reader, Result, TreeDiff};

/// How many of the lines of a repeated edit a page names.
const LINES_SHOWN: usize = 8;

/// A page ends with the summary of the usual edits. Beside a table, that is a note.
pub fn run(args: &Args, reader: &Reader, pricing: &Pricing) -> Result<Outcome> {
    let diff = pricing.review_files(reader, &args.a, &args.b)?;
    let printed = if args.output.format() == Format::Table {
        args.output.write(|out| Ok(write_page(out, &diff, args.is_coloured())?))
    } else {
        diff.summary().into_iter().for_each(|summary| reader.diagnostics().note(summary));
        args.output.print(&diff)
    };
    let are_same = diff.review.is_empty();
    if are_same || pricing.model().is_some_and(|model| model.habits().is_none()) {
        let compared = TreeDiff { trees: diff.trees, edits: Vec::new(), distance: 0.0 };
        compared.note_other_changes(reader, &args.a, &args.b);
    }
    outcome(printed, are_same)
}

fn write_page(out: &mut dyn Write, diff: &ModelDiff, is_coloured: bool) -> io::Result<()> {
    let ModelDiff { trees: [a, b], review } = diff;
    if review.is_empty() {
        return Ok(());
    }
    let styles = [Style::new().bold(), AnsiColor::Yellow.on_default()];
    let [bold, marked] = styles.map(|style| if is_coloured { style } else { Style::new() });
    writeln!(out, "{bold}a: {}\nb: {}{bold:#}", printable(&a.name), printable(&b.name))?;
    for oddity in &review.oddities {
        write!(out, "{:5.1}  {marked}{}{marked:#}", oddity.surprise, printable(&oddity.description()))?;
        for (side, site) in ["a", "b"].iter().zip(&oddity.sites) {
            let relation = if site.label.is_some() { "" } else { "in " };
            write!(out, "  {side}:{} {relation}{}", site.line, printable(&site.path))?;
        }
        writeln!(out, "{}", repeats(oddity))?;
    }
    let unusual =
        counted(review.oddities.iter().map(|oddity| oddity.lines.len()).sum::<usize>(), "unusual edit");
    let usual = diff.summary().map(|summary| format!("; {}", printable(&summary))).unwrap_or_default();
    writeln!(out, "{bold}{unusual}{bold:#}{usual}")
}

fn repeats(Oddity { lines, .. }: &Oddity) -> String {
    let mut shown = Vec::from_iter(lines.iter().take(LINES_SHOWN).map(u32::to_string));
    shown.extend((lines.len() > LINES_SHOWN).then(|| "…".into()));
    match lines[..] {
        [] | [_] => String::new(),
        [0, ..] => format!("  ({} times)", lines.len()),
        _ => format!("  ({} times: lines {})", lines.len(), shown.join(", ")),
    }
}
