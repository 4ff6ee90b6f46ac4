//! Reading just one of the trees that a view makes of a document, as `FILE#2` asks.

use dtdsim_core::Result;
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog};

use super::Viewer;

/// Passes a document on, but for its other trees.
pub struct OneRecord<'o> {
    viewer: Viewer<'o>,
    handler: &'o mut dyn Handler,
    wanted: u32,
    /// How many trees have started.
    pub records: u32,
    /// How many elements are open within the latest.
    depth: usize,
}

impl<'o> OneRecord<'o> {
    pub fn new(viewer: Viewer<'o>, handler: &'o mut dyn Handler, wanted: u32) -> Self {
        Self { viewer, handler, wanted, records: 0, depth: 0 }
    }

    fn is_passing(&self) -> bool {
        self.depth == 0 || self.records == self.wanted
    }
}

impl Handler for OneRecord<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.handler.prolog(prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if self.viewer.enter(element) || self.depth > 0 {
            self.records += u32::from(self.depth == 0);
            self.depth += 1;
        }
        if self.is_passing() { self.handler.start(element) } else { Ok(()) }
    }

    fn end(&mut self) -> Result<()> {
        let was_passing = self.is_passing();
        self.viewer.leave();
        self.depth = self.depth.saturating_sub(1);
        if was_passing { self.handler.end() } else { Ok(()) }
    }

    fn wants_text(&self) -> bool {
        self.handler.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.is_passing() {
            self.handler.text(text, place);
        }
    }

    fn wants_asides(&self) -> bool {
        self.handler.wants_asides()
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        if self.is_passing() {
            self.handler.aside(aside, place);
        }
    }

    fn ignores_content(&self) -> bool {
        !self.is_passing() || self.handler.ignores_content()
    }

    fn wants_file_alone(&self) -> bool {
        self.handler.wants_file_alone()
    }
}
