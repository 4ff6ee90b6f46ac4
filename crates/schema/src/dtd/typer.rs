//! Running a document through the content models of its DTD.

use std::sync::Arc;

use dtdsim_core::{Label, Result};
use dtdsim_xml::dtd::Declarations;
use dtdsim_xml::{Element, Place, Prolog};

use super::automata::{Automata, StateId, Transition};
use crate::{Placement, Typer};

/// Gives each element its declaration and its position in its parent's content model.
pub struct DtdTyper {
    pub automata: Automata,
    /// The state of the innermost open element, and those of the elements around it.
    pub state: StateId,
    outer: Vec<StateId>,
}

impl DtdTyper {
    pub fn new(declarations: Arc<Declarations>) -> Self {
        Self { automata: Automata::new(declarations), state: StateId::default(), outer: Vec::new() }
    }

    /// An element with this qualified name starts.
    #[inline(never)]
    pub fn enter(&mut self, name: &Label) -> Result<Transition> {
        self.automata.transition(self.state, name).inspect(|&transition| self.take(transition))
    }

    #[inline(always)]
    fn take(&mut self, Transition { next, inside, .. }: Transition) {
        self.outer.push(next);
        self.state = inside;
    }
}

impl Typer for DtdTyper {
    fn begin(&mut self, _: &Prolog) -> Result<()> {
        self.state = StateId::default();
        self.outer.clear();
        self.automata.begin();
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<Option<Placement>> {
        let name = &element.name.qualified;
        let Some(&transition) = self.automata.recent(self.state, name) else {
            return Ok(Some(self.enter(name)?.placement));
        };
        self.take(transition);
        Ok(Some(transition.placement))
    }

    fn end(&mut self) {
        self.state = self.outer.pop().unwrap_or_default();
    }

    fn wants_text(&self) -> bool {
        false
    }

    fn text(&mut self, _: &str, _: Place) {}
}
