//! `dtdsim completions`.

use clap::CommandFactory;
use dtdsim_core::Result;

use super::output::write_to;
use super::{Cli, Outcome};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dtdsim completions bash > ~/.local/share/bash-completion/completions/dtdsim
  dtdsim completions fish > ~/.config/fish/completions/dtdsim.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        // The generator panics if a write fails, as it does when a pipe closes.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "dtdsim", &mut script);
        write_to(None, |out| Ok(out.write_all(&script)?))?;
        Ok(Outcome::Done)
    }
}
