//! Keeping track of the entities and files that a document is made of.

use dtdsim_core::limits::{self, ExpansionBudget};
use dtdsim_core::{Error, ErrorKind, Result};
use dtdsim_files::Resource;

use crate::{Nested, Parser};

/// A document with more broken parts than this is given up.
const MOST_FAILURES: usize = 1000;

impl Parser<'_> {
    /// Opens an entity or inclusion, unless it is open already. Gives how many were open before.
    pub(crate) fn enter(&mut self, nested: Nested, describe_loop: impl FnOnce() -> String) -> Result<usize> {
        if self.nesting.contains(&nested) {
            // Files that include one another would otherwise all pass as parts, and none be reported.
            self.included.clear();
            self.has_loop = true;
            return Err(Error::malformed(describe_loop()));
        }
        limits::check_entity_nesting(self.nesting.len())?;
        self.nesting.push(nested);
        Ok(self.nesting.len() - 1)
    }

    /// Records that all of `file` is part of the document, and says whether it is opened for the first time.
    pub(crate) fn pull_in(&mut self, file: &Resource) -> Result<bool> {
        let identity = file.identity();
        self.included.insert(identity.clone());
        self.pay_for_opening(identity)
    }

    /// The same for a file that stays a document of its own.
    pub(crate) fn open_once_more(&mut self, file: &Resource) -> Result<bool> {
        self.pay_for_opening(file.identity())
    }

    fn pay_for_opening(&mut self, identity: std::path::PathBuf) -> Result<bool> {
        let is_new = self.opened.insert(identity);
        if !is_new {
            self.budget.spend(ExpansionBudget::REOPENING)?;
        }
        Ok(is_new)
    }

    /// Records a fault of one part, so that the others get looked at too, unless there is no going on.
    pub(crate) fn survive(&mut self, error: Error) -> Result<()> {
        let is_local = matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Io(_) | ErrorKind::Refused);
        if !is_local || self.has_loop || self.failures.len() >= MOST_FAILURES {
            return Err(error);
        }
        let is_repeat =
            |known: &Error| (known.location(), known.cause()) == (error.location(), error.cause());
        if !self.failures.iter().any(is_repeat) {
            self.failures.push(error);
        }
        Ok(())
    }
}
