//! Finding where a document breaks a grammar, or the rules on IDs of RELAX NG DTD Compatibility.

use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_core::syntax::words;
use dtdsim_datatypes::Role;
use dtdsim_xml::{Attribute, Element, Place, Prolog};

use super::expected::Expected;
use super::matcher::{InTag, Matcher, expanded};
use super::runs::Fit;
use crate::relaxng::{ExpandedName, Grammar};
use crate::report::Ids;
use crate::terms::Term;
use crate::{Models, Report, Validator};

pub struct GrammarValidator {
    matcher: Matcher,
    ids: Ids,
    /// The children that were out of place in the open elements, each with its parent's depth.
    misplaced: Vec<(usize, ExpandedName)>,
}

impl GrammarValidator {
    pub fn new(grammar: Arc<Grammar>) -> Self {
        Self { matcher: Matcher::new(grammar, true), ids: Ids::default(), misplaced: Vec::new() }
    }

    /// `None` in an element that has no state. Nothing is asked of that: its own tag was the violation.
    fn expected(&self) -> Option<Expected<'_>> {
        let runs = &self.matcher.runs;
        (runs.is_outside_root() || runs.runs()[0].element.is_some())
            .then(|| Expected { steps: &runs.steps, runs: runs.runs() })
    }

    fn fit(&mut self, element: &Element, name: &ExpandedName, report: &mut Report) -> Fit {
        let depth = report.depth() - 1;
        if self.matcher.runs.allows(name) || self.take_misplaced_child(depth, Some(name)) {
            return Fit::Allowed;
        }
        let is_declared = self.matcher.runs.steps.stray(None, name)[0].element.is_some();
        if let Some(expected) = self.expected() {
            expected.instead_of_child(element, is_declared, report);
        }
        self.misplaced.pop_if(|(own, _)| *own == depth);
        self.misplaced.push((depth, name.clone()));
        Fit::Forgiven
    }

    /// Goes on as if the latest misplaced child of the element at `depth` had come here, if that makes way
    /// for the child `next` or else for the end. A child that came too early is then not also missed.
    #[cold]
    fn take_misplaced_child(&mut self, depth: usize, next: Option<&ExpandedName>) -> bool {
        let Some((_, name)) = self.misplaced.last().filter(|(own, _)| *own == depth) else { return false };
        self.matcher.runs.narrow(|steps, term| {
            let after = steps.child(term, name).first().map_or(Term::DEAD, |found| found.next);
            let makes_way = match next {
                Some(next) => !steps.child(after, next).is_empty(),
                None => steps.terms().is_nullable(after),
            };
            if makes_way { after } else { Term::DEAD }
        })
    }

    #[inline]
    fn take_attribute(&mut self, attribute: &Attribute, element: &Element, report: &mut Report) {
        let (mut role, name) = (None, Some(&attribute.name.qualified));
        if self.matcher.attribute(attribute, element, |grammar, value| role = role.or(grammar.role(value))) {
            match role {
                Some(Role::Id) => self.ids.declare(attribute.value.trim_ascii(), name, report),
                Some(Role::IdRef) => words(&attribute.value).for_each(|id| self.ids.refer(id, name, report)),
                _ => {}
            }
            return;
        }
        // The undeclared prefix is the violation, and is reported whatever the schema.
        if let Some(expected) = self.expected().filter(|_| !attribute.name.is_unbound()) {
            expected.instead_of_attribute(attribute, &InTag(element), report);
        }
        self.ids.excuse(&attribute.value);
        self.matcher.forgive_attribute(attribute);
    }

    /// No placement is wanted, but the runs go back to their quick path only once they have handed theirs out.
    fn release(&mut self) {
        if self.matcher.runs.is_holding() {
            self.matcher.runs.release();
        }
    }
}

impl Validator for GrammarValidator {
    fn begin(&mut self, _: &Models, prolog: &Prolog, _: &mut Report) -> Result<()> {
        self.matcher.begin(prolog);
        self.ids.clear();
        self.misplaced.clear();
        Ok(())
    }

    fn start(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let name = expanded(element.name);
        if !self.matcher.before_child()
            && self.matcher.runs.allows(&name)
            && let Some(expected) = self.expected()
        {
            report.unexpected_text_before(expected.content());
        }
        if self.matcher.runs.open_decided(&name).is_none() {
            let fit = self.fit(element, &name, report);
            self.matcher.runs.open(name, fit);
        }
        element.attributes().for_each(|attribute| self.take_attribute(&attribute, element, report));
        if !self.matcher.end_attributes(element) {
            self.expected().into_iter().for_each(|expected| expected.missing_attributes(report));
            self.matcher.forgive_missing_attributes();
        }
        self.release();
        Ok(())
    }

    fn text(&mut self, text: &str, place: Place, report: &mut Report) {
        if !self.matcher.text(text)
            && let Some(expected) = self.expected()
        {
            report.unexpected_text(text, place, || expected.content());
        }
    }

    fn end(&mut self, report: &mut Report) {
        if !self.matcher.complete()
            && !self.take_misplaced_child(report.depth(), None)
            && let Some(expected) = self.expected()
        {
            match self.matcher.needs_data() {
                true => expected.instead_of_data(&self.matcher.data, &self.matcher.data_context, report),
                false => report.unexpected_end(|| expected.content()),
            }
        }
        self.misplaced.pop_if(|(depth, _)| *depth == report.depth());
        self.matcher.close();
        self.release();
    }

    fn finish(&mut self, report: &mut Report) {
        self.ids.finish(report);
    }

    fn has_id(&self, name: &str) -> bool {
        self.ids.has(name)
    }
}
