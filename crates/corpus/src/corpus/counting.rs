//! From a document's events to counts: the schema places each element as written, then the view applies.

use dtdsim_core::{Label, Result};
use dtdsim_read::view::{Step, Viewer};
use dtdsim_read::{Reader, Visit};
use dtdsim_schema::Models;
use dtdsim_schema::{DtdTyper, Event, GrammarTyper, Placement};
use dtdsim_xml::{Element, Handler, Place, Prolog};

use super::counter::{CountedDocument, Counter};
use crate::model::{Declaration, Position, State};

/// What the view makes of a tag, and the line of a start tag if lines are wanted.
type Token = (Step, u64);

/// Counts one document after another. One for each thread.
pub struct Counting<'r> {
    reader: &'r Reader,
    viewer: Viewer<'r>,
    models: Option<Models>,
    dtd: DtdTyper,
    grammar: GrammarTyper<Token>,
    counter: Counter,
    root: Option<Label>,

    wants_schema: bool,
}

impl<'r> Counting<'r> {
    /// Counts under the reader's schema and view.
    pub fn new(reader: &'r Reader) -> Self {
        let (models, dtd, grammar, counter, root) = Default::default();
        let mut viewer = reader.viewer();
        viewer.wants_lines = false;
        Self { reader, viewer, models, dtd, grammar, counter, root, wants_schema: true }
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
        self.counter.document(self.root.unwrap_or_default())
    }
}

#[inline(always)]
fn count(counter: &mut Counter, event: Event<Token>) {
    let (Event::Start((step, line), _) | Event::End((step, line))) = event;
    if let Some(leaf) = step.text {
        counter.open(position(leaf.label, Placement::default()), leaf.line);
        counter.close();
    }
    match (event, step.node) {
        (Event::Start(_, placement), Some(label)) => counter.open(position(label, placement), line),
        (Event::End(_), Some(_)) => counter.close(),
        (_, None) => {}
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
        self.models = if self.wants_schema { self.reader.models(prolog)? } else { None };
        match &self.models {
            None => {}
            Some(Models::Dtd(declarations)) => self.dtd.begin(declarations),
            Some(Models::RelaxNg(grammar)) => self.grammar.begin(grammar),
        }
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.root.get_or_insert(element.name.local);
        let token = (self.viewer.start(element), if self.viewer.wants_lines { element.line() } else { 0 });
        let placement = match self.models {
            None => Placement::default(),
            Some(Models::Dtd(_)) => self.dtd.start(element.name.qualified)?,
            Some(Models::RelaxNg(_)) => {
                self.grammar.start(element, token, &mut |event| count(&mut self.counter, event));
                return Ok(());
            }
        };
        count(&mut self.counter, Event::Start(token, placement));
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let token = (self.viewer.end(), 0);
        match self.models {
            None => {}
            Some(Models::Dtd(_)) => self.dtd.end(),
            Some(Models::RelaxNg(_)) => {
                self.grammar.end(token, &mut |event| count(&mut self.counter, event));
                return Ok(());
            }
        }
        count(&mut self.counter, Event::End(token));
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text() || matches!(self.models, Some(Models::RelaxNg(_)))
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.viewer.wants_text() {
            self.viewer.text(text, place);
        }
        if let Some(Models::RelaxNg(_)) = self.models {
            self.grammar.text(text, place);
        }
    }
}
