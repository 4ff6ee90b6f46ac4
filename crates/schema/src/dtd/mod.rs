//! Running a document through the content models of its DTD.

mod automata;
mod validator;

use std::sync::Arc;

use dtdsim_core::{Label, Result};
use dtdsim_xml::dtd::Declarations;

use self::automata::{Automata, StateId, Step};
use super::Placement;
use super::shelf::Shelf;

pub use validator::DtdValidator;

/// Gives each element its declaration and its position in its parent's content model. One for each thread.
#[derive(Default)]
pub struct DtdTyper {
    current: Automata,
    shelf: Shelf<Automata, 64>,
    /// The state of the innermost open element, and those of the elements around it.
    state: StateId,
    outer: Vec<StateId>,
}

impl DtdTyper {
    /// Starts a document under these declarations.
    pub fn begin(&mut self, declarations: &Arc<Declarations>) {
        self.state = StateId::default();
        self.outer.clear();
        let (current, wanted) = (self.current.fingerprint(), declarations.fingerprint());
        self.shelf.exchange(&mut self.current, current, wanted, || Automata::new(declarations.clone()));
        self.current.begin();
    }

    /// An element with this qualified name starts.
    #[inline(always)]
    pub fn start(&mut self, name: Label) -> Result<Placement> {
        Ok(self.step(name)?.placement)
    }

    /// The innermost open element ends.
    #[inline(always)]
    pub fn end(&mut self) {
        self.state = self.outer.pop().unwrap_or_default();
    }

    #[inline(always)]
    fn step(&mut self, name: Label) -> Result<Step> {
        let step = self.current.step(self.state, name)?;
        self.outer.push(step.next);
        self.state = step.inside;
        Ok(step)
    }
}

#[cfg(test)]
mod tests;
