//! From a document's events to counts: the schema places each element as written, then the view applies.

mod counter;

use dtdsim_core::{Label, Result};
use dtdsim_read::view::{Effect, Viewer};
use dtdsim_read::{Reader, Visit};
use dtdsim_schema::{Event, Placement, Typing};
use dtdsim_xml::{Element, Handler, Place, Prolog};

use self::counter::Counter;
use crate::counts::{Declaration, Position, State};

pub use self::counter::{CountedDocument, Taken};

/// What the view makes of a tag, and the line of a start tag if lines are wanted.
type Token = (Effect, u64);

/// Counts one document after another. One for each thread.
pub struct Counting<'r> {
    reader: &'r Reader,
    viewer: Viewer<'r>,
    typing: Typing<Token>,
    counter: Counter,
    root: Label,
    is_at_root: bool,
    wants_schema: bool,
}

impl<'r> Counting<'r> {
    /// Counts under the reader's schema and view.
    pub fn new(reader: &'r Reader) -> Self {
        let (typing, counter, root) = Default::default();
        let mut viewer = reader.viewer();
        viewer.wants_lines = false;
        Self { reader, viewer, typing, counter, root, is_at_root: true, wants_schema: true }
    }

    /// Also records the line on which each transition is first taken, which costs some time.
    #[must_use]
    pub fn with_lines(mut self) -> Self {
        self.viewer.wants_lines = true;
        self
    }

    /// Counts by label alone, which saves the time to place each element in its schema.
    #[must_use]
    pub fn without_schema(self) -> Self {
        Self { wants_schema: false, ..self }
    }

    /// Parses and counts a document.
    pub fn count(&mut self, visit: &mut Visit) -> Result<CountedDocument<'_>> {
        visit.parse(self)?;
        Ok(self.counted())
    }

    /// The counts of the document that this last handled.
    pub fn counted(&self) -> CountedDocument<'_> {
        self.counter.document(&self.root)
    }
}

#[inline(always)]
fn count(counter: &mut Counter, event: Event<Token>) {
    let ((Effect { text, node }, line), placement) = match event {
        Event::Start(token, placement) => (token, Some(placement)),
        Event::End(token) => (token, None),
    };
    if let Some(leaf) = text {
        counter.open(position(leaf.label, Placement::default()), leaf.line);
        counter.close();
    }
    match (node, placement) {
        (Some(label), Some(placement)) => counter.open(position(label, placement), line),
        (Some(_), None) => counter.close(),
        (None, _) => {}
    }
}

fn position(label: Label, Placement { declaration, occurrence }: Placement) -> Position {
    Position { child: State { label, declaration: Declaration(declaration) }, occurrence }
}

impl Handler for Counting<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.viewer.reset();
        self.counter.reset();
        self.is_at_root = true;
        let models = if self.wants_schema { self.reader.models(prolog)? } else { None };
        self.typing.begin(models.as_ref(), prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if self.is_at_root {
            (self.root, self.is_at_root) = (element.name.local.clone(), false);
        }
        let token = (self.viewer.start(element), if self.viewer.wants_lines { element.line() } else { 0 });
        self.typing.start(element, token, &mut |event| count(&mut self.counter, event))
    }

    fn end(&mut self) -> Result<()> {
        self.typing.end((self.viewer.end(), 0), &mut |event| count(&mut self.counter, event));
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text() || self.typing.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.viewer.wants_text() {
            self.viewer.text(text, place);
        }
        if self.typing.wants_text() {
            self.typing.text(text, place);
        }
    }
}
