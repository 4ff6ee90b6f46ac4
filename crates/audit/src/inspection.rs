//! Counting and validating a document in one reading.

use dtdsim_core::Result;
use dtdsim_corpus::counting::{CountedDocument, Counting};
use dtdsim_read::Reader;
use dtdsim_schema::{Typing, Violation};
use dtdsim_xml::{Element, Handler, Place, Prolog};

use super::schemas::SchemaUse;

/// One for each thread.
pub struct Inspection<'r> {
    reader: &'r Reader,
    counting: Counting<'r>,
    typing: Typing<()>,
    schema: SchemaUse,
    is_at_root: bool,
}

impl<'r> Inspection<'r> {
    pub fn new(reader: &'r Reader) -> Self {
        let counting = Counting::new(reader).with_lines().without_schema();
        Self {
            reader,
            counting,
            typing: Typing::validating(),
            schema: SchemaUse::default(),
            is_at_root: true,
        }
    }

    pub fn counted(&self) -> CountedDocument<'_> {
        self.counting.counted()
    }

    pub fn violations(&self) -> &[Violation] {
        if self.schema.is_checked() { self.typing.violations() } else { &[] }
    }

    pub fn schema(&self) -> &SchemaUse {
        &self.schema
    }
}

impl Handler for Inspection<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.counting.prolog(prolog)?;
        let models = self.reader.models(prolog)?;
        self.typing.begin(models.as_ref(), prolog)?;
        self.schema = SchemaUse::new(prolog, self.reader.schema(), models.as_ref());
        self.is_at_root = true;
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if std::mem::take(&mut self.is_at_root) {
            self.schema.add_version(element);
        }
        self.counting.start(element)?;
        self.typing.start(element, (), &mut |_| {})
    }

    fn end(&mut self) -> Result<()> {
        self.counting.end()?;
        self.typing.end((), &mut |_| {});
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.counting.wants_text() || self.typing.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.counting.text(text, place);
        self.typing.text(text, place);
    }
}
