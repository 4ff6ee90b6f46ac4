//! Counting and validating a document in one reading.

use dtdsim_core::Result;
use dtdsim_read::Reader;
use dtdsim_schema::Violation;
use dtdsim_xml::{Element, Handler, Place, Prolog};

use super::schemas::SchemaUse;
use super::validator::Validator;
use crate::corpus::{CountedDocument, Counting};

/// One for each thread.
pub struct Inspection<'r> {
    reader: &'r Reader,
    counting: Counting<'r>,
    validator: Validator<'r>,
    schema: SchemaUse,
    is_at_root: bool,
}

impl<'r> Inspection<'r> {
    pub fn new(reader: &'r Reader) -> Self {
        let counting = Counting::new(reader).with_lines().without_schema();
        Self {
            reader,
            counting,
            validator: Validator::new(reader),
            schema: SchemaUse::default(),
            is_at_root: true,
        }
    }

    pub fn counted(&self) -> CountedDocument<'_> {
        self.counting.counted()
    }

    pub fn violations(&self) -> &[Violation] {
        if self.schema.is_checked() { self.validator.violations() } else { &[] }
    }

    pub fn schema(&self) -> &SchemaUse {
        &self.schema
    }
}

impl Handler for Inspection<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.counting.prolog(prolog)?;
        self.validator.prolog(prolog)?;
        self.schema = SchemaUse::new(prolog, self.reader.schema(), self.validator.models());
        self.is_at_root = true;
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if std::mem::take(&mut self.is_at_root) {
            self.schema.add_version(element);
        }
        self.counting.start(element)?;
        self.validator.start(element)
    }

    fn end(&mut self) -> Result<()> {
        self.counting.end()?;
        self.validator.end()
    }

    fn wants_text(&self) -> bool {
        self.counting.wants_text() || self.validator.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.counting.text(text, place);
        self.validator.text(text, place);
    }
}
