//! All the checks that a document gets by itself, in one reading.

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Location, Result};
use dtdsim_read::Reader;
use dtdsim_schema::{Report, Validation, Violation};
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog, Specification};
use rustc_hash::FxHashSet;

use crate::coverage::Coverage;
use crate::pointers::Pointers;

/// Checks one document after another. One for each thread.
pub struct Checker<'r> {
    reader: &'r Reader,
    validation: Validation,
    pointers: Pointers,
    coverage: Coverage,
    /// Where the DOCTYPE starts, from the time that it is met until the root starts.
    doctype: Option<Location>,
    is_before_root: bool,
    /// The undeclared prefixes met so far. Each is reported once.
    unbound: FxHashSet<Label>,
}

/// What was found in one document.
pub struct Checked<'c> {
    pub coverage: Coverage,
    pub violations: Vec<Violation>,
    pub dangling: Vec<Violation>,
    /// It knows their paths.
    pub report: &'c Report,
}

impl<'r> Checker<'r> {
    pub fn new(reader: &'r Reader) -> Self {
        let (validation, pointers, coverage, doctype, unbound) = Default::default();
        Self { reader, validation, pointers, coverage, doctype, is_before_root: true, unbound }
    }

    /// Makes ready for a document. The one before it may have broken off anywhere.
    pub fn reset(&mut self) {
        (self.doctype, self.is_before_root) = (None, true);
        self.pointers.clear();
        self.unbound.clear();
    }

    /// The findings in the document that has just been read to its end.
    pub fn finish(&mut self) -> Checked<'_> {
        let violations = self.validation.report.take_violations();
        let dangling = self.pointers.dangling(&self.validation);
        Checked {
            coverage: std::mem::take(&mut self.coverage),
            violations,
            dangling,
            report: &self.validation.report,
        }
    }

    /// Namespaces in XML, "Prefix Declared".
    #[cold]
    fn unbound_prefix(&mut self, element: &Element, prefix: &Label, attribute: Option<&Label>) {
        let schemas = &self.coverage.schemas;
        // A DTD that was not read may bind the prefix by default.
        if !self.unbound.insert(prefix.clone()) || (schemas.is_empty() && !element.dtd().is_whole()) {
            return;
        }
        // Plain XML 1.0 allows a colon in any name, and a DTD may mean no more by it.
        let knows_no_such_prefix = |schema: &dtdsim_schema::Models| {
            schema.clone().into_dtd().is_some_and(|dtd| !dtd.declares_prefix(prefix.as_str()))
        };
        if !schemas.is_empty() && schemas.iter().all(knows_no_such_prefix) {
            let detail = format!(
                "the prefix {prefix} is not declared, and the DTD has no attribute xmlns:{prefix} to do so"
            );
            self.coverage.warn("undeclared-prefix", element.place.location(), detail);
        } else {
            let detail = format!(
                "the prefix {prefix} is not declared; it needs xmlns:{prefix} here or on an ancestor"
            );
            self.validation.report.add("undeclared-prefix", attribute, &detail);
        }
    }

    #[inline]
    fn attribute(&mut self, element: &Element, Specification { name, value, .. }: Specification) {
        if name.binds.is_some() {
            return;
        }
        if let Some(prefix) = &name.prefix
            && element.namespace_of(prefix).as_str().is_empty()
        {
            self.unbound_prefix(element, prefix, Some(&name.qualified));
        }
        self.pointers.attribute(&element.name.local, name, value, &mut self.validation.report);
    }
}

impl Handler for Checker<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.is_before_root = false;
        self.coverage = Coverage::of(self.reader, prolog, self.doctype.as_ref())?;
        self.validation.begin(self.coverage.schemas.iter(), prolog)
    }

    #[inline]
    fn start(&mut self, element: &Element) -> Result<()> {
        self.validation.start(element)?;
        if element.name.is_unbound() {
            let prefix = QualifiedName::new(element.name.qualified.as_str()).prefix.unwrap_or_default();
            self.unbound_prefix(element, &prefix, None);
        }
        element.specifications().for_each(|written| self.attribute(element, written));
        Ok(())
    }

    #[inline]
    fn end(&mut self) -> Result<()> {
        self.validation.end();
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.validation.wants_text()
    }

    #[inline]
    fn text(&mut self, text: &str, place: Place) {
        self.validation.text(text, place);
    }

    fn wants_asides(&self) -> bool {
        self.is_before_root || self.validation.wants_text()
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        match aside {
            Aside::Doctype(_) => self.doctype = Some(place.location()),
            _ if self.is_before_root => {}
            _ => self.validation.aside(aside, place),
        }
    }
}
