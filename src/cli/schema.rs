//! `dtdsim schema`.

use std::sync::Arc;

use super::Outcome;
use crate::diagnostics::Diagnostics;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

impl Args {
    pub fn run(self, _diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        Err(Error::usage("this command is not built yet"))
    }
}
