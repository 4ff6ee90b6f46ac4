//! Which group each document counts for.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Total};
use dtdsim_xml::Handler;

use super::{ByRoot, Summary};
use crate::counting::{CountedDocument, Counting, Selector};

/// The group of the documents that lack the value to group by.
pub(super) const NO_VALUE: &str = "(none)";

/// How the documents of a collection are divided.
#[derive(Clone, Debug, Default)]
pub enum Grouping {
    /// Not at all.
    #[default]
    Whole,
    /// Each by itself, under its name.
    Each,
    /// By a value in each document.
    By(Selector),
    /// By a table of files and groups.
    Manifest(PathBuf),
}

/// Totals by group. An undivided collection has one, with an empty name.
pub type Groups<T> = BTreeMap<String, ByRoot<T>>;

impl Grouping {
    /// What `--group-by` means by `argument`: a manifest if there is such a file, and otherwise a [`Selector`].
    pub fn by(argument: &Path) -> Result<Self> {
        if argument == Path::new("-") || argument.metadata().is_ok_and(|found| !found.is_dir()) {
            Ok(Self::Manifest(argument.into()))
        } else if dtdsim_files::has_extension(argument, &["csv", "tsv", "txt"]) {
            Err(Error::usage("there is no such manifest").in_file(argument))
        } else {
            Ok(Self::By(argument.to_string_lossy().parse()?))
        }
    }

    /// The collections to read for `inputs`: a manifest's, or all as one if groups may draw on several.
    pub fn arrange(&self, reader: &Reader, inputs: &[Collection]) -> Result<Vec<Collection>> {
        match (self, inputs.first()) {
            (Grouping::Manifest(manifest), _) => reader.manifest(manifest, inputs),
            (Grouping::By(_), Some(first)) => Ok(vec![Collection::pooled(&first.name, inputs.to_vec())]),
            _ => Ok(inputs.to_vec()),
        }
    }

    /// Whether a document's group shows only as it is read.
    pub(crate) fn needs_documents(&self) -> bool {
        matches!(self, Grouping::Each | Grouping::By(_))
    }

    /// The option that asks for it, where documents are divided as they are read.
    pub fn option(&self) -> String {
        match self {
            Grouping::Whole | Grouping::Manifest(_) => String::new(),
            Grouping::Each => "--each".into(),
            Grouping::By(selector) => format!("--group-by={selector}"),
        }
    }

    /// The value to look for in each document, if any.
    pub(crate) fn selector(&self) -> Option<&Selector> {
        if let Grouping::By(selector) = self { Some(selector) } else { None }
    }

    fn group_of<'d>(&self, document: &CountedDocument<'d>) -> Cow<'d, str> {
        match self {
            Grouping::Whole | Grouping::Manifest(_) => "".into(),
            Grouping::Each => document.name().to_string().into(),
            Grouping::By(_) => document.selected().unwrap_or(NO_VALUE).into(),
        }
    }
}

/// One file's documents, to be added to a total now that it has parsed.
pub struct CountedFile<'c, T> {
    grouping: &'c Grouping,
    earlier: Groups<T>,
    last: CountedDocument<'c>,
    /// The first line and the group of each run of documents that share a group.
    runs: Vec<(u64, String)>,
}

impl Counting<'_> {
    /// Counts the documents of `file`, which `parse` reads, each in its group.
    pub fn read<'c, T: Summary>(
        &'c mut self,
        file: &'c Resource,
        parse: impl FnOnce(&mut dyn Handler) -> Result<()>,
    ) -> Result<CountedFile<'c, T>> {
        let (grouping, mut earlier, mut runs) = (self.grouping, Groups::default(), Vec::new());
        let mut extend_runs = |document: &CountedDocument, group: &str| {
            if document.wants.lines && runs.last().is_none_or(|(_, latest)| latest != group) {
                runs.push((document.opening().map_or(0, |(_, line)| line), group.to_owned()));
            }
        };
        let last = self.each_document(file, parse, &mut |record| {
            let group = grouping.group_of(record);
            extend_runs(record, &group);
            add(&mut earlier, &group, record);
        })?;
        extend_runs(&last, &grouping.group_of(&last));
        Ok(CountedFile { grouping, earlier, last, runs })
    }
}

impl<T: Summary> CountedFile<'_, T> {
    /// The group that all its documents are in, if they share one and lines were asked for.
    pub fn only_group(&self) -> Option<&str> {
        if let [(_, group)] = &self.runs[..] { Some(group) } else { None }
    }

    /// The group of the last record to start by `line`, unless several groups start on that very line.
    pub fn group_at(&self, line: u64) -> Option<&str> {
        match &self.runs[..self.runs.partition_point(|&(start, _)| start <= line)] {
            [.., (earlier, _), (start, _)] if earlier == start && *start == line => None,
            runs => runs.last().map(|(_, group)| group.as_str()),
        }
    }

    /// Adds its documents to `groups`.
    pub fn add_to(self, groups: &mut Groups<T>) {
        Total::merge(groups, self.earlier);
        add(groups, &self.grouping.group_of(&self.last), &self.last);
    }

    /// The same, and gives the total to which the last of them was added.
    pub fn add_and_get(self, groups: &mut Groups<T>) -> &mut T {
        let (group, root) = (self.grouping.group_of(&self.last).to_string(), self.last.root.clone());
        self.add_to(groups);
        &mut groups.entry(group).or_default().0.entry(root).or_default().total
    }
}

fn add<T: Summary>(groups: &mut Groups<T>, group: &str, document: &CountedDocument) {
    match groups.get_mut(group) {
        Some(known) => known.add_document(document),
        None => groups.entry(group.into()).or_default().add_document(document),
    }
}
