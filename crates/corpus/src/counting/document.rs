//! What counting gives for one document.

use std::fmt;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_files::Resource;
use dtdsim_schema::Models;
use dtdsim_xml::Name;

use super::counter::{Counter, Taken};
use super::details::Details;
use super::{Sampling, Wants};
use crate::choice::{Choice, Made, NOTHING, Occasion};
use crate::counts::{Counts, Transition};
use crate::inventory::Notes;

/// A file or, under `--root`, one record of a file.
pub struct CountedDocument<'c> {
    /// The file.
    pub file: &'c Resource,
    /// Its number in the file, from 1, unless it is alone there.
    pub record: Option<u64>,
    /// The local name of the file's root element, whatever the view.
    pub root: &'c Label,
    /// How many nodes its trees have.
    pub nodes: u64,
    /// What was taken from it.
    pub wants: Wants,
    pub(super) path: &'c Arc<str>,
    pub(super) models: Option<&'c Models>,
    pub(super) counter: &'c Counter,
    pub(super) details: &'c Details,
}

/// What a document is called: `dump.xml#17` for a record. Names order by file, and then by number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentName {
    /// The path of its file.
    pub path: Arc<str>,
    /// Its number there, unless it is alone.
    pub record: Option<u64>,
}

impl fmt::Display for DocumentName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.record.map_or(Ok(()), |number| write!(f, "#{number}"))
    }
}

impl<'c> CountedDocument<'c> {
    /// What it is called.
    pub fn name(&self) -> DocumentName {
        DocumentName { path: self.path.clone(), record: self.record }
    }

    /// The path of its file.
    pub fn path(&self) -> &'c Arc<str> {
        self.path
    }

    /// Each transition that it took, in order of first use.
    pub fn transitions(&self) -> impl Iterator<Item = Taken<'c>> + use<'c> {
        self.counter.transitions()
    }

    /// Adds its counts to `total`.
    pub fn add_to(&self, total: &mut Counts) {
        self.counter.add_to(total);
    }

    /// Tells `visit` each choice that it makes, perhaps more than once.
    #[inline]
    pub fn each_choice(&self, mut visit: impl FnMut(Made<'c>)) {
        let has_samples = self.wants.samples != Sampling::None;
        for Taken { transition, count, line } in self.transitions() {
            each_choice_of(transition, has_samples, |choice| visit(Made { choice, count, line }));
        }
        self.each_sampled_choice(visit);
    }

    /// The hash of each choice of a child that it makes, perhaps more than once.
    pub(crate) fn event_hashes(&self) -> impl Iterator<Item = u64> + use<'c> {
        self.counter.event_hashes()
    }

    /// Tells `visit` the choices that its attributes and texts show, perhaps more than once.
    #[inline]
    pub(crate) fn each_sampled_choice(&self, visit: impl FnMut(Made<'c>)) {
        self.details.samples.each_choice(visit);
    }

    /// All its choices, one after another.
    pub fn choices(&self) -> impl Iterator<Item = Made<'c>> + use<'c> {
        let mut choices = Vec::new();
        self.each_choice(|made| choices.push(made));
        choices.into_iter()
    }

    /// The label and line of its first node, if any details of it were asked for.
    pub fn opening(&self) -> Option<(&'c Label, u64)> {
        self.details.opening.as_ref().map(|(label, line)| (label, *line))
    }

    pub(crate) fn selected(&self) -> Option<&'c str> {
        self.details.selected.as_deref()
    }

    pub(crate) fn fields(&self) -> &'c Notes {
        &self.details.fields
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = &'c Name> + use<'c> {
        self.details.written.iter()
    }

    pub(crate) fn models(&self) -> Option<&'c Models> {
        self.models.filter(|_| self.wants.declared)
    }
}

/// What `transition` puts next.
#[inline]
pub(super) fn choice_of_child(Transition { parent, from, to }: &Transition) -> Choice<'_> {
    let occasion = Occasion::Children(&parent.label, from.as_ref().map(|at| &at.child.label));
    Choice { occasion, option: to.as_ref().map_or(NOTHING, |at| at.child.label.as_str()) }
}

/// The choices that `transition` stands for. An element's end also stands for the element.
#[inline]
pub(crate) fn each_choice_of<'t>(
    transition: &'t Transition,
    has_samples: bool,
    mut visit: impl FnMut(Choice<'t>),
) {
    let parent = &transition.parent.label;
    visit(choice_of_child(transition));
    if transition.to.is_none() {
        visit(Choice { occasion: Occasion::Vocabulary, option: parent.as_str() });
        if has_samples {
            visit(Choice { occasion: Occasion::Attributes(parent), option: NOTHING });
        }
    }
}
