//! Keeping a run from writing its result over one of its inputs.

use std::path::Path;

use dtdsim_core::{Error, Reason, Result};
use same_file::Handle;

use super::Resolver;

/// The file that the run will replace.
#[derive(Debug)]
pub(super) struct Output {
    handle: Handle,
    size: u64,
}

impl Resolver {
    /// Makes it an error to list or open `output`, by any name, so that no input is written over.
    pub fn protect(&mut self, output: &Path) {
        let Some(existing) = output.metadata().ok().filter(|found| found.is_file()) else { return };
        self.output = Handle::from_path(output).ok().map(|handle| Output { handle, size: existing.len() });
    }

    /// Fails if `path`, which is `-` for standard input, is the protected output.
    pub fn check_not_output(&self, path: &Path) -> Result<()> {
        let Some(output) = &self.output else { return Ok(()) };
        let input = if path == Path::new("-") {
            Handle::stdin().ok()
        } else {
            // Only a likely file is opened, since opening a pipe would take its content.
            let is_likely = path.metadata().is_ok_and(|found| found.is_file() && found.len() == output.size);
            is_likely.then(|| Handle::from_path(path).ok()).flatten()
        };
        match input {
            Some(input) if input == output.handle => Err(Error::from(Reason::OverwritesInput).in_file(path)),
            _ => Ok(()),
        }
    }
}
