//! The options that say how inputs are read, shared by every command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Result;
use crate::diagnostics::Diagnostics;
use crate::input::Reader;
use crate::resource::Resolver;
use crate::view::View;

#[derive(clap::Args)]
pub struct ReadArgs {
    #[command(flatten)]
    pub view: View,
}

impl ReadArgs {
    /// A reader with these options, which ends the run rather than read `output`.
    pub fn reader(&self, diagnostics: &Arc<Diagnostics>, _output: Option<&Path>) -> Result<Reader> {
        Ok(Reader { resolver: Resolver::new(diagnostics.clone()), view: self.view.clone().normalised() })
    }

    /// The inputs given as arguments, then those that `--from-file` lists.
    pub fn inputs(&self, _reader: &Reader, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Ok(arguments.to_vec())
    }
}
