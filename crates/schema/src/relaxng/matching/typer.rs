//! Gives each element of a document its state, as the document streams by.

use std::sync::Arc;
use std::vec::Drain;

use dtdsim_core::Result;
use dtdsim_core::syntax::is_blank;
use dtdsim_xml::{Attribute, Element, Name, Place, Prolog};

use super::content::DATA;
use super::expected::Expected;
use super::runs::Runs;
use super::steps::Steps;
use crate::relaxng::{ExpandedName, Grammar};
use crate::terms::Term;
use crate::violation::Report;
use crate::{Checks, Placement, Typer, Violation};

/// A wide interleave has more states than memory holds, so past this many bytes they are forgotten.
const CAPACITY: usize = 8 << 20;

/// Gives each element its state and its position in its parent's content model.
pub struct GrammarTyper {
    runs: Runs,
    capacity: usize,
    /// `None` where violations are not wanted, which spares the attributes and values that decide nothing.
    report: Option<Report>,
    /// The text of an element that may hold data, kept until it is known to be all that it holds.
    data: String,
    /// Whether the current run of text has been taken.
    is_past_text: bool,
}

impl Typer for GrammarTyper {
    fn begin(&mut self, _: &Prolog) -> Result<()> {
        self.runs.begin();
        self.data.clear();
        self.report.iter_mut().for_each(Report::clear);
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<Option<Placement>> {
        self.end_text();
        if self.runs.steps.bytes() > self.capacity {
            self.runs.forget_steps();
            self.capacity = self.capacity.max(2 * self.runs.steps.bytes());
        }
        let name = expanded(&element.name);
        let Some(only) = self.runs.open_decided(&name) else {
            self.start_undecided(element, name);
            return Ok(None);
        };
        match only.content.unchecked {
            Some(simpler) if self.report.is_none() => _ = self.runs.narrow(|_, _| simpler),
            _ => self.take_attributes(element),
        }
        Ok(Some(only.placement))
    }

    fn end(&mut self) {
        if self.is_discerning() {
            self.keep_complete_runs();
            self.report.iter_mut().for_each(Report::leave);
        }
        self.is_past_text = false;
        self.runs.close();
    }

    fn settle(&mut self) -> Option<Drain<'_, Placement>> {
        self.runs.release()
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.is_past_text {
            return;
        }
        if self.needs_data() {
            self.data.push_str(text);
        } else if !is_blank(text) {
            self.is_past_text = true;
            if !self.runs.narrow(Steps::text) {
                self.complain(|expected, report| report.text_breach(text, place, || expected.content()));
            }
        }
    }

    fn violations(&self) -> &[Violation] {
        self.report.as_ref().map_or(&[], |report| &report.violations)
    }
}

impl GrammarTyper {
    pub fn new(grammar: Arc<Grammar>, checks: Checks) -> Self {
        Self {
            runs: Runs::new(Steps::new(grammar)),
            capacity: CAPACITY,
            report: (checks == Checks::All).then(Report::default),
            data: String::new(),
            is_past_text: false,
        }
    }

    fn start_undecided(&mut self, element: &Element, name: ExpandedName) {
        let is_stray = !self.runs.allows(&name);
        if is_stray {
            self.complain(|expected, report| expected.instead_of_child(element, report));
        }
        self.runs.open(name, is_stray);
        self.take_attributes(element);
    }

    /// Whether anything hangs on the innermost element's values and completeness.
    fn is_discerning(&self) -> bool {
        self.report.is_some() || self.runs.runs().len() > 1
    }

    fn needs_data(&self) -> bool {
        self.is_discerning()
            && !self.runs.has_children()
            && self.runs.runs().iter().any(|run| self.runs.steps.terms().holds(run.term, DATA))
    }

    fn take_attributes(&mut self, element: &Element) {
        self.report.iter_mut().for_each(|report| report.enter(element));
        element.attributes().for_each(|attribute| self.take_attribute(&attribute));
        if !self.runs.narrow(|steps, term| steps.close(term, Term::DEAD)) {
            self.complain(|expected, report| expected.missing_attribute(report));
            self.runs.narrow(|steps, term| steps.close(term, Term::EMPTY));
        }
    }

    /// An attribute with a bad value still counts as given.
    fn take_attribute(&mut self, attribute: &Attribute) {
        let (name, is_discerning) = (&expanded(&attribute.name), self.is_discerning());
        let fits = |grammar: &Grammar, value, has_rivals| {
            !(is_discerning || has_rivals) || grammar.matches(value, &attribute.value)
        };
        if !self.runs.narrow(|steps, term| steps.attribute(term, name, fits)) {
            self.complain(|expected, report| expected.instead_of_attribute(attribute, report));
            self.runs.narrow(|steps, term| steps.attribute(term, name, |_, _, _| true));
        }
    }

    /// A child has come, so the text before it was no data.
    fn end_text(&mut self) {
        if !is_blank(&self.data) && !self.runs.narrow(Steps::text) {
            self.complain(|expected, report| report.end_breach("text", || expected.content()));
        }
        self.data.clear();
        self.is_past_text = false;
    }

    fn keep_complete_runs(&mut self) {
        let (has_data, mut data) = (self.needs_data(), std::mem::take(&mut self.data));
        let is_complete = |steps: &mut Steps, term| {
            steps.terms().is_nullable(term) && is_blank(&data) || has_data && steps.accepts_data(term, &data)
        };
        if !self.runs.narrow(|steps, term| if is_complete(steps, term) { term } else { Term::DEAD }) {
            self.complain(|expected, report| expected.instead_of_end(&data, report));
        }
        data.clear();
        self.data = data;
    }

    /// Nothing is asked of an element that has no state: its own tag was the violation.
    #[cold]
    fn complain(&mut self, describe: impl FnOnce(Expected, &mut Report)) {
        if let Some(report) = &mut self.report
            && (self.runs.is_outside_root() || self.runs.runs()[0].element.is_some())
        {
            describe(Expected { steps: &self.runs.steps, runs: self.runs.runs() }, report);
        }
    }
}

pub(super) fn expanded(name: &Name) -> ExpandedName {
    ExpandedName { local: name.local.clone(), namespace: name.namespace.clone() }
}
