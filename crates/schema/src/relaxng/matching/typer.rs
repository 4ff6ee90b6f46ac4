//! Gives each element of a document its state, as the document streams by.

use std::sync::Arc;
use std::vec::Drain;

use dtdsim_core::Result;
use dtdsim_xml::{Element, Place, Prolog};

use super::matcher::{Matcher, expanded};
use super::runs::Fit;
use crate::relaxng::Grammar;
use crate::{Placement, Typer};

/// Gives each element its state and its position in its parent's content model.
/// It looks at attributes and values only where these depend on them.
pub struct GrammarTyper(Matcher);

impl GrammarTyper {
    pub fn new(grammar: Arc<Grammar>) -> Self {
        Self(Matcher::new(grammar, false))
    }

    fn take_attributes(&mut self, element: &Element) {
        for attribute in element.attributes() {
            if !self.0.attribute(&attribute, element, |_, _| {}) {
                self.0.forgive_attribute(&attribute);
            }
        }
        if !self.0.end_attributes(element) {
            self.0.forgive_missing_attributes();
        }
    }
}

impl Typer for GrammarTyper {
    fn begin(&mut self, prolog: &Prolog) -> Result<()> {
        self.0.begin(prolog);
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<Option<Placement>> {
        self.0.before_child();
        let (name, runs) = (expanded(element.name), &mut self.0.runs);
        let Some(only) = runs.open_decided(&name) else {
            let fit = if runs.allows(&name) { Fit::Allowed } else { Fit::Stray };
            runs.open(name, fit);
            self.take_attributes(element);
            return Ok(None);
        };
        match only.content.unchecked {
            Some(simpler) => _ = runs.narrow(|_, _| simpler),
            None => self.take_attributes(element),
        }
        Ok(Some(only.placement))
    }

    fn end(&mut self) {
        self.0.complete();
        self.0.close();
    }

    fn settle(&mut self) -> Option<Drain<'_, Placement>> {
        self.0.runs.release()
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, _: Place) {
        self.0.text(text);
    }
}
