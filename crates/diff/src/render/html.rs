//! Changes on one page, with the two documents side by side.

use std::io::Write;

use askama::Template;
use dtdsim_core::Result;
use dtdsim_core::prose::counted;

use super::passage::{self, Extent, Mark, Span};
use super::{has_words, title};
use crate::change::{ChangeKind, Group, Place, Row, Summary};
use crate::words::one_line;

/// A page with no script, which refers to no other file.
pub struct HtmlPage {
    names: [String; 2],
    sections: Vec<Section>,
    summary: Summary,
}

struct Section {
    file: Option<String>,
    /// The declarations that the paths rely on.
    namespaces: Vec<String>,
    entries: Vec<Entry>,
}

struct Entry {
    title: String,
    cells: [Cell; 2],
}

struct Cell {
    place: Place,
    /// Each passage as texts, with the element that marks each.
    passages: Vec<Vec<(&'static str, String)>>,
    is_markup: bool,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Filled<'p> {
    names: &'p [String; 2],
    total: String,
    groups: Vec<Group>,
    sections: &'p [Section],
}

impl HtmlPage {
    /// How much of an element's XML is shown.
    pub const EXCERPT_BYTES: usize = 4000;
    const EXTENT: Extent = Extent { context: 200, change: 20_000 };

    /// An empty page for the two inputs of these names.
    pub fn new(names: [String; 2]) -> Self {
        Self { names, sections: Vec::new(), summary: Summary::default() }
    }

    /// Adds the edits of one document, which is the member `file` of a folder or archive if it has a name.
    pub fn add(&mut self, file: Option<&str>, namespaces: Vec<String>, rows: &[Row]) {
        rows.iter().for_each(|row| self.summary.add(row, file));
        self.sections.push(Section {
            file: file.map(String::from),
            namespaces,
            entries: rows.iter().map(entry).collect(),
        });
    }

    /// Writes the page. With `is_summary`, it has only the groups of equal edits.
    pub fn write(self, out: &mut dyn Write, is_summary: bool, unreadable: usize) -> Result<()> {
        let count: usize = self.sections.iter().map(|section| section.entries.len()).sum();
        let total = match (count, unreadable) {
            (0, 0) => "No difference".into(),
            (_, 0) => counted(count, "edit"),
            _ => format!(
                "{}, and {} that could not be compared",
                counted(count, "edit"),
                counted(unreadable, "file")
            ),
        };
        let sections = if is_summary { &[] } else { &self.sections[..] };
        Ok(Filled { names: &self.names, total, groups: self.summary.groups(), sections }.write_into(out)?)
    }
}

fn entry(row: &Row) -> Entry {
    let [from, to] = [&row.from, &row.to].map(|value| value.as_deref().unwrap_or_default());
    let passages = if has_words(row) { passage::passages(from, to, HtmlPage::EXTENT) } else { Vec::new() };
    let cell = |place: &Place, own_mark: Mark, element: &'static str, value: &str| {
        let shown = |Span { mark, text }: &Span| match *mark {
            Mark::Same => Some(("span", text.clone())),
            mark => (mark == own_mark).then(|| (element, text.clone())),
        };
        let passages = match (&row.excerpt, row.edit) {
            _ if place.is_absent => Vec::new(),
            _ if has_words(row) => {
                passages.iter().map(|spans| spans.iter().filter_map(shown).collect()).collect()
            }
            (Some(excerpt), ChangeKind::Delete | ChangeKind::Insert) => {
                vec![vec![(element, excerpt.clone())]]
            }
            (Some(excerpt), ChangeKind::Move | ChangeKind::Wrap | ChangeKind::Unwrap) => {
                let (tag, content) = excerpt.split_at(excerpt.find('>').map_or(0, |end| end + 1));
                let content = passage::start_of(&one_line(content), HtmlPage::EXTENT.context);
                vec![vec![(element, tag.into()), ("span", content)]]
            }
            _ => vec![vec![(element, value.into())]],
        };
        Cell { place: place.clone(), passages, is_markup: !has_words(row) }
    };
    Entry {
        title: title(row),
        cells: [cell(&row.a, Mark::Removed, "del", from), cell(&row.b, Mark::Added, "ins", to)],
    }
}
