//! From a document's events to counts: the schema places each element as written, then the view applies.

mod counter;

use dtdsim_core::{Label, Result};
use dtdsim_read::view::{TextLeaf, Viewer};
use dtdsim_read::{Reader, Visit};
use dtdsim_schema::{Event, Placement, Typing};
use dtdsim_xml::{Element, Handler, Place, Prolog};

use self::counter::Counter;

pub use self::counter::{CountedDocument, Taken};

/// What the view makes of a tag.
#[derive(Default)]
struct Token {
    /// The leaf for the text before it.
    text: Option<TextLeaf>,
    /// Its node's label and line, or just `Some` for an end tag.
    node: Option<(Label, u64)>,
}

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

impl Counting<'_> {
    #[inline(always)]
    fn line_of(&self, element: &Element) -> u64 {
        if self.viewer.wants_lines { element.line() } else { 0 }
    }

    #[inline(always)]
    fn count_text(&mut self) {
        if let Some(leaf) = self.viewer.take_text() {
            self.counter.text(&leaf);
        }
    }

    /// Keeps a tag until the schema knows the placements up to it. `element` is `None` for an end tag.
    #[cold]
    fn hold(&mut self, element: Option<&Element>, is_node: bool) {
        let mut token = Token::default();
        if is_node {
            let opened = element.map(|element| (self.viewer.label(element).clone(), self.line_of(element)));
            token = Token {
                text: self.viewer.take_text(),
                node: Some(opened.unwrap_or_else(|| (self.root.clone(), 0))),
            };
        }
        let event =
            if element.is_some() { Event::Start(token, Placement::default()) } else { Event::End(token) };
        self.typing.hold(event, &mut |event| count_held(&mut self.counter, &event));
    }
}

fn count_held(counter: &mut Counter, event: &Event<Token>) {
    let (Event::Start(Token { text, node }, _) | Event::End(Token { text, node })) = event;
    text.iter().for_each(|leaf| counter.text(leaf));
    match (event, node) {
        (Event::Start(_, placement), Some((label, line))) => counter.open(label, *placement, *line),
        (Event::End(_), Some(_)) => counter.close(),
        (_, None) => {}
    }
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
        let is_node = self.viewer.enter(element);
        match self.typing.place(element)? {
            Some(placement) if is_node => {
                self.count_text();
                let line = self.line_of(element);
                self.counter.open(self.viewer.label(element), placement, line);
            }
            Some(_) => {}
            None => self.hold(Some(element), is_node),
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let is_node = self.viewer.leave();
        if !self.typing.close() {
            self.hold(None, is_node);
        } else if is_node {
            self.count_text();
            self.counter.close();
        }
        Ok(())
    }

    fn ignores_content(&self) -> bool {
        self.viewer.ignores_content()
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
