//! `dtdsim man`.

use std::path::PathBuf;

use clap::CommandFactory;
use dtdsim_core::{Error, Result};

use super::output::write_to;
use super::{Cli, Outcome};

/// Print the manual page, or write one for each command into a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dtdsim man | man -l -
  dtdsim man ~/.local/share/man/man1")]
pub struct Args {
    /// Where to write dtdsim.1, dtdsim-matrix.1 and the others
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        match &self.folder {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
                .map_err(|error| Error::from(error).in_file(folder))?,
            None => write_to(None, |out| Ok(clap_mangen::Man::new(Cli::command()).render(out)?))?,
        }
        Ok(Outcome::Done)
    }
}
