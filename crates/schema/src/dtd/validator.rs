//! Finding where a document breaks its DTD: the validity constraints of XML 1.0 on documents.

use std::sync::Arc;

use dtdsim_core::{Label, Result, syntax};
use dtdsim_xml::dtd::Dtd;
use dtdsim_xml::{Aside, Element, Place, Prolog};

use super::attributes::AttributeChecker;
use super::automata::{Automata, StateId, Text, Transition};
use crate::{Allowed, Models, Report, Validator};

pub struct DtdValidator {
    automata: Automata,
    attributes: AttributeChecker,
    /// The state of the innermost open element, and those of the elements around it.
    state: StateId,
    outer: Vec<StateId>,
    /// The children that were out of place in the open elements, each with its depth.
    misplaced: Vec<(usize, Label)>,
    /// The root that the DOCTYPE names, until the root starts.
    root: Option<Label>,
    /// In a document that says it stands alone: for each open element, whether it is declared outside.
    are_declared_outside: Option<Vec<bool>>,
}

impl DtdValidator {
    pub fn new(dtd: Arc<Dtd>) -> Self {
        Self {
            automata: Automata::new(dtd.declarations().clone()),
            attributes: AttributeChecker::new(dtd),
            state: StateId::default(),
            outer: Vec::new(),
            misplaced: Vec::new(),
            root: None,
            are_declared_outside: None,
        }
    }

    /// Reports a child that its parent does not allow here, and gives the parent's state after it.
    #[cold]
    fn misplace(&mut self, name: &Label, is_declared: bool, report: &mut Report) -> Result<StateId> {
        if let Some(state) = self.with_misplaced_child(self.outer.len())? {
            let transition = self.automata.transition(state, name)?;
            if transition.is_allowed {
                return Ok(transition.next);
            }
        }
        let complain = if is_declared { Report::unexpected_element } else { Report::unknown_element };
        complain(report, name.as_str(), self.automata.allowed(self.state));
        self.misplaced.pop_if(|(depth, _)| *depth == self.outer.len());
        self.misplaced.push((self.outer.len(), name.clone()));
        Ok(self.automata.recover(self.state, name))
    }

    /// The state that the element at `depth` would be in if its latest misplaced child had come here.
    /// A child that came too early is then not also missed.
    fn with_misplaced_child(&mut self, depth: usize) -> Result<Option<StateId>> {
        let Some((_, name)) = self.misplaced.last().filter(|(own, _)| *own == depth) else { return Ok(None) };
        let transition = self.automata.transition(self.state, name)?;
        Ok(transition.is_allowed.then_some(transition.next))
    }

    fn check_root(&mut self, name: &Label, report: &mut Report) {
        if let Some(root) = self.root.take().filter(|root| root != name) {
            report.add("root-name", None, &format!("the root is {name}, but the DOCTYPE names {root}"));
        }
    }

    /// Standalone Document Declaration, on white space between children.
    #[cold]
    fn check_standalone_space(&mut self, report: &mut Report) {
        let innermost = self.are_declared_outside.as_mut().and_then(|open| open.last_mut());
        if innermost.is_some_and(std::mem::take) {
            let detail = "standalone=\"yes\" forbids white space here, since the element is declared outside the document";
            report.add("standalone", None, detail);
        }
    }
}

impl Validator for DtdValidator {
    fn begin(&mut self, schema: &Models, prolog: &Prolog, _: &mut Report) -> Result<()> {
        let dtd = schema.clone().into_dtd().unwrap_or_default();
        // What a document says of its own DTD does not bind it to another.
        let is_own = Arc::ptr_eq(&dtd, prolog.dtd) && dtd.doctype().is_some();
        let is_standalone = is_own && prolog.is_standalone;
        self.root = dtd.doctype().filter(|_| is_own).map(|doctype| doctype.root.clone());
        self.are_declared_outside = is_standalone.then(Vec::new);
        self.attributes.begin(dtd, is_standalone);
        self.automata.begin();
        self.state = StateId::default();
        self.outer.clear();
        self.misplaced.clear();
        Ok(())
    }

    fn start(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let name = &element.name.qualified;
        let Transition { mut next, inside, is_allowed, is_declared, .. } =
            self.automata.transition(self.state, name)?;
        if self.outer.is_empty() {
            self.check_root(name, report);
        }
        if !is_allowed {
            next = self.misplace(name, is_declared, report)?;
        } else if !is_declared {
            let declared = self.attributes.dtd().declarations().iter().map(|(name, _)| name);
            report.undeclared_element(&Allowed::words(declared));
        }
        self.outer.push(next);
        self.state = inside;
        if let Some(open) = &mut self.are_declared_outside {
            open.push(self.attributes.dtd().declares_outside(name));
        }
        if is_declared {
            self.attributes.check(element, report)
        } else {
            self.attributes.excuse(element)
        }
        Ok(())
    }

    fn text(&mut self, text: &str, place: Place, report: &mut Report) {
        match self.automata.text(self.state) {
            Text::Any => {}
            Text::Blank if syntax::is_blank(text) => {
                if self.are_declared_outside.is_some() {
                    self.check_standalone_space(report);
                }
            }
            Text::Blank | Text::None => {
                report.unexpected_text(text, place, || self.automata.allowed(self.state))
            }
        }
    }

    /// Element Valid: EMPTY allows nothing at all, and between children white space must be written as such.
    fn aside(&mut self, aside: Aside, place: Place, report: &mut Report) {
        let found = match (self.automata.text(self.state), aside) {
            (Text::Any, _) => return,
            (_, Aside::CData) => "a CDATA section",
            (_, Aside::CharacterReference) => "a character reference",
            (Text::None, Aside::Comment(_)) => "a comment",
            (Text::None, Aside::Instruction { .. }) => "a processing instruction",
            (Text::None, Aside::Entity(_)) => "an entity reference",
            _ => return,
        };
        report.unexpected_content(found, place, || self.automata.allowed(self.state));
    }

    fn end(&mut self, report: &mut Report) {
        let depth = self.outer.len();
        if !self.automata.may_end(self.state) {
            let mended = self.with_misplaced_child(depth).ok().flatten();
            if !mended.is_some_and(|state| self.automata.may_end(state)) {
                report.unexpected_end(|| self.automata.allowed(self.state));
            }
        }
        self.misplaced.pop_if(|(own, _)| *own == depth);
        self.are_declared_outside.iter_mut().for_each(|open| _ = open.pop());
        self.state = self.outer.pop().unwrap_or_default();
    }

    fn finish(&mut self, report: &mut Report) {
        self.attributes.ids.finish(report);
    }

    fn has_id(&self, name: &str) -> bool {
        self.attributes.ids.has(name)
    }
}
