//! Checking a document against whichever schema governs it.

use dtdsim_core::Result;
use dtdsim_read::Reader;
use dtdsim_schema::Models;
use dtdsim_schema::{DtdValidator, GrammarTyper, Violation};
use dtdsim_xml::{Element, Handler, Place, Prolog};

/// Finds the violations in one document after another. One for each thread.
pub struct Validator<'r> {
    reader: &'r Reader,
    models: Option<Models>,
    dtd: DtdValidator,
    grammar: GrammarTyper<()>,
}

impl<'r> Validator<'r> {
    /// Validates under the reader's schema. Its view plays no part.
    pub fn new(reader: &'r Reader) -> Self {
        Self { reader, models: None, dtd: DtdValidator::default(), grammar: GrammarTyper::validating() }
    }

    /// The content models of the latest document, if it had any.
    pub fn models(&self) -> Option<&Models> {
        self.models.as_ref()
    }

    /// Where the latest document breaks them.
    pub fn violations(&self) -> &[Violation] {
        match self.models {
            None => &[],
            Some(Models::Dtd(_)) => self.dtd.violations(),
            Some(Models::RelaxNg(_)) => self.grammar.violations(),
        }
    }
}

impl Handler for Validator<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.models = self.reader.models(prolog)?;
        match &self.models {
            None => {}
            Some(Models::Dtd(declarations)) => self.dtd.begin(declarations),
            Some(Models::RelaxNg(grammar)) => self.grammar.begin(grammar),
        }
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        match self.models {
            None => {}
            Some(Models::Dtd(_)) => self.dtd.start(element)?,
            Some(Models::RelaxNg(_)) => self.grammar.start(element, (), &mut |_| {}),
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        match self.models {
            None => {}
            Some(Models::Dtd(_)) => self.dtd.end(),
            Some(Models::RelaxNg(_)) => self.grammar.end((), &mut |_| {}),
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.models.is_some()
    }

    fn text(&mut self, text: &str, place: Place) {
        match self.models {
            None => {}
            Some(Models::Dtd(_)) => self.dtd.text(text, place),
            Some(Models::RelaxNg(_)) => self.grammar.text(text, place),
        }
    }
}
