//! `--keep-strays`.

use crate::Strays;

#[derive(Clone, Copy, clap::Args)]
pub struct StrayArgs {
    /// Count documents even if those with their root element hold under 5% of the collection
    #[arg(long = "keep-strays", help_heading = "Input")]
    keep: bool,
}

impl From<StrayArgs> for Strays {
    fn from(StrayArgs { keep }: StrayArgs) -> Self {
        Self { keep }
    }
}
