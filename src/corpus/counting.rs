//! From a document's events to counts: the schema places each element as written, then the view applies.

use super::counter::{CountedDocument, Counter};
use crate::automaton::{DtdTyper, Placement};
use crate::input::{Reader, Visit};
use crate::model::{Declaration, Position, State};
use crate::schema::Schema;
use crate::view::{Step, Viewer};
use crate::xml::{Element, Handler, Place, Prolog};
use crate::{Label, Result};

/// Counts one document after another. One for each thread.
pub struct Counting<'r> {
    schema: &'r Schema,
    viewer: Viewer<'r>,
    /// `None` for a document that has no content models.
    typing: Option<Typing>,
    dtd: DtdTyper,
    counter: Counter,
    root: Option<Label>,
    wants_lines: bool,
}

#[derive(Clone, Copy)]
enum Typing {
    Dtd,
}

impl<'r> Counting<'r> {
    /// Counts under the reader's schema and view.
    pub fn new(reader: &'r Reader) -> Self {
        let (typing, dtd, counter, root, wants_lines) = Default::default();
        Self { schema: reader.schema(), viewer: reader.viewer(), typing, dtd, counter, root, wants_lines }
    }

    /// Also records the line on which each transition is first taken, which costs some time.
    #[must_use]
    pub fn with_lines(self) -> Self {
        Self { wants_lines: true, ..self }
    }

    /// Parses and counts a document.
    pub fn count(&mut self, visit: &mut Visit) -> Result<CountedDocument<'_>> {
        visit.parse(self)?;
        Ok(self.counted())
    }

    /// The counts of the document that this last handled.
    pub fn counted(&self) -> CountedDocument<'_> {
        self.counter.document(self.root.unwrap_or_default())
    }

    #[inline]
    fn count_text(&mut self, step: Step) {
        if let Some(leaf) = step.text {
            self.counter.open(position(leaf.label, Placement::default()), leaf.line);
            self.counter.close();
        }
    }
}

fn position(label: Label, Placement { declaration, occurrence }: Placement) -> Position {
    Position { child: State { label, declaration: Declaration(declaration) }, occurrence }
}

impl Handler for Counting<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.viewer.reset();
        self.counter.reset();
        self.root = None;
        let declarations = match self.schema {
            Schema::Own => Some(prolog.dtd.declarations()),
            Schema::Dtd(dtd) => Some(dtd.declarations()),
            Schema::None => None,
        };
        self.typing = declarations.filter(|declarations| !declarations.is_empty()).map(|declarations| {
            self.dtd.begin(declarations);
            Typing::Dtd
        });
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.root.get_or_insert(element.name.local);
        let placement = match self.typing {
            Some(Typing::Dtd) => self.dtd.start(element.name.qualified)?,
            None => Placement::default(),
        };
        let step = self.viewer.start(element);
        self.count_text(step);
        if let Some(label) = step.node {
            self.counter.open(position(label, placement), if self.wants_lines { element.line() } else { 0 });
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if let Some(Typing::Dtd) = self.typing {
            self.dtd.end();
        }
        let step = self.viewer.end();
        self.count_text(step);
        if step.node.is_some() {
            self.counter.close();
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.viewer.text(text, place);
    }
}
