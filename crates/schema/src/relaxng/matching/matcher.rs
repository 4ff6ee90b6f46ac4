//! Feeding a document's tags and text to the runs.

use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::syntax::is_blank;
use dtdsim_datatypes::Prefixes;
use dtdsim_xml::dtd::Dtd;
use dtdsim_xml::{Attribute, Element, Name, Prolog};

use super::content::DATA;
use super::runs::Runs;
use super::steps::Steps;
use crate::relaxng::{Context, ExpandedName, Grammar, PatternId};
use crate::terms::Term;

/// A wide interleave has more states than memory holds, so past this many bytes they are forgotten.
const CAPACITY: usize = 8 << 20;

/// Each step says whether it was allowed. One that was not changes nothing.
pub(super) struct Matcher {
    pub runs: Runs,
    capacity: usize,
    /// Whether values and completeness are judged even where no state depends on them.
    is_strict: bool,
    /// The text of an element that may hold data, kept until it is known to be all that it holds.
    pub data: String,
    pub data_context: KeptContext,
    needs_context: bool,
    /// Whether the current run of text has been taken.
    is_past_text: bool,
}

impl Matcher {
    pub fn new(grammar: Arc<Grammar>, is_strict: bool) -> Self {
        Self {
            needs_context: grammar.needs_context(),
            runs: Runs::new(Steps::new(grammar)),
            capacity: CAPACITY,
            is_strict,
            data: String::new(),
            data_context: KeptContext::default(),
            is_past_text: false,
        }
    }

    pub fn begin(&mut self, prolog: &Prolog) {
        self.runs.begin();
        self.data.clear();
        self.data_context.dtd = prolog.dtd.clone();
    }

    /// A child is about to start, so the text before it was no data.
    #[inline]
    pub fn before_child(&mut self) -> bool {
        let is_allowed = is_blank(&self.data) || self.runs.narrow(Steps::text);
        self.data.clear();
        self.is_past_text = false;
        if self.runs.steps.bytes() > self.capacity {
            self.runs.forget_steps();
            self.capacity = self.capacity.max(2 * self.runs.steps.bytes());
        }
        is_allowed
    }

    /// `matched` is told each pattern that the value is found to match.
    #[inline]
    pub fn attribute(
        &mut self,
        attribute: &Attribute,
        element: &Element,
        mut matched: impl FnMut(&Grammar, PatternId),
    ) -> bool {
        let (name, is_discerning) = (expanded(&attribute.name), self.is_discerning());
        let mut fits = |grammar: &Grammar, value, has_rivals| {
            let fits =
                !(is_discerning || has_rivals) || grammar.matches(value, &attribute.value, &InTag(element));
            if fits {
                matched(grammar, value);
            }
            fits
        };
        self.runs.narrow(|steps, term| steps.attribute(term, &name, &mut fits))
    }

    /// An attribute with a bad value still counts as given.
    pub fn forgive_attribute(&mut self, attribute: &Attribute) {
        self.runs.narrow(|steps, term| steps.attribute(term, &expanded(&attribute.name), |_, _, _| true));
    }

    /// The start tag of `element` ends. It may not while an attribute is missing.
    #[inline]
    pub fn end_attributes(&mut self, element: &Element) -> bool {
        if self.needs_context && self.needs_data() {
            self.data_context.keep(element);
        }
        self.runs.narrow(|steps, term| steps.close(term, Term::DEAD))
    }

    pub fn forgive_missing_attributes(&mut self) {
        self.runs.narrow(|steps, term| steps.close(term, Term::EMPTY));
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> bool {
        if self.is_past_text {
            return true;
        }
        if self.needs_data() {
            self.data.push_str(text);
            return true;
        }
        self.is_past_text = !is_blank(text);
        !self.is_past_text || self.runs.narrow(Steps::text)
    }

    /// Keeps the runs in which the innermost element may end.
    #[inline]
    pub fn complete(&mut self) -> bool {
        if !self.is_discerning() {
            return true;
        }
        let (has_data, data, context) = (self.needs_data(), &self.data, &self.data_context);
        self.runs.narrow(|steps, term| {
            let is_complete = (steps.terms().is_nullable(term) && is_blank(data))
                || (has_data && steps.accepts_data(term, data, context));
            if is_complete { term } else { Term::DEAD }
        })
    }

    #[inline]
    pub fn close(&mut self) {
        self.data.clear();
        self.is_past_text = false;
        self.runs.close();
    }

    /// Whether anything hangs on the innermost element's values and completeness.
    fn is_discerning(&self) -> bool {
        self.is_strict || self.runs.runs().len() > 1
    }

    pub fn needs_data(&self) -> bool {
        self.is_discerning()
            && !self.runs.has_children()
            && self.runs.runs().iter().any(|run| self.runs.steps.terms().holds(run.term, DATA))
    }
}

pub(super) fn expanded(name: &Name) -> ExpandedName {
    ExpandedName { local: name.local.clone(), namespace: name.namespace.clone() }
}

/// The context of an attribute's value.
pub(super) struct InTag<'t>(pub &'t Element<'t>);

impl Prefixes for InTag<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        Some(self.0.namespace_of(&Label::owned(prefix)).as_str()).filter(|uri| !uri.is_empty())
    }
}

impl Context for InTag<'_> {
    fn has_unparsed_entity(&self, name: &str) -> bool {
        self.0.dtd().has_unparsed_entity(name)
    }
}

/// The context of an element's text, which is judged when its tag is gone.
#[derive(Default)]
pub(super) struct KeptContext {
    bindings: Vec<(Label, Label)>,
    dtd: Arc<Dtd>,
}

impl KeptContext {
    fn keep(&mut self, element: &Element) {
        self.bindings.clear();
        self.bindings
            .extend(element.namespaces_in_scope().map(|(prefix, uri)| (prefix.clone(), uri.clone())));
    }
}

impl Prefixes for KeptContext {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.bindings.iter().find(|(bound, _)| bound.as_str() == prefix).map(|(_, uri)| uri.as_str())
    }
}

impl Context for KeptContext {
    fn has_unparsed_entity(&self, name: &str) -> bool {
        self.dtd.has_unparsed_entity(name)
    }
}
