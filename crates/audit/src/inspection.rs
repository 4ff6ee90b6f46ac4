//! Counting and checking a document in one reading.

use dtdsim_core::Result;
use dtdsim_corpus::counting::Counting;
use dtdsim_read::Reader;
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog};

use crate::checker::Checker;

/// One for each thread.
pub struct Inspection<'r> {
    pub counting: Counting<'r>,
    pub checker: Checker<'r>,
}

impl<'r> Inspection<'r> {
    pub fn new(reader: &'r Reader) -> Self {
        Self { counting: Counting::new(reader).with_lines().without_schema(), checker: Checker::new(reader) }
    }
}

impl Handler for Inspection<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.counting.prolog(prolog)?;
        self.checker.prolog(prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.counting.start(element)?;
        self.checker.start(element)
    }

    fn end(&mut self) -> Result<()> {
        self.counting.end()?;
        self.checker.end()
    }

    fn wants_text(&self) -> bool {
        self.counting.wants_text() || self.checker.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.counting.text(text, place);
        self.checker.text(text, place);
    }

    fn wants_asides(&self) -> bool {
        self.checker.wants_asides()
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        self.checker.aside(aside, place);
    }
}
