//! All the checks that a document gets by itself, in one reading.

use std::cell::Cell;
use std::path::Path;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Location, Result};
use dtdsim_read::{Reader, Visit};
use dtdsim_schema::{Models, Report, Validation, Violation};
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog, Specification};
use rustc_hash::FxHashSet;

use crate::coverage::Coverage;
use crate::pointers::Pointers;

/// The rules that say that something is lacking. It may be in a part of the document that was not read.
const MAY_BE_IN_A_PART: [&str; 2] = ["missing-content", "unknown-id"];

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
    /// The local name of the root, and how many elements there are.
    pub root: Label,
    pub elements: u64,
    /// Whether a part was not found, in an element that the view ignores.
    lacks_part: Cell<bool>,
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
        let (pointers, coverage, doctype, unbound, root, lacks_part) = Default::default();
        let mut validation = Validation::default();
        validation.skims = true;
        Self {
            reader,
            validation,
            pointers,
            coverage,
            doctype,
            is_before_root: true,
            unbound,
            root,
            elements: 0,
            lacks_part,
        }
    }

    /// Makes ready for a document. The one before it may have broken off anywhere.
    pub fn reset(&mut self) {
        (self.doctype, self.is_before_root, self.elements) = (None, true, 0);
        self.lacks_part.set(false);
        self.pointers.clear();
        self.unbound.clear();
    }

    /// The findings in the document of `visit`, which this has just heard to its end.
    ///
    /// To know where each element stands costs as much as to check it, and most documents have no finding.
    /// So a document is skimmed, and read again if it has any. After one that has, the next is likely to,
    /// and is not skimmed.
    pub fn finish(&mut self, visit: &mut Visit) -> Result<Checked<'_>> {
        let (mut violations, mut dangling) = self.findings();
        let is_clean = violations.is_empty() && dangling.is_empty();
        if self.validation.skims && !is_clean {
            let lacks_part = self.lacks_part.get();
            self.reset();
            self.validation.skims = false;
            // A broken part fails again, and has been reported.
            visit.parse(self).or_else(|error| if visit.has_ended() { Ok(()) } else { Err(error) })?;
            self.lacks_part.set(lacks_part);
            (violations, dangling) = self.findings();
        }
        self.validation.skims = is_clean;
        let mut coverage = std::mem::take(&mut self.coverage);
        if self.lacks_part.get() || !visit.failures().is_empty() {
            let is_broken = |file: &str| {
                visit
                    .failures()
                    .iter()
                    .filter_map(Error::location)
                    .any(|at| at.file == file && Path::new(file) != visit.file.path())
            };
            violations
                .retain(|found| !is_broken(&found.location.file) && !MAY_BE_IN_A_PART.contains(&found.rule));
            dangling.clear();
            coverage.lack_part();
        }
        Ok(Checked { coverage, violations, dangling, report: &self.validation.report })
    }

    fn findings(&mut self) -> (Vec<Violation>, Vec<Violation>) {
        (self.validation.report.take_violations(), self.pointers.dangling(&self.validation))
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
        let knows_no_such_prefix = |schema: &Models| {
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
        (self.is_before_root, self.root) = (false, prolog.root.name.local.clone());
        self.coverage = Coverage::of(self.reader, prolog, self.doctype.as_ref())?;
        self.validation.begin(self.coverage.schemas.iter(), prolog)
    }

    #[inline]
    fn start(&mut self, element: &Element) -> Result<()> {
        self.validation.start(element)?;
        self.elements += 1;
        if element.name.qualified != element.name.local && element.name.is_unbound() {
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

    /// It is asked only where a part is missing, and after the handler that applies the view, if there is one.
    fn ignores_content(&self) -> bool {
        let may_be_ignored = self.reader.view != View::default();
        self.lacks_part.set(may_be_ignored);
        may_be_ignored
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
