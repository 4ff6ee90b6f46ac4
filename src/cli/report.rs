//! The options of `--format html`.

use crate::Report;

#[derive(Clone, Copy, clap::Args)]
pub struct ReportArgs {
    /// In html, name files and lines but quote none of their source
    #[arg(long, help_heading = "Output")]
    no_source: bool,
}

impl From<ReportArgs> for Report {
    fn from(ReportArgs { no_source }: ReportArgs) -> Self {
        Self { quotes_source: !no_source }
    }
}
