//! The files that the page points at, and the lines that it quotes, as `page/source.js` reads them.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use dtdsim_core::Result;
use dtdsim_files::Decoded;
use dtdsim_read::Reader;
use rayon::prelude::*;
use serde::Serialize;

use super::clips::{Focus, LongLine, WIDTH};
use super::numbering::Numbering;
use super::{shown, write_block};

/// How many lines to quote on either side of a place.
const CONTEXT: u64 = 2;
/// Only so many bytes at the start of a file are searched for lines, which bounds the memory.
const MOST_READ: u64 = 32 << 20;
/// So many files' lines are held at once.
const BATCH: usize = 64;

/// A file's number, a line or 0, and the number of a [`Focus`] if the line is quoted.
#[derive(Serialize)]
pub struct Place(usize, u64, #[serde(skip_serializing_if = "Option::is_none")] Option<usize>);

pub struct Sources {
    quotes: bool,
    files: Numbering<String>,
    focuses: Numbering<Focus>,
    /// By file and line, the focuses.
    wanted: BTreeMap<usize, BTreeMap<u64, Vec<usize>>>,
}

/// What is quoted of one file.
#[derive(Default, Serialize)]
struct Quotes {
    lines: BTreeMap<u64, String>,
    /// By line and focus, the part that matters of a long line: before the focus, and from it on.
    clips: BTreeMap<u64, BTreeMap<usize, [String; 2]>>,
}

impl Sources {
    pub fn new(quotes: bool) -> Self {
        Self { quotes, files: Numbering::default(), focuses: Numbering::default(), wanted: BTreeMap::new() }
    }

    /// A line of `file`, to be quoted if it has a `focus`.
    pub fn place(&mut self, file: &str, line: u64, focus: Option<Focus>) -> Place {
        let file = self.files.number(file);
        let focus = focus.filter(|_| self.quotes && line > 0).map(|focus| self.focuses.number(&focus));
        if let Some(focus) = focus {
            self.wanted.entry(file).or_default().entry(line).or_default().push(focus);
        }
        Place(file, line, focus)
    }

    /// Reads each quoted file once more. One that can no longer be read goes unquoted.
    pub fn write(&self, reader: &Reader, out: &mut dyn Write) -> Result<()> {
        let files = self.files.things();
        for batch in Vec::from_iter(&self.wanted).chunks(BATCH) {
            reader.diagnostics().cancellation().check()?;
            let quote = |&(&file, lines): &(&usize, _)| {
                Some((file, self.quote(&read(reader, &files[file]).ok()?, lines)))
            };
            for (file, quotes) in batch.par_iter().filter_map(quote).collect::<Vec<_>>() {
                write_block(out, &format!("source-{file}"), &quotes)?;
            }
        }
        write_block(out, "files", &Vec::from_iter(files.iter().map(|file| shown(file))))
    }

    fn quote(&self, text: &str, wanted: &BTreeMap<u64, Vec<usize>>) -> Quotes {
        let last = wanted.keys().next_back().map_or(0, |line| line + CONTEXT);
        let mut quotes = Quotes::default();
        for (number, line) in (1..=last).zip(text.lines()) {
            if wanted.range(number.saturating_sub(CONTEXT)..=number + CONTEXT).next().is_none() {
                continue;
            }
            let line_start = line.trim_start();
            let Some((cut, _)) = line_start.char_indices().nth(WIDTH) else {
                quotes.lines.insert(number, legible(line.trim_end()));
                continue;
            };
            let indent = line.len() - line_start.len();
            quotes.lines.insert(number, legible(&line[..indent + cut]) + "…");
            if let Some(focuses) = wanted.get(&number) {
                let long = LongLine::new(line);
                let clip = |&focus: &usize| {
                    Some((focus, long.clip(&self.focuses.things()[focus])?.map(|half| legible(&half))))
                };
                quotes.clips.insert(number, focuses.iter().filter_map(clip).collect());
            }
        }
        quotes
    }
}

/// The start of a document, with LF for each of XML's line ends.
fn read(reader: &Reader, file: &str) -> Result<String> {
    let stream = reader.resolver.open_document(&reader.resolver.named(Path::new(file)))?;
    let mut bytes = Vec::new();
    Decoded::new(stream)?.take(MOST_READ).read_to_end(&mut bytes)?;
    let text =
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn legible(source: &str) -> String {
    shown(&source.replace('\t', "  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_quoted_with_its_neighbours_whatever_the_line_ends() {
        let reader = Reader::default();
        reader.resolver.hold("a.xml", "<a>\r2\r\n3\n\t4\r5\n6\n7</a>");
        let quotes = Sources::new(true).quote(&read(&reader, "a.xml").unwrap(), &[(4, vec![])].into());
        assert_eq!(Vec::from_iter(quotes.lines.values()), ["2", "3", "  4", "5", "6"]);
    }
}
