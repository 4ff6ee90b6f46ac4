//! What a comparison finds.

use std::io::Write;

use dtdsim_diff::Summary;
use dtdsim_diff::render::HtmlPage;

use super::{DiffGroup, DiffPlace, DiffRow};
use crate::{Cell, Result, Tabular};

/// Every change between two inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diff {
    /// The files that differ, by name. Two documents give one at most.
    pub files: Vec<FileDiff>,
    /// Whether the inputs are folders or archives.
    pub is_by_member: bool,
    /// How many members could not be compared. The diagnostics say why.
    pub unreadable: usize,
}

/// The changes in one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileDiff {
    /// Its name, if it is a member of a folder or archive.
    pub name: Option<String>,
    /// In the order of the second document.
    pub rows: Vec<DiffRow>,
    /// For each side, the prefixes that its paths may use, with their namespaces. The default one's is empty.
    pub namespaces: [Vec<(String, String)>; 2],
}

impl FileDiff {
    pub(super) fn of_rows(name: Option<String>, rows: Vec<DiffRow>) -> Self {
        Self { name, rows, ..Self::default() }
    }

    /// The declarations that its paths rely on, as in a tag. One that only one side has starts with `a:` or `b:`.
    pub fn declarations(&self) -> Vec<String> {
        let is_used = |prefix: &str| {
            let marks = [format!("/{prefix}:"), format!("@{prefix}:")];
            let mut paths = self.rows.iter().flat_map(|row| [&row.a.path, &row.b.path]);
            prefix.is_empty() || paths.any(|path| marks.iter().any(|mark| path.contains(mark)))
        };
        let mut lines = Vec::new();
        for (side, label) in ["a: ", "b: "].into_iter().enumerate() {
            for binding @ (prefix, namespace) in
                self.namespaces[side].iter().filter(|(prefix, _)| is_used(prefix))
            {
                let is_shared = self.namespaces[1 - side].contains(binding);
                let (label, colon) =
                    (if is_shared { "" } else { label }, if prefix.is_empty() { "" } else { ":" });
                if side == 0 || !is_shared {
                    lines.push(format!("{label}xmlns{colon}{prefix}=\"{namespace}\""));
                }
            }
        }
        lines
    }
}

impl Diff {
    /// Whether everything was compared, and nothing differs.
    pub fn are_same(&self) -> bool {
        self.files.is_empty() && self.unreadable == 0
    }

    /// Every edit, with the member that it is in.
    pub fn edits(&self) -> impl Iterator<Item = (&DiffRow, Option<&str>)> {
        self.files.iter().flat_map(|file| file.rows.iter().map(|row| (row, file.name.as_deref())))
    }

    /// The edits in groups that do the same thing.
    pub fn summary(&self) -> DiffSummary {
        let mut summary = Summary::default();
        self.edits().for_each(|(row, file)| summary.add(row, file));
        DiffSummary { groups: summary.groups(), is_by_member: self.is_by_member }
    }

    /// Writes a page that shows the inputs, which have these `names`, side by side. With `is_summary`, it has
    /// only the groups of equal edits. Inserted and deleted elements are shown as far as their excerpts go.
    pub fn write_html(&self, out: &mut dyn Write, names: [String; 2], is_summary: bool) -> Result<()> {
        let mut page = HtmlPage::new(names);
        self.files.iter().for_each(|file| page.add(file.name.as_deref(), file.declarations(), &file.rows));
        page.write(out, is_summary, self.unreadable)
    }
}

fn header(columns: &[&str], is_by_member: bool) -> Vec<String> {
    columns.iter().copied().chain(is_by_member.then_some("file")).map(String::from).collect()
}

fn place_cells(row: &DiffRow) -> impl Iterator<Item = Cell<'_>> {
    [&row.a, &row.b].into_iter().flat_map(|DiffPlace { line, path, .. }| {
        [(*line > 0).then_some(u64::from(*line)).into(), Some(path).filter(|path| !path.is_empty()).into()]
    })
}

impl Tabular for Diff {
    fn header(&self) -> Vec<String> {
        header(
            &["edit", "from", "to", "nodes", "cost", "a_line", "a_path", "b_line", "b_path"],
            self.is_by_member,
        )
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.edits().map(|(row, file)| {
            let (from, to) = (row.from.as_ref().into(), row.to.as_ref().into());
            let cells = [row.edit.name().into(), from, to, row.nodes.into(), row.cost().into()];
            cells.into_iter().chain(place_cells(row)).chain(file.map(Cell::from)).collect()
        })
    }
}

/// The edits between two inputs, in groups that do the same thing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffSummary {
    /// The largest first.
    pub groups: Vec<DiffGroup>,
    /// Whether the inputs are folders or archives.
    pub is_by_member: bool,
}

impl Tabular for DiffSummary {
    fn header(&self) -> Vec<String> {
        let columns =
            ["edit", "subject", "from", "to", "count", "description", "a_line", "a_path", "b_line", "b_path"];
        header(&columns, self.is_by_member)
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.groups.iter().map(|group| {
            let subject = Some(&group.subject).filter(|subject| !subject.is_empty()).into();
            let (from, to) = (group.from.as_ref().into(), group.to.as_ref().into());
            let cells =
                [group.edit.name().into(), subject, from, to, group.count.into(), group.to_string().into()];
            cells
                .into_iter()
                .chain(place_cells(&group.example))
                .chain(group.file.as_ref().map(Cell::from))
                .collect()
        })
    }
}
