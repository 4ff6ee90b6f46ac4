//! `--keep-strays`.

use crate::Strays;

#[derive(Clone, Copy, clap::Args)]
pub struct StrayArgs {
    /// Count documents even if those with their root element hold under 5% of the collection
    #[arg(long = "keep-strays", help_heading = "Input")]
    keep: bool,
}

/// Hides the option in a command that keeps every document anyway: `#[command(mut_args(without_strays))]`.
pub fn without_strays(arg: clap::Arg) -> clap::Arg {
    if arg.get_id() == "keep" { arg.hide(true) } else { arg }
}

impl From<StrayArgs> for Strays {
    fn from(StrayArgs { keep }: StrayArgs) -> Self {
        Self { keep }
    }
}
