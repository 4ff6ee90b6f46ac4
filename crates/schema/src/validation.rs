//! Judging one document after another by all the schemas that govern it.

use dtdsim_core::Result;
use dtdsim_xml::{Aside, Element, Place, Prolog};

use crate::shelf::Shelf;
use crate::{Models, Report, Validator};

/// Gathers a document's violations of any number of schemas, in any languages. One for each thread.
#[derive(Default)]
pub struct Validation {
    /// Those of the current document, each with its schema's identity.
    validators: Vec<(u64, Box<dyn Validator>)>,
    shelf: Shelf<Box<dyn Validator>>,
    /// What has been found since [`Validation::begin`]. A caller may add checks of its own.
    pub report: Report,
    /// Whether the next document is only to be [skimmed](Report::skim), which is quicker.
    pub skims: bool,
}

impl Validation {
    /// Starts a document under `schemas`.
    pub fn begin<'s>(&mut self, schemas: impl Iterator<Item = &'s Models>, prolog: &Prolog) -> Result<()> {
        if self.skims {
            self.report.skim()
        } else {
            self.report.clear()
        }
        self.shelve_validators();
        for schema in schemas {
            let mut validator = self.shelf.take(schema.identity(), || schema.clone().validator());
            validator.begin(schema, prolog, &mut self.report)?;
            self.validators.push((schema.identity(), validator));
        }
        Ok(())
    }

    #[cold]
    fn shelve_validators(&mut self) {
        self.validators.drain(..).for_each(|(identity, validator)| self.shelf.put(identity, validator));
    }

    /// An element starts.
    #[inline]
    pub fn start(&mut self, element: &Element) -> Result<()> {
        if self.report.has_skimmed_enough() {
            self.shelve_validators();
        }
        self.report.enter(element);
        self.validators.iter_mut().try_for_each(|(_, validator)| validator.start(element, &mut self.report))
    }

    /// Whether text and asides matter in this document.
    pub fn wants_text(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Character data. One run of text may come in several pieces.
    #[inline]
    pub fn text(&mut self, text: &str, place: Place) {
        self.validators.iter_mut().for_each(|(_, validator)| validator.text(text, place, &mut self.report));
    }

    /// Something that is neither an element nor text.
    pub fn aside(&mut self, aside: Aside, place: Place) {
        if self.report.depth() > 0 {
            for (_, validator) in &mut self.validators {
                validator.aside(aside, place, &mut self.report);
            }
        }
    }

    /// Whether the document has `name` as an ID, by any of its schemas.
    pub fn has_id(&self, name: &str) -> bool {
        self.validators.iter().any(|(_, validator)| validator.has_id(name))
    }

    /// The innermost open element ends.
    #[inline]
    pub fn end(&mut self) {
        self.validators.iter_mut().for_each(|(_, validator)| validator.end(&mut self.report));
        self.report.leave();
        if self.report.depth() == 0 {
            self.validators.iter_mut().for_each(|(_, validator)| validator.finish(&mut self.report));
        }
    }
}
