//! Running a document through the content models of its DTD.

mod automata;
mod validator;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use validator::DtdValidator;

use self::automata::{Automata, StateId, Step};
use super::Placement;
use crate::schema::Declarations;
use crate::{Label, Result};

/// Gives each element its declaration and its position in its parent's content model. One for each thread.
#[derive(Default)]
pub struct DtdTyper {
    current: Automata,
    /// The automata of the other DTDs met, by fingerprint.
    shelved: FxHashMap<u64, Automata>,
    /// The state of the innermost open element, and those of the elements around it.
    state: StateId,
    outer: Vec<StateId>,
}

impl DtdTyper {
    /// Keeps memory flat where every document brings a DTD of its own.
    const SHELF: usize = 64;

    /// Starts a document under these declarations.
    pub fn begin(&mut self, declarations: &Arc<Declarations>) {
        self.state = StateId::default();
        self.outer.clear();
        if declarations.fingerprint() != self.current.fingerprint() {
            let wanted = self
                .shelved
                .remove(&declarations.fingerprint())
                .unwrap_or_else(|| Automata::new(declarations.clone()));
            let previous = std::mem::replace(&mut self.current, wanted);
            if self.shelved.len() >= Self::SHELF {
                self.shelved.clear();
            }
            self.shelved.insert(previous.fingerprint(), previous);
        }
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
