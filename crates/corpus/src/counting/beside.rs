//! Two handlers in one reading.

use dtdsim_core::Result;
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog};

/// Tells a document to a counting's handler, whose view says which missing parts matter, and to another.
pub struct Beside<'h, H>(pub &'h mut dyn Handler, pub &'h mut H);

impl<H: Handler> Handler for Beside<'_, H> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.0.prolog(prolog)?;
        self.1.prolog(prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.0.start(element)?;
        self.1.start(element)
    }

    fn end(&mut self) -> Result<()> {
        self.0.end()?;
        self.1.end()
    }

    fn wants_text(&self) -> bool {
        self.0.wants_text() || self.1.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.0.text(text, place);
        self.1.text(text, place);
    }

    fn ignores_content(&self) -> bool {
        self.0.ignores_content() && self.1.ignores_content()
    }

    fn wants_asides(&self) -> bool {
        self.1.wants_asides()
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        self.1.aside(aside, place);
    }
}
